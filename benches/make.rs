//! The `make` group: what going through `previewgen.mk` costs, with all of java.base as sources.

use std::cell::Cell;
use std::process::Command;

use test_support::{Run, Space};

use crate::sources::unpack_sources;
use crate::table::{Goal, Table, medians, time};

const MAKEFILE: &str = "\
PREVIEWGEN_MODULES := java.base
PREVIEWGEN_FLAGS := --source src
include previewgen.mk
";
const EDITED: &str = "src/java.base/java/util/OptionalInt.java";

pub fn measure(table: &mut Table) {
    let space = Space::new();
    unpack_sources(&space, "java.base/");
    space.write("Makefile", MAKEFILE);
    space.write("previewgen.mk", space.previewgen("make include").succeeds().stdout);
    let make = || {
        let mut make = space.command("make");
        make.arg("preview");
        make
    };
    let (original, edits) = (space.read(EDITED), Cell::new(0));
    let after_an_edit = |mut command: Command| {
        edits.set(edits.get() + 1);
        let message = format!("No value present {}", edits.get());
        space.write(EDITED, original.replace("No value present", &message));
        time(&mut command)
    };
    // The first builds also train javac's cache.
    for _ in 0..3 {
        after_an_edit(make());
    }

    let [idle, java] =
        medians(21, [&mut || time(&mut make()), &mut || time(&mut space.tool("java", "-version"))]);
    table.row("`make preview`, nothing to do", idle, "`java -version`", java, Goal::Within(2.0));

    let run = || space.previewgen("run --module java.base --source src --build build/previewgen/");
    let [through_make, direct] =
        medians(9, [&mut || after_an_edit(make()), &mut || after_an_edit(run())]);
    let job = "`make preview` after one edit";
    table.row(job, through_make, "`previewgen run`", direct, Goal::Within(1.1));
}
