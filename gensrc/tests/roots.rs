//! Which files a set of roots gives.

use std::fs;
use std::io::Write;
use std::path::Path;

use previewgen_gensrc::{Error, Project, Root, SourceOptions, Sources};
use tempfile::TempDir;

/// Each file holds its own name, and a `module-info.java` declares `geo`.
fn tree(names: &str) -> TempDir {
    let folder = tempfile::Builder::new().prefix("shop").rand_bytes(8).tempdir().unwrap();
    for name in names.split_whitespace() {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, if name.ends_with("module-info.java") { "module geo {}" } else { name })
            .unwrap();
    }
    folder
}

fn zip(path: &Path, names: &str) {
    let mut zip = zip::ZipWriter::new(fs::File::create(path).unwrap());
    for name in names.split_whitespace() {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(name.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

fn options(top: &TempDir, roots: &str) -> SourceOptions {
    SourceOptions {
        roots: roots.split(' ').map(|root| Root::Any(top.path().join(root))).collect(),
        jdk_modules: ["java.base".into(), "java.sql".into()].into(),
        plain_name: Some("app".into()),
        ..SourceOptions::default()
    }
}

/// Each file as `module:name in its root`, with a `+` if it is from a patch.
fn listed(options: SourceOptions) -> String {
    let sources = Sources::open(options).unwrap();
    let mut names = Vec::new();
    for module in sources.modules() {
        let listing = sources.list(module).unwrap();
        for file in listing.files.iter().chain(&listing.resources) {
            let found = sources.find(module, file.name()).unwrap().unwrap();
            assert_eq!(found.read_to_vec().unwrap(), file.read_to_vec().unwrap());
            let patch = if file.is_patch() { "+" } else { "" };
            names.push(format!("{module}:{}{patch}", file.name_in_root()));
        }
    }
    names.join(" ")
}

#[test]
fn the_layouts_are_recognised() {
    for (files, expected) in [
        ("module-info.java a/A.java", "geo:a/A.java geo:module-info.java"),
        ("core/module-info.java core/A.java", "geo:core/A.java geo:core/module-info.java"),
        ("a/A.java B.java a/notes.txt", "app:B.java app:a/A.java"),
        ("com.ex/a/A.java", "com.ex:com.ex/a/A.java"),
        ("java.sql/A.java java.sql/a.txt", "java.sql:java.sql/A.java+ java.sql:java.sql/a.txt+"),
    ] {
        assert_eq!(listed(options(&tree(files), ".")), expected);
    }
}

#[test]
#[cfg(unix)]
fn a_checkout_prefers_the_platform_and_states_its_release() {
    let top = tree(
        "src/java.base/share/classes/module-info.java src/java.base/share/classes/A.java \
         src/java.base/unix/classes/A.java src/java.base/windows/classes/W.java \
         src/hotspot/share/x.cpp test/T.java make/conf/version-numbers.conf",
    );
    fs::write(top.path().join("make/conf/version-numbers.conf"), "#\nDEFAULT_VERSION_FEATURE=29\n")
        .unwrap();
    assert_eq!(
        listed(options(&top, ".")),
        "java.base:src/java.base/unix/classes/A.java \
         java.base:src/java.base/share/classes/module-info.java"
    );
    assert_eq!(
        Sources::open(options(&top, ".")).unwrap().checkout_releases().next().unwrap().1,
        29
    );
}

#[test]
fn a_patch_lies_over_the_jdks_sources_but_a_modules_own_folder_is_no_patch() {
    let top = tree("mine/java.base/A.java");
    let src_zip = top.path().join("src.zip");
    zip(
        &src_zip,
        "java.base/module-info.java java.base/A.java java.base/B.java java.sql/module-info.java \
         java.base/META-INF/preview/B.java java.base/doc-files/D.java",
    );
    let patched = SourceOptions { jdk_sources: Some(src_zip), ..options(&top, "mine") };
    assert_eq!(
        listed(patched.clone()),
        "java.base:java.base/A.java+ java.base:java.base/B.java java.base:java.base/module-info.java"
    );
    let root =
        Root::OfModule { module: "java.base".into(), path: top.path().join("mine/java.base") };
    assert_eq!(listed(SourceOptions { roots: vec![root], ..patched }), "java.base:A.java");
}

#[test]
fn leftovers_output_and_excluded_files_do_not_count() {
    let top = tree(
        "a/A.java a/A.java~ a/#A.java# a/.#A.java a/._A.java a/A.java.orig .git/G.java \
         a/snippet-files/S.java out/O.java META-INF/preview/A.java a/b/Skip.java a/old/X.java c/C.java",
    );
    let chosen = SourceOptions {
        include: vec!["app/a".into(), "out/**".into(), "META-INF".into()],
        exclude: vec!["Sk*.java".into(), top.path().join("a/old").to_str().unwrap().into()],
        skip: vec![top.path().join("out")],
        ..options(&top, ".")
    };
    assert_eq!(listed(chosen), "app:a/A.java");
}

#[test]
#[cfg(unix)]
fn links_are_followed_but_never_in_circles() {
    let top = tree("src/a/A.java outside/B.java unrelated/U.java");
    for (link, target) in [
        ("root", "src"),
        ("src/a/up", ".."),
        ("src/a/far-up", "../.."),
        ("src/a/itself", "itself"),
        ("src/again", "a"),
        ("src/b", "../outside"),
        ("outside/back", "../src"),
        ("src/a/.#A.java", "user@host.1"),
    ] {
        std::os::unix::fs::symlink(target, top.path().join(link)).unwrap();
    }
    assert_eq!(listed(options(&top, "root/")), "app:a/A.java app:b/B.java");
    std::os::unix::fs::symlink("nowhere", top.path().join("src/Gone.java")).unwrap();
    let error = Sources::open(options(&top, "root")).unwrap().list("app").unwrap_err();
    assert!(error.to_string().contains("Gone.java"), "{error}");
}

#[test]
fn unusable_roots_and_files_are_refused() {
    let top = tree("text.zip big/Big.java");
    zip(&top.path().join("out.zip"), "a/../../A.java");
    assert!(matches!(Sources::open(options(&top, "none")), Err(Error::NoRoot(_))));
    assert!(matches!(Sources::open(options(&top, "text.zip")), Err(Error::NotZip { .. })));
    assert!(matches!(Sources::open(options(&top, "out.zip")), Err(Error::EscapingEntry { .. })));
    fs::File::create(top.path().join("big/Big.java")).unwrap().set_len(1 << 40).unwrap();
    let files = Sources::open(options(&top, "big")).unwrap().list("app").unwrap().files;
    assert!(matches!(files[0].read_to_vec(), Err(Error::TooLarge(_))));
}

#[test]
fn a_project_is_found_from_within_and_goes_by_its_own_name() {
    let top = tree("m/src/main/java/a/A.java g/x/src/main/java/A.java g/y/src/main/java/A.java");
    let path = |name: &str| top.path().join(name);
    let pom = "<?xml version='1.0'?><project><!-- <artifactId>no</artifactId> -->\
        <parent><artifactId>parent</artifactId></parent><artifactId> geo </artifactId></project>";
    fs::write(path("m/pom.xml"), pom).unwrap();
    fs::write(path("g/settings.gradle.kts"), "// x\r\nrootProject.name = \"shop\"\r\n").unwrap();

    let maven = Project::around(&path("m/src/main/java/a")).unwrap();
    assert_eq!(
        (maven.name().unwrap(), maven.classes()),
        ("geo".into(), vec![path("m/target/classes")])
    );
    let gradle = Project::around(&path("g")).unwrap();
    assert_eq!(gradle.name().unwrap(), "shop");
    assert_eq!(gradle.sources(), [path("g/x/src/main/java"), path("g/y/src/main/java")]);
}
