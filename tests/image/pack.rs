//! `previewgen pack`.

use std::fs;

use jimage_overlay::{Container, Image, Overlay, sync_folder};
use test_support::{Run, Space, jdk, tree_digest};

use crate::fixture::*;

/// The small modules as an image, as jmods and exploded, and a new overlay for `app` in `new`.
fn all_targets() -> Space {
    let space = small_jmods(&sample_overlays(), LITTLE_ENDIAN);
    space.write("modules", &sample_images()[0]);
    space.write("new/app/new.txt", "new").write("new/_the.stamp", "");
    space
}

const TARGETS: [&str; 3] = ["modules", "jmods/app.jmod", "exploded/app"];

fn overlay_of(space: &Space, target: &str) -> Overlay {
    match Image::open(space.path(target)) {
        Ok(image) => image.overlay("app").unwrap(),
        Err(_) => Container::open(space.path(target)).unwrap().overlay().unwrap(),
    }
}

#[test]
fn each_kind_of_target_receives_the_overlay() {
    let (space, new) = (all_targets(), overlay([("app/new.txt", b"new")]));
    fs::create_dir(space.path("empty")).unwrap();
    for (index, target) in TARGETS.into_iter().enumerate() {
        let pack =
            |rest: &str| space.previewgen(&format!("pack --module app --into {target} {rest}"));
        let copy = format!("-copies/$#'\u{e9}{index}");
        pack(&format!("--from new --output {copy}")).succeeds();
        assert_eq!(overlay_of(&space, &copy), new);
        assert_eq!(overlay_of(&space, target), sample_overlays()["app"]);

        pack("--from new/").succeeds().says("now has 1 preview file for app");
        assert_eq!(overlay_of(&space, target), new);
        let before = tree_digest(space.root());
        pack("--from new --format json").succeeds().says(r#""changed": false"#);
        assert_eq!(tree_digest(space.root()), before);

        pack("--from empty").succeeds();
        assert_eq!(overlay_of(&space, target), Overlay::new());
    }
    assert!(!space.path("exploded/app/META-INF/preview").exists());
}

#[test]
fn a_refusal_leaves_the_target_as_it_was() {
    let space = all_targets();
    space
        .write("stray/app/fresh/New.class", "")
        .write("app.jar", jimage_overlay::write_jar([("A.txt", "")], None).unwrap());
    let before = tree_digest(space.root());
    let refused = |rest: &str| space.previewgen(&format!("pack {rest}")).exits(2);
    for target in TARGETS {
        refused(&format!("--module apq --from new --into {target}")).says("did you mean app?");
        refused(&format!("--module app --from stray --into {target}")).says("package app.fresh");
        refused(&format!("--module app --from missing --into {target}")).says("missing");
        refused(&format!("--module app --from new --into {target} --output jmods")).says("jmods");
    }
    refused("--module app --from new --into app.jar").says("not a jimage or a jmod");
    refused("--module app --from new --into jmods").says("no module-info.class");
    let mut old = space.previewgen("pack --module java.base --from new --output out --into");
    old.arg(Image::path_in_jdk(old_jdk()).unwrap()).exits(2).says("jimage 1.0");
    assert_eq!(tree_digest(space.root()), before);
}

#[test]
fn the_jdks_own_overlay_changes_no_byte() {
    let space = Space::new();
    sync_folder(space.path("own"), &jdk_image().overlay("java.base").unwrap()).unwrap();
    for target in ["lib/modules", "jmods/java.base.jmod"].map(|path| jdk().join(path)) {
        let mut pack = space.previewgen("pack --module java.base --from own --output out --into");
        pack.arg(&target).succeeds().says("already has");
        assert!(same_bytes(space.path("out"), target));
    }
}

#[test]
fn a_recorded_hash_is_renewed_or_warned_of() {
    let space = all_targets();
    fs::remove_file(space.path("jmods/java.base.jmod")).unwrap();
    let create = format!(
        "create --class-path exploded/java.base --target-platform {LITTLE_ENDIAN} \
         --module-path jmods --hash-modules app jmods/java.base.jmod"
    );
    space.tool("jmod", &create).succeeds();
    let pack = "pack --module app --from new --into jmods/app.jmod";
    let ran = space.previewgen(&format!("{pack} --output apart/app.jmod")).succeeds();
    ran.says("java.base.jmod records the old hash of app");
    jlink(&space, "apart:jmods", PLAIN, "mismatched").exits(1).says("Hash of app");

    let before = tree_digest(space.write("jmods/damaged.jmod", "JM").root());
    space.previewgen(pack).exits(2).says("damaged.jmod");
    assert_eq!(tree_digest(space.root()), before);
    fs::remove_file(space.path("jmods/damaged.jmod")).unwrap();

    space.previewgen(pack).succeeds().says("renewed the hashes that");
    jlink(&space, "jmods", PLAIN, "matched").succeeds();
    assert_eq!(space.previewgen(pack).succeeds().stderr, "");
}

#[cfg(unix)]
#[test]
fn packing_in_place_replaces_the_file_and_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let space = with_sample_image();
    space.write("new/x", "").write("_the.modules.staged-killed", "left by a kill");
    fs::set_permissions(space.path("modules"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::hard_link(space.path("modules"), space.path("in-use")).unwrap();
    space.previewgen("pack --module app --from new --into modules").succeeds();
    assert_eq!(space.path("modules").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(fs::read(space.path("in-use")).unwrap() == sample_images()[0]);
    assert_eq!(
        Vec::from_iter(tree_digest(space.root()).into_keys()),
        ["in-use", "modules", "new/x"]
    );
}

#[test]
fn a_failed_write_leaves_the_target_as_it_was() {
    let space = with_sample_image();
    let before = tree_digest(space.write("new/x", "").root());
    let script =
        "trap '' XFSZ; ulimit -f 8; exec previewgen pack --module app --from new --into modules";
    space.command("sh").args(["-c", script]).exits(2).says("modules: File too large");
    assert_eq!(tree_digest(space.root()), before);
}
