//! `previewgen run`, against the JDK's own tools.

use std::fs;
use std::process::Command;
use std::time::Duration;

use test_support::{Run, Space, jdk, jdk_source, marked_jdk_source, repository};

use crate::table::{Goal, Table, medians, peak_heap_mb, time};

/// A source, and the start of a message in it.
type Edited = (&'static str, &'static str);

const IN_ARCHIVE: Edited = ("java/util/Optional.java", "\"No value ");
const NOT_IN_ARCHIVE: Edited = ("java/util/UUID.java", "\"UUID string ");
const RUN: &str = "run --module java.base --source mine";
const RUN_APPLICATION: &str = "run --source src --classes mods";

pub fn measure(table: &mut Table) {
    let space = Space::new();
    chain(&space, "prepare").succeeds();
    let [stock, new] = [IN_ARCHIVE, NOT_IN_ARCHIVE].map(|(file, _)| format!("java.base/{file}"));
    space.write(format!("mine/{stock}"), jdk_source(&stock));
    from_nothing(table, &space);
    for root in ["mine", "chain/src"] {
        space.write(format!("{root}/{new}"), marked_jdk_source(&new));
    }
    one_edit(table, &space);
    nothing_to_do(table);
    small_module(table);
    growth(table);
}

fn chain(space: &Space, steps: &str) -> Command {
    let mut chain = space.command(repository().join("benches/jdk-tools-chain"));
    chain.arg(jdk()).arg(space.path("chain")).args(steps.split(' '));
    chain
}

/// Changes a message, to one not seen before, in both sides' sources.
fn edit(space: &Space, (file, message): Edited) {
    for root in ["mine", "chain/src"] {
        space.edit(format!("{root}/java.base/{file}"), message, &format!("{message}!"));
    }
}

fn in_empty_build(space: &Space, arguments: &str) -> Command {
    let _ = fs::remove_dir_all(space.path("build"));
    space.previewgen(arguments)
}

/// Two builds leave javac trained.
fn warm_up(space: &Space, arguments: &str) {
    for _ in 0..2 {
        in_empty_build(space, arguments).succeeds();
    }
}

fn from_nothing(table: &mut Table, space: &Space) {
    edit(space, IN_ARCHIVE);
    warm_up(space, RUN);
    let run = || in_empty_build(space, RUN);
    let mut first_ever = || time(run().env("XDG_CACHE_HOME", Space::new().root()));
    let mut tools = || time(&mut chain(space, "gensrc javac pack cds"));
    let [ours, first_ever, tools] =
        medians(5, [&mut || time(&mut run()), &mut first_ever, &mut tools]);
    let job = "java.base with one class changed, empty BUILD";
    table.row(job, ours, "the whole chain", tools, Goal::Faster(4.0));
    table.row(
        "the same, first time ever on a JDK",
        first_ever,
        "the whole chain",
        tools,
        Goal::Faster(3.0),
    );
    table.figure("heap of that build", &format!("{} MB", peak_heap_mb(&mut run())), "< 64 MB");
}

fn one_edit(table: &mut Table, space: &Space) {
    let with_cds = ("", "gensrc javac pack cds", "the chain for that file", 5.0);
    let without = ("--cds none", "gensrc javac pack", "the same without CDS", 15.0);
    for (job, edited, (flags, steps, against, goal)) in [
        ("one edit to a class in the CDS archive", IN_ARCHIVE, with_cds),
        ("one edit to any other class, with CDS", NOT_IN_ARCHIVE, with_cds),
        ("one edit, `--cds none`", IN_ARCHIVE, without),
    ] {
        let run = format!("{RUN} {flags}");
        space.previewgen(&run).succeeds();
        let image = space.path("build/previewgen/images/jdk/lib/modules");
        let size = || image.metadata().unwrap().len();
        let mut ours = || {
            edit(space, edited);
            let (old_size, took) = (size(), time(&mut space.previewgen(&run)));
            assert_ne!(size(), old_size, "the edit changed no class");
            took
        };
        let [ours, tools] =
            medians(5, [&mut ours, &mut || time(chain(space, steps).env("ONLY", edited.0))]);
        table.row(job, ours, against, tools, Goal::Faster(goal));
    }
}

fn nothing_to_do(table: &mut Table) {
    let space = Space::new();
    space.previewgen("run").succeeds();
    let mut java = || time(&mut space.tool("java", "-version"));
    let [ours, java] = medians(31, [&mut || time(&mut space.previewgen("run")), &mut java]);
    table.row("nothing to do, default sources", ours, "`java -version`", java, Goal::Within(0.5));
}

/// Modules of marked records, with their regular classes.
fn application(modules: usize, classes: usize) -> Space {
    let space = Space::new();
    let names: Vec<_> = (0..modules).map(|index| format!("part{index}")).collect();
    for module in &names {
        space.write(format!("src/{module}/module-info.java"), format!("module {module} {{}}"));
        for class in 0..classes {
            let body = "String show() { return \"0 \" + n; }";
            let text = format!("package {module}; /*value*/ record R{class}(int n) {{ {body} }}");
            space.write(format!("src/{module}/{module}/R{class}.java"), text);
        }
    }
    let compile = format!("-d mods --module-source-path src --module {}", names.join(","));
    space.tool("javac", &compile).succeeds();
    space
}

fn edit_and_run(space: &Space) -> Duration {
    space.edit("src/part0/part0/R0.java", "\"0 ", "\"0 1");
    time(&mut space.previewgen(RUN_APPLICATION))
}

fn small_module(table: &mut Table) {
    let space = application(1, 3);
    warm_up(&space, RUN_APPLICATION);
    let by_hand = r#"set -e
        mkdir -p gen
        sed 's#/\*value\*/#value#' src/part0/part0/R0.java >gen/R0.java
        "$JAVA_HOME"/bin/javac --enable-preview -source 28 -p mods --patch-module part0=gen -d out gen/R0.java
        "$JAVA_HOME"/bin/jar cf preview.jar -C out ."#;
    let mut by_hand = || time(space.command("sh").args(["-c", by_hand]));
    let [ours, by_hand] = medians(7, [&mut || edit_and_run(&space), &mut by_hand]);
    table.row(
        "one edit in a three-class module",
        ours,
        "sed, javac and jar",
        by_hand,
        Goal::Faster(2.0),
    );
}

fn growth(table: &mut Table) {
    let [usual, many_files, many_modules] =
        [(2, 100), (2, 1000), (20, 100)].map(|(m, c)| application(m, c));
    let run = |space| in_empty_build(space, RUN_APPLICATION);
    let usual_heap = peak_heap_mb(&mut run(&usual));
    for (what, large) in [("marked files", &many_files), ("modules", &many_modules)] {
        let [ours, small] =
            medians(3, [&mut || time(&mut run(large)), &mut || time(&mut run(&usual))]);
        let against = "2 modules of 100 marked files";
        table.row(
            &format!("10× the {what}, empty BUILD"),
            ours,
            against,
            small,
            Goal::Within(10.0),
        );
        let [ours, small] = medians(5, [&mut || edit_and_run(large), &mut || edit_and_run(&usual)]);
        table.row(&format!("10× the {what}, one edit"), ours, against, small, Goal::Within(10.0));
        let heap = format!("{} MB, from {usual_heap} MB", peak_heap_mb(&mut run(large)));
        table.figure(&format!("10× the {what}, heap"), &heap, "≤ 10×");
    }
}
