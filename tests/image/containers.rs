//! Folders, JARs, jmods and images read alike.

use std::sync::Arc;

use jimage_overlay::{Container, Image, Overlay, write_jar};
use test_support::{Run, Space};

use crate::fixture::*;

#[test]
fn every_kind_gives_the_same_files() {
    let space = small_jmods(&sample_overlays(), LITTLE_ENDIAN);
    space.tool("jar", "--create --no-manifest --file app.jar -C exploded/app .").succeeds();
    space.write("exploded/app/_the.stamp", "").write("modules", &sample_images()[1]);
    let image = Arc::new(Image::open(space.path("modules")).unwrap());
    let files = ["exploded/app", "app.jar", "jmods/app.jmod"];
    let files = files.map(|path| Container::open(space.path(path)).unwrap());
    for container in files.into_iter().chain([Container::in_image(&image, "app").unwrap()]) {
        assert_eq!(
            container.names().unwrap().join(" "),
            "META-INF/data.txt a/x.txt app/data.txt app/inner/x java/shared/x.txt \
             module-info.class top.txt"
        );
        assert_eq!(*container.read("top.txt").unwrap().unwrap(), *b"regular");
        for absent in ["app", "missing", "../app/top.txt"] {
            assert_eq!(container.read(absent).unwrap(), None);
        }
        assert_eq!(container.overlay().unwrap(), sample_overlays()["app"]);
        assert_eq!(container.descriptor().unwrap().unwrap().name, "app");
    }
}

#[test]
fn a_release_sees_its_newest_version_of_a_file() {
    let space = Space::new();
    let view = |manifest: &str, release| {
        let entries = [
            ("META-INF/MANIFEST.MF", manifest),
            ("META-INF/versions/11/x", "11"),
            ("META-INF/versions/9/x", "9"),
            ("META-INF/versions/21/y", "21"),
            ("x", "base"),
        ];
        let path = space.write("a.jar", write_jar(entries, None).unwrap()).path("a.jar");
        let jar = Container::open(path).unwrap().for_release(release).unwrap();
        let read = |name: &String| String::from_utf8(jar.read(name).unwrap().unwrap().into());
        jar.names().unwrap()[1..].iter().map(|name| read(name).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(view("Multi-Release: true\r\n", 8), ["base"]);
    assert_eq!(view("Multi-Release: true\r\n", 17), ["11"]);
    assert_eq!(view("multi-release: TRUE\n", 28), ["11", "21"]);
    assert_eq!(view("", 28), ["11", "21", "9", "base"]);
}

#[test]
fn an_overlay_holds_only_names_that_stay_in_a_folder() {
    let mut files = overlay([("a/b", b"")]);
    for name in ["", "/x", "../x", "x/../../y", "x//y", "x/", "x\0", "a", "a/b/c"] {
        assert!(files.insert(name, "").is_err(), "{name:?}");
    }
    let space = Space::new();
    space.write("a.jar", write_jar([("META-INF/preview/../../x", "")], None).unwrap());
    assert!(Container::open(space.path("a.jar")).unwrap().overlay().is_err());
}

#[cfg(unix)]
#[test]
fn links_that_loop_or_dangle_add_no_file() {
    let space = Space::new();
    space.write("dir/a/x", "x");
    for (link, target) in
        [("a/up", ".."), ("a/.#lock", "nowhere"), ("a/self", "self"), ("y", "a/x")]
    {
        std::os::unix::fs::symlink(target, space.path("dir").join(link)).unwrap();
    }
    assert_eq!(
        Overlay::from_dir(space.path("dir")).unwrap(),
        overlay([("a/x", b"x"), ("y", b"x")])
    );
}
