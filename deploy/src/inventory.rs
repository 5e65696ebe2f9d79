//! Knowing, without reading them, that the files made from some inputs are still as they were.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use previewgen_pipeline::stamp::Stamp;
use serde::{Deserialize, Serialize};

use crate::files;

/// A digest of everything that a step's result depends on.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key([u8; 32]);

impl Key {
    /// Also covers previewgen's version.
    pub fn of(inputs: &impl Serialize) -> Self {
        let inputs = (env!("CARGO_PKG_VERSION"), inputs);
        let hasher = postcard::to_io(&inputs, blake3::Hasher::new());
        Self(hasher.expect("keys are made of plain data").finalize().into())
    }
}

/// Writes to `record` that the file or folder `made` comes from `key`.
pub fn remember(record: &Path, key: Key, made: &Path) -> io::Result<()> {
    let names = if made.is_dir() { files::below(made)? } else { vec![PathBuf::new()] };
    let stamps: Vec<_> =
        names.iter().map(|name| (name.as_os_str(), Stamp::of(&within(made, name)))).collect();
    // A record that is cut short fails to parse, which only costs the step again.
    fs_err::write(record, postcard::to_stdvec(&(key, stamps)).map_err(io::Error::other)?)
}

/// Whether `made` comes from `key`, and none of its files has changed since.
pub fn is_current(record: &Path, key: Key, made: &Path) -> bool {
    let bytes = std::fs::read(record).unwrap_or_default();
    postcard::from_bytes::<(Key, Vec<(OsString, Stamp)>)>(&bytes).is_ok_and(|(recorded, stamps)| {
        recorded == key && stamps.iter().all(|(name, stamp)| stamp.is_current(&within(made, name)))
    })
}

fn within(made: &Path, name: impl AsRef<Path>) -> PathBuf {
    made.iter().chain(name.as_ref()).collect()
}
