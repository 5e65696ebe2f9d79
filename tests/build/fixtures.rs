//! Small projects, and questions that several tests ask of a build.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use test_support::{Ran, Run, Space, jdk, marked_jdk_source, tree_digest};

pub const JDK: &str = "build/previewgen/images/jdk";
pub const PREVIEW: &str = "build/previewgen/support/preview";
pub const GENERATED: &str = "build/previewgen/support/gensrc-valueclasses";

pub const POINT: &str = "src/geo/com/ex/Point.java";
pub const LINE: &str = "src/geo/com/ex/Line.java";
pub const COMPILE_GEO: &str = "compile --source src --classes mods";
pub const RUN_GEO: &str = "run --source src --classes mods";

/// The module `geo`, with two marked classes and an unmarked one, and no regular classes yet.
pub fn geo_sources() -> Space {
    let space = Space::new();
    space.write("src/geo/module-info.java", "module geo { exports com.ex; }");
    space.write(
        POINT,
        "package com.ex;
public /*value*/ class Point {
    public static final int SCALE = 10;
    final int x;
    public Point(int x) { this.x = x; }
    public String show() { return \"point \" + x; }
}
",
    );
    space.write(
        LINE,
        "package com.ex;
public /*value*/ record Line(Point from, Point to) {
    int length() { return (to.x - from.x) * Point.SCALE; }
}
",
    );
    space.write("src/geo/com/ex/Plain.java", "package com.ex; class Plain { Point point; }");
    space
}

pub fn geo() -> Space {
    let space = geo_sources();
    build_regular(&space, "--module geo");
    space
}

/// Compiles modules of `src` into `mods`, as the user's own build would.
pub fn build_regular(space: &Space, flags: &str) {
    let _ = std::fs::remove_dir_all(space.path("mods"));
    let quick = "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC";
    space.tool("javac", &format!("{quick} -d mods --module-source-path src {flags}")).succeeds();
}

pub const UUID: &str = "mine/java.base/java/util/UUID.java";

pub fn mark_uuid(space: &Space) {
    space.write(UUID, marked_jdk_source("java.base/java/util/UUID.java"));
}

/// A class of a small JDK module, whose overlay is much quicker to build than `java.base`'s.
pub const PRINCIPAL: &str = "mine/jdk.net/jdk/net/UnixDomainPrincipal.java";
pub const RUN_MINE: &str = "run --source mine";

/// Its `toString` says `first`, which tests edit.
pub fn mark_principal(space: &Space) {
    space.write(
        PRINCIPAL,
        "package jdk.net;
import java.nio.file.attribute.*;
public /*value*/ record UnixDomainPrincipal(UserPrincipal user, GroupPrincipal group) {
    public String toString() { return \"first\"; }
}
",
    );
}

/// Compiles `probe.jar`, whose `Probe` prints `expression`.
pub fn compile_probe(space: &Space, expression: &str) {
    let main =
        format!("public static void main(String[] a) {{ System.out.println({expression}); }}");
    space.write("Probe.java", format!("public class Probe {{ {main} }}"));
    space.tool("javac", "-J-XX:TieredStopAtLevel=1 Probe.java").succeeds();
    space.tool("jar", "cf probe.jar Probe.class").succeeds();
}

pub const SHOW_PRINCIPAL: &str = "new jdk.net.UnixDomainPrincipal(null, null)";

/// What the probe prints on the derived JDK.
pub fn probe(space: &Space, flags: &str) -> String {
    let ran = derived(space, "java", &format!("{flags} -cp probe.jar Probe")).succeeds();
    format!("{}{}", ran.stdout, ran.stderr).trim_end().into()
}

pub fn derived(space: &Space, tool: &str, arguments: &str) -> Command {
    space.launch(format!("{JDK}/bin/{tool}"), arguments)
}

/// Runs previewgen with `--explain`.
pub fn explained(space: &Space, arguments: &str) -> Ran {
    space.previewgen(&format!("{arguments} --explain")).succeeds()
}

/// The outputs that promise to be the same in every build.
pub fn outputs(build: &Path) -> BTreeMap<String, String> {
    let mut files = tree_digest(build);
    files.retain(|name, _| {
        !(name.starts_with("support/previewgen/")
            || name.ends_with(".jsa")
            || name == "preview.args")
    });
    assert!(!files.is_empty(), "{} has no outputs", build.display());
    files
}

/// Asserts that the default BUILD holds what `arguments` make in an empty one.
#[track_caller]
pub fn assert_equals_clean_build(space: &Space, arguments: &str) {
    let other = Space::new();
    space.previewgen(arguments).arg("--build").arg(other.root()).succeeds();
    let (found, clean) = (outputs(&space.path("build/previewgen")), outputs(other.root()));
    let differing = found.keys().chain(clean.keys()).filter(|it| found.get(*it) != clean.get(*it));
    assert_eq!(Vec::from_iter(differing), Vec::<&String>::new());
}

pub fn mentions(class: &Path, text: &str) -> bool {
    String::from_utf8_lossy(&std::fs::read(class).unwrap()).contains(text)
}

/// A private JDK at `folder`, without the files that start with one of `left_out`. Only its
/// launchers and libraries are copies: the rest are links, which must not be written through.
pub fn copy_jdk(space: &Space, folder: &str, left_out: &[&str]) {
    for entry in walkdir::WalkDir::new(jdk()).follow_links(true).into_iter().flatten() {
        let name = entry.path().strip_prefix(jdk()).unwrap().to_str().unwrap();
        let target = space.path(folder).join(name);
        if left_out.iter().chain(&["docs", "legal", "man"]).any(|it| name.starts_with(it)) {
            continue;
        }
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(target).unwrap();
        } else if name.starts_with("bin/") || name.ends_with(".so") || name.ends_with(".dylib") {
            std::fs::copy(entry.path(), target).unwrap();
        } else {
            std::os::unix::fs::symlink(entry.path(), target).unwrap();
        }
    }
}
