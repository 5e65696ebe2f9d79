//! `previewgen mark`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use test_support::{Run, Space, jdk_source, marked_jdk_source, tree_digest};

const UUID: &str = "java.base/java/util/UUID.java";
const SHAPE: &str = "package p;\r\n// class Shape\r\n@Deprecated public final class Shape {\r\n\
    \tstatic record Corner(int x) { enum Side {} }\r\n\tvoid f() { class Corner {} }\r\n}\r\nclass Aside {}";

#[test]
fn a_jdk_class_is_copied_into_a_new_root() {
    let space = Space::new();
    let dry = space.previewgen("mark java.util.UUID --source mine --dry-run").succeeds();
    dry.says("+public final /*value*/ class UUID");
    space.previewgen("mark java.lang.Integer --source mine").succeeds().says("already marked");
    assert!(tree_digest(space.root()).is_empty());

    space.previewgen("mark java.util.UUID --source mine").succeeds();
    assert_eq!(space.read(format!("mine/{UUID}")), marked_jdk_source(UUID));
    space.previewgen("mark java.sql/java.sql.Date --source mine").succeeds();
    assert!(space.read("mine/java.sql/java/sql/Date.java").contains("/*value*/ class Date"));
    space.previewgen("mark --undo java.util.UUID --source mine").succeeds();
    assert_eq!(space.read(format!("mine/{UUID}")), jdk_source(UUID));
    space.previewgen("mark java.util.UUID").exits(2).says("--source mine");
}

#[test]
fn nested_classes_are_marked_and_undone_exactly() {
    let space = Space::new();
    space.write("src/p/Shape.java", SHAPE);
    space
        .previewgen("mark p.Shape p.Shape$Corner p.Aside --source src")
        .succeeds()
        .says("Shape.java:4");
    let marked = SHAPE.replace("final class", "final /*value*/ class");
    let marked =
        marked.replace("record", "/*value*/ record").replace("class As", "/*value*/ class As");
    assert_eq!(space.read("src/p/Shape.java"), marked);
    let undo = "mark --undo p.Shape.Corner p/Shape.java p.Aside --source src --format json";
    space.previewgen(undo).succeeds().says(r#""changed": true"#);
    assert_eq!(space.read("src/p/Shape.java"), SHAPE);
}

#[test]
fn one_bad_name_changes_nothing_and_gets_a_suggestion() {
    let space = Space::new();
    space.write("src/p/Shape.java", SHAPE);
    for (name, advice) in [
        ("p.Shape.Corner.Side", "is an enum"),
        ("p.Shape.Conrer", "did you mean p.Shape.Corner?"),
        ("java.util.UIUD", "did you mean java.util.UUID?"),
        ("UUID", "did you mean java.util.UUID?"),
    ] {
        space.previewgen("mark --source src p.Shape").arg(name).exits(2).says(advice);
    }
    space.previewgen("mark java.util.UUID --module java.bsae").exits(2).says("`java.base`?");
    assert_eq!(space.read("src/p/Shape.java"), SHAPE);
}

#[test]
fn links_and_permissions_are_kept() {
    let space = Space::new();
    space.write("real/A.java", "class A {}").write("src/B.java", "class B {}");
    symlink("../real/A.java", space.path("src/A.java")).unwrap();
    fs::set_permissions(space.path("real/A.java"), Permissions::from_mode(0o640)).unwrap();
    fs::set_permissions(space.path("src/B.java"), Permissions::from_mode(0o444)).unwrap();
    space.previewgen("mark A B --source src").exits(2).says("B.java is read-only");
    space.previewgen("mark A --source src").succeeds();
    assert!(space.path("src/A.java").is_symlink());
    assert_eq!(space.read("real/A.java"), "/*value*/ class A {}");
    assert_eq!(space.path("real/A.java").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(tree_digest(space.root()).len(), 2);
}
