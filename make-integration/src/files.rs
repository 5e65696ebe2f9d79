//! File operations that Make's files need.

use std::io::{self, ErrorKind};
use std::path::Path;

/// Writes a file so that Make reads the old text or the new, and never a part.
pub(crate) fn replace_file(path: &Path, text: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.tmp", std::process::id()));
    let write = || {
        fs_err::write(&draft, text)?;
        if let Ok(old) = path.metadata() {
            fs_err::set_permissions(&draft, old.permissions())?;
        }
        fs_err::rename(&draft, &path)
    };
    write().inspect_err(|_| drop(std::fs::remove_file(&draft)))
}

pub(crate) fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
