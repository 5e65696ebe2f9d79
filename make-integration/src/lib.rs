//! Connects previewgen to Make and to OpenJDK's build.

mod depfile;
mod error;
mod escape;
mod jobs;

pub use depfile::Depfile;
pub use error::Error;
pub use jobs::{Jobs, Slots};

/// Writes a file so that Make reads the old text or the new, and never a part.
fn replace_file(path: &std::path::Path, text: &[u8]) -> std::io::Result<()> {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{}.tmp", std::process::id()));
    fs_err::write(&name, text).and_then(|()| fs_err::rename(&name, path)).inspect_err(|_| {
        let _ = std::fs::remove_file(&name);
    })
}
