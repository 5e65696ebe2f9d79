//! The `applications` group: start-up, relinking, shared memory and flattening.

use std::fmt::Write;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use test_support::{Run, Space, repository};

use crate::table::{Goal, Table, medians, time};

const CLASSES: usize = 1200;
/// One class in this many is marked.
const MARKED_EVERY: usize = 40;
const INPUTS: &str = "--module big --source src --classes big.jar";
const PATCHED: &str = "--enable-preview --patch-module big=build/previewgen/lib/big-preview.jar \
                       -p big.jar -m big/big.Main";
const STREETS: usize = 10_000_000;

pub fn measure(table: &mut Table) {
    let space = big_application();
    start_up(table, &space);
    shared_memory(table, &space);
    link_after_an_edit(table, &space);
    small_application(table);
}

/// A module whose `main` uses every class once. With an argument, it then waits for input.
fn big_application() -> Space {
    let space = Space::new();
    space.write("src/module-info.java", "module big {}");
    let (mut calls, mut sources) = (String::new(), Vec::new());
    for n in 0..CLASSES {
        let (package, marker) = (n / 100, if n % MARKED_EVERY == 0 { "/*value*/" } else { "" });
        let class = format!(
            r#"package big.p{package};
            import java.util.*;
            public final {marker} class C{n} implements Comparable<C{n}> {{
                private final int id;
                private final String name;
                C{n}(int id, String name) {{ this.id = id; this.name = name; }}
                public int compareTo(C{n} other) {{ return Integer.compare(id, other.id); }}
                public int hashCode() {{ return 31 * id + name.hashCode(); }}
                public boolean equals(Object o) {{ return o instanceof C{n} c && c.id == id; }}
                public static int use(int seed) {{
                    List<C{n}> all = new ArrayList<>();
                    for (int i = 0; i < 3; i++) all.add(new C{n}(seed ^ i, "edit 0"));
                    return Collections.max(all).hashCode();
                }}
            }}"#
        );
        sources.push(format!("src/big/p{package}/C{n}.java"));
        space.write(&sources[n], class);
        writeln!(calls, "sum = big.p{package}.C{n}.use(sum);").unwrap();
    }
    let main = format!(
        "package big; public class Main {{ public static void main(String[] args) throws Exception {{
            int sum = 0; {calls} System.out.println(sum); if (args.length > 0) System.in.read(); }} }}"
    );
    space.write("src/big/Main.java", main);
    let javac = "--release 17 -d classes src/module-info.java src/big/Main.java";
    space.tool("javac", javac).args(sources).succeeds();
    space.tool("jar", "--create --file big.jar --main-class big.Main -C classes .").succeeds();
    space
}

fn in_preview(space: &Space, program: &str) -> Command {
    let mut command = space.launch(program, "");
    command.env("ENABLE_PREVIEW", "1").env("XDG_CACHE_HOME", space.path("cache"));
    command
}

fn start_up(table: &mut Table, space: &Space) {
    space.previewgen(&format!("link {INPUTS} --train --output trained")).succeeds();
    space.previewgen(&format!("bundle {INPUTS} --train --output bundle")).succeeds();
    let first_start = time(&mut in_preview(space, "bundle"));
    let with_agent = "@build/previewgen/preview.args -p big.jar -m big/big.Main";
    let [image, bundle, companion, patched] = medians(
        21,
        [
            &mut || time(&mut in_preview(space, "trained/bin/big")),
            &mut || time(&mut in_preview(space, "bundle")),
            &mut || time(&mut space.tool("java", with_agent)),
            &mut || time(&mut space.tool("java", PATCHED)),
        ],
    );
    let (start, against) = (format!("start {CLASSES} classes"), "`java --patch-module`");
    table.row(&format!("{start}, trained image"), image, against, patched, Goal::Faster(2.0));
    table.row(
        &format!("{start}, `@preview.args`"),
        companion,
        against,
        patched,
        Goal::Within(1.25),
    );
    table.row(&format!("{start}, trained bundle"), bundle, "its image", image, Goal::Within(1.1));
    let size = space.path("bundle").metadata().unwrap().len() >> 20;
    let first = format!("{size} MB; {} ms", first_start.as_millis());
    table.figure("that bundle's size; its first start, once", &first, "");
}

fn shared_memory(table: &mut Table, space: &Space) {
    for (name, mut command) in [
        ("trained image", in_preview(space, "trained/bin/big")),
        ("`java --patch-module`", space.tool("java", PATCHED)),
    ] {
        command.arg("wait").stdin(Stdio::piped()).stdout(Stdio::piped());
        let jvms = [(); 2].map(|()| {
            let mut jvm = command.spawn().unwrap();
            BufReader::new(jvm.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
            jvm
        });
        let totals =
            std::fs::read_to_string(format!("/proc/{}/smaps_rollup", jvms[0].id())).unwrap();
        for mut jvm in jvms {
            assert!(jvm.wait().unwrap().success());
        }
        let megabytes = |field: &str| {
            let lines = totals.lines().filter(|line| line.starts_with(field));
            let sizes = lines.map(|line| line.split_whitespace().nth(1).unwrap().parse::<u64>());
            sizes.map(Result::unwrap).sum::<u64>() / 1024
        };
        let share = format!("{} of {} MB", megabytes("Shared_"), megabytes("Rss:"));
        table.figure(&format!("resident memory that two JVMs share, {name}"), &share, "");
    }
}

fn link_after_an_edit(table: &mut Table, space: &Space) {
    let link = format!("link {INPUTS} --output image");
    space.previewgen(&link).succeeds();
    let mut edits = 0;
    let [ours, by_hand] = medians(
        5,
        [
            &mut || {
                let (old, new) = (format!("edit {edits}"), format!("edit {}", edits + 1));
                edits += 1;
                time(&mut space.edit("src/big/p0/C0.java", &old, &new).previewgen(&link))
            },
            &mut || {
                let _ = std::fs::remove_dir_all(space.path("by-hand"));
                time(&mut space.tool("jlink", "-p big.jar --add-modules big --output by-hand"))
                    + time(&mut space.launch("by-hand/bin/java", "-Xshare:dump"))
                    + time(&mut space.launch("by-hand/bin/java", "-Xshare:dump --enable-preview"))
            },
        ],
    );
    let job = "`link` after an edit, its compile included";
    table.row(job, ours, "jlink and two CDS dumps", by_hand, Goal::Faster(5.0));
}

/// `examples/geo`, whose start is so short that a bundle's own cost shows most.
fn small_application(table: &mut Table) {
    let space = Space::new();
    let sources = repository().join("examples/geo/src/main/java");
    let files = ["module-info", "com/ex/Main", "com/ex/Line", "com/ex/Point"];
    let files = files.map(|name| sources.join(name).with_extension("java"));
    space.tool("javac", "--release 17 -d classes").args(files).succeeds();
    for command in
        ["link --output image", "bundle --output bundle", "run --build flattened --flatten"]
    {
        space.previewgen(&format!("{command} --classes classes --source")).arg(&sources).succeeds();
    }
    let [bundle, image] = medians(
        41,
        [&mut || time(&mut in_preview(&space, "bundle")), &mut || {
            time(&mut in_preview(&space, "image/bin/geo"))
        }],
    );
    table.row("start 3 classes, bundle", bundle, "its image", image, Goal::Within(1.1));

    let streets = |flags: &str| {
        space.tool("java", &format!("{flags} -Xmx2g -p classes -m geo/com.ex.Main {STREETS}"))
    };
    let ways = [
        ("regular", ""),
        ("marked", "@build/previewgen/preview.args"),
        ("flattened", "@flattened/preview.args"),
    ];
    let [mut a, mut b, mut c] = ways.map(|(_, flags)| move || time(&mut streets(flags)));
    for ((way, flags), time) in ways.into_iter().zip(medians(5, [&mut a, &mut b, &mut c])) {
        let output = streets(flags).succeeds().stdout;
        let bytes =
            output.lines().find_map(|line| line.strip_prefix("bytes per street: ")).unwrap();
        let job = format!("`examples/geo`, {} million lines, {way}", STREETS / 1_000_000);
        table.figure(&job, &format!("{:.2} s; {bytes} bytes each", time.as_secs_f64()), "");
    }
}
