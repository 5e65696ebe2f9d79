//! A user's own AppCDS archive or AOT cache never serves an old or a regular class.

use std::fs::File;
use std::time::SystemTime;

use test_support::Space;

use crate::companion::assert_stops;
use crate::geo::{self, ARGS, PREVIEW, java};

const COMPANION: &str = "build/previewgen/lib/geo-preview.jar";

/// Builds, and fixes the JAR's time as a container image would.
fn deploy(space: &Space) {
    geo::run(space);
    File::open(space.path(COMPANION)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

#[test]
fn archives_made_before_a_same_size_edit_do_not_hide_it() {
    let space = geo::plain("");
    deploy(&space);
    let in_front = format!("--enable-preview -cp {COMPANION}:geo.jar com.ex.Main");
    java(&space, &format!("-XX:ArchiveClassesAtExit=app.jsa {in_front}"));
    java(&space, &format!("{ARGS} -XX:AOTCacheOutput=app.aot -jar geo.jar"));
    let with_archive = format!("-XX:SharedArchiveFile=app.jsa -Xlog:class+load {in_front}");
    let with_cache = format!("{ARGS} -XX:AOTMode=on -XX:AOTCache=app.aot -jar geo.jar");
    assert!(java(&space, &with_archive).contains("com.ex.Point source: shared objects file"));
    assert_eq!(java(&space, &with_cache), PREVIEW);

    geo::edit_point(&space);
    deploy(&space);
    assert!(java(&space, &with_archive).contains("(99, 1] to (8, 99]"));
    assert_eq!(java(&space, &with_cache), geo::edited(PREVIEW));
}

#[test]
fn a_cache_that_preloads_the_regular_class_stops_the_jvm() {
    let space = geo::plain("");
    geo::run(&space);
    let without_agent = "--enable-preview --add-modules java.instrument";
    java(&space, &format!("{without_agent} -XX:AOTCacheOutput=app.aot -jar geo.jar"));
    let start = format!("{ARGS} -XX:AOTCache=app.aot -jar geo.jar");
    assert_stops(&space, &start, "com.ex.Point was loaded before");
}
