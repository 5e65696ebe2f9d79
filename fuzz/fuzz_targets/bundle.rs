//! Any bytes as a single-file application, with and without a sound trailer.

#![no_main]

use previewgen_deploy::Bundle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let trailer = [&[0; 32][..], &1_u32.to_le_bytes(), b"previewgen bundle\r\n\0"].concat();
    for file in [bytes, &[bytes, &trailer].concat()] {
        if let Ok(bundle) = Bundle::parse(file) {
            let folder = tempfile::tempdir().unwrap();
            let _ = (bundle.verify(), bundle.unpack(&folder.path().join("inside")));
            assert!(
                folder.path().read_dir().unwrap().all(|it| it.unwrap().file_name() == "inside")
            );
        }
    }
});
