//! `previewgen pack` into a JDK that runs.

use std::fs;

use jimage_overlay::{Container, Mode, Overlay, sync_folder};
use test_support::{Run, Space, jdk, tree_digest, zip_entries};

use crate::fixture::*;

const OPTIONAL: &str = "java/util/Optional.class";

/// Puts the JDK's overlay into the folder `new`, with a message replaced by one of equal length.
fn edit_message(space: &Space, message: &[u8; 16]) -> Overlay {
    let mut class = base_file(OPTIONAL, Mode::Preview);
    let at = class.windows(16).position(|text| text == b"No value present").unwrap();
    class[at..][..16].copy_from_slice(message);
    let mut new = jdk_image().overlay("java.base").unwrap();
    new.insert(OPTIONAL, class).unwrap();
    sync_folder(space.path("new"), &new).unwrap();
    new
}

#[test]
fn every_part_follows_and_no_archive_serves_the_old_class() {
    let space = Space::new();
    copy_jdk(&space);
    space.write("Probe.java", "void main() { Optional.empty().get(); }");
    space.tool("javac", "Probe.java").succeeds();
    let probe = |flags: &str| {
        let ran = space.launch("jdk/bin/java", &format!("-Xshare:on {flags} Probe")).exits(1);
        assert_eq!(ran.stdout, "", "the JVM warned");
        ran
    };
    let pack = |rest: &str| space.previewgen(&format!("pack --module java.base --from new {rest}"));

    let new = edit_message(&space, b"The first change");
    pack("--into jdk").succeeds().says("now has");
    probe("--enable-preview").says("The first change");
    probe("").says("No value present");
    let jmod = Container::open(space.path("jdk/jmods/java.base.jmod")).unwrap();
    assert!(jmod.overlay().unwrap() == new);
    let signatures = zip_entries(&space.path("jdk/lib/ct.sym"), "@/java.base/java/util/");
    assert!(signatures["Optional.sig"] == new.get(OPTIONAL).unwrap());

    edit_message(&space, b"The other change");
    pack("--output jdk/lib/modules --into").arg(jdk().join("lib/modules")).succeeds();
    probe("--enable-preview").says("The other change");

    let before = tree_digest(&space.path("jdk"));
    pack("--into jdk/lib/../lib/modules").succeeds().says("already has");
    pack("--into jdk --output copy").exits(2).says("cannot copy a whole JDK");
    space.write("small", &sample_images()[0]);
    pack("--into small --output jdk/lib/modules").exits(2).says("another JDK's image");
    fs::remove_file(space.path("new/java/lang/Integer.class")).unwrap();
    pack("--into jdk/lib/modules").exits(1).says("Integer");
    assert_eq!(tree_digest(&space.path("jdk")), before);
}
