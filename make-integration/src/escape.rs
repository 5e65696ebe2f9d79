//! Paths as words of a makefile.

use std::path::Path;

use crate::Error;

/// Where a word stands, which decides what is special in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Target,
    Prerequisite,
    /// In a variable that is handed to `$(wildcard)`.
    Wildcard,
}

pub fn word(path: &Path, position: Position) -> Result<Vec<u8>, Error> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let refuse =
        |byte| Err(Error::Inexpressible { path: path.into(), character: char::from(byte) });
    let mut word = Vec::with_capacity(bytes.len() + 8);
    for &byte in bytes {
        match byte {
            b'\\' if cfg!(windows) => word.push(b'/'),
            b'\\' | b';' | b'=' | b'|' | ..b' ' => return refuse(byte),
            b'$' => word.extend(b"$$"),
            b' ' | b'#' | b'*' | b'?' | b'[' => word.extend([b'\\', byte]),
            b':' if position != Position::Wildcard && !cfg!(windows) => word.extend(b"\\:"),
            b'%' if position == Position::Target => word.extend(b"\\%"),
            _ => word.push(byte),
        }
    }
    // Make takes `a(b)` for a member of an archive and `a&:` for a group, and drops a last space.
    match bytes.last() {
        Some(&last @ (b')' | b' ' | b'&')) => refuse(last),
        _ => Ok(word),
    }
}
