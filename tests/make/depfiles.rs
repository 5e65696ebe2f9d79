//! `--depfile` on its own, as Ninja and hand-written rules use it.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use test_support::{Run, Space};

use crate::tools::let_the_file_clock_tick;

#[test]
fn ninja_reads_the_depfile() {
    let space = Space::new();
    let rules = "rule gensrc\n  command = previewgen gensrc --module app --source 'my src #1' \
        --depfile $out.d --stamp $out\n  depfile = $out.d\n  deps = gcc\nbuild out/done: gensrc\n";
    space.write("build.ninja", rules).write("my src #1/p/A$B.java", "package p; class A$B {}");
    let generated = space.path("build/previewgen/support/gensrc-valueclasses/app/p");
    let rebuilds = || {
        space.command("ninja").succeeds().says("[1/1]");
        space.command("ninja").args(["-d", "explain"]).succeeds().says("no work to do");
        let_the_file_clock_tick();
    };
    rebuilds();
    space.edit("my src #1/p/A$B.java", "class", "/*value*/ class");
    rebuilds();
    space.write("my src #1/p/C.java", "package p; /*value*/ class C {}");
    rebuilds();
    assert!(generated.join("A$B.java").exists());
    fs::remove_file(space.path("my src #1/p/A$B.java")).unwrap();
    rebuilds();
    assert!(generated.join("C.java").exists() && !generated.join("A$B.java").exists());
}

#[test]
fn a_source_named_as_an_output_is_left_alone() {
    let (space, text) = (Space::new(), "/*value*/ class A {}");
    space.write("src/A.java", text);
    for (command, kind) in [
        ("gensrc --depfile", "depfile"),
        ("gensrc --depfile a.d --stamp", "stamp"),
        ("diff --html", "web page"),
    ] {
        let mut named = space.previewgen(&format!("{command} src/A.java --source src"));
        named.exits(2).says(&format!("src/A.java is not a {kind}"));
        assert_eq!(space.read("src/A.java"), text);
    }
}

#[test]
fn an_edit_made_while_the_build_runs_is_newer_than_the_stamp() {
    let space = Space::new();
    space.write("src/A.java", "/*value*/ class A {}");
    let source = File::options().write(true).open(space.path("src/A.java")).unwrap();
    source.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    space.previewgen("gensrc --module app --source src --depfile app.d").succeeds();
    let modified = |name| space.path(name).metadata().unwrap().modified().unwrap();
    assert!(modified("app.stamp") < modified("app.d"));
    assert!(space.read("app.d").starts_with("app.stamp:"));
}
