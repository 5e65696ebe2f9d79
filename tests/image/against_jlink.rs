//! A repacked image equals the one that jlink makes of the same modules.

use jimage_overlay::{Image, Mode, Overlay, Repack, pack_image, pack_jmods};
use test_support::{Run, Space, jdk};

use crate::fixture::*;

/// Goes from no overlay to one, to a changed one, and back to none.
fn repacks_as_jlink_links(platform: &str) {
    let long = base_file("java/lang/Long.class", Mode::Preview);
    let base = overlay([("java/lang/Long.class", &long), ("java/lang/only.txt", b"changed")]);
    let mut app = random_overlay(&mut fastrand::Rng::with_seed(7));
    for name in
        ["top.txt", "empty", "app/\u{1f600}.txt", "app/\u{ff21}.txt", "v1.0/x", "static/a/b"]
    {
        app.insert(name, "").unwrap();
    }
    app.insert("META-INF/data.txt", "has a regular twin").unwrap();
    let states = [both(Overlay::new(), Overlay::new()), sample_overlays(), both(base, app)];
    let spaces = states.each_ref().map(|overlays| small_jmods(overlays, platform));

    let mut pairs = Vec::new();
    for options in [PLAIN, ZIP, COMPACT] {
        let linked = spaces.each_ref().map(|space| link(space, options));
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let packed = linked[from].with_file_name("packed");
            assert!(!pack_image(&linked[from], &states[from], &packed).unwrap());
            assert!(same_bytes(&linked[from], &packed));

            assert!(pack_image(&linked[from], &states[to], &packed).unwrap());
            let image = Image::open(&packed).unwrap();
            image.verify().unwrap();
            assert_eq!(image.overlay("app").unwrap(), states[to]["app"]);
            let uuid = image.read("java.base", "java/util/UUID.class", Mode::Regular).unwrap();
            assert!(uuid.unwrap() == base_file("java/util/UUID.class", Mode::Regular));
            pairs.push((packed, linked[to].clone()));
        }
    }
    assert_equivalent(&pairs);
}

#[test]
fn little_endian_images() {
    repacks_as_jlink_links(LITTLE_ENDIAN);
}

#[test]
fn big_endian_images() {
    repacks_as_jlink_links(BIG_ENDIAN);
}

#[test]
fn changes_to_regular_files() {
    let space = small_jmods(&sample_overlays(), LITTLE_ENDIAN);
    let image = Image::open(link(&space, PLAIN)).unwrap();
    let mut repack = Repack::new(&image).unwrap();
    repack.put("java.base", "java/lang/only.txt", b"now regular too").unwrap();
    repack.put("app", "a/x.txt", b"changed").unwrap().remove("app", "top.txt").unwrap();
    assert!(repack.put("app", "fresh/x.txt", b"").is_err());
    repack.write(space.path("packed")).unwrap();

    space.write("exploded/java.base/java/lang/only.txt", "now regular too");
    space.write("exploded/app/a/x.txt", "changed");
    std::fs::remove_file(space.path("exploded/app/top.txt")).unwrap();
    std::fs::create_dir(space.path("new")).unwrap();
    for module in ["java.base", "app"] {
        let create = format!(
            "create --class-path exploded/{module} --target-platform {LITTLE_ENDIAN} new/{module}.jmod"
        );
        space.tool("jmod", &create).succeeds();
    }
    jlink(&space, "new", PLAIN, "relinked").succeeds();
    assert_equivalent(&[(space.path("packed"), space.path("relinked/lib/modules"))]);
}

#[test]
fn the_real_java_base() {
    let space = Space::new();
    let mut new = jdk_image().overlay("java.base").unwrap();
    new.remove("java/util/OptionalInt.class").unwrap();
    new.insert("java/util/Optional.class", base_file("java/util/Optional.class", Mode::Regular))
        .unwrap();
    new.insert("java/net/added.txt", "added").unwrap();
    let overlays = only("java.base", new);
    pack_jmods(jdk().join("jmods"), &overlays, space.path("jmods")).unwrap();

    let link = "--add-modules java.base --disable-plugin generate-jli-classes --output";
    space.tool("jlink", &format!("{link} before")).succeeds();
    space.tool("jlink", &format!("--module-path jmods {link} after")).succeeds();
    pack_image(space.path("before"), &overlays, space.path("packed")).unwrap();
    assert_equivalent(&[(space.path("packed"), space.path("after/lib/modules"))]);
}
