//! Damaged input gives an error, never a panic, and nothing lands outside its folder.

use std::fs;

use jimage_overlay::{Archive, Container, Image, Mode, Rewrite, pack_image, pack_jmod};
use test_support::{Run, Space, tree_digest};

use crate::fixture::*;
use crate::forged::Forged;

/// Changes a few bytes, half of the time within `focus`.
fn corrupt(bytes: &[u8], focus: std::ops::Range<usize>, random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let range = if random.bool() { focus } else { 0..bytes.len() };
    for _ in 0..random.usize(1..4) {
        let any = random.u8(..);
        bytes[random.usize(range.clone())] = random.choice([0, 1, b'/', 0x80, 0xFF, any]).unwrap();
    }
    bytes
}

#[test]
fn corrupt_images() {
    let (space, mut random) = (Space::new(), fastrand::Rng::with_seed(1));
    let overlays = only("app", overlay([("app/new.txt", b"new")]));
    let (mut refused, mut repacked) = (0, 0);
    for bytes in sample_images() {
        let index = Image::open(space.write("sound", bytes).path("sound")).unwrap().index_size();
        for round in 0..600 {
            let path = space.path(round.to_string());
            fs::write(&path, corrupt(bytes, 0..index as usize, &mut random)).unwrap();
            let Ok(image) = Image::open(&path) else { continue };
            for entry in image.view(Mode::Preview).unwrap_or_default() {
                let _ =
                    (image.content(&entry), image.read(&entry.module, &entry.name, Mode::Preview));
            }
            let is_sound = image.verify().is_ok();
            refused += usize::from(!is_sound);
            if pack_image(&path, &overlays, &path).is_ok() && is_sound {
                Image::open(&path).unwrap().verify().unwrap();
                repacked += 1;
            }
        }
    }
    assert!(refused > 300 && repacked > 300, "{refused} refused, {repacked} repacked");
}

#[test]
fn corrupt_jmods() {
    let space = small_jmods(&sample_overlays(), LITTLE_ENDIAN);
    let bytes = fs::read(space.path("jmods/app.jmod")).unwrap();
    let (mut random, mut repacked) = (fastrand::Rng::with_seed(2), 0);
    let new = overlay([("app/new.txt", b"new")]);
    for round in 0..2000 {
        let path = space.path(round.to_string());
        fs::write(&path, corrupt(&bytes, bytes.len() - 200..bytes.len(), &mut random)).unwrap();
        if let Ok(archive) = Archive::open(&path) {
            archive.names().for_each(|name| drop(archive.read(name)));
            let _ = Rewrite::new(&archive).remove("classes/top.txt").write(space.path("out"));
        }
        if pack_jmod(&path, "app", &new, &path).is_ok() {
            assert_eq!(Container::open(&path).unwrap().overlay().unwrap(), new);
            repacked += 1;
        }
    }
    assert!((300..1900).contains(&repacked), "{repacked} repacked");
}

#[test]
fn verify_catches_truncation_anywhere() {
    let (space, bytes) = (Space::new(), &sample_images()[0]);
    for length in (0..bytes.len()).step_by(97).chain([27, bytes.len() - 1]) {
        let path = space.write(length.to_string(), &bytes[..length]).path(length.to_string());
        assert!(Image::open(path).and_then(|image| image.verify()).is_err(), "at {length}");
    }
    space.previewgen(&format!("image verify {}", bytes.len() - 1)).exits(1).says("cut short");
    space.previewgen("image verify 0 --format json").exits(1).says(r#""sound": false"#);
    space.previewgen("image verify missing").exits(2);
}

#[test]
fn verify_catches_any_change_to_a_packed_image() {
    let space = with_sample_image();
    let path = space.path("modules");
    pack_image(&path, &only("app", overlay([("x", b"some text")])), &path).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    let verify = |bytes: &[u8]| space.write("changed", bytes).previewgen("image verify changed");
    verify(&bytes[..bytes.len() - 1]).exits(1).says("cut short");
    let text = bytes.windows(9).position(|at| at == b"some text").unwrap();
    bytes[text] = b'S';
    verify(&bytes).exits(1).says("checksum");
}

#[test]
fn verify_catches_a_broken_index() {
    let (space, sound) = (Space::new(), &sample_images()[0]);
    let slots = u32::from_le_bytes(sound[16..20].try_into().unwrap()) as usize;
    let verify = |change: &dyn Fn(&mut [u8])| {
        let mut bytes = sound.clone();
        change(&mut bytes);
        space.write("modules", bytes).previewgen("image verify modules").exits(1)
    };
    let find = |text: &[u8]| sound.windows(text.len()).position(|at| at == text).unwrap();
    verify(&|bytes| bytes[28..][..4 * slots].fill(0)).says("cannot be found by its name");
    verify(&|bytes| bytes[28 + 4 * slots..][..4 * slots].fill(0)).says("has 0 of its");
    verify(&|bytes| bytes[28 + 4 * slots..][..4 * slots].fill(0xFF)).says("is broken");
    verify(&|bytes| bytes[find(b"\0java/lang\0") + 1] = b'J').says("cannot be found by its name");
    verify(&|bytes| bytes[sound.len() - 12] ^= 1).says("broken list of entries");
    verify(&|bytes| bytes[find(b"\xCA\xFE\xBA\xBE")] = 0).says(".class");
    verify(&|bytes| bytes[find(b"\x40\x01\x00") + 1] = 0).says("wrong preview flags");
}

#[test]
fn extract_refuses_names_that_lead_out() {
    let space = Space::new();
    let absolute = space.path("escaped").display().to_string();
    let names = [("m", "../../escaped"), ("..", "escaped"), ("m", &absolute), (&absolute, "x")];
    for (module, name) in names {
        space.write(
            "modules",
            Forged::new().file("a", "fine", b"").file(module, name, b"!").bytes(),
        );
        space.previewgen("image extract modules --dir out").exits(2).says("plain relative path");
        assert_eq!(Vec::from_iter(tree_digest(space.root()).into_keys()), ["modules"]);
    }
}

#[cfg(unix)]
#[test]
fn extract_follows_no_link() {
    use std::os::unix::fs::symlink;
    let space = with_sample_image();
    space.write("outside/top.txt", "mine").write("one/app/kept", "").write("two/kept", "");
    symlink(space.path("outside/top.txt"), space.path("one/app/top.txt")).unwrap();
    symlink(space.path("outside"), space.path("two/app")).unwrap();
    let before = tree_digest(&space.path("outside"));
    space.previewgen("image extract modules --dir one").succeeds();
    space.previewgen("image extract modules --dir two").exits(2).says("a file or link");
    assert_eq!(space.read("one/app/top.txt"), "regular");
    assert_eq!(tree_digest(&space.path("outside")), before);
}

#[test]
fn a_name_cannot_forge_a_line_of_the_list() {
    let space = Space::new();
    space.write("modules", Forged::new().file("m", "a\nb\x1b[2J", b"").bytes());
    assert_eq!(space.previewgen("image list modules").succeeds().stdout, "m/a\\nb\\u{1b}[2J\n");
}
