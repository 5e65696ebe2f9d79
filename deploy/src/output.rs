//! Replacing the file or folder that `--output` names: whole or not at all, and never anything
//! that previewgen did not make.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use previewgen_pipeline::Options;

use crate::{Error, Result, files};

/// Marks a folder as previewgen's, and lists the files that it put there.
pub const MADE_LIST: &str = ".previewgen";

/// The regular classes and previewgen's own files, which no output may touch.
pub fn inputs(options: &Options) -> impl Iterator<Item = PathBuf> {
    options.classes.iter().cloned().chain([options.build.join("support")])
}

/// Refuses an output that is not previewgen's to replace, or that overlaps an input.
pub fn check_folder(output: &Path, inputs: impl Iterator<Item = PathBuf>) -> Result<()> {
    check_apart(output, inputs)?;
    let is_empty = output.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if !output.exists() || is_empty || output.join(MADE_LIST).is_file() {
        return Ok(());
    }
    Err(Error::ForeignOutput { output: output.into() })
}

/// Refuses an output that lies in an input, or holds one.
pub fn check_apart(output: &Path, inputs: impl Iterator<Item = PathBuf>) -> Result<()> {
    for input in inputs {
        let input = files::resolve(&input)?;
        if input.starts_with(output) || output.starts_with(&input) {
            return Err(Error::Overlap { output: output.into(), input });
        }
    }
    Ok(())
}

/// A hidden folder beside the output, in which its successor is made. Its name is fixed, so that
/// the next run clears away what a killed one left.
pub struct Staging {
    output: PathBuf,
    folder: PathBuf,
    _lock: File,
}

impl Staging {
    pub fn beside(output: &Path) -> Result<Self> {
        let mut name = OsString::from(".");
        name.extend([output.file_name().unwrap_or_default(), ".previewgen-staging".as_ref()]);
        let folder = output.with_file_name(name);
        fs_err::create_dir_all(&folder)?;
        let lock = files::open_lock(&folder.join("lock"))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Busy { output: output.into() });
        }
        files::remove(&folder.join("work"))?;
        fs_err::create_dir(folder.join("work"))?;
        Ok(Self { output: output.into(), folder, _lock: lock })
    }

    /// Where to make the new file or folder.
    pub fn path(&self) -> PathBuf {
        self.folder.join("work/new")
    }

    pub fn publish_file(self) -> Result<()> {
        Ok(fs_err::rename(self.path(), &self.output)?)
    }

    /// Replaces the output folder. Files that the user added to it are kept.
    pub fn publish_folder(self) -> Result<()> {
        let new = self.path();
        let line = |name: &Path| format!("{}\n", name.to_string_lossy().escape_debug());
        let made: String = files::below(&new)?.iter().map(|name| line(name)).collect();
        fs_err::write(new.join(MADE_LIST), made)?;
        if self.output.exists() {
            let made_before = std::fs::read_to_string(self.output.join(MADE_LIST));
            let made_before = made_before.unwrap_or_default();
            let made_before: HashSet<_> = made_before.split_inclusive('\n').collect();
            for name in files::below(&self.output)? {
                let kept = new.join(&name);
                if made_before.contains(line(&name).as_str()) || name == Path::new(MADE_LIST) {
                    continue;
                } else if kept.exists() {
                    return Err(Error::ForeignOutput { output: self.output.join(name) });
                }
                files::make_parent(&kept)?;
                fs_err::hard_link(self.output.join(name), kept)?;
            }
        }
        Ok(files::replace_tree(&new, &self.output)?)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = files::remove(&self.folder);
    }
}
