//! Exploded modules, and other folders that must hold exactly some files.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::At;
use crate::folder::{is_build_record, relative_name};
use crate::{Container, Error, Overlay, PREVIEW_PREFIX, Result, check_packages};

/// Replaces the overlay of an exploded module, such as `jdk/modules/java.base` in an OpenJDK
/// build, as [`sync_folder`] does, and tells whether it differed. An empty overlay leaves no
/// folder behind. This checks nothing: see [`Overlay::check_against_folder`].
pub fn pack_exploded(module_dir: impl AsRef<Path>, overlay: &Overlay) -> Result<bool> {
    let module_dir = module_dir.as_ref();
    let preview = module_dir.join(PREVIEW_PREFIX.trim_end_matches('/'));
    if overlay.is_empty() && !preview.exists() {
        return Ok(false);
    }
    let changed = sync_through(&preview, overlay, &module_dir.join("_the.preview.new"))?;
    if overlay.is_empty() {
        // Each of the two goes only if nothing else is in it.
        let _ = preview.ancestors().take(2).try_for_each(fs::remove_dir);
    }
    Ok(changed)
}

impl Overlay {
    /// Refuses a folder that is not the exploded `module`, or lacks one of this overlay's
    /// packages.
    pub fn check_against_folder(&self, module: &str, dir: impl AsRef<Path>) -> Result<()> {
        let (regular, path) = (Container::open(&dir)?, dir.as_ref());
        match regular.descriptor()? {
            Some(descriptor) if descriptor.name == module => check_packages(module, &regular, self),
            Some(other) => Err(Error::unknown_module(path, module, [&other.name])),
            None => {
                let expected = "an exploded module: it has no module-info.class";
                Err(Error::WrongKind { path: path.into(), expected })
            }
        }
    }
}

/// Makes `dir` hold exactly `files`, and tells whether it had to change. Top-level `_the.*` files
/// stay, and unchanged files keep their modification time.
///
/// The new content is staged beside `dir` and put in place by [`swap_folder`], so a kill leaves
/// the old files or the new, never a mix. The next call removes what a kill left staged.
pub fn sync_folder(dir: impl AsRef<Path>, files: &Overlay) -> Result<bool> {
    let dir = dir.as_ref();
    let dir = dir.canonicalize().or_else(|_| std::path::absolute(dir)).at(dir)?;
    sync_through(&dir, files, &beside(&dir, ".new"))
}

fn sync_through(dir: &Path, files: &Overlay, staging: &Path) -> Result<bool> {
    let _lock = lock_parent(staging)?;
    remove_all(staging)?;
    let survey = Survey::of(dir, files)?;
    if survey.is_exact {
        return Ok(false);
    }
    let swapped = stage(dir, files, &survey.kept, staging).and_then(|()| swap_folder(staging, dir));
    swapped.and(remove_all(staging)).map(|()| true)
}

/// How a folder compares with the files that it should hold.
struct Survey {
    /// Build records, and files that have the right content.
    kept: BTreeSet<PathBuf>,
    is_exact: bool,
}

impl Survey {
    fn of(dir: &Path, files: &Overlay) -> Result<Self> {
        if !dir.exists() {
            return Ok(Self { kept: BTreeSet::new(), is_exact: false });
        }
        let (mut kept, mut right, mut strays) = (BTreeSet::new(), 0, false);
        let mut in_record = false;
        for entry in WalkDir::new(dir).min_depth(1) {
            let entry = entry.at(dir)?;
            if entry.depth() == 1 {
                in_record = is_build_record(&entry);
            }
            let name = relative_name(dir, &entry).unwrap_or_default();
            let has = |bytes: &[u8]| {
                entry
                    .metadata()
                    .is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
                    && fs::read(entry.path()).is_ok_and(|found| found == bytes)
            };
            if entry.file_type().is_dir() {
                strays |= !in_record && !files.has_folder(&name);
            } else if in_record || files.get(&name).is_some_and(has) {
                right += usize::from(!in_record);
                kept.extend(entry.path().strip_prefix(dir).map(Path::to_owned));
            } else {
                strays = true;
            }
        }
        Ok(Self { kept, is_exact: !strays && right == files.len() })
    }
}

fn stage(dir: &Path, files: &Overlay, kept: &BTreeSet<PathBuf>, staging: &Path) -> Result<()> {
    fs::create_dir(staging).at(staging)?;
    for name in kept {
        let (old, new) = (dir.join(name), staging.join(name));
        create_parent(&new)?;
        fs::hard_link(&old, &new).or_else(|_| fs::copy(&old, &new).map(drop)).at(&old)?;
    }
    for (name, bytes) in files.iter().filter(|(name, _)| !kept.contains(Path::new(name))) {
        let path = staging.join(name);
        create_parent(&path)?;
        // Where case does not count, two names could otherwise end up as one file.
        let written = fs::File::create_new(&path).and_then(|mut file| file.write_all(bytes));
        written.at(&dir.join(name))?;
    }
    Ok(())
}

/// Puts the folder `new` at `target`. What was at `target`, if anything, ends up at `new`. On
/// Linux and macOS this is one atomic step; elsewhere `target` is missing for a moment.
pub fn swap_folder(new: impl AsRef<Path>, target: impl AsRef<Path>) -> Result<()> {
    let (new, target) = (new.as_ref(), target.as_ref());
    if target.symlink_metadata().is_err() {
        create_parent(target)?;
        return fs::rename(new, target).at(target);
    }
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, new, CWD, target, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    let old = beside(new, ".old");
    remove_all(&old)?;
    fs::rename(target, &old).at(target)?;
    if let Err(error) = fs::rename(new, target) {
        return fs::rename(&old, target).and(Err(error)).at(target);
    }
    fs::rename(&old, new).at(new)
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let name = ["_the.".as_ref(), path.file_name().unwrap_or_default(), suffix.as_ref()];
    path.with_file_name(OsString::from_iter(name))
}

/// Keeps two processes from staging in one place. Windows cannot lock a folder, nor can every
/// network file system.
fn lock_parent(path: &Path) -> Result<Option<fs::File>> {
    create_parent(path)?;
    let folder = path.parent().and_then(|parent| fs::File::open(parent).ok());
    Ok(folder.filter(|folder| folder.lock().is_ok()))
}

fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |parent| fs::create_dir_all(parent).at(parent))
}

fn remove_all(path: &Path) -> Result<()> {
    let removed: io::Result<()> = match fs::remove_dir_all(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) if error.kind() == ErrorKind::NotADirectory => fs::remove_file(path),
        result => result,
    };
    removed.at(path)
}
