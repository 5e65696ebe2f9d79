//! No JVM or compiler gets an old preview class.

use test_support::{Run, Space, jdk, jdk_source};

use crate::fixtures::*;

#[test]
fn no_archive_serves_the_old_class_after_a_same_size_edit() {
    let space = Space::new();
    mark_principal(&space);
    compile_probe(&space, SHOW_PRINCIPAL);
    space.previewgen(RUN_MINE).succeeds();
    let users = ["-XX:SharedArchiveFile=own.jsa", "-XX:AOTCache=own.aot"];
    probe(&space, "--enable-preview -XX:ArchiveClassesAtExit=own.jsa");
    probe(&space, "--enable-preview -XX:AOTCacheOutput=own.aot");
    for archive in users {
        let log = probe(&space, &format!("--enable-preview {archive} -Xlog:class+load"));
        assert!(log.contains("UnixDomainPrincipal source: shared objects file"), "{archive}");
    }

    space.edit(PRINCIPAL, "first", "again");
    space.previewgen(RUN_MINE).succeeds();
    assert_eq!(probe(&space, "--enable-preview -Xshare:on"), "again");
    for archive in users {
        assert_eq!(probe(&space, &format!("--enable-preview {archive} -Xlog:disable")), "again");
    }
}

#[test]
fn an_archive_is_dumped_again_exactly_when_a_class_in_it_changes() {
    const OPTIONAL: &str = "mine/java.base/java/util/Optional.java";
    let space = Space::new();
    mark_uuid(&space);
    space.write(OPTIONAL, jdk_source("java.base/java/util/Optional.java"));
    compile_probe(
        &space,
        "java.util.Optional.empty() + \" \" + new java.util.UUID(0, 7).version()",
    );
    let shows = |flags: &str, expected: &str| {
        let log = probe(&space, &format!("{flags} -Xshare:on -Xlog:class+load"));
        assert!(log.contains("java.util.Optional source: shared objects file"), "{log}");
        assert!(log.lines().any(|line| line == expected), "{log}");
        assert_eq!(probe(&space, flags), expected);
    };
    let run = || explained(&space, RUN_MINE);
    run().says("adapt lib/server/classes.jsa").says("dump lib/server/classes_preview.jsa");

    space.edit(UUID, "(mostSigBits >> 12) & 0x0f", "(leastSigBits >> 0) & 0x0f");
    run().omits("dump");
    shows("--enable-preview", "Optional.empty 7");

    space.edit(OPTIONAL, "\"Optional.empty\"", "\"Optional.blank\"");
    run().says("dump lib/server/classes_preview.jsa");
    shows("--enable-preview", "Optional.blank 7");
    shows("", "Optional.empty 0");

    // An archive that is not the remembered one is no starting point.
    let archive = "lib/server/classes_preview.jsa";
    std::fs::copy(jdk().join(archive), space.path(JDK).join(archive)).unwrap();
    run().says("dump lib/server/classes_preview.jsa");
    shows("--enable-preview", "Optional.blank 7");
}

#[test]
fn the_compiling_jdks_overlay_does_not_leak() {
    let space = Space::new();
    let date = "java.base/java/time/LocalDate.java";
    space.write(format!("mine/{date}"), jdk_source(date).replace("/*value*/ ", ""));
    space.write(
        "mine/java.sql/java/sql/Day.java",
        "package java.sql; /*value*/ record Day(java.time.LocalDate date, java.time.LocalTime time) {}",
    );
    let loadable = |class: &str| {
        let listing = space.tool("javap", &format!("-v {PREVIEW}/{class}.class")).succeeds().stdout;
        let (_, attribute) = listing.split_once("\nLoadableDescriptors").unwrap();
        let lines = attribute.lines().skip(1).take_while(|line| line.starts_with(' '));
        lines.collect::<String>()
    };
    space.previewgen("compile --source mine").succeeds();
    for class in ["java.base/java/time/LocalDateTime", "java.sql/java/sql/Day"] {
        let listed = loadable(class);
        assert!(listed.contains("LocalTime;") && !listed.contains("LocalDate;"), "{listed}");
    }

    // Now the class is not in the overlay at all, and the JDK's own has to be masked.
    let excluded = "compile --source mine --exclude LocalDate.java";
    explained(&space, excluded).says("the set of preview sources changed");
    assert!(!loadable("java.base/java/time/LocalDateTime").contains("LocalDate;"));
    assert!(!loadable("java.sql/java/sql/Day").contains("LocalDate;"));

    space.write(format!("mine/{date}"), jdk_source(date));
    explained(&space, "compile --source mine").says("the overlay of java.base changed");
    assert!(loadable("java.sql/java/sql/Day").contains("LocalDate;"));
}

#[test]
fn a_module_that_is_only_remembered_is_refreshed_too() {
    let space = geo();
    space.previewgen(COMPILE_GEO).succeeds();
    mark_principal(&space);
    space.edit(POINT, "point ", "edited ");
    space.previewgen("compile --source mine").succeeds();
    assert!(mentions(&space.path(PREVIEW).join("geo/com/ex/Point.class"), "edited"));

    std::fs::remove_dir_all(space.path("src")).unwrap();
    space.previewgen("compile --source mine").exits(2).says("clean --module geo");
}
