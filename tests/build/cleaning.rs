//! `previewgen clean`.

use test_support::{Run, Space, tree_digest};

use crate::fixtures::*;

#[test]
fn it_removes_only_what_previewgen_made() {
    let space = geo();
    mark_principal(&space);
    let foreign = ["lib/other.jar", "images/notes.txt", "support/preview/theirs/A.class", "todo"];
    foreign.iter().for_each(|name| _ = space.write(format!("build/previewgen/{name}"), "kept"));
    let before = tree_digest(space.root());
    space.previewgen(&format!("{RUN_GEO} --source mine --cds none")).succeeds();
    space.previewgen("clean").succeeds();
    assert_eq!(tree_digest(space.root()), before);
}

#[test]
fn a_dropped_module_leaves_every_output() {
    let space = geo();
    mark_principal(&space);
    space.previewgen(&format!("{RUN_GEO} --source mine --cds none")).succeeds();
    space.previewgen("clean --module jdk.nte").exits(2).says("did you mean `jdk.net`");
    space.previewgen("clean --module jdk.net").succeeds();
    assert!(!space.path(JDK).exists());
    space.previewgen(RUN_GEO).succeeds().omits("jdk.net");
    assert_equals_clean_build(&space, RUN_GEO);
    space.previewgen("clean --module geo").succeeds();
    assert!(!space.path("build/previewgen").exists());
}

#[test]
fn with_nothing_built_it_leaves_nothing() {
    let space = Space::new();
    space.previewgen("clean").succeeds();
    assert_eq!(std::fs::read_dir(space.root()).unwrap().count(), 0);
}
