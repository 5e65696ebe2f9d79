//! Seeded sequences of edits: an incremental build equals a clean one.

use test_support::{Run, Space};

use crate::fixtures::*;

const MODULES: [&str; 2] = ["low", "high"];
const CLASSES: usize = 5;
const EDITS: usize = 9;

/// Each class uses the constant, the field type and the overloads of the one before it.
#[derive(Clone, Copy, Default)]
struct Class {
    is_marked: bool,
    constant: u8,
    body: u8,
    has_overload: bool,
    has_nested: bool,
    has_lambda: bool,
}

fn module_of(index: usize) -> &'static str {
    MODULES[index * MODULES.len() / CLASSES]
}

fn write(space: &Space, index: usize, class: Class) {
    let when = |is: bool, text: &'static str| if is { text } else { "" };
    let (module, Class { constant, body, .. }) = (module_of(index), class);
    let before = index.saturating_sub(1);
    let before = format!("{}.C{before}", module_of(before));
    let inherited = if index > 0 { format!("{before}.K") } else { "0".into() };
    let text = format!(
        "package {module};
public final {marker} class C{index} {{
    public static final int K = {constant} + {inherited};
    final {before} before = null;
    public static String pick(Object it) {{ return \"object\" + it; }}
    {overload}
    String body() {{ {lambda} return {before}.pick(\"{body}\") + K; }}
    {nested}
}}",
        marker = when(class.is_marked, "/*value*/"),
        overload = when(class.has_overload, "public static String pick(String it) { return it; }"),
        lambda = when(class.has_lambda, "Runnable r = () -> new Object() {}.hashCode();"),
        nested = when(class.has_nested, "/*value*/ record Nested(int n) {}"),
    );
    space.write(format!("src/{module}/{module}/C{index}.java"), text);
}

fn survives_random_edits(seed: u64) {
    let (space, mut random) = (Space::new(), fastrand::Rng::with_seed(seed));
    space.write("src/low/module-info.java", "module low { exports low; }");
    space.write("src/high/module-info.java", "module high { requires low; }");
    let mut classes = [Class { is_marked: true, ..Class::default() }; CLASSES];
    classes.iter().enumerate().for_each(|(index, class)| write(&space, index, *class));
    build_regular(&space, "-g --module low,high");
    let compile = format!("{COMPILE_GEO} --module low --module high");
    space.previewgen(&compile).succeeds();

    for _ in 0..EDITS {
        for _ in 0..random.usize(1..=2) {
            let index = random.usize(..CLASSES);
            let class = &mut classes[index];
            match random.u8(..8) {
                0 => class.is_marked = !class.is_marked || index == 0,
                1 => class.constant += 1,
                2 => class.has_overload = !class.has_overload,
                3 => class.has_nested = !class.has_nested,
                4 => class.has_lambda = !class.has_lambda,
                5 => _ = std::fs::remove_file(space.path(PREVIEW).join("low/low/C1.class")),
                _ => class.body += 1,
            }
            write(&space, index, *class);
        }
        if random.u8(..5) == 0 {
            build_regular(&space, "-g --module low,high");
        }
        space.previewgen(&compile).succeeds();
        assert_equals_clean_build(&space, &compile);
    }
}

#[test]
fn first_seed() {
    survives_random_edits(401);
}

#[test]
fn second_seed() {
    survives_random_edits(28);
}
