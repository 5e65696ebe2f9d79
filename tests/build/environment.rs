//! JDKs, paths and settings as people really have them.

use std::fs;
use std::os::unix::fs::symlink;

use test_support::{Run, Space, jdk, tree_digest};

use crate::fixtures::*;

#[test]
fn a_jdk_without_value_classes_is_refused_up_front() {
    let space = Space::new();
    space.write("old/release", "JAVA_VERSION=\"17.0.15\"\n");
    let ran = space.previewgen("run").env("JAVA_HOME", space.path("old")).exits(2);
    ran.says("old (from JAVA_HOME) is JDK 17.0.15").says("needs JDK 28");
    space.previewgen("run --jdk nowhere").exits(2).says("nowhere (from --jdk) is not a JDK");
    space.previewgen("run").env_remove("JAVA_HOME").env("PATH", "").exits(2).says("no JDK found");
    assert!(!space.path("build").exists());
}

#[test]
fn a_bare_read_only_jdk_behind_a_link_in_a_bundle_works() {
    let space = Space::new();
    copy_jdk(&space, "real.jdk/Contents/Home", &["jmods", "lib/src.zip", "lib/server/classes"]);
    symlink("real.jdk", space.path("current")).unwrap();
    space.command("chmod").args(["-R", "a-w", "real.jdk"]).succeeds();
    mark_principal(&space);
    compile_probe(&space, SHOW_PRINCIPAL);
    for word in ["first", "again"] {
        space.edit(PRINCIPAL, "first", word);
        space.previewgen("run --jdk current/ --source mine --cds none").succeeds();
        assert_eq!(probe(&space, "--enable-preview"), word);
    }
    space.previewgen("run --jdk current --module java.base").exits(2).says("src.zip");
    space.command("chmod").args(["-R", "u+w", "real.jdk"]).succeeds();
}

#[test]
fn the_jdk_is_found_on_path_and_the_derived_one_stands_for_its_base() {
    let space = Space::new();
    mark_principal(&space);
    fs::create_dir(space.path("bin")).unwrap();
    symlink(jdk().join("bin/javac"), space.path("bin/javac")).unwrap();
    let run = || space.previewgen("run --source mine --cds none --explain");
    run().env_remove("JAVA_HOME").env("PATH", space.path("bin")).succeeds();
    run().env("JAVA_HOME", space.path(JDK)).succeeds().says("nothing to compile or pack");
}

#[test]
fn odd_paths_and_java_settings_change_nothing() {
    let space = geo();
    space.previewgen(COMPILE_GEO).succeeds();
    let expected = tree_digest(&space.path(PREVIEW));

    let odd = "-é $HOME #1 'a' \"b\" \\c";
    fs::create_dir(space.path(odd)).unwrap();
    for folder in ["src", "mods"] {
        fs::rename(space.path(folder), space.path(odd).join(folder)).unwrap();
    }
    let point = format!("{odd}/{POINT}");
    space.write(&point, format!("\u{feff}{}", space.read(&point).replace('\n', "\r\n")));
    mark_principal(&space);
    let build = format!("{odd}/src/geo/out/");
    let run = |source: &str, classes: &str| {
        let mut run = space.previewgen("run --cds none --explain");
        run.args(["--source", source, "--classes", classes, "--build", &build]);
        run.env("LC_ALL", "C")
            .env("JAVA_TOOL_OPTIONS", "-Xbogus")
            .env("JDK_JAVA_OPTIONS", "-Xbogus");
        run.env("JDK_JAVAC_OPTIONS", "-g:none").succeeds()
    };
    let (source, classes) = (format!("{odd}/src/"), format!("{odd}/mods"));
    run(&source, &classes);
    run(&source, &classes).says("nothing to compile or pack");
    assert_eq!(tree_digest(&space.path(&build).join("support/preview")), expected);
    run("mine", &classes).says("try the JDK");
}

#[test]
fn latin_1_gets_a_message_that_names_it_or_works_with_its_encoding() {
    let space = geo();
    let source = space.read(POINT);
    let (before, after) = source.split_once("point ").unwrap();
    space.write(POINT, [before.as_bytes(), b"caf\xe9", after.as_bytes()].concat());
    space.previewgen(COMPILE_GEO).exits(1).says("Point.java:6").says("=-encoding");
    let latin_1 = format!("{COMPILE_GEO} --javac-arg=-encoding --javac-arg=ISO-8859-1");
    space.previewgen(&latin_1).succeeds();
    assert!(mentions(&space.path(PREVIEW).join("geo/com/ex/Point.class"), "café"));
}

#[test]
fn the_user_cache_may_be_unusable_damaged_or_old() {
    let space = geo();
    let compile = |cache: &str, body: &str| {
        space.edit(POINT, "return ", &format!("return \"{body}\" + "));
        let mut compile = space.previewgen(&format!("{COMPILE_GEO} --explain"));
        compile.env("XDG_CACHE_HOME", space.path(cache)).succeeds()
    };
    space.write("a-file", "");
    compile("a-file", "a");

    (0..6).for_each(|old| _ = space.write(format!("cache/previewgen/javac/{old}/used"), ""));
    compile("cache", "b").omits("train");
    let kept: Vec<_> =
        fs::read_dir(space.path("cache/previewgen/javac")).unwrap().flatten().collect();
    assert_eq!(kept.len(), 4);
    compile("cache", "c").says("train javac");
    let trained = kept.iter().map(|it| it.path().join("javac.aot")).find(|it| it.exists()).unwrap();
    compile("cache", "d").omits("train");
    assert!(trained.exists(), "javac did not accept its cache");
    fs::remove_file(&trained).unwrap();
    fs::write(&trained, "damaged").unwrap();
    compile("cache", "e").omits("aot").says("train javac");
    assert_equals_clean_build(&space, COMPILE_GEO);
}
