//! Reading and rewriting any bytes as a zip file, JAR or jmod.

#![no_main]

use jimage_overlay::{Archive, Container, Rewrite};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("archive");
    std::fs::write(&path, bytes).unwrap();
    let Ok(archive) = Archive::open(&path) else { return };
    if let Ok(container) = Container::open(&path).and_then(|it| it.for_release(28)) {
        let _ = (container.overlay(), container.descriptor());
        container.names().unwrap().iter().for_each(|name| drop(container.read(name)));
    }

    let removed = archive.names().next().unwrap_or_default();
    if Rewrite::new(&archive).remove(removed).put("new", &b"content"[..]).write(&path).is_ok() {
        let rewritten = Archive::open(&path).unwrap();
        assert_eq!(*rewritten.read("new").unwrap().unwrap(), *b"content");
        for name in archive.names().filter(|name| ![removed, "new"].contains(name)) {
            if let Ok(content) = archive.read(name) {
                assert_eq!(rewritten.read(name).unwrap(), content);
            }
        }
    }
});
