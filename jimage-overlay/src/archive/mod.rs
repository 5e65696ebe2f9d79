//! Zip files: JARs, jmods, `src.zip` and `ct.sym`.
//!
//! The central directory is parsed here, in place, because a rewrite copies its records and the
//! entries between two changes as raw bytes, which the zip crate does not give out.

mod directory;
mod rewrite;

use std::borrow::Cow;
use std::path::Path;
use std::sync::OnceLock;

use crate::input::{Input, inflate};
use crate::{Result, limits};
use directory::{Directory, Record};
pub use rewrite::Rewrite;

const EXPECTED: &str = "a zip file, JAR or jmod";
const STORED: u16 = 0;
const DEFLATED: u16 = 8;

/// A zip file, which may have other bytes in front, as a jmod does. Many threads can read from
/// it at once.
pub struct Archive {
    pub(crate) input: Input,
    directory: Directory,
    /// Indexes of the records, by name.
    sorted: OnceLock<Vec<usize>>,
}

impl Archive {
    /// Maps the file and reads its central directory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let input = Input::open(path.as_ref(), EXPECTED)?;
        let directory = Directory::parse(&input)?;
        Ok(Self { input, directory, sorted: OnceLock::new() })
    }

    /// The file that is read.
    pub fn path(&self) -> &Path {
        &self.input.path
    }

    /// Whether the file starts as a jmod does.
    pub fn is_jmod(&self) -> bool {
        self.input.bytes.starts_with(b"JM\x01\x00")
    }

    /// The names of the files, in stored order, without folders.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.directory.records.iter().map(|record| self.name(record));
        names.filter(|name| !name.ends_with('/'))
    }

    /// A file's content. Of two with one name, the later counts, as in Java.
    pub fn read(&self, name: &str) -> Result<Option<Cow<'_, [u8]>>> {
        let records = &self.directory.records;
        let sorted = self.sorted.get_or_init(|| {
            let mut indexes: Vec<usize> = (0..records.len()).collect();
            indexes.sort_by_key(|&index| self.name(&records[index]));
            indexes
        });
        let after = sorted.partition_point(|&index| self.name(&records[index]) <= name);
        let last = sorted[..after].last().map(|&index| &records[index]);
        let found = last.filter(|record| self.name(record) == name);
        found.map(|record| self.content(record)).transpose()
    }

    /// [`Self::read`] for a single use, which is not worth sorting the names for.
    pub(crate) fn read_once(&self, name: &str) -> Result<Option<Cow<'_, [u8]>>> {
        let found = self.directory.records.iter().rfind(|record| self.name(record) == name);
        found.map(|record| self.content(record)).transpose()
    }

    fn name(&self, record: &Record) -> &str {
        &self.directory.names[record.name.clone()]
    }

    fn content(&self, record: &Record) -> Result<Cow<'_, [u8]>> {
        let name = self.name(record);
        let damaged = || self.input.damaged(format!("{name} does not match its size and checksum"));
        if record.is_encrypted || !matches!(record.method, STORED | DEFLATED) {
            return Err(self.input.unsupported(format!("the encryption or compression of {name}")));
        }
        let stored = record.stored_bytes(&self.input.bytes).ok_or_else(damaged)?;
        self.input.within("an entry's size", record.size, limits::expanded_bytes(stored.len()))?;
        let content = match record.method {
            STORED => Cow::Borrowed(stored),
            _ => Cow::Owned(inflate(stored, record.size, false).ok_or_else(damaged)?),
        };
        if content.len() as u64 != record.size || crc32fast::hash(&content) != record.checksum {
            return Err(damaged());
        }
        Ok(content)
    }
}
