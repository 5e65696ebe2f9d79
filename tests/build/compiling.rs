//! What goes into `support/preview`, and how javac's verdict reaches the user.

use test_support::{Run, Space, jdk, jdk_source, tree_digest, zip_entries};

use crate::fixtures::*;

fn names_in(space: &Space, folder: &str) -> Vec<String> {
    tree_digest(&space.path(folder)).into_keys().collect()
}

#[test]
fn only_marked_and_hand_written_files_make_the_overlay() {
    let space = geo();
    space.write(
        "own/geo/com/ex/Extra.java",
        "package com.ex; value class Extra { native void call(); }",
    );
    space.write("own/geo/com/ex/note.txt", "resource").write("own/geo/com/ex/note.txt~", "backup");
    space.previewgen(&format!("{COMPILE_GEO} --preview-source own")).succeeds();
    let classes = ["Extra.class", "Line.class", "Point.class", "note.txt"];
    assert_eq!(names_in(&space, &format!("{PREVIEW}/geo/com/ex")), classes);
    assert_eq!(names_in(&space, PREVIEW).len(), classes.len());
    assert_eq!(names_in(&space, GENERATED), ["geo/com/ex/Line.java", "geo/com/ex/Point.java"]);

    space.edit(LINE, "/*value*/ ", "");
    space.previewgen(COMPILE_GEO).succeeds();
    assert_eq!(names_in(&space, PREVIEW), ["geo/com/ex/Point.class"]);
    std::fs::remove_file(space.path(POINT)).unwrap();
    space.previewgen(COMPILE_GEO).succeeds().says("no markers");
    assert_eq!((names_in(&space, PREVIEW), names_in(&space, GENERATED)), (vec![], vec![]));
}

#[test]
fn flags_follow_the_regular_classes() {
    let space = geo_sources();
    let point = space.read(POINT).replace("/*value*/", "value");
    space.write("by-hand/com/ex/Point.java", point);
    for flags in
        ["-g:none", "-g -parameters -XDstringConcat=inline", "-g:lines -XDstringConcat=indy"]
    {
        build_regular(&space, &format!("--module geo {flags}"));
        space.previewgen(COMPILE_GEO).succeeds();
        let preview = "--enable-preview -source 28 -p mods --patch-module geo=by-hand";
        space
            .tool("javac", &format!("{flags} {preview} -d out by-hand/com/ex/Point.java"))
            .succeeds();
        let [ours, javacs] =
            [&format!("{PREVIEW}/geo"), "out"].map(|it| tree_digest(&space.path(it)));
        assert_eq!(ours["com/ex/Point.class"], javacs["com/ex/Point.class"], "{flags}");
    }
}

#[test]
fn an_unchanged_file_of_any_jdk_module_compiles_to_its_shipped_bytes() {
    let space = Space::new();
    let samples = [
        ("java.net.http", "jdk/internal/net/http/common/Pair"),
        ("java.logging", "java/util/logging/ErrorManager"),
        ("jdk.jlink", "jdk/tools/jlink/internal/PathResourcePoolEntry"),
    ];
    for (module, class) in samples {
        let name = format!("{module}/{class}.java");
        space.write(format!("mine/{name}"), jdk_source(&name));
    }
    space.previewgen("compile --source mine").succeeds();
    for (module, class) in samples {
        let jmod = jdk().join(format!("jmods/{module}.jmod"));
        let shipped = &zip_entries(&jmod, &format!("classes/{class}"))[".class"];
        let ours = std::fs::read(space.path(format!("{PREVIEW}/{module}/{class}.class"))).unwrap();
        assert!(ours == *shipped, "{class} differs");
    }
}

#[test]
fn errors_point_at_the_file_that_the_user_edits() {
    let space = geo();
    space.edit(POINT, "this.x = x;", "this.x = y;");
    let ran = space.previewgen(COMPILE_GEO).exits(1);
    ran.says("\nsrc/geo/com/ex/Point.java:5: error: cannot find symbol").omits("scratch");

    space.edit(POINT, "/*value*/ class", "/*value */ class").edit(LINE, "/*value*/", "/*VALUE*/");
    space.previewgen("gensrc --source src").exits(1).says("Point.java:2").says("Line.java:2");
}

#[test]
fn wrong_usage_names_the_cause() {
    let space = geo();
    space.previewgen("compile --source src").exits(2).says("--classes");
    space.previewgen("gensrc --module java.sql").succeeds().says("no markers").omits("geo");
    assert!(!space.path(GENERATED).join("geo").exists(), "a failed run's module was kept");
    space.previewgen("compile --module java.bsae").exits(2).says("did you mean `java.base`");
    space.write("typo/java.bsae/java/util/A.java", "package java.util; /*value*/ class A {}");
    space.previewgen("compile --source typo").exits(2).says("did you mean `java.base`");
    space.previewgen("compile --source nowhere").exits(2).says("nowhere");
    let mut absent = space.previewgen("compile --source src --classes absent.jar");
    absent.exits(2).says("--classes: cannot read").says("absent.jar");
    space.previewgen(&format!("{COMPILE_GEO} --javac-arg --bogus")).exits(2).says("--bogus");
    space.previewgen(&format!("compile --source {GENERATED}")).exits(2).says("outputs");
}

#[test]
fn a_path_is_never_taken_for_the_name_of_a_module() {
    let space = geo();
    space.write("plain/p/A.java", "package p; /*value*/ class A {}");
    space.write("kept/notes.txt", "mine");
    let absolute = space.path("kept").display().to_string();
    for name in ["../../../../kept", &absolute, ".", "..", "plain/"] {
        for command in ["gensrc", "run --classes mods", "run --into mods/geo"] {
            let javac = if command.contains("--into") { "-- javac" } else { "" };
            let line = format!("{command} --source plain --module {name} {javac}");
            space.previewgen(&line).exits(2).says("not a module's name");
        }
    }
    assert_eq!(names_in(&space, "kept"), ["notes.txt"]);
}

#[test]
fn a_processor_runs_but_its_own_classes_stay_out() {
    let space = geo();
    space.write(
        "Maker.java",
        r#"import javax.annotation.processing.*;
@SupportedAnnotationTypes("*")
public class Maker extends AbstractProcessor {
    boolean done;
    public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> a, RoundEnvironment r) {
        if (!done) try (var out = processingEnv.getFiler().createSourceFile("com.ex.Made").openWriter()) {
            done = true;
            out.write("package com.ex; class Made { static final String WORD = \"alpha\"; }");
        } catch (java.io.IOException e) { throw new RuntimeException(e); }
        return false;
    }
}"#,
    );
    space.edit(POINT, "\"point \"", "Made.WORD");
    let with_processor =
        "--javac-arg=-processorpath --javac-arg=tools --javac-arg=-processor --javac-arg=Maker";
    for word in ["alpha", "omega"] {
        space.edit("Maker.java", "alpha", word).tool("javac", "-d tools Maker.java").succeeds();
        space.previewgen(&format!("{COMPILE_GEO} {with_processor}")).succeeds();
        assert!(mentions(&space.path(PREVIEW).join("geo/com/ex/Point.class"), word));
    }
    assert_eq!(names_in(&space, PREVIEW), ["geo/com/ex/Line.class", "geo/com/ex/Point.class"]);
}

#[test]
fn json_lists_modules_and_steps() {
    let space = geo();
    let ran = space.previewgen(&format!("{COMPILE_GEO} --format json --timings")).succeeds();
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(report["modules"][0]["sources"][1]["path"], "com/ex/Point.java");
    assert_eq!(report["steps"][1]["name"], "compile geo (2 files)");
    assert!(ran.stderr.contains("s  compile geo (2 files)") && ran.stderr.contains("s  total"));
}
