//! A module's preview-only files.

use std::collections::BTreeMap;
use std::path::Path;

use crate::{Error, Result, folder, limits};

/// Where a module keeps its overlay.
pub const PREVIEW_PREFIX: &str = "META-INF/preview/";

/// Overlays by the name of their module.
pub type Overlays = BTreeMap<String, Overlay>;

/// A module's preview-only files, sorted by name. A name is a relative path such as
/// `java/util/UUID.class`, without [`PREVIEW_PREFIX`], and never leads out of a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overlay(BTreeMap<String, Vec<u8>>);

impl Overlay {
    /// An overlay without files. Packing it removes the one that is there.
    pub fn new() -> Self {
        Self::default()
    }

    /// The files below a folder, except build records: top-level names that start with `_the.`.
    pub fn from_dir(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        let mut overlay = Self::new();
        for name in folder::names(dir)? {
            let bytes = folder::read(&dir.join(&name))?;
            overlay.insert(name, bytes)?;
        }
        Ok(overlay)
    }

    /// Adds or replaces a file.
    pub fn insert(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Result<()> {
        let name = name.into();
        check_name(&name)?;
        if self.has_folder(&name) || folders_above(&name).any(|above| self.0.contains_key(above)) {
            return Err(Error::BadName { name, reason: "a file and a folder would share a name" });
        }
        self.0.insert(name, bytes.into());
        Ok(())
    }

    /// Takes a file out.
    pub fn remove(&mut self, name: &str) -> Option<Vec<u8>> {
        self.0.remove(name)
    }

    /// A file's content.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice)
    }

    pub(crate) fn has_folder(&self, name: &str) -> bool {
        let prefix = format!("{name}/");
        self.0.range(prefix.clone()..).next().is_some_and(|(next, _)| next.starts_with(&prefix))
    }

    /// Each file's name and content.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// Each file's name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The number of files.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no files.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// `a` and `a/b`, for `a/b/c`.
pub(crate) fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(end, _)| &name[..end])
}

/// Refuses a name that could lead out of the folder that it is joined to.
pub(crate) fn check_name(name: &str) -> Result<()> {
    let reason = if name.len() as u64 > limits::NAME_BYTES {
        "it is over the limit on length"
    } else if folders_above(name).count() as u64 > limits::DEPTH {
        "it is over the limit on nesting"
    } else if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
        "it is not a plain relative path"
    } else if name.contains('\0') || cfg!(windows) && name.contains(['\\', ':']) {
        "it holds a character that file names cannot"
    } else {
        return Ok(());
    };
    Err(Error::BadName { name: name.chars().take(200).collect(), reason })
}
