//! Past a limit, input is refused at once, with little memory.

use jimage_overlay::{Image, limits};
use test_support::{Ran, Run, Space};

use crate::forged::{Forged, zlib_stored};

/// Runs previewgen with 64 MB of heap and 2 s of processor time.
fn capped(space: &Space, arguments: &str, status: i32) -> Ran {
    let script = format!("ulimit -d 65536; ulimit -t 2; exec previewgen {arguments}");
    space.command("sh").args(["-c", &script]).env("RAYON_NUM_THREADS", "2").exits(status)
}

#[track_caller]
fn refuses(image: &[u8], reason: &str) {
    let space = Space::new();
    space.write("modules", image);
    capped(&space, "image extract modules --dir out", 2).says(reason);
    capped(&space, "image verify modules", 1);
}

fn layered(count: u64) -> Vec<u8> {
    let (mut image, mut bytes) = (Forged::new(), b"text".to_vec());
    for layer in 0..count {
        bytes = image.layer("zip", &zlib_stored(&bytes), bytes.len() as u64, layer == 0);
    }
    image.compressed(&bytes, 4).bytes()
}

#[test]
fn too_many_entries() {
    let mut image = Forged::new().file("m", "x", b"").bytes();
    image[16..20].copy_from_slice(&(limits::ENTRIES as u32 + 1).to_le_bytes());
    refuses(&image, "the number of entries is over the limit of 4000000");
}

#[test]
fn long_or_deep_names() {
    let named = |name: String| Forged::new().file("m", &name, b"");
    refuses(&named("x".repeat(5000)).bytes(), "a name's length is over the limit");
    refuses(&named("x/".repeat(200) + "x").bytes(), "over the limit on nesting");
    refuses(&named("x".repeat(4000)).repeated(50_000).bytes(), "all names is over the limit");
}

#[test]
fn entries_that_share_their_content() {
    refuses(&Forged::new().file("m", "x", &[0; 100_000]).repeated(100_000).bytes(), "overlap");
}

#[test]
fn sizes_that_the_stored_bytes_cannot_justify() {
    for method in ["zip", "compact-cp"] {
        for (in_layer, in_index) in [(1 << 29, 1 << 29), (u64::MAX, 4), (4, u64::MAX)] {
            let mut image = Forged::new();
            let layer = image.layer(method, &zlib_stored(b"text"), in_layer, true);
            refuses(&image.compressed(&layer, in_index).bytes(), "size is over the limit");
        }
    }
}

#[test]
fn layers_of_compression() {
    let space = Space::new();
    let image =
        Image::open(space.write("modules", layered(limits::LAYERS)).path("modules")).unwrap();
    assert_eq!(*image.content(&image.entries().unwrap()[0]).unwrap(), *b"text");
    refuses(&layered(limits::LAYERS + 1), "compression layers is over the limit");
}

#[test]
fn a_huge_file_in_an_overlay() {
    let space = crate::fixture::with_sample_image();
    let file = std::fs::File::create(space.write("new/huge", "").path("new/huge")).unwrap();
    file.set_len(limits::FILE_BYTES + 1).unwrap();
    capped(&space, "pack --module app --from new --into modules", 2).says("over the limit");
}

#[test]
fn a_jmod_that_overstates_a_size() {
    let jar = jimage_overlay::write_jar([("classes/module-info.class", "x")], None).unwrap();
    let mut jmod = [b"JM\x01\x00", &jar[..]].concat();
    let record = jmod.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    jmod[record + 24..][..4].copy_from_slice(&(1_u32 << 29).to_le_bytes());
    let space = Space::new();
    space.write("m.jmod", jmod).write("new/x", "");
    capped(&space, "pack --module m --from new --into m.jmod", 2).says("size is over the limit");
}
