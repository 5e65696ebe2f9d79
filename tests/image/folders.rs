//! Making a folder hold exactly some files.

use std::fs::{self, File};
use std::time::SystemTime;

use jimage_overlay::{Overlay, pack_exploded, sync_folder};
use test_support::Space;

use crate::fixture::{overlay, random_overlay};

fn listing(space: &Space) -> String {
    let entries = walkdir::WalkDir::new(space.root()).min_depth(1).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    let names = paths.map(|path| path.strip_prefix(space.root()).unwrap().display().to_string());
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn only_what_differs_is_touched() {
    let space = Space::new();
    for name in ["same", "changed", "gone/x", "folder/x", "file", "_the.record", "sub/_the.stray"] {
        space.write(format!("m/{name}"), "old");
    }
    space.write("_the.m.new/left-by-a-kill", "");
    File::open(space.path("m/same")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let files = overlay([("same", b"old"), ("changed", b"new"), ("folder", b""), ("file/x", b"")]);
    assert!(sync_folder(space.path("m"), &files).unwrap());
    assert_eq!(listing(&space), "m m/_the.record m/changed m/file m/file/x m/folder m/same");
    assert_eq!(
        space.path("m/same").metadata().unwrap().modified().unwrap(),
        SystemTime::UNIX_EPOCH
    );
    assert!(!sync_folder(space.path("m"), &files).unwrap());

    fs::create_dir(space.path("m/empty")).unwrap();
    assert!(sync_folder(space.path("m"), &files).unwrap());
    assert!(!space.path("m/empty").exists());
}

#[test]
fn random_overlays_are_read_back() {
    let (space, mut random) = (Space::new(), fastrand::Rng::with_seed(4));
    space.write("m/Regular.class", "");
    for _ in 0..40 {
        let files = random_overlay(&mut random);
        pack_exploded(space.path("m"), &files).unwrap();
        assert_eq!(Overlay::from_dir(space.path("m/META-INF/preview")).unwrap_or_default(), files);
    }
    pack_exploded(space.path("m"), &Overlay::new()).unwrap();
    assert_eq!(listing(&space), "m m/Regular.class");
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folder_is_replaced_and_not_followed() {
    let space = Space::new();
    space.write("outside/x", "mine").write("m/y", "");
    std::os::unix::fs::symlink(space.path("outside"), space.path("m/a")).unwrap();
    sync_folder(space.path("m"), &overlay([("a/x", b"new")])).unwrap();
    assert_eq!([space.read("outside/x"), space.read("m/a/x")], ["mine", "new"]);
}
