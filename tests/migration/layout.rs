//! The predicted bytes, against the layouts that the JVM prints and the bytes that it allocates.

use std::collections::HashMap;
use std::fmt::Write;

use regex::Regex;
use serde_json::json;
use test_support::{Run, Space};

use crate::{javac, json, preview_options};

const SHAPES: usize = 120;
const PRIMITIVES: [&str; 8] =
    ["byte", "boolean", "short", "char", "int", "float", "long", "double"];
const CLASSES: [&str; 14] = [
    "Object",
    "int[]",
    "Byte",
    "Short",
    "Integer",
    "Long",
    "Double",
    "java.util.Optional",
    "java.util.OptionalLong",
    "java.time.MonthDay",
    "java.time.LocalDate",
    "java.time.Instant",
    "java.time.LocalDateTime",
    "java.time.OffsetDateTime",
];

fn fields(random: &mut fastrand::Rng, most: usize) -> String {
    let mut text = String::new();
    for number in 0..random.usize(..=most) {
        let (kind, zero) = match random.choice(PRIMITIVES).unwrap() {
            _ if random.u8(..3) == 0 => (random.choice(CLASSES).unwrap(), "null"),
            "boolean" => ("boolean", "false"),
            number => (number, "0"),
        };
        write!(text, "{kind} f{number} = {zero}; ").unwrap();
    }
    text
}

fn program() -> String {
    let mut random = fastrand::Rng::with_seed(401);
    let (mut classes, mut calls) = (String::new(), String::new());
    for n in 0..SHAPES {
        let parent = if n % 3 == 0 { format!("extends Base{n}") } else { String::new() };
        let (own, inherited) = (fields(&mut random, 2 + n % 6), fields(&mut random, 2));
        writeln!(classes, "abstract /*value*/ class Base{n} {{ {inherited} }}").unwrap();
        writeln!(classes, "/*value*/ class Shape{n} {parent} {{ {own} }}").unwrap();
        writeln!(
            classes,
            "class Field{n} {{ Shape{n} held; }} record Strict{n}(Shape{n} held) {{}}"
        )
        .unwrap();
        writeln!(calls, "element(new Shape{n}().getClass()); new Field{n}(); new Strict{n}(null);")
            .unwrap();
    }
    format!(
        "{classes} public class Main {{
            static void element(Class<?> type) {{
                var threads = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
                java.lang.reflect.Array.newInstance(type, 1);
                long before = threads.getCurrentThreadAllocatedBytes();
                java.lang.reflect.Array.newInstance(type, 10000);
                long bytes = (threads.getCurrentThreadAllocatedBytes() - before) / 10000;
                System.err.println(type.getName() + \" \" + bytes);
            }}
            public static void main(String[] args) throws Exception {{
                for (String name : args) Class.forName(name);
                {calls}
            }}
        }}"
    )
}

struct Measured {
    /// Each class's instance size, and the class and size of each flattened field.
    layouts: HashMap<String, (u64, Vec<(String, u64)>)>,
    element_sizes: HashMap<String, u64>,
}

fn measure(space: &Space, options: &str) -> Measured {
    let flags = "-Xshare:off -XX:TieredStopAtLevel=1 -Xmx1g -XX:+UnlockDiagnosticVMOptions -XX:+PrintFieldLayout";
    let mut java = space.tool("java", &format!("{flags} {options} Main"));
    let ran = java
        .args(CLASSES.iter().filter(|name| name.contains('.')))
        .args(["java.time.ZoneOffset"])
        .succeeds();
    let flat = Regex::new(r#"FLAT (\d+)/\d+ "\w+" L([\w/]+);.*_FLAT"#).unwrap();
    let layouts = ran.stdout.split("Layout of class ").skip(1).map(|text| {
        let size = text.split("Instance size = ").nth(1).unwrap().split(' ').next().unwrap();
        let fields = flat.captures_iter(text).map(|it| (it[2].to_owned(), it[1].parse().unwrap()));
        (text.split('@').next().unwrap().to_owned(), (size.parse().unwrap(), fields.collect()))
    });
    let elements = ran.stderr.lines().filter_map(|line| line.split_once(' '));
    let element_sizes =
        elements.map(|(name, bytes)| (name.to_owned(), bytes.parse().unwrap())).collect();
    Measured { layouts: layouts.collect(), element_sizes }
}

/// A regular object's size, with that of the objects which flatten into it when it is a value.
fn regular_size(class: &str, regular: &Measured, preview: &Measured) -> u64 {
    let flattened =
        preview.layouts[class].1.iter().map(|(held, _)| regular_size(held, regular, preview));
    regular.layouts[class].0 + flattened.sum::<u64>()
}

#[test]
fn predictions_match_the_jvm() {
    let (space, source) = (Space::new(), program());
    space
        .write("regular/Main.java", &source)
        .write("preview/Main.java", source.replace("/*value*/", "value"));
    javac(&space, "-d classes/regular", "regular");
    javac(&space, &format!("{} -d classes/preview", preview_options()), "preview");
    let regular = measure(&space, "-cp classes/regular");
    let preview = measure(&space, "--enable-preview -cp classes/preview");

    let listed = json(&mut space.previewgen("candidates --classes classes/regular"), 0);
    let (mut compared, mut wrong) = (0, Vec::new());
    for candidate in listed["candidates"].as_array().unwrap() {
        let class = candidate["class"].as_str().unwrap();
        let Some(n) = class.strip_prefix("Shape") else { continue };
        let base = preview.layouts.get(&format!("Base{n}")).into_iter().flat_map(|it| &it.1);
        let inherited: u64 = base.map(|(held, _)| regular_size(held, &regular, &preview)).sum();
        let (before, size) =
            (regular_size(class, &regular, &preview) + inherited, preview.layouts[class].0);
        let held =
            |flat: Option<u64>| json!({ "regular": 4 + before, "value": flat.unwrap_or(4 + size) });
        let flat_in =
            |holder: &str| preview.layouts[&format!("{holder}{n}")].1.first().map(|it| it.1);
        let measured = json!({
            "object": { "regular": before, "value": size },
            "field": held(flat_in("Field")),
            "strict_field": held(flat_in("Strict")),
            // A reference takes four bytes too, so the field tells the two apart.
            "element": held(Some(preview.element_sizes[class]).filter(|&it| it != 4 || flat_in("Field").is_some())),
        });
        if candidate["bytes"] != measured {
            let declared = |name: String| source.lines().find(|line| line.contains(&name)).unwrap();
            let (shape, base) =
                (declared(format!("class {class} ")), declared(format!("class Base{n} ")));
            wrong.push(format!(
                "{shape}\n{base}\n predicted {}\n measured  {measured}",
                candidate["bytes"]
            ));
        }
        compared += 1;
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
    assert_eq!(compared, SHAPES);
}

#[test]
fn flatten_adds_only_holders_that_gain() {
    let space = Space::new();
    for (name, text) in [
        ("Small", "public /*value*/ record Small(int x) {}"),
        ("Wide", "public /*value*/ record Wide(int x, int y) {}"),
        ("OfSmall", "class OfSmall { Small one; }"),
        ("Nested", "class Nested { static class Inner { Small one; } }"),
        ("RecordOfWide", "record RecordOfWide(Wide one) {}"),
        ("OfWide", "class OfWide { final Wide one = null; }"),
        ("OfVolatile", "class OfVolatile { volatile Small one; }"),
        ("OfStatic", "class OfStatic { static Small one; Small[] many; }"),
        ("Leaking", "record Leaking(Small one) { Leaking { System.out.println(this); } }"),
    ] {
        space.write(format!("src/geo/{name}.java"), format!("package geo; {text}"));
    }
    javac(&space, "-d classes", "src");
    space.previewgen("compile --module geo --source src --classes classes --flatten").succeeds();
    let overlay =
        test_support::tree_digest(&space.path("build/previewgen/support/preview/geo/geo"));
    let classes: Vec<_> = overlay.keys().map(|file| file.trim_end_matches(".class")).collect();
    assert_eq!(classes, ["Nested$Inner", "Nested", "OfSmall", "RecordOfWide", "Small", "Wide"]);
}
