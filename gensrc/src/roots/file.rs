//! One source file, wherever it is stored.

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Listing;
use super::archive::Entry;
use super::layout::Layer;
use super::names::{is_input, is_java};
use super::tree::Tree;
use super::walk::walk;
use crate::Error;

/// The size in bytes past which a file is refused. The JDK's largest source has about 1 MB.
pub const MAX_SOURCE_SIZE: usize = 32 << 20;
const FIRST_BUFFER_SIZE: usize = 64 << 10;

/// Where a file is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// In a folder, at this path.
    Disk(PathBuf),
    /// In the zip file that is its [root](SourceFile::root_path).
    Zip {
        /// The entry's position in the zip file.
        index: usize,
        /// The CRC-32 of its content.
        crc32: u32,
        /// The size of its content.
        size: u64,
    },
}

/// A file of a module. It prints as its path, or as `src.zip!/name`.
#[derive(Clone)]
pub struct SourceFile {
    name: String,
    place: Place,
    layer: Arc<Layer>,
}

impl SourceFile {
    /// Its path within the module, with `/`, such as `java/util/UUID.java`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its path within the root, with `/`, such as `java.base/java/util/UUID.java`.
    pub fn name_in_root(&self) -> String {
        format!("{}{}", self.layer.prefix, self.name)
    }

    /// Its module.
    pub fn module(&self) -> &str {
        &self.layer.module
    }

    /// Which of the roots has it. The JDK's sources come after the last.
    pub fn root(&self) -> usize {
        self.layer.root
    }

    /// The folder or zip file that is its root.
    pub fn root_path(&self) -> &Path {
        self.layer.tree.path()
    }

    /// Whether it is part of a patch, and so belongs in the overlay even without a marker.
    pub fn is_patch(&self) -> bool {
        self.layer.is_patch
    }

    /// Where it is stored.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Its path, unless it is in a zip file.
    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::Disk(path) => Some(path),
            Place::Zip { .. } => None,
        }
    }

    /// Reads it into the start of `buffer`, which is scratch space to keep for the next file.
    pub fn read<'a>(&self, buffer: &'a mut Vec<u8>) -> Result<&'a [u8], Error> {
        let length = match (&self.place, &*self.layer.tree) {
            (Place::Disk(path), _) => File::open(path).and_then(|mut file| fill(buffer, &mut file)),
            (Place::Zip { index, .. }, Tree::Zip(zip)) => zip.read(*index, |it| fill(buffer, it)),
            (Place::Zip { .. }, Tree::Folder(_)) => unreachable!("only zip files have entries"),
        };
        match length {
            Ok(length @ ..=MAX_SOURCE_SIZE) => Ok(&buffer[..length]),
            Ok(_) => Err(Error::TooLarge(self.to_string().into())),
            Err(source) => Err(Error::Read { path: self.to_string().into(), source }),
        }
    }

    /// Reads it into a vector of its own.
    pub fn read_to_vec(&self) -> Result<Vec<u8>, Error> {
        Ok(self.read(&mut Vec::new())?.to_vec())
    }
}

/// Unlike `read_to_end`, this takes two system calls for most files. It stops past the limit.
fn fill(buffer: &mut Vec<u8>, reader: &mut dyn Read) -> io::Result<usize> {
    let mut length = 0;
    while length <= MAX_SOURCE_SIZE {
        if length == buffer.len() {
            buffer.resize((length * 2).clamp(FIRST_BUFFER_SIZE, MAX_SOURCE_SIZE + 1), 0);
        }
        match reader.read(&mut buffer[length..]) {
            Ok(0) => break,
            Ok(count) => length += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(length)
}

impl fmt::Display for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.path() {
            Some(path) => path.display().fmt(f),
            None => write!(f, "{}!/{}", self.root_path().display(), self.name_in_root()),
        }
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<&Entry> for Place {
    fn from(&Entry { index, crc32, size, .. }: &Entry) -> Self {
        Self::Zip { index, crc32, size }
    }
}

impl Layer {
    pub(super) fn list(self: &Arc<Self>, skip: &[PathBuf]) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        let mut add = |name: String, place| {
            let list = if is_java(&name) { &mut listing.files } else { &mut listing.resources };
            list.push(SourceFile { name, place, layer: self.clone() });
        };
        match &*self.tree {
            Tree::Folder(_) => {
                let top = self.tree.on_disk(&self.prefix).unwrap_or_default();
                let found = walk(&top, skip, self.is_patch)?;
                found.files.into_iter().for_each(|(name, path)| add(name, Place::Disk(path)));
                listing.folders = found.folders;
            }
            Tree::Zip(archive) => {
                for entry in archive.below(&self.prefix) {
                    let name = &entry.name[self.prefix.len()..];
                    if (is_java(name) || self.is_patch) && is_input(name) {
                        add(name.to_owned(), entry.into());
                    }
                }
                listing.archives.push(archive.path.clone());
            }
        }
        Ok(listing)
    }

    pub(super) fn find(self: &Arc<Self>, name: &str) -> Option<SourceFile> {
        let in_root = format!("{}{name}", self.prefix);
        let place = match &*self.tree {
            Tree::Folder(_) => Place::Disk(self.tree.on_disk(&in_root).filter(|it| it.is_file())?),
            Tree::Zip(archive) => archive.entry(&in_root)?.into(),
        };
        Some(SourceFile { name: name.to_owned(), place, layer: self.clone() })
    }
}
