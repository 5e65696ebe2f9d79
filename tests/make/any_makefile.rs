//! `previewgen.mk` in a Makefile, with each release of GNU Make.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use test_support::{Run, Space};

use crate::tools::{gnu_make, let_the_file_clock_tick, write_script};

const MAKEFILE: &str = "\
PREVIEWGEN_MODULES := geo art
PREVIEWGEN_FLAGS = --source src --classes mods $(MORE)
PREVIEWGEN_DEPS := mods.stamp
include previewgen.mk
first:
\t@echo first goal
mods.stamp:
\t$(JAVA_HOME)/bin/javac -J-XX:TieredStopAtLevel=1 -g -d mods --module-source-path src -m geo,art
\ttouch $@
shipped.jar: build/previewgen/lib/geo-preview.jar
\tcp $< $@
";
const PREVIEW: &str = "build/previewgen/support/preview";

struct Project {
    space: Space,
    make: PathBuf,
}

impl Project {
    fn new(release: &str, makefile: &str) -> Self {
        let space = Space::new();
        space.write("Makefile", makefile);
        space.write("previewgen.mk", space.previewgen("make include").succeeds().stdout);
        Self { space, make: gnu_make(release) }
    }

    fn make(&self, arguments: &str) -> Command {
        self.space.launch(&self.make, arguments)
    }

    fn has(&self, name: &str) -> bool {
        self.space.path(name).exists()
    }

    /// Asserts that Make sees work to do, does it, and then sees none.
    #[track_caller]
    fn rebuilds(&self, arguments: &str) {
        self.make(arguments).arg("-q").exits(1);
        self.make(arguments).succeeds().omits("warning");
        self.make(arguments).arg("-q").succeeds();
        let_the_file_clock_tick();
    }
}

fn make_sees_exactly_what_changes(release: &str) {
    let project = Project::new(release, MAKEFILE);
    let space = &project.space;
    space
        .write("src/geo/module-info.java", "module geo {}")
        .write("src/geo/g/Point.java", "package g; /*value*/ record Point(int x) {}")
        .write("src/geo/g/Size.java", "package g; record Size(int x) {}")
        .write("src/art/module-info.java", "module art {}")
        .write("src/art/a/Hue.java", "package a; /*value*/ record Hue(int x) {}");

    project.make("").succeeds().says("first goal");
    project.make("-n --no-print-directory -j2 preview").succeeds().says("previewgen run");
    project.make("-q preview").exits(1);
    assert!(!project.has("build") && !project.has("mods"));

    project.rebuilds("-j3 geo-preview art-preview shipped.jar");
    assert!(project.has(&format!("{PREVIEW}/art/a/Hue.class")));
    let shell = write_script(space, "logging-shell", "touch started");
    project.make("preview shipped.jar").arg(format!("SHELL={}", shell.display())).succeeds();
    assert!(!project.has("started"), "an idle make started a process");

    let shipped = fs::read(space.path("shipped.jar")).unwrap();
    space.edit("src/geo/g/Size.java", "record", "/*value*/ record");
    project.rebuilds("preview shipped.jar");
    assert!(project.has(&format!("{PREVIEW}/geo/g/Size.class")));
    assert_ne!(fs::read(space.path("shipped.jar")).unwrap(), shipped);

    space.write("src/geo/g/New.java", "package g; /*value*/ record New() {}");
    project.rebuilds("preview");
    assert!(project.has(&format!("{PREVIEW}/geo/g/New.class")));

    fs::remove_file(space.path("src/geo/g/New.java")).unwrap();
    project.rebuilds("preview");
    assert!(!project.has(&format!("{PREVIEW}/geo/g/New.class")));

    project.rebuilds("preview MORE=--exclude=Size.java");
    assert!(!project.has(&format!("{PREVIEW}/geo/g/Size.class")));

    fs::remove_file(space.path("build/previewgen/lib/geo-preview.jar")).unwrap();
    project.rebuilds("preview MORE=--exclude=Size.java");
    assert!(project.has("build/previewgen/lib/geo-preview.jar"));

    project.make("preview-diff").succeeds().says("+package a; value record Hue");
    project.make("preview-clean").succeeds();
    assert!(!project.has(PREVIEW));
    project.make("-q preview").exits(1);
}

fn odd_paths_are_escaped_or_refused(release: &str) {
    let makefile = "PREVIEWGEN_BUILD := out $$1 \\#é'\n\
        PREVIEWGEN_FLAGS := --source 'my $$src \\#1: 5% [é] (copy)'\n\
        include previewgen.mk\n";
    let project = Project::new(release, makefile);
    let source = "my $src #1: 5% [é] (copy)/p/A$B.java";
    project.space.write(source, "package p; class A$B {}");
    project.space.write(source.replace("A$B", "C"), "package p; /*value*/ class C {}");
    project.rebuilds("preview-gensrc");

    project.space.edit(source, "class", "/*value */ class");
    project.make("preview-gensrc").exits(2).says("A$B.java:1");
    project.make("-q preview-gensrc").exits(1);
    project.space.edit(source, "/*value */", "/*value*/");
    project.rebuilds("preview-gensrc");
    fs::remove_file(project.space.path(source)).unwrap();
    project.rebuilds("preview-gensrc");
    fs::remove_dir_all(project.space.path("out $1 #é'/support/gensrc-valueclasses")).unwrap();
    project.rebuilds("preview-gensrc");
    project.space.write(source.replace("p/A$B", "q/D"), "package q; class D {}");
    project.rebuilds("preview-gensrc");
    fs::remove_dir_all(project.space.path(source.replace("p/A$B.java", "q"))).unwrap();
    project.rebuilds("preview-gensrc");
    project.space.write("previewgen.toml", "");
    project.rebuilds("preview-gensrc");
    project.space.write("previewgen.toml", "exclude = 'Other.java'");
    project.rebuilds("preview-gensrc");

    project.space.write(source.replace("A$B", "a;b"), "");
    project.make("preview-gensrc").exits(2).says("cannot express the ';'").says("a;b.java");
    project.make("preview PREVIEWGEN_BUILD=a%b").exits(2).says("the '%' in PREVIEWGEN_BUILD");
}

fn the_recipe_gets_the_jobserver(release: &str) {
    let project = Project::new(release, "include previewgen.mk\n");
    // A Make that is refused the jobserver says so.
    let inner = format!("echo 'x: ; @echo $(MAKEFLAGS)' | '{}' -f -", project.make.display());
    let script = write_script(&project.space, "inner make", &inner);
    let ran =
        project.make("-j3 preview").arg(format!("PREVIEWGEN={}", script.display())).succeeds();
    ran.says("--jobserver-auth").omits("unavailable");
}

macro_rules! with_make {
    ($($module:ident: $release:literal),*) => {$(
        mod $module {
            #[test]
            fn make_sees_exactly_what_changes() {
                super::make_sees_exactly_what_changes($release);
            }

            #[test]
            fn odd_paths_are_escaped_or_refused() {
                super::odd_paths_are_escaped_or_refused($release);
            }

            #[test]
            fn the_recipe_gets_the_jobserver() {
                super::the_recipe_gets_the_jobserver($release);
            }
        }
    )*};
}

with_make!(make_4_2: "4.2", make_4_3: "4.3", make_4_4: "4.4");
