//! Reading, verifying and repacking any bytes as an image.

#![no_main]

use jimage_overlay::{Image, Mode, Overlay, Overlays, pack_image};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("modules");
    std::fs::write(&path, bytes).unwrap();
    let Ok(image) = Image::open(&path) else { return };
    for entry in image.view(Mode::Preview).unwrap_or_default() {
        let _ = (image.content(&entry), image.read(&entry.module, &entry.name, Mode::Preview));
    }

    let mut overlay = Overlay::new();
    overlay.insert("java/lang/new.txt", "new").unwrap();
    let is_sound = image.verify().is_ok();
    let overlays = Overlays::from([("java.base".into(), overlay)]);
    if pack_image(&path, &overlays, &path).is_ok() && is_sound {
        let packed = Image::open(&path).unwrap();
        packed.verify().unwrap();
        assert_eq!(packed.overlay("java.base").unwrap(), overlays["java.base"]);
    }
});
