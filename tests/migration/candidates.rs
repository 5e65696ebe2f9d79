//! What `candidates` lists, against what javac accepts.

use std::collections::BTreeSet;

use serde_json::Value;
use test_support::{Run, Space, jdk, repository, zip_entries};

use crate::{each, javac, json};

const CLASSES: &str = "package p;
    import java.util.*;
    record Narrow(int x) {}
    record Wide(int x, int y) {}
    record Compared(int x) { boolean is(Compared other) { return other == this; } }
    class Effectively { private int x; Effectively(boolean b) { if (b) x = 1; else x = 2; int read = x; } }
    class Delegating { int x; Delegating(int x) { this.x = x; } Delegating() { this(1); toString(); } }
    abstract class Top { int x; Top(int x) { this.x = x; } }
    class Below extends Top { Below() { super(1); }
        int y = 1; }
    class Stored implements java.io.Serializable { int x = 1; }
    class Late extends Top { int y; Late() {
        super(1);
        y = 2; } }
    class Mutable { int x = 0; void set() { x = 1; } }
    class Written { int x = 0; static class By { void set(Written it) { it.x = 1; } } }
    class Twice { int x = 1; Twice() { x = 2; } }
    class Unset { int x; Unset(boolean b) { if (b) x = 1; } }
    class Leaking { Leaking(List<Object> all) { all.add(this); } }
    class Throwing { Throwing() { throw new AssertionError(); } }
    class Monitor { synchronized void run() {} }
    class Locked { static void run(Locked it) { Object lock = it; synchronized (lock) {} } }
    class Parent {} class Child extends Parent {}
    sealed interface Closed {} non-sealed class Open implements Closed {}
    enum Kind {}";

#[test]
fn classes_are_ranked_and_blockers_named() {
    let space = Space::new();
    space.write("src/p/All.java", CLASSES);
    javac(&space, "-d classes", "src");
    let listed = json(&mut space.previewgen("candidates --classes classes"), 0);
    let ranked = [
        "Narrow",
        "Compared",
        "Wide",
        "Delegating",
        "Effectively",
        "Top",
        "Written$By",
        "Below",
        "Stored",
    ];
    assert_eq!(each(&listed["candidates"], "class"), ranked.map(|name| format!("p.{name}")));

    let why =
        |class: &str| space.previewgen(&format!("candidates --classes classes --why {class}"));
    for (class, reason) in [
        ("Wide", "in an array: 20 bytes now, 28 when marked"),
        ("Compared", "uses == on"),
        ("Below", "with p.Top"),
        ("Effectively", "not this.x"),
        ("Stored", "needs writeReplace"),
        ("Written.By", "could be a value class"),
        ("Late", "p/All.java:14: a constructor sets the field y after super(...)"),
        ("Mutable", "p/All.java:15: p.Mutable writes the field x"),
        ("Written", "p.Written$By writes the field x"),
        ("Twice", "sets the field x a second time"),
        ("Unset", "leaves the field x unset"),
        ("Leaking", "uses `this`"),
        ("Throwing", "always throws"),
        ("Monitor", "run() is synchronized"),
        ("Locked", "p.Locked.run synchronizes on"),
        ("Parent", "p.Child extends it"),
        ("Child", "it extends p.Parent"),
        ("Open", "non-sealed"),
        ("Kind", "an enum"),
    ] {
        why(&format!("p.{class}")).succeeds().says(reason);
    }
    why("p.Narow").exits(2).says("did you mean `p.Narrow`");
    why("Narrow").exits(2).says("did you mean `p.Narrow`");
    space.previewgen("candidates --module java.bsae").exits(2).says("did you mean `java.base`");
}

/// Asserts that javac accepts 98% of these candidates of java.base, all marked at once.
fn assert_accepted(space: &Space, candidates: &[&Value]) {
    let names = candidates.iter().flat_map(|it| [&it["class"], &it["file"]]);
    space.write("list", names.map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join("\n"));
    let mut java = space.tool("java", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    let verdicts =
        java.arg(repository().join("tests/migration/Accepts.java")).arg("list").succeeds().stdout;
    let accepted = verdicts.lines().filter(|line| line.starts_with("accepted ")).count();
    assert!(candidates.len() > 100 && accepted * 100 >= candidates.len() * 98, "{verdicts}");
}

#[test]
fn the_stock_value_classes_are_found_and_javac_accepts_a_sample() {
    let space = Space::new();
    let listed = json(&mut space.previewgen("candidates"), 0);
    let candidates = listed["candidates"].as_array().unwrap();

    let stock = zip_entries(&jdk().join("lib/src.zip"), "java.base/META-INF/preview/");
    let marked = candidates.iter().filter(|it| it["is_marked"] == true);
    let marked: BTreeSet<_> = marked.map(|it| it["file"].as_str().unwrap()).collect();
    assert_eq!(marked, stock.keys().map(String::as_str).collect());

    let alone = candidates.iter().filter(|it| it["needs"].as_array().unwrap().is_empty());
    let sample: Vec<_> = alone.step_by(16).collect();
    assert_accepted(&space, &sample);
}

#[test]
#[ignore = "compiles a third of java.base twice"]
fn javac_accepts_nearly_all_candidates_of_java_base() {
    let space = Space::new();
    let listed = json(&mut space.previewgen("candidates"), 0);
    assert_accepted(&space, &Vec::from_iter(listed["candidates"].as_array().unwrap()));
}
