//! Classes that the JVM ignores, refuses or never gets to.

use std::io::Write;

use test_support::{Run, Space};
use zip::write::SimpleFileOptions;

use crate::{each, javac, json, preview_options};

const MAIN: &str = "public /*value*/ class Main { public static void main(String[] args) {
    System.out.println(\"MODE mode\"); } }";

fn jar(space: &Space, name: &str, entries: &[(&str, &[u8])]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(space.path(name)).unwrap());
    for (name, bytes) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn each_finding_is_what_the_jvm_does() {
    let space = Space::new();
    space.write("regular/Main.java", MAIN.replace("MODE", "regular"));
    space.write("preview/Main.java", MAIN.replace("MODE", "preview").replace("/*value*/", "value"));
    javac(&space, "-d classes/regular", "regular");
    javac(&space, &format!("{} -d classes/preview", preview_options()), "preview");
    let [regular, preview] = ["regular", "preview"]
        .map(|mode| std::fs::read(space.path(format!("classes/{mode}/Main.class"))).unwrap());
    let older = |class: &[u8]| [&class[..7], &[class[7] - 1], &class[8..]].concat();
    let multi_release = ("META-INF/MANIFEST.MF", &b"Multi-Release: true\n"[..]);
    let (base, versioned) = (("Main.class", &regular[..]), "META-INF/versions/21/Main.class");
    jar(&space, "regular.jar", &[base]);
    jar(&space, "copy.jar", &[base]);
    jar(&space, "older.jar", &[("Main.class", &older(&regular))]);
    jar(&space, "preview.jar", &[("Main.class", &preview)]);
    jar(&space, "older-preview.jar", &[("Main.class", &older(&preview))]);
    jar(&space, "overlay.jar", &[base, ("META-INF/preview/Main.class", &preview)]);
    jar(&space, "versions.jar", &[multi_release, base, (versioned, &preview)]);
    jar(&space, "regular-versions.jar", &[multi_release, base, (versioned, &older(&regular))]);

    const REFUSED: &str = "UnsupportedClassVersionError";
    for (path, flag, jvm, codes, status) in [
        ("overlay.jar", "--enable-preview", "regular mode", &["overlay-ignored"][..], 1),
        ("versions.jar", "", REFUSED, &["preview-in-versions"], 1),
        ("regular-versions.jar", "", "regular mode", &[], 0),
        ("older-preview.jar", "--enable-preview", REFUSED, &["preview-release"], 1),
        ("older.jar", "--enable-preview", "regular mode", &[], 0),
        ("regular.jar:preview.jar", "--enable-preview", "regular mode", &["preview-hidden"], 1),
        ("preview.jar:regular.jar", "--enable-preview", "preview mode", &[], 0),
        ("regular.jar:older.jar", "", "regular mode", &["duplicate-class"], 0),
        ("regular.jar:copy.jar", "", "regular mode", &[], 0),
    ] {
        space.tool("java", &format!("{flag} -cp {path} Main")).ran().says(jvm);
        let report = json(&mut space.previewgen(&format!("check --classes {path}")), status);
        assert_eq!(each(&report["findings"], "code"), codes, "{path}");
    }
    assert!(!space.path("build").exists());

    jar(&space, "damaged.jar", &[("Main.class", &regular[..regular.len() / 2])]);
    space
        .previewgen("check --classes damaged.jar")
        .exits(2)
        .says("damaged.jar: Main.class: damaged");
}
