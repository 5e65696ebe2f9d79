//! `check`, `candidates` and the review page, against the real javac and JVM.

mod browser;
mod candidates;
mod docs;
mod findings;
mod layout;
mod libraries;
mod reach;
mod review;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use test_support::{Ran, Run, Space, tree_digest};

/// Compiles every source below `sources`, as a regular build would.
fn javac(space: &Space, options: &str, sources: &str) {
    let files = tree_digest(&space.path(sources)).into_keys();
    let quick = "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -nowarn";
    let mut javac = space.tool("javac", &format!("{quick} {options}"));
    javac.args(files.map(|file| Path::new(sources).join(file))).succeeds();
}

/// javac's options for preview classes.
fn preview_options() -> String {
    let release = std::fs::read_to_string(test_support::jdk().join("release")).unwrap();
    let version = release.split("JAVA_VERSION=\"").nth(1).unwrap();
    let feature: String = version.chars().take_while(char::is_ascii_digit).collect();
    format!("--enable-preview -source {feature}")
}

#[track_caller]
fn json(command: &mut Command, status: i32) -> Value {
    let Ran { stdout, .. } = command.args(["--format", "json"]).exits(status);
    serde_json::from_str(&stdout).unwrap()
}

/// One text field of each object in a list.
fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}
