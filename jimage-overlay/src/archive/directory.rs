//! The central directory of a zip file.

use std::ops::Range;

use super::EXPECTED;
use crate::input::{Cursor, Input};
use crate::{Error, Result, limits};

pub const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
pub const RECORD: &[u8] = b"PK\x01\x02";
pub const END: &[u8] = b"PK\x05\x06";
pub const END_64: &[u8] = b"PK\x06\x06";
pub const END_64_LOCATOR: &[u8] = b"PK\x06\x07";

const END_LENGTH: usize = 22;
const END_64_LENGTH: usize = 56;
const LOCATOR_LENGTH: usize = 20;
const EXTRA_64: u64 = 1;
/// A 32-bit field holds this when its value is in the zip64 extra field.
pub const OVERFLOW: u64 = u32::MAX as u64;

pub struct Directory {
    pub records: Vec<Record>,
    /// All names, end to end.
    pub names: String,
    pub end: End,
}

/// What the end of the file says. Positions count from the start of the file.
pub struct End {
    /// The position that the file's own offsets count from.
    pub base: usize,
    pub records: Range<usize>,
    pub comment: Range<usize>,
    count: u64,
}

pub struct Record {
    /// In [`Directory::names`].
    pub name: Range<usize>,
    /// The record itself, in the file.
    pub raw: Range<usize>,
    /// The field that holds the local header's offset, in the record.
    pub offset_field: Range<usize>,
    pub header_position: usize,
    pub is_encrypted: bool,
    pub method: u16,
    pub modified: [u8; 4],
    pub checksum: u32,
    pub stored_size: u64,
    pub size: u64,
}

impl Directory {
    pub fn parse(input: &Input) -> Result<Self> {
        let bytes = &input.bytes[..];
        let tail = bytes.len().saturating_sub(END_LENGTH + usize::from(u16::MAX));
        let mut candidates = memchr::memmem::rfind_iter(&bytes[tail..], END);
        let Some(end) = candidates.find_map(|at| End::parse(bytes, tail + at)) else {
            return Err(if bytes.starts_with(b"PK") || bytes.starts_with(b"JM") {
                input.damaged("its central directory is missing, as if it were cut short")
            } else {
                Error::WrongKind { path: input.path.clone(), expected: EXPECTED }
            });
        };
        input.within("the number of entries", end.count, limits::ENTRIES)?;

        let (mut records, mut names) = (Vec::new(), String::new());
        let mut position = end.records.start;
        let mut unclaimed = end.records.start as u64;
        while position < end.records.end {
            let broken = || input.damaged(format!("the record at byte {position} is broken"));
            let record = Record::parse(bytes, position, &end, &mut names).ok_or_else(broken)?;
            // Entries that overlap would let a small file expand without bound.
            unclaimed = unclaimed.checked_sub(record.stored_size).ok_or_else(broken)?;
            position = record.raw.end;
            records.push(record);
            input.within("the number of entries", records.len() as u64, limits::ENTRIES)?;
        }
        Ok(Self { records, names, end })
    }
}

impl End {
    fn parse(bytes: &[u8], position: usize) -> Option<Self> {
        let mut fields = Cursor(bytes.get(position + 10..)?);
        let mut count = fields.little_endian(2)?;
        let mut length = fields.little_endian(4)?;
        let mut offset = fields.little_endian(4)?;
        let comment_length = fields.little_endian(2)? as usize;
        fields.take(comment_length)?;
        let comment = position + END_LENGTH..position + END_LENGTH + comment_length;

        let mut records_end = position;
        if let Some(start) = position.checked_sub(END_64_LENGTH + LOCATOR_LENGTH)
            && bytes[start..].starts_with(END_64)
            && bytes[start + END_64_LENGTH..].starts_with(END_64_LOCATOR)
        {
            let mut fields = Cursor(&bytes[start + 32..]);
            count = fields.little_endian(8)?;
            length = fields.little_endian(8)?;
            offset = fields.little_endian(8)?;
            records_end = start;
        }
        let start = records_end.checked_sub(length.try_into().ok()?)?;
        let base = start.checked_sub(offset.try_into().ok()?)?;
        let is_plausible = length == 0 || bytes[start..].starts_with(RECORD);
        is_plausible.then_some(Self { base, records: start..records_end, comment, count })
    }
}

impl Record {
    fn parse(bytes: &[u8], start: usize, end: &End, names: &mut String) -> Option<Self> {
        let all = &bytes[start..end.records.end];
        let mut fields = Cursor(all.strip_prefix(RECORD)?);
        let _versions = fields.take(4)?;
        let is_encrypted = fields.little_endian(2)? & 1 != 0;
        let method = u16::from_le_bytes(fields.array()?);
        let modified = fields.array()?;
        let checksum = u32::from_le_bytes(fields.array()?);
        let mut stored_size = fields.little_endian(4)?;
        let mut size = fields.little_endian(4)?;
        let name_length = fields.little_endian(2)? as usize;
        let extra_length = fields.little_endian(2)? as usize;
        let comment_length = fields.little_endian(2)? as usize;
        let _disk_and_attributes = fields.take(8)?;
        let mut offset = fields.little_endian(4)?;
        let mut offset_field = 42..46;
        let name = std::str::from_utf8(fields.take(name_length)?).ok()?;
        let mut extra = Cursor(fields.take(extra_length)?);
        fields.take(comment_length)?;

        if [size, stored_size, offset].contains(&OVERFLOW) {
            while extra.little_endian(2)? != EXTRA_64 {
                let length = extra.little_endian(2)?;
                extra.take(length as usize)?;
            }
            let _length = extra.take(2)?;
            for value in [&mut size, &mut stored_size] {
                if *value == OVERFLOW {
                    *value = extra.little_endian(8)?;
                }
            }
            if offset == OVERFLOW {
                let at = 46 + name_length + extra_length - extra.0.len();
                (offset, offset_field) = (extra.little_endian(8)?, at..at + 8);
            }
        }
        let header_position = end.base.checked_add(offset.try_into().ok()?)?;
        names.push_str(name);
        (header_position < end.records.start).then(|| Self {
            name: names.len() - name.len()..names.len(),
            raw: start..start + all.len() - fields.0.len(),
            offset_field,
            header_position,
            is_encrypted,
            method,
            modified,
            checksum,
            stored_size,
            size,
        })
    }

    /// The entry's data, as it lies in the file.
    pub fn stored_bytes<'a>(&self, file: &'a [u8]) -> Option<&'a [u8]> {
        let mut header = Cursor(file[self.header_position..].strip_prefix(LOCAL_HEADER)?);
        header.take(22)?;
        let name_and_extra = header.little_endian(2)? + header.little_endian(2)?;
        header.take(name_and_extra as usize)?;
        header.take(self.stored_size as usize)
    }
}
