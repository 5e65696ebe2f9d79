//! `candidates` and `check` over the whole JDK, and the review page of a large overlay.

use std::process::Command;
use std::time::{Duration, Instant};

use test_support::{Run, Space};

use crate::table::{Goal, Table, medians, peak_heap_mb, time};

#[path = "../tests/migration/browser.rs"]
#[allow(dead_code, reason = "the benchmark presses no key")]
mod browser;

pub fn measure(table: &mut Table) {
    whole_jdk(table);
    review_page(table);
}

fn whole_jdk(table: &mut Table) {
    let space = Space::new();
    let candidates = || space.previewgen("candidates --module *");
    let check = || space.previewgen("check");
    let jdeps = || space.tool("jdeps", "-summary --add-modules ALL-SYSTEM");
    check().succeeds();
    let [candidates_time, check_time, jdeps_time] = medians(
        3,
        [&mut || time(&mut candidates()), &mut || time(&mut check()), &mut || time(&mut jdeps())],
    );
    let jobs: [(_, _, Command); 2] = [
        ("`candidates`, whole JDK", candidates_time, candidates()),
        ("`check` once built, whole JDK", check_time, check()),
    ];
    for (job, ours, mut command) in jobs {
        table.row(job, ours, "`jdeps -summary`", jdeps_time, Goal::Faster(5.0));
        table.figure(
            &format!("{job}: heap"),
            &format!("{} MB", peak_heap_mb(&mut command)),
            "< 300 MB",
        );
    }
}

fn review_page(table: &mut Table) {
    let space = Space::new();
    let files: Vec<_> = (0..1000).map(|n| format!("src/many/Value{n}.java")).collect();
    for (n, file) in files.iter().enumerate() {
        let class = format!("/*value*/ record Value{n}(int x, Integer y) {{\n}}");
        space.write(file, format!("package many;\n\n/** Number {n}. */\npublic {class}\n"));
    }
    space.tool("javac", "-d classes").args(&files).succeeds();
    space
        .previewgen("diff --module many --source src --classes classes --html page.html")
        .succeeds();
    let mut browser = browser::Browser::start(&space);
    let mut open = || -> Duration {
        browser.call("Page.navigate", serde_json::json!({ "url": "about:blank" }));
        let start = Instant::now();
        browser.open(&space.path("page.html"));
        assert!(browser.eval("document.body.scrollHeight").as_u64() > Some(20_000));
        start.elapsed()
    };
    let [opening] = medians(5, [&mut open]);
    let job = "the review page with 1,000 marked classes opens in Chromium";
    table.figure(job, &format!("{} ms", opening.as_millis()), "< 1 s");
}
