//! A folder and a zip file, seen alike. Names within one use `/`; a prefix is empty or ends in it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::names::{is_ignored_folder, is_java};
use crate::Error;

pub enum Tree {
    Folder(PathBuf),
    Zip(Archive),
}

impl Tree {
    pub fn open(path: &Path) -> Result<Self, Error> {
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => Ok(Self::Folder(path.components().collect())),
            Ok(metadata) if metadata.is_file() => Archive::open(path).map(Self::Zip),
            Ok(_) => Err(Error::reading(path)(ErrorKind::NotADirectory.into())),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::NoRoot(path.into())),
            Err(error) => Err(Error::reading(path)(error)),
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Folder(path) | Self::Zip(Archive { path, .. }) => path,
        }
    }

    /// Where a file or folder is on disk, unless it is in a zip file.
    pub fn on_disk(&self, name: &str) -> Option<PathBuf> {
        let Self::Folder(root) = self else { return None };
        let mut path = root.clone();
        path.extend(name.split_terminator('/'));
        Some(path)
    }

    pub fn has_file(&self, name: &str) -> bool {
        match self {
            Self::Folder(root) => root.join(name).is_file(),
            Self::Zip(archive) => archive.entry(name).is_some(),
        }
    }

    pub fn has_folder(&self, prefix: &str) -> bool {
        match self {
            Self::Folder(root) => root.join(prefix).is_dir(),
            Self::Zip(archive) => !archive.below(prefix).is_empty(),
        }
    }

    pub fn has_java_at_top(&self) -> bool {
        match self {
            Self::Folder(root) => (root.read_dir().into_iter().flatten().flatten())
                .any(|entry| is_java(&entry.file_name().to_string_lossy())),
            Self::Zip(archive) => {
                archive.below("").iter().any(|it| is_java(&it.name) && !it.name.contains('/'))
            }
        }
    }

    /// The sorted names of the folders directly in `prefix` that can hold sources.
    pub fn subfolders(&self, prefix: &str) -> Result<Vec<String>, Error> {
        let mut names = match self {
            Self::Folder(root) => {
                let folder = root.join(prefix);
                subfolders_on_disk(&folder).map_err(Error::reading(&folder))?
            }
            Self::Zip(archive) => archive.subfolders(prefix),
        };
        names
            .retain(|name| !is_ignored_folder(name) && !matches!(&**name, "META-INF" | "__MACOSX"));
        names.sort();
        Ok(names)
    }
}

fn subfolders_on_disk(folder: &Path) -> std::io::Result<Vec<String>> {
    let leads_back = |link: &Path| match (link.canonicalize(), folder.canonicalize()) {
        (Ok(target), Ok(folder)) => folder.starts_with(target),
        _ => true,
    };
    let mut names = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let kind = entry.file_type()?;
        if kind.is_dir() || kind.is_symlink() && entry.path().is_dir() && !leads_back(&entry.path())
        {
            names.extend(entry.file_name().into_string());
        }
    }
    Ok(names)
}
