//! Reading a folder of classes and resources.

use std::fs;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::error::At;
use crate::{Error, Result, limits};

/// Whether a build keeps this file for itself. OpenJDK's jmod step leaves such files out too.
pub(crate) fn is_build_record(entry: &DirEntry) -> bool {
    entry.depth() == 1 && entry.file_name().as_encoded_bytes().starts_with(b"_the.")
}

/// The path from `root` to `entry`, with `/` between its parts. `None` unless it is Unicode.
pub(crate) fn relative_name(root: &Path, entry: &DirEntry) -> Option<String> {
    let relative = entry.path().strip_prefix(root).ok()?.to_str()?;
    Some(relative.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The files below `root`, sorted, without build records.
pub(crate) fn names(root: &Path) -> Result<Vec<String>> {
    if !root.metadata().at(root)?.is_dir() {
        return Err(Error::WrongKind { path: root.into(), expected: "a folder" });
    }
    let mut names = Vec::new();
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| !is_build_record(entry)) {
        let entry = match entry {
            // A link that loops or dangles, such as an editor's lock, adds no file.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) if error.path().is_some_and(|it| it.is_symlink() && !it.exists()) => {
                continue;
            }
            entry => entry.at(root)?,
        };
        if entry.file_type().is_file() {
            names.push(relative_name(root, &entry).ok_or_else(|| Error::BadName {
                name: entry.path().display().to_string(),
                reason: "it is not Unicode",
            })?);
        }
    }
    names.sort_unstable();
    Ok(names)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    if path.metadata().at(path)?.len() > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES;
        return Err(Error::OverLimit { path: path.into(), what: "the file's size", limit });
    }
    fs::read(path).at(path)
}
