//! `run --into`, inside a build that has a javac of its own.

use test_support::{Run, jdk, tree_digest};

use crate::fixtures::*;

#[test]
fn the_hosts_compiler_and_flags_fill_its_exploded_module() {
    let space = geo();
    let regular = tree_digest(&space.path("mods"));
    let run = || {
        let mut run =
            space.previewgen("run --explain --module geo --source src --into mods/geo --");
        run.arg(jdk().join("bin/javac")).args([
            "--release",
            "17",
            "-parameters",
            "-d",
            "elsewhere",
        ]);
        run.env_remove("JAVA_HOME").succeeds()
    };
    run();
    let packed = space.path("mods/geo/META-INF/preview");
    assert_eq!(tree_digest(&packed), tree_digest(&space.path(PREVIEW).join("geo")));
    assert!(mentions(&packed.join("com/ex/Point.class"), "MethodParameters"));
    run().says("nothing to compile or pack");
    space.edit(POINT, "point ", "dot ");
    run().says("(1 file)").omits("2 files");
    assert!(mentions(&packed.join("com/ex/Point.class"), "dot "));

    space.previewgen("clean").succeeds();
    assert_eq!(tree_digest(&space.path("mods")), regular);
}

#[test]
fn a_host_compiler_without_value_classes_is_refused() {
    let space = geo();
    let mut run = space.previewgen("run --module geo --source src --into mods/geo --");
    run.args(["sh", "-c", "echo javac 17.0.15", "sh"]).exits(2).says("JDK 28").says("17.0.15");
}
