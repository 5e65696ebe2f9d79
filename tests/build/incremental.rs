//! Each stage redoes what its inputs require, and no more.

use std::fs::{self, File};

use test_support::{Run, Space, previewgen_binary};

use crate::fixtures::*;

const IDLE: &str = "nothing to compile or pack";

fn built_geo() -> Space {
    let space = geo();
    space.previewgen(COMPILE_GEO).succeeds();
    space
}

#[test]
fn content_counts_and_times_do_not() {
    let space = built_geo();
    explained(&space, COMPILE_GEO).says(IDLE);
    space.write(POINT, space.read(POINT));
    explained(&space, COMPILE_GEO).says(IDLE);

    let modified = fs::metadata(space.path(POINT)).unwrap().modified().unwrap();
    space.edit(POINT, "point ", "POINT ");
    File::options().append(true).open(space.path(POINT)).unwrap().set_modified(modified).unwrap();
    explained(&space, COMPILE_GEO)
        .says("compile geo (1 file): com/ex/Point.java changed")
        .omits("2 files");
    assert!(mentions(&space.path(PREVIEW).join("geo/com/ex/Point.class"), "POINT"));
}

#[test]
fn a_body_edit_compiles_one_file_even_after_the_regular_build() {
    let space = built_geo();
    space.edit(POINT, "point ", "dot ");
    build_regular(&space, "--module geo");
    explained(&space, COMPILE_GEO).says("(1 file)").omits("2 files");
    assert_equals_clean_build(&space, COMPILE_GEO);
}

#[test]
fn constants_and_markers_reach_other_files_and_modules() {
    let space = geo_sources();
    space.write("src/map/module-info.java", "module map { requires geo; }");
    space.write(
        "src/map/org/map/Pin.java",
        "package org.map; import com.ex.*;
         /*value*/ record Pin(Point at) { int zoom() { return Point.SCALE; } }",
    );
    build_regular(&space, "--module geo,map");
    space.previewgen(COMPILE_GEO).succeeds();
    let pin = space.path(PREVIEW).join("map/org/map/Pin.class");
    assert!(mentions(&pin, "LoadableDescriptors"));

    space.edit(POINT, "point ", "dot ");
    explained(&space, COMPILE_GEO).omits("compile map");
    space.edit(POINT, "SCALE = 10", "SCALE = 11");
    let ran = explained(&space, COMPILE_GEO);
    ran.says("(2 files): the API of com/ex/Point.java changed");
    ran.says("compile map (1 file): the overlay of geo changed");
    assert_equals_clean_build(&space, COMPILE_GEO);
    space.edit(POINT, "/*value*/ ", "");
    space.previewgen(COMPILE_GEO).succeeds();
    assert!(!mentions(&pin, "LoadableDescriptors"));
}

#[test]
fn an_anonymous_subclass_of_another_preview_class_keeps_its_bytes() {
    let space = geo_sources();
    space.write(
        "src/geo/com/ex/Shape.java",
        "package com.ex; abstract /*value*/ class Shape { Shape(int corners) {} }",
    );
    space.edit(LINE, "int length()", "Object shape() { return new Shape(2) {}; }\n int length()");
    build_regular(&space, "--module geo -g");
    space.previewgen(COMPILE_GEO).succeeds();
    space.edit(LINE, "Shape(2)", "Shape(3)");
    space.previewgen(COMPILE_GEO).succeeds();
    assert_equals_clean_build(&space, COMPILE_GEO);
}

#[test]
fn options_classes_and_previewgen_itself_are_inputs() {
    let space = geo_sources();
    space.edit(
        "src/geo/com/ex/Plain.java",
        "Point point;",
        "static final String WORD = \"alpha\";",
    );
    space.edit(POINT, "\"point \"", "Plain.WORD");
    build_regular(&space, "--module geo");
    space.previewgen(COMPILE_GEO).succeeds();

    space.edit("src/geo/com/ex/Plain.java", "alpha", "omega");
    build_regular(&space, "--module geo");
    explained(&space, COMPILE_GEO).says("the regular classes changed");
    assert!(mentions(&space.path(PREVIEW).join("geo/com/ex/Point.class"), "omega"));

    let with_flag = format!("{COMPILE_GEO} --javac-arg=-parameters");
    explained(&space, &with_flag).says("javac's arguments changed");
    space.command("cp").arg(previewgen_binary()).arg("newer").succeeds();
    space.launch("newer", &format!("{with_flag} --explain")).succeeds().says("not built before");
}

#[test]
fn another_jdk_is_noticed_and_a_copy_of_the_same_one_is_not() {
    let space = built_geo();
    copy_jdk(&space, "jdk", &["release"]);
    let release = fs::read_to_string(test_support::jdk().join("release")).unwrap();
    space.write("jdk/release", &release);
    explained(&space, &format!("{COMPILE_GEO} --jdk jdk")).says(IDLE);
    space.write("jdk/release", format!("{release}BUILD=\"next\"\n"));
    let mut with_other_jdk = space.previewgen(&format!("{COMPILE_GEO} --jdk jdk --explain"));
    with_other_jdk.env("XDG_CACHE_HOME", space.path("cache")).succeeds().says("the JDK changed");
}

#[test]
fn deleted_and_damaged_outputs_and_state_are_rebuilt() {
    let space = geo();
    space.previewgen(RUN_GEO).succeeds();
    let build = space.path("build/previewgen");
    let whole = outputs(&build);
    let class = format!("{PREVIEW}/geo/com/ex/Line.class");
    let length = fs::metadata(space.path(&class)).unwrap().len() as usize;
    space.write(&class, vec![0; length]).write(format!("{PREVIEW}/geo/Stray.class"), "");
    space.write(format!("{GENERATED}/geo/com/ex/Point.java"), "edited");
    fs::remove_file(build.join("lib/geo-preview.jar")).unwrap();
    explained(&space, RUN_GEO).says("(1 file): classes of com/ex/Line.java are missing or damaged");
    assert_eq!(outputs(&build), whole);

    for state in ["cache", "last-run", "manifest.json"] {
        space.write(build.join("support/previewgen").join(state), "damaged");
    }
    space.previewgen(RUN_GEO).succeeds();
    assert_eq!(outputs(&build), whole);
}

#[test]
fn a_marker_is_found_in_a_file_that_had_none_and_in_a_new_folder() {
    let space = built_geo();
    explained(&space, COMPILE_GEO).says(IDLE);
    space.edit("src/geo/com/ex/Plain.java", "class", "/*value*/ class");
    space.previewgen("gensrc --source src --classes mods").succeeds().says("3 preview sources");
    space.write("src/geo/com/ex/deep/New.java", "package com.ex.deep; /*value*/ class New {}");
    space.previewgen("gensrc --source src --classes mods").succeeds().says("4 preview sources");
    space.write("src/geo/com/ex/Tagged.java", "package com.ex; @Tag class Tagged {}");
    space.previewgen("gensrc --source src").succeeds().says("4 preview sources");
    space.previewgen("gensrc --source src --annotation com.ex.Tag").succeeds().says("5 preview");
}
