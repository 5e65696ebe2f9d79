//! File operations that several stages share, and so do the crates above this one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Writes a file, and the folders above it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    make_parent(path)?;
    fs_err::write(path, bytes)
}

/// Replaces a file in one step, by way of `scratch`.
pub(crate) fn replace(path: &Path, bytes: &[u8], scratch: &Path) -> io::Result<()> {
    let staged = scratch.join(crate::fingerprint::Digest::of(path).to_string());
    fs_err::File::create(&staged)?.write_all(bytes)?;
    make_parent(path)?;
    fs_err::rename(staged, path)
}

/// Makes the folders above a file.
pub fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs_err::create_dir_all)
}

/// Removes a file or a whole folder, if it is there.
pub fn remove(path: &Path) -> io::Result<()> {
    match std::fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs_err::remove_dir_all(path),
        Ok(_) => fs_err::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Where `path` is or will be, with symbolic links resolved.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (dunce::canonicalize(&path), path.parent(), path.file_name()) {
        (Ok(real), ..) => Ok(real),
        (Err(_), Some(parent), Some(name)) => Ok(resolve(parent)?.join(name)),
        (Err(_), ..) => fs_err::canonicalize(path),
    }
}

/// Removes the empty folders above `path`, up to and including `top`.
pub(crate) fn remove_empty_parents(path: &Path, top: &Path) {
    for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(top)) {
        let _ = std::fs::remove_dir(folder);
    }
}

/// The name that Java gives to the file at `path` below `folder`.
pub(crate) fn name_below(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Takes a file or folder away in one step, by way of `scratch`.
pub(crate) fn discard(path: &Path, scratch: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let moved = scratch.join(crate::fingerprint::Digest::of(path).to_string());
    fs_err::rename(path, &moved)?;
    remove(&moved)
}

/// Removes a folder whose files are large enough that freeing them takes time.
pub(crate) fn remove_in_parallel(folder: &Path) -> io::Result<()> {
    use rayon::iter::{ParallelBridge, ParallelIterator};
    let entries = walkdir::WalkDir::new(folder).max_depth(2).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.par_bridge().try_for_each(|file| fs_err::remove_file(file.path()))?;
    remove(folder)
}

/// For file systems that have no hard links, copies.
pub(crate) fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::hard_link(from, to).or_else(|_| {
        make_parent(to)?;
        std::fs::hard_link(from, to).or_else(|_| fs_err::copy(from, to).map(drop))
    })
}
