//! The rules of `check`. The fixture says on each line what must be reported there, and on each
//! method how the JVM fails; everything else in it is a near twin.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;
use test_support::{Run, Space, repository, tree_digest};

use crate::{each, javac, json};

const OPTIONS: &str = "--module app --source app --classes classes --classes other";

/// Builds the regular classes, then makes the edits that only the preview build sees.
fn fixture() -> (Space, BTreeSet<String>) {
    let (space, mut expected) = (Space::new(), BTreeSet::new());
    let folder = repository().join("tests/migration/fixture");
    let names: Vec<_> = tree_digest(&folder).into_keys().collect();
    for name in &names {
        space.write(name, std::fs::read(folder.join(name)).unwrap());
    }
    javac(&space, "-g -d classes", "app");
    javac(&space, "-g -cp classes -d other", "user");
    let edit = Regex::new(r"/\*regular\*/.*|/\*preview (.*)\*/").unwrap();
    for name in &names {
        let text = space.read(name);
        for (line, text) in (1..).zip(text.lines()) {
            let codes = text.split("// finding: ").skip(1).flat_map(|codes| codes.split(", "));
            let file = name.replace("user/user/", "other/user/").replace("user/geo/", "other/geo/");
            expected.extend(codes.map(|code| format!("{file}:{line} {code}")));
        }
        space.write(name, &*edit.replace_all(&text, "$1"));
    }
    (space, expected)
}

fn positions(findings: &Value) -> BTreeSet<String> {
    let position = |it: &Value| {
        format!("{}:{} {}", it["file"].as_str().unwrap(), it["line"], it["code"].as_str().unwrap())
    };
    findings.as_array().unwrap().iter().map(position).collect()
}

#[test]
fn findings_are_where_the_jvm_fails() {
    let (space, expected) = fixture();
    let report = json(&mut space.previewgen(&format!("check {OPTIONS}")), 1);
    let found = positions(&report["findings"]);
    let (missed, extra) = (&expected - &found, &found - &expected);
    assert!(missed.is_empty() && extra.is_empty(), "missed {missed:#?}, extra {extra:#?}");

    let preview = "--enable-preview -cp build/previewgen/support/preview/app:classes:other";
    let probe = |options: &str| space.tool("java", &format!("{options} user.Probe")).succeeds();
    probe(preview).omits("WRONG").says("right: locksDirectly threw IdentityException");
    probe("-cp classes:other").omits("WRONG").says("right: locksDirectly threw nothing");

    text_names_the_place_the_reason_and_the_fix(&space);
    sarif_holds_the_same_findings(&space, &report);
    run_fails_on_linkage_only(&space);
    findings_can_be_accepted(&space, &report);
}

fn text_names_the_place_the_reason_and_the_fix(space: &Space) {
    let ran = space.previewgen(&format!("check {OPTIONS}")).exits(1);
    let expected = "app/geo/Serial.java:6: error[serialization]: geo.Serial$Bare is a Serializable \
        value class: writing or reading it throws InvalidClassException\n  fix: add a writeReplace";
    assert!(ran.stdout.contains(expected), "{}", ran.stdout);
}

fn sarif_holds_the_same_findings(space: &Space, report: &Value) {
    let ran = space.previewgen(&format!("check {OPTIONS} --format sarif")).exits(1);
    let sarif: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(sarif["version"], "2.1.0");
    let (results, findings) = (&sarif["runs"][0]["results"], &report["findings"]);
    assert_eq!(each(results, "ruleId"), each(findings, "code"));
    assert_eq!(each(results, "level"), each(findings, "severity"));
    let rules = each(&sarif["runs"][0]["tool"]["driver"]["rules"], "id");
    assert!(each(results, "ruleId").iter().all(|code| rules.contains(code)));
    let location = &results[0]["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], findings[0]["file"]);
    assert_eq!(location["region"]["startLine"], findings[0]["line"]);
}

fn run_fails_on_linkage_only(space: &Space) {
    let ran = space.previewgen(&format!("run {OPTIONS}")).exits(1);
    ran.says("final-subclass").says("final-field-write").says("member-lost").omits("identity-lock");
}

fn findings_can_be_accepted(space: &Space, report: &Value) {
    let accept =
        |code: &str, more: &str| format!("[[accept]]\ncode = '{code}'\nreason = 'known'\n{more}\n");
    let check = |more: &str| space.previewgen(&format!("check {OPTIONS} {more}"));

    let narrow = accept("serialization", "class = 'geo.Serial.Bare'")
        + &accept("identity-lock", "class = 'user.*'\nabout = 'java.lang.Integer'")
        + &accept("preview-release", "");
    space.write("previewgen.toml", narrow);
    assert_eq!(
        each(&json(&mut check(""), 1)["accepted"], "about"),
        ["geo.Serial$Bare", "java.lang.Integer"]
    );
    check("").exits(1).says("2 accepted").says("no preview-release finding is left to accept");

    let findings = &report["findings"];
    let codes = each(findings, "code").into_iter().zip(each(findings, "severity"));
    let errors: BTreeSet<_> = codes.filter(|(_, severity)| *severity == "error").collect();
    space.write(
        "previewgen.toml",
        errors.iter().map(|(code, _)| accept(code, "")).collect::<String>(),
    );
    check("").succeeds().says("0 errors");
    check("--deny warnings").exits(1);
    space.previewgen(&format!("run {OPTIONS}")).succeeds();

    space.write("previewgen.toml", "[[accept]]\ncode = 'serialization'\nreason = ' '");
    check("").exits(2).says("why the finding is acceptable");
    space.write("previewgen.toml", accept("serialisation", ""));
    check("").exits(2).says("`serialization`");
}

#[test]
fn the_stock_jdk_has_no_error_and_a_new_marker_is_judged_alone() {
    let space = Space::new();
    let stock = json(&mut space.previewgen("check"), 0);
    assert_eq!(stock["errors"], 0);
    assert!(stock["classes"].as_u64().unwrap() > 20_000);

    space.previewgen("mark java.util.UUID --source mine").succeeds();
    let marked = json(&mut space.previewgen("check --source mine"), 1);
    assert_eq!(each(&marked["findings"], "code")[0], "serialization");
    assert_eq!(each(&marked["findings"], "file")[0], "mine/java.base/java/util/UUID.java");
    assert!(each(&marked["findings"], "about").iter().all(|class| *class == "java.util.UUID"));

    space.previewgen("mark java.util.EventObject --source mine").succeeds();
    let subclass = "error[final-subclass]: java.awt.AWTEvent extends java.util.EventObject";
    space.previewgen("run --source mine --cds none").exits(1).says(subclass);
}
