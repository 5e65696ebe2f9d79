//! `previewgen.toml`, and the defaults of the project around the current folder.

use std::os::unix::fs::symlink;

use test_support::{Run, Space, jdk};

const POINT: &str = "package p; /*value*/ record Point() {}\n";

#[test]
fn the_file_is_found_upward_and_the_command_line_wins() {
    let space = Space::new();
    space
        .write("src/p/Point.java", POINT)
        .write("other/p/Other.java", POINT)
        .write("deep/er/x", "");
    space.write("previewgen.toml", "module = 'geo'\nsource = ['src']\nformat = 'json'\n");
    let below =
        |arguments| space.previewgen(arguments).current_dir(space.path("deep/er")).succeeds();
    below("diff").says(r#""path": "p/Point.java""#);
    below("diff --format text --source ../../other").says("+++ b/p/Other.java").omits("Point.java");
    below("gensrc");
    assert!(space.path("build/previewgen/support/gensrc-valueclasses/geo/p/Point.java").exists());
}

#[test]
fn the_file_reads_the_same_as_windows_saves_it() {
    let space = Space::new();
    space.write("é/src/p/Point.java", POINT);
    space.write(
        "previewgen.toml",
        "\u{feff}# Réglages\r\n\tsource\t= [ 'é\\src\\', ]  \r\n\r\ncds = \"none\"",
    );
    space.previewgen("diff").succeeds().says("+++ b/p/Point.java");
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line() {
    let space = Space::new();
    for (line, advice) in [
        ("sources = 'src'", "did you mean `source`?"),
        ("preview_source = 'src'", "did you mean `preview-source`?"),
        ("Module = 'geo'", "did you mean `module`?"),
        ("cds = 'non'", "did you mean `none`?"),
        ("module = 1", "a string or a list of strings"),
        ("source = src", "quote"),
        (r#"jdk = "C:\jdk""#, "single quotes"),
        ("accept = [{ code = 'serialization', clas = 'A' }]", "did you mean `class`?"),
    ] {
        space.write("previewgen.toml", format!("# Settings\n{line}\n"));
        space.previewgen("diff").exits(2).says("previewgen.toml:2: ").says(line).says(advice);
    }
    space.write("previewgen.toml", b"\xff\xfea\0");
    space.previewgen("diff").exits(2).says("previewgen.toml").says("UTF-8");
    space.previewgen("completions bash").succeeds();
}

#[test]
fn maven_and_gradle_projects_need_only_their_dependencies() {
    for (build_file, text, classes) in [
        ("pom.xml", "<project><artifactId>shop</artifactId></project>", "target/classes"),
        ("settings.gradle", "rootProject.name = 'shop'", "build/classes/java/main"),
    ] {
        let space = Space::new();
        space.write(build_file, text).write("lib/Unit.java", "package lib; public class Unit {}");
        let price = "package p; /*value*/ record Price(lib.Unit unit) {}";
        space.write("src/main/java/p/Price.java", price);
        let javac = format!(
            "-J-XX:TieredStopAtLevel=1 -d {classes} lib/Unit.java src/main/java/p/Price.java"
        );
        space.tool("javac", &javac).succeeds();
        space.write("deps/x", "").write("more/x", "");
        std::fs::rename(space.path(classes).join("lib"), space.path("deps/lib")).unwrap();

        let mut compile = space.previewgen("compile --classes ../more:../deps");
        compile.current_dir(space.path("src")).succeeds();
        assert!(space.path("build/previewgen/support/preview/shop/p/Price.class").exists());
    }
}

#[test]
fn a_checkout_supplies_its_sources_and_its_one_image() {
    let space = Space::new();
    space.write("src/java.base/share/classes/module-info.java", "module java.base {}");
    space.write("src/java.base/share/classes/p/Point.java", POINT);
    let add_image = |name: &str| {
        space.write(format!("build/{name}/images/x"), "");
        symlink(jdk(), space.path(format!("build/{name}/images/jdk"))).unwrap();
    };
    add_image("release");
    add_image("previewgen");
    space.write("build/previewgen/support/previewgen/x", "");
    let mut diff = space.previewgen("diff");
    diff.current_dir(space.path("src")).env("JAVA_HOME", "/nonexistent");
    diff.succeeds().says("+++ b/src/java.base/share/classes/p/Point.java");
    add_image("debug");
    diff.exits(2).says("several JDK images").says("debug/images/jdk");
}
