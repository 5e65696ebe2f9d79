//! File operations that Make's files need.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;

use crate::Error;

/// Writes a file so that readers get the old text or the new, and never a part. A link stays a
/// link, and the permissions stay too.
pub fn replace_file(path: &Path, text: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.tmp", std::process::id()));
    let write = || {
        let mut file = fs_err::File::create(&draft)?;
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(text)?;
        drop(file);
        fs_err::rename(&draft, &path)
    };
    write().inspect_err(|_| drop(std::fs::remove_file(&draft)))
}

/// Refuses a file that has content, unless its first line `is_own`.
pub fn require_own(
    path: &Path,
    kind: &'static str,
    is_own: fn(&[u8]) -> bool,
) -> Result<(), Error> {
    let mut line = Vec::new();
    if path.is_file() {
        BufReader::new(fs_err::File::open(path)?).read_until(b'\n', &mut line)?;
    }
    let is_free = line.is_empty() || is_own(&line);
    is_free.then_some(()).ok_or_else(|| Error::ForeignFile { path: path.into(), kind })
}

pub(crate) fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
