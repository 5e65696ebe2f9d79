//! Writing an image's files into a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use rayon::prelude::*;

use super::{Entry, Image};
use crate::Result;
use crate::error::At;
use crate::overlay::{check_name, folders_above};

impl Image {
    /// Writes each of this image's `entries` to `dir/module/name`, replacing files that are
    /// there. Nothing lands outside `dir`: a name that leads out is refused before anything is
    /// written, and no symbolic link below `dir` is followed.
    pub fn extract(&self, entries: &[Entry], dir: impl AsRef<Path>) -> Result<()> {
        let dir = dir.as_ref();
        let mut by_folder: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for entry in entries {
            let mut folder = format!("{}/{}", entry.module, entry.name);
            check_name(&folder)?;
            let file = folder.split_off(folder.rfind('/').map_or(0, |slash| slash + 1));
            by_folder.entry(folder).or_default().push((file, entry));
        }
        fs::create_dir_all(dir).at(dir)?;
        let folders: BTreeSet<_> = by_folder.keys().flat_map(|name| folders_above(name)).collect();
        for folder in folders {
            let path = dir.join(folder);
            create_folder(&path).at(&path)?;
        }
        // Threads that create files in one folder would wait for each other.
        by_folder.par_iter().try_for_each(|(folder, files)| {
            files.iter().try_for_each(|(file, entry)| {
                let path = dir.join(folder).join(file);
                replace_file(&path, &self.content(entry)?).at(&path)
            })
        })
    }
}

fn create_folder(path: &Path) -> io::Result<()> {
    match fs::create_dir(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            let in_the_way = || io::Error::other("a file or link is where a folder belongs");
            path.symlink_metadata()?.is_dir().then_some(()).ok_or_else(in_the_way)
        }
        result => result,
    }
}

/// Never writes into a file that exists, which may be a link to one elsewhere.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            fs::remove_file(path)?;
            File::create_new(path)?
        }
        result => result?,
    };
    file.write_all(bytes)
}
