//! The `sources` group: finding the markers in all of the JDK's sources.

use std::fs;

use test_support::{Space, jdk, zip_entries};

use crate::table::{Goal, Table, medians, peak_heap_mb, time};

/// Unpacks the part of src.zip whose names start with `prefix` into `src`, and counts the files.
pub fn unpack_sources(space: &Space, prefix: &str) -> usize {
    let mut sources = zip_entries(&jdk().join("lib/src.zip"), prefix);
    sources.retain(|name, _| !name.contains("META-INF/"));
    for (name, source) in &sources {
        space.write(format!("src/{prefix}{name}"), source);
    }
    sources.len()
}

pub fn measure(table: &mut Table) {
    let space = Space::new();
    let count = unpack_sources(&space, "");
    let gensrc = || space.previewgen("gensrc --source src");
    let empty_build = || {
        let _ = fs::remove_dir_all(space.path("build"));
        gensrc()
    };
    let [first, again, search] = medians(
        11,
        [&mut || time(&mut empty_build()), &mut || time(&mut gensrc()), &mut || {
            time(space.command("rg").args(["-l", "-F", "/*value*/", "src"]))
        }],
    );
    let job = format!("`gensrc` over {count} unpacked sources");
    table.row(&format!("{job}, empty BUILD"), first, "`rg -l`", search, Goal::Within(1.25));
    table.row(&format!("{job}, again"), again, "`rg -l`", search, Goal::Within(1.25));
    let heap = peak_heap_mb(&mut empty_build());
    table.figure(&format!("{job}, heap"), &format!("{heap} MB"), "< 64 MB");
}
