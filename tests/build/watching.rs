//! `previewgen watch`.

use std::fs::{self, File};
use std::process::Child;

use test_support::Run;

use crate::faults::wait_until;
use crate::fixtures::*;

struct Watch(Child);

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn it_follows_saves_renames_errors_and_new_files() {
    let space = geo();
    let log = File::create(space.path("log")).unwrap();
    let mut watch = space.previewgen("watch --source src --classes mods");
    let _watch = Watch(watch.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
    let has = |class: &str, text: &str| {
        let bytes = fs::read(space.path(format!("{PREVIEW}/geo/com/ex/{class}.class")));
        bytes.is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    };
    wait_until("it watches", || space.read("log").contains("watching"));

    space.edit(POINT, "\"point \"", "broken");
    wait_until("the error shows", || space.read("log").contains("Point.java:6: error"));
    space.write("src/geo/com/ex/.saving", space.read(POINT).replace("broken", "\"renamed\""));
    fs::rename(space.path("src/geo/com/ex/.saving"), space.path(POINT)).unwrap();
    wait_until("the save by rename is built", || has("Point", "renamed"));
    space.edit(POINT, "renamed", "in place");
    wait_until("the next save is built", || has("Point", "in place"));
    space.write("src/geo/com/ex/New.java", "package com.ex; /*value*/ class New {}");
    wait_until("the new file is built", || has("New", "com/ex/New"));

    // Between builds it does not hold BUILD.
    space.previewgen(RUN_GEO).succeeds();
}

#[test]
fn wrong_usage_ends_it() {
    test_support::Space::new().previewgen("watch --source nowhere").exits(2).says("nowhere");
}
