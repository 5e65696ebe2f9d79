//! The companion JAR turns value classes on, or the JVM stops: it never runs the regular classes.

use std::fs;

use test_support::{Ran, Run, Space, zip_entries};

use crate::geo::{self, ARGS, INPUTS, PREVIEW, REGULAR, java};

const COMPANION: &str = "build/previewgen/lib/geo-preview.jar";
const ON_MODULE_PATH: &str = "-p geo.jar -m geo/com.ex.Main";

/// What each launch line in a report prints, when a shell runs it in another folder.
pub fn outputs_of_lines(space: &Space, report: &Ran) -> Vec<String> {
    let lines = report.stdout.lines().filter_map(|it| it.strip_prefix("run in preview mode: "));
    let run = |line| {
        let mut shell = space.command("sh");
        shell.current_dir("/").env("LC_ALL", "C.UTF-8").args(["-c", line]).succeeds().stdout
    };
    lines.map(run).collect()
}

/// Asserts that the JVM stops for this reason, before the example runs.
#[track_caller]
pub fn assert_stops(space: &Space, arguments: &str, reason: &str) {
    let ran = space.tool("java", &format!("-XX:-CreateCoredumpOnCrash {arguments}")).ran();
    assert_ne!(ran.says(reason).omits("Point is").status, Some(0));
}

#[test]
fn a_module_runs_in_both_modes_however_it_is_started() {
    let space = geo::module();
    let regular_jar = fs::read(space.path("geo.jar")).unwrap();
    assert_eq!(outputs_of_lines(&space, &geo::run(&space)), [PREVIEW]);

    for launch in [ON_MODULE_PATH, "-cp geo.jar com.ex.Main", "-jar geo.jar"] {
        let ran = space.tool("java", &format!("{ARGS} {launch}")).succeeds();
        assert_eq!((&*ran.stdout, &*ran.stderr), (PREVIEW, ""), "{launch}");
    }
    let patch = format!("--enable-preview --patch-module geo={COMPANION} {ON_MODULE_PATH}");
    assert_eq!(java(&space, &patch), PREVIEW);
    assert_eq!(java(&space, ON_MODULE_PATH), REGULAR);
    assert_eq!(space.launch(geo::java_17(), ON_MODULE_PATH).succeeds().stdout, REGULAR);
    assert_eq!(fs::read(space.path("geo.jar")).unwrap(), regular_jar);

    // Deployed elsewhere, the old argument file fails, and the JAR alone does the job.
    fs::rename(space.path("build/previewgen"), space.path("deployed")).unwrap();
    assert_stops(&space, &format!("@deployed/preview.args {ON_MODULE_PATH}"), "geo-preview.jar");
    let agent = format!("-javaagent:deployed/lib/geo-preview.jar {ON_MODULE_PATH}");
    assert_eq!(java(&space, &format!("--enable-preview {agent}")), PREVIEW);
    assert_stops(&space, &agent, "Preview features are not enabled");
}

#[test]
fn a_class_path_application_or_automatic_module_runs() {
    let space = geo::plain("Automatic-Module-Name: com.ex.geo\n");
    assert_eq!(outputs_of_lines(&space, &geo::run(&space)), [PREVIEW, PREVIEW]);
    assert_eq!(java(&space, &format!("{ARGS} -cp geo.jar com.ex.Main")), PREVIEW);
    assert_eq!(java(&space, "-jar geo.jar"), REGULAR);
}

#[test]
fn odd_paths_stay_paths() {
    let space = geo::plain("");
    let run = |build: &str| {
        let mut run = space.previewgen("run --module geo --source src --classes classes --build");
        run.arg(build).env("LC_ALL", "C");
        run
    };
    assert_eq!(outputs_of_lines(&space, &run("-a b'c\"d\\e #é$HOME").succeeds()), [PREVIEW]);
    run("label=linux/build").exits(2).says("because of the `=`");

    let workspace = space.path("label=linux");
    fs::create_dir_all(&workspace).unwrap();
    let mut run =
        space.previewgen("run --module geo --source ../src --classes ../geo.jar --build b");
    run.current_dir(&workspace).succeeds();
    let mut start = space.tool("java", "@b/preview.args -jar ../geo.jar");
    assert_eq!(start.current_dir(&workspace).succeeds().stdout, PREVIEW);
}

#[test]
fn the_jar_is_reproducible_and_honours_source_date_epoch() {
    let spaces = [geo::module(), geo::module()];
    let build = |space: &Space, epoch: &str| {
        space.previewgen(&format!("run {INPUTS}")).env("SOURCE_DATE_EPOCH", epoch).ran()
    };
    let jars = spaces.each_ref().map(|space| {
        assert_eq!(build(space, "").status, Some(0));
        fs::read(space.path(COMPANION)).unwrap()
    });
    assert!(jars[0] == jars[1]);

    assert_eq!(build(&spaces[0], "1700000000").status, Some(0));
    let mut jar = zip::ZipArchive::new(fs::File::open(spaces[0].path(COMPANION)).unwrap()).unwrap();
    for index in 0..jar.len() {
        let time = jar.by_index(index).unwrap().last_modified().unwrap();
        assert_eq!(time.to_string(), "2023-11-14 22:13:20");
    }
    build(&spaces[0], "today").says("SOURCE_DATE_EPOCH must be a number of seconds, not `today`");
}

/// Makes the example print a resource, which has a preview version, and call a preview-only class.
fn add_preview_only_files(space: &Space) {
    let print = r#"try (var mode = Main.class.getResourceAsStream("mode.txt")) {
            System.out.println(new String(mode.readAllBytes()));
        } catch (java.io.IOException e) { throw new Error(e); }
        long total = 0;"#;
    space.edit("src/com/ex/Main.java", "long total = 0;", print);
    space.write("classes/com/ex/mode.txt", "regular text");
    geo::rebuild(space);
    space.write("preview/geo/com/ex/mode.txt", "preview text");
    space.write("preview/geo/com/ex/Extra.java", "package com.ex; class Extra { static int z; }");
    space.edit(geo::POINT, "(short) x;", "(short) (x + Extra.z);");
    space.previewgen(&format!("run {INPUTS} --preview-source preview")).succeeds();
}

#[test]
fn preview_resources_and_new_classes_arrive_or_the_jvm_stops() {
    let expected = format!("preview text\n{PREVIEW}");
    let agent_only = format!("--enable-preview -javaagent:{COMPANION}");

    let named = geo::module();
    add_preview_only_files(&named);
    assert_eq!(java(&named, &format!("{ARGS} {ON_MODULE_PATH}")), expected);
    assert_stops(&named, &format!("{agent_only} {ON_MODULE_PATH}"), "--patch-module geo=");

    let plain = geo::plain("");
    add_preview_only_files(&plain);
    assert_eq!(java(&plain, &format!("{ARGS} -jar geo.jar")), expected);
    assert_stops(&plain, &format!("{agent_only} -jar geo.jar"), "com/ex/mode.txt");
    assert_stops(&plain, &format!("{ARGS} {ON_MODULE_PATH}"), "--patch-module geo=");
}

#[test]
fn each_module_gets_its_own_jar_and_one_file_turns_all_on() {
    let space = Space::new();
    geo::copy(&space, "examples/geo/src/main/java", "src/geo");
    space.write("src/trip/module-info.java", "module trip { requires geo; }");
    let trip = "package org.trip; public /*value*/ record Trip(int days) {
        public static void main(String[] args) {
            com.ex.Main.main(args);
            System.out.println((Object) new Trip(1) == new Trip(1));
        }}";
    space.write("src/trip/org/trip/Trip.java", trip);
    geo::compile(&space, "src", "--module-source-path src -d mods");
    let inputs = "--source src --classes mods/geo --classes mods/trip";
    space.previewgen(&format!("run {inputs}")).succeeds();

    let expected = format!("{PREVIEW}true\n");
    assert_eq!(java(&space, &format!("{ARGS} -p mods -m trip/org.trip.Trip")), expected);
    let entries = zip_entries(&space.path("build/previewgen/lib/trip-preview.jar"), "org/");
    assert_eq!(Vec::from_iter(entries.keys()), ["trip/Trip.class"]);

    space.previewgen(&format!("link {inputs} --output image")).exits(2).says("--module");
    space
        .previewgen(&format!("link {inputs} --module trip --build b --cds none --output image"))
        .succeeds();
    assert_eq!(geo::start(&space, "image/bin/trip", true).succeeds().stdout, expected);

    // The module that starts the application needs no marker.
    space.edit("src/trip/org/trip/Trip.java", "/*value*/", "");
    let expected = format!("{PREVIEW}false\n");
    space
        .previewgen(&format!("link {inputs} --module trip --build b --cds none --output image"))
        .succeeds();
    assert_eq!(geo::start(&space, "image/bin/trip", true).succeeds().stdout, expected);
    assert_eq!(java(&space, "@b/preview.args -p mods -m trip/org.trip.Trip"), expected);
    assert!(!space.path("b/lib/trip-preview.jar").exists());
}
