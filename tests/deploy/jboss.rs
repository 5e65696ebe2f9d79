//! `previewgen jboss`, against the real JBoss Modules.

use std::fs;

use test_support::{Run, Space, tree_digest};

use crate::geo::{self, PREVIEW, REGULAR, java};

const JBOSS_MODULES: &str = "/usr/share/java/jboss-modules.jar";

/// Makes the folder `module` of `geo.jar`.
pub fn add_module_folder(space: &Space) {
    geo::copy(space, "examples/geo/jboss", "module");
    fs::copy(space.path("geo.jar"), space.path("module/geo.jar")).unwrap();
}

/// Runs `geo` from the repository `modules` in both modes.
#[track_caller]
pub fn assert_prints(space: &Space, regular: &str, preview: &str) {
    if !space.path("boot").exists() {
        space.write("boot/Boot.java", include_str!("java/Boot.java"));
        geo::compile(space, "boot", &format!("-cp {JBOSS_MODULES}"));
    }
    let boot = format!("-cp {JBOSS_MODULES}:boot Boot modules");
    assert_eq!(java(space, &boot), regular);
    assert_eq!(java(space, &format!("--enable-preview -Denable.preview=true {boot}")), preview);
}

#[test]
fn the_property_switches_and_the_command_can_be_repeated() {
    let space = geo::plain("");
    add_module_folder(&space);
    space.write("module/lib/notes.txt", "kept");
    let input = tree_digest(&space.path("module"));
    let jboss = |into: &str, output: &str| {
        space
            .previewgen(&format!("jboss --module geo --source src --into {into} --output {output}"))
    };
    jboss("module", "modules/geo/main").succeeds();
    assert_prints(&space, REGULAR, PREVIEW);
    assert_eq!(tree_digest(&space.path("module")), input);
    assert_eq!(space.read("modules/geo/main/lib/notes.txt"), "kept");
    let edited = space.read("modules/geo/main/module.xml");
    let mut lines = Vec::from_iter(edited.split_inclusive('\n'));
    assert!(lines.drain(4..7).next().unwrap().contains("geo-preview.jar"));
    assert_eq!(lines.concat(), space.read("module/module.xml"));

    jboss("modules/geo/main", "again").succeeds();
    assert_eq!(tree_digest(&space.path("again")), tree_digest(&space.path("modules/geo/main")));

    geo::edit_point(&space);
    space.edit("module/module.xml", "module:1.9", "module:1.1");
    jboss("module", "modules/geo/main").succeeds().says("schema 1.7");
    assert_prints(&space, REGULAR, &geo::edited(PREVIEW));

    jboss("module", "module").exits(2).says("must lie apart");
    jboss("module", "classes").exits(2).says("previewgen did not make");
    jboss("src", "other").exits(2).says("module.xml");
}
