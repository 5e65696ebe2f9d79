//! Attaching to the stand-in for OpenJDK's build, which is in `openjdk/`.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use test_support::{Run, Space, jdk, tree_digest, zip_entries};

use crate::tools::{copy_folder, let_the_file_clock_tick};

const CUSTOM_SPEC: &str = "build/conf/custom-spec.gmk";
const BASE: &str = "src/java.base/share/classes";
const LOGGING: &str = "src/java.logging/share/classes";

fn configured() -> Space {
    let space = Space::new();
    copy_folder(&space, "tests/make/openjdk", ".");
    let release = fs::read_to_string(jdk().join("release")).unwrap();
    let release = release.split("JAVA_VERSION=\"").nth(1).unwrap();
    let release: String = release.chars().take_while(char::is_ascii_digit).collect();
    let spec = space.read("spec.gmk.in").replace("@TOPDIR@", space.root().to_str().unwrap());
    let spec = spec.replace("@JDK@", jdk().to_str().unwrap()).replace("@RELEASE@", &release);
    space.write("build/conf/spec.gmk", spec);
    space
}

/// Spreads the JDK's sources over the folders that they come from in a checkout.
fn add_sources(space: &Space) {
    for module in ["java.base", "java.logging"] {
        for (name, source) in zip_entries(&jdk().join("lib/src.zip"), &format!("{module}/")) {
            let root = match &*name {
                _ if name.starts_with("META-INF/") => continue,
                "java/lang/VersionProps.java" => format!("build/conf/support/gensrc/{module}"),
                _ if name.contains("/Linux") => format!("src/{module}/linux/classes"),
                _ => format!("src/{module}/share/classes"),
            };
            space.write(format!("{root}/{name}"), source);
        }
    }
}

fn make(space: &Space, arguments: &str) -> Command {
    let mut make = space.command("make");
    make.args(["-C", "make", "-s", "-f", "Main.gmk"]).args(arguments.split(' '));
    make.arg(format!("SPEC={}", space.path("build/conf/spec.gmk").display()));
    // No JDK image exists at this point of a real build.
    make.env("JAVA_HOME", "/nonexistent");
    make
}

fn packed(space: &Space, module: &str) -> BTreeMap<String, Vec<u8>> {
    zip_entries(&space.path(format!("build/conf/{module}.jmod")), "META-INF/preview/")
}

/// Whether the jmod, src.zip and ct.sym have a class. They must agree.
#[track_caller]
fn ships(space: &Space, module: &str, class: &str) -> bool {
    let in_jmod = packed(space, module).contains_key(&format!("{class}.class"));
    let sources = zip_entries(&space.path("build/conf/support/src.zip"), &format!("{module}/"));
    assert_eq!(sources.contains_key(&format!("{class}.java")), in_jmod, "src.zip");
    let symbols = space.read("build/conf/support/symbols/ct.sym");
    assert_eq!(symbols.contains(&format!("{class}.class")), in_jmod, "ct.sym");
    in_jmod
}

#[test]
fn an_attached_build_makes_the_jdks_own_classes_and_lifts_its_limits() {
    let space = configured();
    add_sources(&space);
    let images = || {
        let ran = make(&space, "-j3 images").succeeds();
        ran.omits("warning");
        let_the_file_clock_tick();
        ran
    };
    let theirs = "IncludeCustomExtension = $(info asked for $(strip $1))";
    space.write(CUSTOM_SPEC, theirs);
    images();

    space.previewgen("make openjdk build/conf").succeeds();
    images().says("asked for Main-post.gmk");
    let shipped = zip_entries(&jdk().join("jmods/java.base.jmod"), "classes/META-INF/preview/");
    let built = packed(&space, "java.base");
    assert_eq!(Vec::from_iter(built.keys()), Vec::from_iter(shipped.keys()));
    assert!(!shipped.is_empty() && built == shipped);
    assert!(!space.path("build/conf/support/preview/java.logging").exists());

    let span = "package java.util.logging; /*value*/ record Span(java.util.OptionalInt end) {}";
    space.write(format!("{LOGGING}/java/util/logging/Span.java"), span);
    for excluded in ["sun/skipped/A", "java/util/logging/Skipped", "sun/AlsoSkipped"] {
        space.write(format!("{LOGGING}/{excluded}.java"), "/*value*/ class Broken { nonsense");
    }
    images();
    assert!(ships(&space, "java.logging", "java/util/logging/Span"));
    let preloads_its_field = || {
        let span = &packed(&space, "java.logging")["java/util/logging/Span.class"];
        String::from_utf8_lossy(span).contains("LoadableDescriptors")
    };
    assert!(preloads_its_field());
    let flags = space.previewgen("make openjdk build/conf --print-flags").succeeds().stdout;
    let preview = space.path("build/conf/support/preview");
    let flag = |module| format!("--patch-module {module}={}/{module}\n", preview.display());
    assert_eq!(flags, flag("java.base") + &flag("java.logging"));

    space.edit(format!("{BASE}/java/util/OptionalInt.java"), "/*value*/ ", "");
    images();
    assert!(!ships(&space, "java.base", "java/util/OptionalInt"));
    assert!(!preloads_its_field());

    let incremental = tree_digest(&preview);
    for made in ["preview", "previewgen", "gensrc-valueclasses"] {
        fs::remove_dir_all(space.path("build/conf/support").join(made)).unwrap();
    }
    make(&space, "-n images").succeeds();
    assert!(!preview.exists());
    images();
    assert_eq!(tree_digest(&preview), incremental);

    space.previewgen("make openjdk build/conf --remove").succeeds();
    assert_eq!(space.read(CUSTOM_SPEC), theirs);
    images();
    assert!(!ships(&space, "java.logging", "java/util/logging/Span"));
    assert_eq!(Vec::from_iter(packed(&space, "java.base").keys()), ["java/util/OptionalInt.java"]);
}

#[test]
fn attaching_twice_changes_nothing_and_detaching_leaves_nothing() {
    let space = configured();
    let before = tree_digest(space.root());
    space.previewgen("make openjdk build/conf/").succeeds();
    let once = space.read(CUSTOM_SPEC);
    space.previewgen("make openjdk build/conf/spec.gmk").succeeds();
    assert_eq!(space.read(CUSTOM_SPEC), once);
    space.previewgen("make openjdk build/conf --remove").succeeds();
    assert_eq!(tree_digest(space.root()), before);
    space.previewgen("make openjdk build/conf --remove").succeeds().says("was not attached");
}

#[test]
fn a_build_whose_hooks_differ_is_refused() {
    let space = configured();
    space.previewgen("make openjdk build").exits(2).says("has no spec.gmk");
    space.previewgen("make openjdk build/conf").succeeds();

    space.edit("make/common/MakeFileEnd.gmk", "$(eval", "# $(eval");
    let mut compile = make(&space, "java.logging-java DEPS=none");
    compile.exits(2).says("no longer calls CompileJavaModules-post.gmk");
    space.previewgen("make openjdk build/conf --remove").succeeds();
    space.previewgen("make openjdk build/conf").exits(2).says("lacks `IncludeCustomExtension`");
    assert!(!space.path(CUSTOM_SPEC).exists());
}
