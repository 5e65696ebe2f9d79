//! The files of a JDK that must agree with its image: jmods, `src.zip` and `ct.sym`.

use std::fs;
use std::path::PathBuf;

use jimage_overlay::{Image, Overlay, pack_ct_sym, pack_image, pack_jmods, pack_sources};
use test_support::{Run, Space, jdk, marked_jdk_source, zip_entries};

use crate::fixture::*;

fn release() -> u32 {
    let text = fs::read_to_string(jdk().join("release")).unwrap();
    let version = text.split_once("JAVA_VERSION=\"").unwrap().1;
    version.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
}

#[test]
fn jlink_accepts_jmods_with_renewed_hashes() {
    let (space, jmods) = (Space::new(), jdk().join("jmods"));
    let mut overlays = only("java.base", jdk_image().overlay("java.base").unwrap());
    overlays.insert("java.logging".into(), Overlay::new());
    assert_eq!(pack_jmods(&jmods, &overlays, space.path("jmods")).unwrap(), [] as [PathBuf; 0]);

    // In UTF-16, by which Java sorts, these two names are in the other order.
    let new =
        overlay([("java/util/logging/\u{1f600}", b"1"), ("java/util/logging/\u{ff21}", b"2")]);
    overlays.insert("java.logging".into(), new.clone());
    let written = pack_jmods(&jmods, &overlays, space.path("jmods")).unwrap();
    assert_eq!(written, ["java.base.jmod", "java.logging.jmod"].map(PathBuf::from));
    let link =
        "-p jmods --add-modules java.logging --disable-plugin generate-jli-classes --output out";
    space.tool("jlink", link).succeeds();
    assert_eq!(Image::open(space.path("out")).unwrap().overlay("java.logging").unwrap(), new);
}

#[test]
fn src_zip_gets_exactly_the_given_sources() {
    let (space, input) = (Space::new(), jdk().join("lib/src.zip"));
    let (output, prefix) = (space.path("src.zip"), "java.base/META-INF/preview/");
    let mut sources = Overlay::new();
    for (name, bytes) in zip_entries(&input, prefix) {
        sources.insert(name, bytes).unwrap();
    }
    assert!(!pack_sources(&input, &only("java.base", sources.clone()), &output).unwrap());
    assert!(same_bytes(&input, &output));

    sources.remove("java/util/Optional.java").unwrap();
    sources.insert("java/lang/Long.java", "changed").unwrap();
    sources.insert("java/util/UUID.java", "added").unwrap();
    assert!(pack_sources(&input, &only("java.base", sources.clone()), &output).unwrap());
    let found = zip_entries(&output, prefix);
    assert!(found.iter().map(|(name, bytes)| (&**name, &**bytes)).eq(sources.iter()));
    assert_eq!(zip_entries(&output, "java.sql/"), zip_entries(&input, "java.sql/"));
    space.tool("jar", "--list --file src.zip").succeeds().says("preview/java/util/UUID.java");
}

#[test]
fn javac_sees_marked_changed_and_unmarked_classes_in_ct_sym() {
    let (space, release, base) = (Space::new(), release(), jdk_image());
    let (input, output) = (jdk().join("lib/ct.sym"), space.path("jdk/lib/ct.sym"));
    copy_jdk(&space);
    let own = base.overlay("java.base").unwrap();
    assert!(
        !pack_ct_sym(&input, release, &base, &only("java.base", own.clone()), &output).unwrap()
    );
    assert!(same_bytes(&input, &output));

    for name in ["UUID", "OptionalInt"] {
        let path = format!("java/util/{name}.java");
        let source = match name {
            "UUID" => marked_jdk_source(&format!("java.base/{path}")),
            _ => test_support::jdk_source(&format!("java.base/{path}")),
        };
        space.write(format!("src/{path}"), source.replace("/*value*/", "value"));
    }
    let added = "public void added() {} public static OptionalInt empty(";
    space.edit("src/java/util/OptionalInt.java", "public static OptionalInt empty(", added);
    space.write("src/java/util/Fresh.java", "package java.util; public class Fresh {}");
    let compile = format!(
        "--enable-preview -source {release} --patch-module java.base=src -d classes \
         src/java/util/UUID.java src/java/util/OptionalInt.java src/java/util/Fresh.java"
    );
    space.tool("javac", &compile).succeeds();
    let mut new = own.clone();
    new.remove("java/time/Year.class").unwrap();
    for (name, bytes) in Overlay::from_dir(space.path("classes")).unwrap().iter() {
        new.insert(name, bytes).unwrap();
    }
    let new = only("java.base", new);
    assert!(pack_ct_sym(&input, release, &base, &new, &output).unwrap());

    let probe = "class Probe { void probe(java.util.UUID id, java.time.Year year, java.util.OptionalInt n) {
        synchronized (id) {}
        synchronized (year) {}
        n.added();
        new java.util.Fresh();
    } }";
    space.write("Probe.java", probe);
    let failing_lines = |flags: &str| {
        let arguments = format!("{flags} -XDrawDiagnostics -Xlint:classfile -d out Probe.java");
        let ran = space.launch("jdk/bin/javac", &arguments).exits(1);
        ran.omits("annotation").omits(".sig");
        let errors = ran.stderr.lines().filter(|line| line.contains("compiler.err"));
        errors.map(|line| line.split(':').nth(1).unwrap()).collect::<String>()
    };
    let preview = format!("--release {release} --enable-preview");
    assert_eq!(failing_lines(&preview), "2");
    assert_eq!(failing_lines(&format!("--release {release}")), "45");
    assert_eq!(failing_lines(&format!("--release {}", release - 1)), "45");

    pack_image(jdk(), &new, space.path("modules")).unwrap();
    let base = Image::open(space.path("modules")).unwrap();
    assert!(pack_ct_sym(&output, release, &base, &only("java.base", own), &output).unwrap());
    assert_eq!(failing_lines(&preview), "345");
}
