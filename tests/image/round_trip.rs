//! Seeded properties of packing again and again.

use std::collections::{BTreeMap, HashSet};

use jimage_overlay::{Draft, Image, Mode, Overlay, PREVIEW_PREFIX, Repack, pack_image};
use test_support::Space;

use crate::fixture::*;

#[test]
fn what_is_packed_is_read_back_and_nothing_else_changes() {
    for (seed, bytes) in (0..).zip(sample_images()) {
        let (space, mut random) = (Space::new(), fastrand::Rng::with_seed(seed));
        let path = space.write("first", bytes).write("modules", bytes).path("modules");
        let first = Image::open(space.path("first")).unwrap();
        for round in 0..60 {
            let overlay = random_overlay(&mut random);
            pack_image(&path, &only("app", overlay.clone()), &path).unwrap();

            let image = Image::open(&path).unwrap();
            image.verify().unwrap();
            assert_eq!(image.overlay("app").unwrap(), overlay, "seed {seed}, round {round}");
            assert_eq!(image.has_overlay("app").unwrap(), !overlay.is_empty());
            assert_eq!(image.overlay("java.base").unwrap(), sample_overlays()["java.base"]);
            let regular = [&first, &image].map(|image| image.view(Mode::Regular).unwrap());
            assert_eq!(first.diff(&regular[0], &image, &regular[1]).unwrap(), []);

            let independent = jimage_rs::JImage::open(&path).unwrap();
            for (name, bytes) in overlay.iter() {
                assert!(image.read("app", name, Mode::Preview).unwrap().unwrap() == bytes);
                if name.is_ascii() {
                    let stored = format!("/app/{PREVIEW_PREFIX}{name}");
                    assert!(independent.find_resource(&stored).unwrap().unwrap() == bytes);
                }
            }
            let content: usize = overlay.iter().map(|(_, bytes)| bytes.len()).sum();
            let bound = first.size() + content as u64 + (1 << 22) + (96 << 10);
            assert!(image.size() < bound, "the image grows with each pack");
        }
    }
}

#[test]
fn an_index_that_outgrows_its_estimate() {
    let (space, mut deep) = (with_sample_image(), Overlay::new());
    deep.insert(format!("{}x", "a-rather-longer-name-than-most/".repeat(100)), "deep").unwrap();
    pack_image(space.path("modules"), &only("app", deep.clone()), space.path("packed")).unwrap();
    let image = Image::open(space.path("packed")).unwrap();
    image.verify().unwrap();
    assert_eq!(image.overlay("app").unwrap(), deep);
    assert!(image.index_size() > 128 << 10, "it no longer outgrows the estimate");
}

#[test]
fn a_draft_gives_the_same_bytes_wherever_the_files_end_up() {
    let (space, image) = (Space::new(), jdk_image());
    let stock = image.overlay("java.base").unwrap();
    let (mut edited, mut many) = (stock.clone(), stock.clone());
    edited.insert("java/util/Optional.class", "shorter").unwrap();
    (0..1000).for_each(|n| many.insert(format!("java/util/{n}.txt"), "new").unwrap());
    for overlay in [stock, edited, many, Overlay::new()] {
        let overlays = only("java.base", overlay);
        let draft = Draft::new(&image, space.path("drafted")).unwrap();
        let is_changed = draft.pack(&overlays, space.path("drafted")).unwrap();
        assert_eq!(pack_image(image.path(), &overlays, space.path("direct")).unwrap(), is_changed);
        assert!(same_bytes(space.path("drafted"), space.path("direct")));
        assert_eq!(space.root().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_removed_file_leaves_no_bytes_and_a_large_one_no_room() {
    for (size, most_room) in [(100_000, 100_000), (8_000_000, 0)] {
        let (space, word) = (with_sample_image(), b"secret!!");
        let (path, secret) = (space.path("modules"), word.repeat(size / word.len()));
        let last = ("b.txt", &b"the last file"[..]);
        pack_image(&path, &only("app", overlay([("a.txt", &secret), last])), &path).unwrap();
        pack_image(&path, &only("app", overlay([last])), &path).unwrap();

        let bytes = std::fs::read(&path).unwrap();
        let place_of = |text: &[u8]| bytes.windows(text.len()).position(|it| it == text);
        assert_eq!(place_of(word), None);
        assert!(place_of(last.1).unwrap() < sample_images()[0].len() + most_room + (96 << 10));
    }
}

#[test]
fn the_size_tells_same_size_edits_apart() {
    let space = with_sample_image();
    let mut sizes = HashSet::from([sample_images()[0].len() as u64]);
    for edit in 0..100 {
        let overlays =
            only("app", overlay([("app/data.txt", &[edit; 7]), ("top.txt", b"preview top")]));
        pack_image(space.path("modules"), &overlays, space.path("packed")).unwrap();
        assert!(sizes.insert(space.path("packed").metadata().unwrap().len()));
    }
}

#[test]
fn the_size_also_depends_on_files_that_stay() {
    let space = with_sample_image();
    let image = Image::open(space.path("modules")).unwrap();
    let sizes = [b"one", b"two"].map(|regular| {
        let path = space.path("packed");
        Repack::new(&image).unwrap().put("app", "top.txt", regular).unwrap().write(&path).unwrap();
        pack_image(&path, &only("app", Overlay::new()), &path).unwrap();
        path.metadata().unwrap().len()
    });
    assert_ne!(sizes[0], sizes[1]);
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let overlays = only("app", random_overlay(&mut fastrand::Rng::with_seed(3)));
    let spaces = [with_sample_image(), with_sample_image()];
    for space in &spaces {
        assert!(pack_image(space.path("modules"), &overlays, space.path("packed")).unwrap());
    }
    assert!(same_bytes(spaces[0].path("packed"), spaces[1].path("packed")));
}

#[test]
fn lookups_follow_the_mode() {
    let space = with_sample_image();
    let image = Image::open(space.path("modules")).unwrap();
    let expected = [
        ("app", "app/data.txt", [Some("regular"), Some("preview")]),
        ("app", "a/x.txt", [Some("regular"), Some("regular")]),
        ("java.base", "java/lang/only.txt", [None, Some("only")]),
        ("app", "META-INF/preview/top.txt", [None, None]),
        ("app/app", "data.txt", [None, None]),
        ("modules", "app", [None, None]),
    ];
    for (index, mode) in [Mode::Regular, Mode::Preview].into_iter().enumerate() {
        let view = image.view(mode).unwrap();
        let view: BTreeMap<_, _> = view.iter().map(|it| ((&*it.module, &*it.name), it)).collect();
        for (module, name, contents) in expected {
            let read = image.read(module, name, mode).unwrap();
            assert_eq!(read.as_deref(), contents[index].map(str::as_bytes), "{name}, {mode:?}");
            assert_eq!(view.get(&(module, name)).map(|it| image.content(it).unwrap()), read);
        }
    }
}
