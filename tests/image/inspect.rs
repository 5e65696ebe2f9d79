//! `previewgen image`.

use std::collections::BTreeSet;
use std::path::Path;

use jimage_overlay::{Mode, pack_image};
use serde_json::{Value, json};
use test_support::{Run, Space, jdk, tree_digest};

use crate::fixture::*;

fn json_of(space: &Space, arguments: &str, status: i32) -> Value {
    let ran = space.previewgen(&format!("image {arguments} --format json")).exits(status);
    serde_json::from_str(&ran.stdout).unwrap()
}

fn lists_and_extracts_as_jimage_does(home: &Path) {
    let (space, image) = (Space::new(), home.join("lib/modules"));
    let (mut module, mut expected) = ("", BTreeSet::new());
    let jimage = || space.command(home.join("bin/jimage"));
    let listed = jimage().arg("list").arg(&image).succeeds().stdout;
    for line in listed.lines() {
        module = line.strip_prefix("Module: ").unwrap_or(module);
        expected.extend(line.strip_prefix("    ").map(|name| format!("{module}/{name}")));
    }
    let ours = space.previewgen("image list").arg(home).succeeds().stdout;
    assert!(ours.lines().map(str::to_owned).collect::<BTreeSet<_>>() == expected);

    let extract = ["extract", "--dir", "theirs", "--include", "regex:/java.sql/.*"];
    jimage().args(extract).arg(&image).succeeds();
    space.previewgen("image extract --dir ours").arg(&image).arg("java.sql").succeeds();
    assert_eq!(tree_digest(&space.path("ours")), tree_digest(&space.path("theirs")));
    space.previewgen("image verify").arg(home).succeeds().says("is sound");
}

#[test]
fn the_jdks_image() {
    lists_and_extracts_as_jimage_does(jdk());
}

#[test]
fn an_image_in_format_1_0() {
    let bundle = old_jdk();
    let image = jimage_overlay::Image::path_in_jdk(&bundle).unwrap();
    lists_and_extracts_as_jimage_does(image.ancestors().nth(2).unwrap());
    Space::new().previewgen("image info").arg(bundle).succeeds().says("jimage 1.0");
}

#[test]
fn info_counts_files_by_module() {
    let space = Space::new();
    space.write("jdk/Contents/Home/lib/modules", &sample_images()[1]);
    space.previewgen("image info jdk/").succeeds().says("2 modules, 17 files: 4 preview");
    let info = json_of(&space, "info jdk", 0);
    assert_eq!((&info["version"], &info["byte_order"]), (&json!("1.1"), &json!("little-endian")));
    assert_eq!(
        (&info["modules"][0]["name"], &info["modules"][0]["files"]),
        (&json!("app"), &json!(9))
    );
    assert!(info["compressed_files"].as_u64().unwrap() > 0);
    space
        .previewgen("image info jdk/Contents")
        .exits(2)
        .says("not a jimage or the folder of a JDK");
}

#[test]
fn list_shows_stored_names_or_the_preview_view() {
    let space = with_sample_image();
    let list = |rest| space.previewgen(&format!("image list modules {rest}")).succeeds().stdout;
    assert_eq!(list("*/top.txt"), "app/META-INF/preview/top.txt\napp/top.txt\n");
    assert_eq!(list("*/top.txt --enable-preview -l"), "       11        11 preview app/top.txt\n");
    assert_eq!(list("/app/app/"), "app/app/data.txt\napp/app/inner/x\n");
    assert_eq!(
        json_of(&space, "list modules app/top.txt", 0),
        json!([{"module": "app", "name": "top.txt", "bytes": 7, "stored_bytes": 7, "preview": false}])
    );
    space.previewgen("image list modules java.bsae").exits(2).says("did you mean java.base?");
    space.previewgen("image list modules *.png").exits(2).says("nothing in modules matches");
}

#[test]
fn cat_prints_exact_bytes_in_either_mode() {
    let space = Space::new();
    space.write("modules", &sample_images()[2]);
    let cat = |rest: &str| space.previewgen(&format!("image cat modules {rest}"));
    for (flag, mode) in [("", Mode::Regular), ("--enable-preview", Mode::Preview)] {
        let printed = cat(&format!("/java.base/java/lang/Integer.class {flag}")).output().unwrap();
        assert!(printed.stdout == base_file("java/lang/Integer.class", mode));
    }
    cat("java.base/java/lang/only.txt").exits(2).says("only with --enable-preview");
    cat("java.base/java/util/UUID.clas").exits(2).says("mean java.base/java/util/UUID.class?");
    cat("ap/top.txt").exits(2).says("did you mean app?");
}

#[test]
fn extract_can_give_the_preview_view() {
    let space = with_sample_image();
    assert_eq!(json_of(&space, "extract modules --dir out --enable-preview", 0)["files"], 14);
    assert_eq!(space.read("out/app/top.txt"), "preview top");
    assert!(!space.path("out/app/META-INF/preview").exists());
}

#[test]
fn diff_compares_content_only() {
    let space = with_sample_image();
    space.write("-zipped", &sample_images()[1]);
    assert_eq!(space.previewgen("image diff -zipped modules").succeeds().stdout, "");

    let new = only("app", overlay([("app/data.txt", b"PREVIEW"), ("a/new", b"")]));
    pack_image(space.path("-zipped"), &new, space.path("new")).unwrap();
    assert_eq!(
        space.previewgen("image diff modules new").exits(1).stdout,
        "added   app/META-INF/preview/a/new\nchanged app/META-INF/preview/app/data.txt\n\
         removed app/META-INF/preview/top.txt\n"
    );
    assert_eq!(
        json_of(&space, "diff modules new app/top.txt --enable-preview", 1),
        json!([{"change": "changed", "module": "app", "name": "top.txt"}])
    );
}
