//! A zip file of sources, which many threads read at once.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;
use zip::ZipArchive;

use crate::Error;

#[derive(Clone, Debug)]
struct Mapping(Arc<Mmap>);

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Debug)]
pub struct Entry {
    pub name: Box<str>,
    pub index: usize,
    pub crc32: u32,
    pub size: u64,
}

pub struct Archive {
    pub path: PathBuf,
    zip: ZipArchive<Cursor<Mapping>>,
    /// The files, sorted by name.
    entries: Vec<Entry>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::reading(path))?;
        // SAFETY: the mapping is only read, and tools replace a zip file instead of editing it.
        let mapping = unsafe { Mmap::map(&file) }.map_err(Error::reading(path))?;
        let damaged = |source| Error::NotZip { path: path.to_owned(), source };
        let zip = ZipArchive::new(Cursor::new(Mapping(Arc::new(mapping)))).map_err(damaged)?;
        let mut entries = Vec::with_capacity(zip.len());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            let mut name = entry.name().map_err(damaged)?;
            if name.contains('\\') {
                name = name.replace('\\', "/").into();
            }
            if name.starts_with('/') || name.contains(':') && cfg!(windows) || climbs(&name) {
                return Err(Error::EscapingEntry { archive: path.into(), entry: name.into() });
            }
            if !name.ends_with('/') {
                let name = name.trim_start_matches("./").into();
                entries.push(Entry { name, index, crc32: entry.crc32(), size: entry.size() });
            }
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { path: path.to_owned(), zip, entries })
    }

    /// The entries whose names start with `prefix`.
    pub fn below(&self, prefix: &str) -> &[Entry] {
        let rest = &self.entries[self.entries.partition_point(|entry| &*entry.name < prefix)..];
        &rest[..rest.partition_point(|entry| entry.name.starts_with(prefix))]
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.below(name).first().filter(|entry| &*entry.name == name)
    }

    /// The names of the folders directly in `prefix`.
    pub fn subfolders(&self, prefix: &str) -> Vec<String> {
        let (mut rest, mut folders) = (self.below(prefix), Vec::new());
        while let Some(first) = rest.first() {
            let mut passed = 1;
            if let Some((folder, _)) = first.name[prefix.len()..].split_once('/') {
                passed = self.below(&format!("{prefix}{folder}/")).len();
                folders.push(folder.to_owned());
            }
            rest = &rest[passed..];
        }
        folders
    }

    pub fn read<T>(
        &self,
        index: usize,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<T> {
        // A clone shares the mapping and the index, and has a position of its own.
        consume(&mut self.zip.clone().by_index(index)?)
    }
}

fn climbs(name: &str) -> bool {
    name.contains("..") && name.split('/').any(|part| part == "..")
}
