//! A file that is mapped for reading, and a cursor over bytes.

use std::fs::File;
use std::path::{Path, PathBuf};

use flate2::{Decompress, FlushDecompress, Status};
use memmap2::Mmap;

use crate::error::At;
use crate::{Error, Result};

pub(crate) struct Input {
    pub path: PathBuf,
    pub file: File,
    pub bytes: Mmap,
}

impl Input {
    pub fn open(path: &Path, expected: &'static str) -> Result<Self> {
        // Opening a pipe would wait for its writer.
        if !path.metadata().at(path)?.is_file() {
            return Err(Error::WrongKind { path: path.into(), expected });
        }
        let file = File::open(path).at(path)?;
        // SAFETY: the map is only read, and this crate replaces files by renaming, never in
        // place. The JVM makes the same assumption of other programs.
        let bytes = unsafe { Mmap::map(&file) }.at(path)?;
        Ok(Self { path: path.into(), file, bytes })
    }

    #[cold]
    pub fn damaged(&self, reason: impl Into<String>) -> Error {
        Error::Damaged { path: self.path.clone(), reason: reason.into() }
    }

    pub fn unsupported(&self, what: impl Into<String>) -> Error {
        Error::Unsupported { path: self.path.clone(), what: what.into() }
    }

    pub fn within(&self, what: &'static str, value: u64, limit: u64) -> Result<()> {
        if value > limit { Err(self.over_limit(what, limit)) } else { Ok(()) }
    }

    pub fn over_limit(&self, what: &'static str, limit: u64) -> Error {
        Error::OverLimit { path: self.path.clone(), what, limit }
    }
}

/// The bytes that are still to be parsed. Each method gives `None` past their end.
pub(crate) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// A number of 1 to 8 bytes.
    pub fn big_endian(&mut self, width: usize) -> Option<u64> {
        // One load and a shift spare each lookup in an image several mispredicted loops.
        let word = self.0.first_chunk().map(|word| u64::from_be_bytes(*word) >> (64 - 8 * width));
        let bytes = self.take(width)?.iter();
        word.or_else(|| Some(bytes.fold(0, |value, &byte| value << 8 | u64::from(byte))))
    }

    pub fn little_endian(&mut self, width: usize) -> Option<u64> {
        Some(self.take(width)?.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
    }
}

/// Inflates a stream that must give exactly `size` bytes.
pub(crate) fn inflate(stream: &[u8], size: u64, zlib_header: bool) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let mut inflater = Decompress::new(zlib_header);
    let status = inflater.decompress_vec(stream, &mut bytes, FlushDecompress::Finish).ok()?;
    (status == Status::StreamEnd && bytes.len() as u64 == size).then_some(bytes)
}
