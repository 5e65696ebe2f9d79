//! Listing, copying and replacing trees of files.

use std::io;
use std::path::{Path, PathBuf};

pub use previewgen_pipeline::files::{make_parent, remove, resolve, write};
use walkdir::WalkDir;

/// The files and symbolic links below `folder`, relative to it and sorted.
pub fn below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            names.push(entry.path().strip_prefix(folder).map_err(io::Error::other)?.to_owned());
        }
    }
    Ok(names)
}

/// Copies the `wanted` part of a tree. A symbolic link becomes what it leads to, since the copy
/// stands elsewhere.
pub fn copy_tree(from: &Path, to: &Path, wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let name = entry.path().strip_prefix(from).map_err(io::Error::other)?;
        if entry.file_type().is_dir() {
            fs_err::create_dir_all(to.join(name))?;
        } else if wanted(name) {
            copy(entry.path(), &to.join(name))?;
        }
    }
    Ok(())
}

/// Copies a file with its permissions, to where nothing is yet.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    make_parent(to)?;
    reflink_copy::reflink_or_copy(from, to).map(drop).map_err(|error| {
        let (from, to) = (from.display(), to.display());
        io::Error::new(error.kind(), format!("cannot copy {from} to {to}: {error}"))
    })
}

/// Creates a file that is not there yet, with the permissions that the umask leaves.
pub fn create(path: &Path, executable: bool) -> io::Result<fs_err::File> {
    let mut options = fs_err::OpenOptions::new();
    #[cfg(unix)]
    fs_err::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if executable { 0o777 } else { 0o666 },
    );
    #[cfg(not(unix))]
    let _ = executable;
    make_parent(path)?;
    options.read(true).write(true).create_new(true).open(path)
}

/// Puts the folder `new` in the place of `old`, and removes what was there.
pub fn replace_tree(new: &Path, old: &Path) -> io::Result<()> {
    jimage_overlay::swap_folder(new, old).map_err(io::Error::other)?;
    remove(new)
}

/// Opens a file that serves only to be locked.
pub fn open_lock(path: &Path) -> io::Result<std::fs::File> {
    Ok(fs_err::OpenOptions::new().read(true).append(true).create(true).open(path)?.into())
}

/// Maps a file that is only ever replaced by renaming.
pub fn map(path: &Path) -> io::Result<memmap2::Mmap> {
    // SAFETY: executables and previewgen's own outputs are not written to in place.
    unsafe { memmap2::Mmap::map(&fs_err::File::open(path)?) }
}
