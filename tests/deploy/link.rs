//! `previewgen link`.

use std::fs;

use test_support::{Run, Space, marked_jdk_source, tree_digest};

use crate::geo::{self, INPUTS, PREVIEW, REGULAR, start, steps};

/// Fails unless the JVM finds its CDS archive, and the archive's checksums hold.
const NEEDS_CDS: &str = "-Xshare:on -XX:+VerifySharedSpaces";

#[track_caller]
fn assert_prints(space: &Space, options: &str, regular: &str, preview: &str) {
    for (switch, expected) in [(false, regular), (true, preview)] {
        let mut launcher = start(space, "image/bin/geo", switch);
        assert_eq!(launcher.env("JDK_JAVA_OPTIONS", options).succeeds().stdout, expected);
    }
}

#[test]
fn an_edit_is_repacked_without_jlink_or_dumps_and_no_archive_hides_it() {
    let space = geo::module();
    let link = format!("link {INPUTS} --main com.ex.Main --output image");
    assert_eq!(steps(&space, &link), ["jlink", "pack", "dump-cds"]);
    assert_prints(&space, NEEDS_CDS, REGULAR, PREVIEW);
    let java = |arguments: &str| {
        let arguments = format!("--enable-preview {arguments} -m geo/com.ex.Main");
        space.launch("image/bin/java", &arguments).succeeds().stdout
    };
    assert_eq!(java("-XX:ArchiveClassesAtExit=image/own.jsa"), PREVIEW);
    let with_own_archive = "-XX:SharedArchiveFile=image/own.jsa -Xlog:class+load";
    assert!(java(with_own_archive).contains("com.ex.Point source: shared objects file"));
    assert!(space.read("image/release").contains("MODULES=\"java.base geo\""));
    assert_eq!(steps(&space, &link), [""; 0]);

    geo::edit_point(&space);
    assert_eq!(steps(&space, &link), ["pack"]);
    assert_prints(&space, NEEDS_CDS, REGULAR, &geo::edited(PREVIEW));
    assert!(space.path("image/own.jsa").exists());
    assert!(java(with_own_archive).contains("(99, 1] to (8, 99]"));

    geo::rebuild(&space);
    assert_eq!(steps(&space, &link), ["pack"]);
    assert_prints(&space, NEEDS_CDS, &geo::edited(REGULAR), &geo::edited(PREVIEW));

    // Archives apart, the result is that of a clean build.
    steps(&space, &format!("link {INPUTS} --build clean --cds none --output fresh"));
    let [repacked, fresh] = ["image", "fresh"].map(|image| {
        let mut files = tree_digest(&space.path(image));
        files.retain(|name, _| !name.ends_with(".jsa") && name != ".previewgen");
        files
    });
    assert_eq!(repacked, fresh);

    // Damage to the output, or to what BUILD keeps for it, is repaired.
    space.write("image/lib/libjava.so", "damaged");
    space.write("build/previewgen/support/previewgen/link/geo/runtime/lib/libjava.so", "damaged");
    assert_eq!(steps(&space, &link), ["jlink", "pack"]);
    assert_prints(&space, NEEDS_CDS, &geo::edited(REGULAR), &geo::edited(PREVIEW));
}

#[test]
fn trained_caches_serve_their_mode_anywhere_and_go_with_an_edit() {
    let space = geo::module();
    steps(&space, &format!("link {INPUTS} --cds none --output image --train"));
    let moved = "-odd 'place' $x";
    fs::rename(space.path("image"), space.path(moved)).unwrap();
    std::os::unix::fs::symlink(space.path(moved).join("bin/geo"), space.path("geo")).unwrap();
    for (preview, expected) in [(false, REGULAR), (true, PREVIEW)] {
        let mut launcher = start(&space, "geo", preview);
        let ran =
            launcher.env("JDK_JAVA_OPTIONS", "-XX:AOTMode=on -Xlog:class+load:stderr").succeeds();
        assert_eq!(ran.says("com.ex.Point source: shared objects file").stdout, expected);
        let mut unsuited = start(&space, "geo", preview);
        assert_eq!(
            unsuited.env("JDK_JAVA_OPTIONS", "-XX:-UseCompressedOops").succeeds().stdout,
            expected
        );
    }
    fs::rename(space.path(moved), space.path("image")).unwrap();
    fs::copy(space.path("image/lib/preview.aot"), space.path("old.aot")).unwrap();

    let before = tree_digest(&space.path("image"));
    let failing = format!("link {INPUTS} --cds none --output image --train -- many");
    space.previewgen(&failing).exits(1).says("NumberFormatException");
    assert_eq!(tree_digest(&space.path("image")), before);

    geo::edit_point(&space);
    steps(&space, &format!("link {INPUTS} --cds none --output image"));
    assert!(!space.path("image/lib/preview.aot").exists());
    assert_prints(&space, "-XX:AOTCache=old.aot -Xlog:disable", REGULAR, &geo::edited(PREVIEW));
}

#[test]
fn the_jdks_overlays_in_build_are_included() {
    let space = geo::module();
    let print =
        "System.out.println((Object) new java.util.UUID(1, 2) == new java.util.UUID(1, 2));";
    space.edit("src/com/ex/Main.java", "long total = 0;", &format!("long total = 0; {print}"));
    geo::rebuild(&space);
    let uuid = "java.base/java/util/UUID.java";
    space.write(format!("jdk/{uuid}"), marked_jdk_source(uuid));
    space.previewgen("run --module java.base --source jdk --cds none").succeeds();
    steps(&space, &format!("link {INPUTS} --cds none --output image"));
    assert_prints(&space, "", &format!("false\n{REGULAR}"), &format!("true\n{PREVIEW}"));
}

#[test]
fn what_cannot_be_linked_or_replaced_is_refused() {
    let space = geo::module();
    let refusal =
        |arguments: &str| space.previewgen(&format!("link {INPUTS} {arguments}")).exits(2);
    space.write("mine/notes.txt", "keep");
    refusal("--output mine").says("previewgen did not make");
    refusal("--output mine/notes.txt").says("previewgen did not make");
    assert_eq!(space.read("mine/notes.txt"), "keep");
    refusal("--output .").says("must lie apart");
    refusal("--output image --main com.ex.Mian").says("did you mean `com.ex.Main`?");
    refusal("--output image --add-modules jdk.nothing").says("jdk.nothing");

    // What a killed run leaves is cleared away, unless that run still lives.
    space.write(".image.previewgen-staging/work/new/bin/geo", "half");
    let lock = fs::File::create(space.path(".image.previewgen-staging/lock")).unwrap();
    lock.lock().unwrap();
    refusal("--output image").says("another previewgen is writing");
    assert!(!space.path("image").exists());
    lock.unlock().unwrap();
    steps(&space, &format!("link {INPUTS} --cds none --output image"));
    assert_prints(&space, "", REGULAR, PREVIEW);
    assert!(!space.path(".image.previewgen-staging").exists());

    let plain = geo::plain("");
    plain.previewgen(&format!("link {INPUTS} --output image")).exits(2).says("companion JAR");
}
