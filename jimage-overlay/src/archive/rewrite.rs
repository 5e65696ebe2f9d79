//! Changing a few entries of a zip file at the speed of copying it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::directory::{END, END_64, END_64_LOCATOR, LOCAL_HEADER, OVERFLOW, RECORD, Record};
use super::{Archive, DEFLATED};
use crate::error::At;
use crate::output::{Plan, copy_unchanged};
use crate::{Overlay, Result, limits};

const VERSION: u64 = 20;
const VERSION_64: u64 = 45;
const NAME_IS_UTF8: u64 = 1 << 11;
const MANY: u64 = u16::MAX as u64;
/// 1 January 1980, as a time and a date.
const EARLIEST: [u8; 4] = [0, 0, 0x21, 0];

/// Changes to a zip file. Entries that stay are copied as they are, in long runs; new ones go
/// last, with the time of the first entry.
pub struct Rewrite<'a> {
    archive: &'a Archive,
    /// New content, or `None` to remove the entry.
    wanted: BTreeMap<String, Option<Cow<'a, [u8]>>>,
}

impl<'a> Rewrite<'a> {
    /// Starts with no changes.
    pub fn new(archive: &'a Archive) -> Self {
        Self { archive, wanted: BTreeMap::new() }
    }

    /// Adds or replaces a file.
    pub fn put(&mut self, name: impl Into<String>, bytes: impl Into<Cow<'a, [u8]>>) -> &mut Self {
        self.wanted.insert(name.into(), Some(bytes.into()));
        self
    }

    /// Removes a file, if it is there.
    pub fn remove(&mut self, name: impl Into<String>) -> &mut Self {
        self.wanted.insert(name.into(), None);
        self
    }

    /// Gives a file of the archive another name, if it is there.
    pub fn rename(&mut self, from: &str, to: impl Into<String>) -> Result<&mut Self> {
        if let Some(bytes) = self.archive.read_once(from)? {
            self.remove(from).put(to, bytes);
        }
        Ok(self)
    }

    /// Makes `files` the only files whose names start with `prefix`.
    pub fn replace_folder(&mut self, prefix: &str, files: &'a Overlay) -> &mut Self {
        for name in self.archive.names().filter(|name| name.starts_with(prefix)) {
            self.remove(name);
        }
        for (name, bytes) in files.iter() {
            self.put(format!("{prefix}{name}"), bytes);
        }
        self
    }

    /// Whether the result would equal the archive.
    pub fn is_unchanged(&self) -> bool {
        self.changes().is_empty()
    }

    /// What is wanted and not yet so.
    fn changes(&self) -> BTreeMap<&str, Option<&[u8]>> {
        let records = self.archive.directory.records.iter();
        let named = records.map(|record| (self.archive.name(record), record));
        let present: BTreeMap<_, _> =
            named.filter(|(name, _)| self.wanted.contains_key(*name)).collect();
        let is_so = |name, new: Option<&[u8]>| match (present.get(name), new) {
            (Some(record), Some(new)) => {
                record.checksum == crc32fast::hash(new)
                    && self.archive.content(record).is_ok_and(|old| old == new)
            }
            (old, new) => old.is_none() && new.is_none(),
        };
        let wanted = self.wanted.iter().map(|(name, new)| (name.as_str(), new.as_deref()));
        wanted.filter(|&(name, new)| !is_so(name, new)).collect()
    }

    /// Writes the result, and tells whether it differs from the archive. If not, it is an exact
    /// copy.
    pub fn write(&self, output: impl AsRef<Path>) -> Result<bool> {
        let (Archive { input, directory, .. }, output) = (self.archive, output.as_ref());
        let changes = self.changes();
        if changes.is_empty() {
            return copy_unchanged(input, output).map(|()| false);
        }
        let mut plan = Plan::new(input);
        let mut central = Vec::with_capacity(directory.end.records.len());
        let mut count = self.keep_entries(&changes, &mut plan, &mut central)?;
        let offset = |plan: &Plan| (plan.length() - directory.end.base) as u64;

        let modified = directory.records.first().map_or(EARLIEST, |first| first.modified);
        for (name, bytes) in changes.into_iter().filter_map(|(name, new)| Some((name, new?))) {
            input.within("a name's length", name.len() as u64, MANY)?;
            input.within("an entry's size", bytes.len() as u64, limits::FILE_BYTES)?;
            let data = deflate(bytes).at(output)?;
            let shared = [
                &fields(&[(VERSION, 2), (NAME_IS_UTF8, 2), (DEFLATED.into(), 2)])[..],
                &modified,
                &crc32fast::hash(bytes).to_le_bytes(),
                &fields(&[(data.len() as u64, 4), (bytes.len() as u64, 4), (name.len() as u64, 4)]),
            ]
            .concat();
            // No comment, no attributes, and the local header's offset.
            let rest = fields(&[(0, 2), (0, 8), (offset(&plan), 4)]);
            let made_by = fields(&[(VERSION, 2)]);
            central.extend([RECORD, &made_by, &shared, &rest, name.as_bytes()].concat());
            plan.push([LOCAL_HEADER, &shared, name.as_bytes(), &data].concat());
            count += 1;
        }

        let (start, length) = (offset(&plan), central.len() as u64);
        input.within("the size of a rewritten archive", start + length, OVERFLOW - 1)?;
        central.extend(end_records(
            count,
            start,
            length,
            &input.bytes[directory.end.comment.clone()],
        ));
        plan.push(central);
        plan.write(output).map(|()| true)
    }

    /// Plans the copy of the entries that stay, adds their records, and counts them.
    fn keep_entries(
        &self,
        changes: &BTreeMap<&str, Option<&[u8]>>,
        plan: &mut Plan,
        central: &mut Vec<u8>,
    ) -> Result<u64> {
        let Archive { input, directory, .. } = self.archive;
        let mut records: Vec<&Record> = directory.records.iter().collect();
        records.sort_by_key(|record| record.header_position);
        let starts = records.iter().map(|record| record.header_position);
        let mut bounds = starts.chain([directory.end.records.start]);
        plan.copy(0..bounds.next().unwrap_or_default());

        let mut count = 0;
        // An entry reaches to the next, which takes in its data descriptor.
        for (record, end) in records.iter().zip(bounds) {
            let name = self.archive.name(record);
            if record.stored_size >= (end - record.header_position) as u64 {
                return Err(input.damaged(format!("{name} overlaps the next entry")));
            }
            if !changes.contains_key(name) {
                let start = central.len();
                central.extend(&input.bytes[record.raw.clone()]);
                let field = &mut central[start..][record.offset_field.clone()];
                let offset = (plan.length() - directory.end.base) as u64;
                field.copy_from_slice(&offset.to_le_bytes()[..field.len()]);
                plan.copy(record.header_position..end);
                count += 1;
            }
        }
        Ok(count)
    }
}

fn deflate(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// What follows a central directory of `count` records and `length` bytes at `start`.
fn end_records(count: u64, start: u64, length: u64, comment: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    if count >= MANY {
        bytes.extend(END_64);
        bytes.extend(fields(&[(44, 8), (VERSION_64, 2), (VERSION_64, 2), (0, 8)]));
        bytes.extend(fields(&[(count, 8), (count, 8), (length, 8), (start, 8)]));
        bytes.extend(END_64_LOCATOR);
        bytes.extend(fields(&[(0, 4), (start + length, 8), (1, 4)]));
    }
    let count = count.min(MANY);
    bytes.extend(END);
    bytes.extend(fields(&[(0, 4), (count, 2), (count, 2), (length, 4), (start, 4)]));
    bytes.extend(fields(&[(comment.len() as u64, 2)]));
    bytes.extend(comment);
    bytes
}

/// Little-endian numbers, each given with its width.
fn fields(values: &[(u64, usize)]) -> Vec<u8> {
    values.iter().flat_map(|&(value, width)| value.to_le_bytes().into_iter().take(width)).collect()
}
