//! Any bytes as a class whose strings are shared. The first two give its size.

#![no_main]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/image/forged.rs"]
mod forged;

use jimage_overlay::Image;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((size, packed)) = bytes.split_first_chunk() else { return };
    let size = u16::from_be_bytes(*size).into();
    let mut image = forged::Forged::new().file("(L;L;I)L;", &"L".repeat(1000), b"");
    let layer = image.layer("compact-cp", packed, size, true);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, image.compressed(&layer, size).bytes()).unwrap();

    let image = Image::open(&file).unwrap();
    if let Ok(class) = image.content(&image.entries().unwrap()[1]) {
        assert_eq!(class.len() as u64, size);
    }
});
