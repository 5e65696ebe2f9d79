//! `previewgen diff`.

use std::fs;

use test_support::{Run, Space, jdk, marked_jdk_source, zip_entries};

const UUID: &str = "java.base/java/util/UUID.java";

fn git_apply(space: &Space, root: &str, arguments: &str) {
    let script = format!("previewgen diff {arguments} > patch && cd {root} && git apply ../patch");
    space.command("sh").args(["-c", &script]).succeeds();
}

#[test]
fn git_applies_the_diff_whatever_the_bytes_and_names() {
    let space = Space::new();
    let files: [(&str, &[u8], &[u8]); 7] = [
        ("Crlf", b"a\r\n", b" class A {}\r\nb\r\n"),
        ("Cr", b"a\r", b" class A {}\rb\r"),
        ("Latin1", b"// caf\xe9 \x1b[0m\x0c\n", b"\tclass A {} // \xff\n"),
        ("Unended", b"\xef\xbb\xbf", b" class A {}"),
        ("with space", b"", b" class A {}\n"),
        ("é \"quoted\"\t$#", b"", b" class A {}\n"),
        ("-dash", b"--- a\n", b" class A {}\n1\n2\n3\n4\n5"),
    ];
    for (name, before, after) in files {
        space.write(format!("src/p/{name}.java"), [before, b"/*value*/", after].concat());
    }
    space.write("hand/app/p/Only.java", "class Only {}\n").write("hand/app/p/Twin.java", "new\n");
    space.write("src/p/Twin.java", "old\n");
    git_apply(&space, "src", "--module app --source src --preview-source hand");
    for (name, before, after) in files {
        let patched = fs::read(space.path(format!("src/p/{name}.java"))).unwrap();
        assert_eq!(patched, [before, b"value", after].concat(), "{name}");
    }
    assert_eq!(
        space.read("src/p/Only.java") + &space.read("src/p/Twin.java"),
        "class Only {}\nnew\n"
    );
    assert!(!space.path("build").exists());
}

#[test]
fn applied_to_the_jdks_sources_it_gives_openjdks_preview_sources() {
    let space = Space::new();
    let sources = zip_entries(&jdk().join("lib/src.zip"), "java.base/");
    let twins =
        sources.iter().filter_map(|(name, it)| Some((name.strip_prefix("META-INF/preview/")?, it)));
    let twins: Vec<_> = twins.collect();
    for (name, _) in &twins {
        space.write(format!("src/java.base/{name}"), &sources[*name]);
    }
    git_apply(&space, "src", "");
    assert!(!twins.is_empty());
    for (name, twin) in twins {
        assert!(space.read(format!("src/java.base/{name}")).as_bytes() == twin, "{name}");
    }
}

#[test]
fn stat_json_and_exit_code() {
    let space = Space::new();
    space.write("src/p/A.java", "/*value*/ class A {}\n/*value*/ class B {}\n");
    space.write("plain/p/A.java", "class A {}\n");
    let stat = space.previewgen("diff --source src --stat --exit-code").exits(1).stdout;
    assert_eq!(stat, " p/A.java | 4 ++--\n 1 file changed, 2 insertions(+), 2 deletions(-)\n");
    let json = space.previewgen("diff --source src --format json").succeeds().stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["files"][0]["added"], 2);
    assert_eq!(space.previewgen("diff --source plain --stat --exit-code").succeeds().stdout, "");
}

#[test]
fn against_a_jdk_only_the_change_shows() {
    let space = Space::new();
    let against = |source| {
        space.previewgen("diff --stat --source").arg(source).arg("--against").arg(jdk()).succeeds()
    };
    space.write(format!("mine/{UUID}"), marked_jdk_source(UUID));
    space.previewgen("mark --undo java.time.Year --source mine").succeeds();
    let stat = against("mine");
    stat.says(" 2 files changed, 2 insertions(+), 2 deletions(-)").says(UUID).says("Year.java");
    space.previewgen("diff --against mine").exits(2).says("neither a JDK");
}

#[test]
fn against_a_build_shows_what_changed_since() {
    let space = Space::new();
    space.write("src/A.java", "/*value*/ class A {}\n").write("src/B.java", "class B {}\n");
    space.write("src/C.java", "/*value*/ class C {}\n");
    space.previewgen("gensrc --source src --build base").succeeds();
    let diff = || space.previewgen("diff --source src --against base --exit-code");
    diff().succeeds();
    space.previewgen("mark B --source src").succeeds();
    diff().exits(1).says("-/*value*/ class B {}\n+value class B {}").omits("A.java");

    space.previewgen("mark --undo A B --source src").succeeds();
    fs::remove_file(space.path("src/C.java")).unwrap();
    diff().exits(1).says("-value class A {}\n+class A {}").says("deleted file").omits("B.java");
}

#[test]
fn an_annotation_marks_and_stays() {
    let space = Space::new();
    space.write("src/A.java", "import t.*;\n@AsValue final class A {}\n");
    space.write("src/B.java", "import other.AsValue;\n@AsValue class B {}\n");
    let ran = space.previewgen("diff --source src --annotation t.AsValue").succeeds();
    ran.says("+@AsValue final value class A {}").omits("B.java");
}

#[test]
fn html_writes_a_page_and_no_patch() {
    let space = Space::new();
    space.write("src/p/A.java", "package p; /*value*/ record A(int x) {} // <b>");
    space.tool("javac", "-J-XX:TieredStopAtLevel=1 -d classes src/p/A.java").succeeds();
    let mut diff = space.previewgen("diff --source src --classes classes --html out/review.html");
    assert_eq!(diff.succeeds().stdout, "");
    let page = space.read("out/review.html");
    assert!(page.contains("p/A.java") && page.contains("&lt;b&gt;"));
}
