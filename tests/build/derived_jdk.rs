//! The derived JDK: right against OpenJDK's own build, and whole.

use std::fs;

use jimage_overlay::Overlay;
use test_support::{Run, Space, jdk, jdk_source, tree_digest, zip_entries};

use crate::fixtures::*;

fn files_in(space: &Space, folder: &str) -> Vec<(String, Vec<u8>)> {
    let overlay = Overlay::from_dir(space.path(folder)).unwrap();
    overlay.iter().map(|(name, bytes)| (name.into(), bytes.into())).collect()
}

#[test]
fn the_jdks_own_sources_give_openjdks_own_bytes() {
    let space = Space::new();
    space.previewgen("run --cds none").succeeds().says("java.base").omits("note");

    let sources = zip_entries(&jdk().join("lib/src.zip"), "java.base/META-INF/preview/");
    let classes = zip_entries(&jdk().join("jmods/java.base.jmod"), "classes/META-INF/preview/");
    assert!(sources.contains_key("java/lang/Integer.java") && classes.len() > sources.len());
    assert!(files_in(&space, &format!("{GENERATED}/java.base")) == Vec::from_iter(sources));
    assert!(files_in(&space, &format!("{PREVIEW}/java.base")) == Vec::from_iter(classes));
    for file in ["lib/modules", "lib/src.zip", "lib/ct.sym", "jmods/java.base.jmod"] {
        let [ours, theirs] = [&space.path(JDK), jdk()].map(|it| fs::read(it.join(file)).unwrap());
        assert!(ours == theirs, "{file} differs");
    }
}

#[test]
fn modules_built_by_separate_runs_are_seen_by_every_tool() {
    let space = Space::new();
    mark_uuid(&space);
    mark_principal(&space);
    fs::create_dir(space.path("other")).unwrap();
    fs::rename(space.path("mine/jdk.net"), space.path("other/jdk.net")).unwrap();
    space.previewgen("run --module java.base --source mine --cds none").succeeds();
    space.previewgen("run --module jdk.net --source other").succeeds();

    let uuid = "new java.util.UUID(1, 2)";
    let is_value = "jdk.net.UnixDomainPrincipal.class.isValue()";
    space.write("Probe.java", format!("void main() {{ IO.println({uuid} == {uuid}); }}"));
    let ran = derived(&space, "java", "-Xshare:on Probe.java").succeeds();
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("false\n", ""));
    let main = format!("System.out.println(({uuid} == {uuid}) + \" \" + {is_value});");
    space.write("Both.java", format!("class Both {{ static void main() {{ {main} }} }}"));
    derived(&space, "javac", "--release 28 --enable-preview Both.java").succeeds();
    let ran = derived(&space, "java", "-Xshare:on --enable-preview Both").succeeds();
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("true true\n", ""));

    space
        .write("Locks.java", "class Locks { void on(java.util.UUID it) { synchronized (it) {} } }");
    derived(&space, "javac", "--release 28 --enable-preview Locks.java").exits(1).says("identity");
    derived(&space, "javac", "--release 28 Locks.java").succeeds();

    derived(&space, "jlink", "-J-XX:TieredStopAtLevel=1 --add-modules jdk.net --output linked")
        .succeeds();
    space.launch("linked/bin/java", "--enable-preview Both").succeeds().says("true true");

    let sources = zip_entries(&space.path(JDK).join("lib/src.zip"), "java.base/META-INF/preview/");
    assert!(String::from_utf8_lossy(&sources["java/util/UUID.java"]).contains("value class UUID"));
}

#[test]
fn an_overlay_that_breaks_the_jvm_leaves_the_last_good_jdk() {
    let space = Space::new();
    mark_principal(&space);
    space.previewgen("run --source mine --cds none").succeeds();
    let good = tree_digest(&space.path(JDK));
    for (wrapper, reason) in [("Integer", "Error occurred during initialization"), ("Long", "Long")]
    {
        let name = format!("java.base/java/lang/{wrapper}.java");
        space.write(format!("{wrapper}/{name}"), jdk_source(&name).replace("/*value*/ ", ""));
        let ran = space.previewgen(&format!("run --module java.base --source {wrapper}")).exits(1);
        ran.says("the JDK stays as it was").says(reason);
    }
    assert_eq!(tree_digest(&space.path(JDK)), good);
    let names = fs::read_dir(space.root()).unwrap().map(|it| it.unwrap().file_name());
    assert_eq!(names.count(), 4, "the JVM left a crash report");
}

#[test]
fn no_file_is_shared_with_the_input_jdk_and_damage_is_repaired() {
    use std::os::unix::fs::MetadataExt;
    let space = Space::new();
    mark_principal(&space);
    space.previewgen("run --source mine --cds none").succeeds();
    for entry in walkdir::WalkDir::new(space.path(JDK)).into_iter().map(Result::unwrap) {
        let is_own = entry.file_type().is_file() && entry.metadata().unwrap().nlink() == 1;
        assert!(is_own || entry.file_type().is_dir(), "{} is a link", entry.path().display());
    }

    let whole = tree_digest(&space.path(JDK));
    space.write(format!("{JDK}/release"), "edited");
    explained(&space, "run --source mine --cds none")
        .says("release is missing or damaged")
        .omits("pack");
    fs::remove_file(space.path(JDK).join("jmods/java.sql.jmod")).unwrap();
    space.write(format!("{JDK}/lib/modules"), "");
    explained(&space, "run --source mine --cds none").says("pack lib/modules").omits("compile");
    assert_eq!(tree_digest(&space.path(JDK)), whole);
}

#[test]
fn cds_chooses_the_archives() {
    let space = Space::new();
    let nocoops = "lib/server/classes_nocoops_preview.jsa";
    copy_jdk(&space, "jdk", &["lib/server/classes"]);
    space.write(format!("jdk/{nocoops}"), "only its name counts");
    mark_principal(&space);
    compile_probe(&space, SHOW_PRINCIPAL);
    let archives_after = |cds: &str| {
        let ran = explained(&space, &format!("run --jdk jdk --source mine --cds {cds}"));
        let names = tree_digest(&space.path(JDK).join("lib/server")).into_keys();
        (ran, names.filter(|name| name.ends_with(".jsa")).count())
    };
    assert_eq!(archives_after("all").1, 3);
    assert_eq!(probe(&space, "-Xshare:on --enable-preview -XX:-UseCompressedOops"), "first");
    let (ran, count) = archives_after("default");
    ran.omits("dump");
    assert_eq!((count, archives_after("none").1), (2, 0));
}

#[test]
fn a_folder_that_previewgen_did_not_make_is_never_replaced() {
    let space = Space::new();
    mark_principal(&space);
    space.write(format!("{JDK}/precious"), "data");
    space.previewgen(RUN_MINE).exits(2).says("was not made by previewgen");
    space.previewgen("clean").succeeds();
    assert_eq!(space.read(format!("{JDK}/precious")), "data");
}

#[test]
fn a_package_that_the_module_lacks_is_refused() {
    let space = Space::new();
    space.write("mine/jdk.net/jdk/novel/Novel.java", "package jdk.novel; value class Novel {}");
    space.previewgen(RUN_MINE).ran().says("jdk.novel");
    assert!(!space.path(JDK).exists());
}
