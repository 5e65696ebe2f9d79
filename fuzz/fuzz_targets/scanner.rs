//! Any bytes as a Java source.

#![no_main]

use previewgen_gensrc::{Markers, Outline, declared_module};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    match Markers::new(["a.Value"]).rewrite(source) {
        Ok(preview) => assert_ne!(preview.as_deref(), Some(source)),
        Err(near_misses) => assert!(!near_misses.in_file("A.java").to_string().is_empty()),
    }
    let outline = Outline::new(source);
    for declared in outline.types().iter().take(4) {
        let _ = (outline.marked(declared), outline.unmarked(declared));
    }
    let _ = declared_module(source);
});
