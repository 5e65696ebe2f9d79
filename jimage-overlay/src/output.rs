//! Writing a file that is mostly a copy of another, and putting it in place atomically.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::Result;
use crate::error::At;
use crate::input::Input;

/// File systems share data between files in units of this size.
pub(crate) const BLOCK: usize = 4096;
/// From this length on, a copy is worth system calls of its own.
pub(crate) const LONG_RUN: usize = 256 * 1024;

enum Piece<'a> {
    Copied(Range<usize>),
    New(Cow<'a, [u8]>),
}

/// A temporary file that a plan has been written to.
pub(crate) struct Staged {
    pub file: NamedTempFile,
    /// The long runs of the input that it holds, each with its place.
    runs: Vec<(Range<usize>, usize)>,
}

impl Staged {
    /// An empty file beside `output`.
    pub fn beside(output: &Path) -> Result<Self> {
        Ok(Self { file: create_beside(output).at(output)?, runs: Vec::new() })
    }

    fn holds(&self, run: &Range<usize>, place: usize) -> bool {
        self.runs.iter().any(|(held, at)| {
            held.start <= run.start && run.end <= held.end && at + (run.start - held.start) == place
        })
    }

    pub fn commit(self, output: &Path) -> Result<()> {
        self.file.persist(output).map(drop).at(output)
    }
}

/// The parts of a file, in order.
pub(crate) struct Plan<'a> {
    input: &'a Input,
    pieces: Vec<Piece<'a>>,
    length: usize,
}

impl<'a> Plan<'a> {
    pub fn new(input: &'a Input) -> Self {
        Self { input, pieces: Vec::new(), length: 0 }
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// Appends a range of the input.
    pub fn copy(&mut self, range: Range<usize>) {
        self.length += range.len();
        match self.pieces.last_mut() {
            Some(Piece::Copied(run)) if run.end == range.start => run.end = range.end,
            _ => self.pieces.push(Piece::Copied(range)),
        }
    }

    pub fn push(&mut self, bytes: impl Into<Cow<'a, [u8]>>) {
        let bytes = bytes.into();
        self.length += bytes.len();
        self.pieces.push(Piece::New(bytes));
    }

    /// The bytes of the file, in order.
    pub fn chunks(&self) -> impl Iterator<Item = &[u8]> {
        self.pieces.iter().map(|piece| self.bytes(piece))
    }

    fn bytes<'s>(&'s self, piece: &'s Piece) -> &'s [u8] {
        match piece {
            Piece::Copied(range) => &self.input.bytes[range.clone()],
            Piece::New(bytes) => bytes,
        }
    }

    pub fn write(&self, output: &Path) -> Result<()> {
        self.stage(Staged::beside(output)?, 0).at(output)?.commit(output)
    }

    /// Writes over `staged`, with the input's permissions, leaving its first `gap` bytes to be
    /// filled in later. What an earlier plan for the same input put in the right place stays.
    pub fn stage(&self, staged: Staged, gap: usize) -> io::Result<Staged> {
        let mut file = staged.file.as_file();
        file.set_permissions(self.input.file.metadata()?.permissions())?;
        kernel::reserve(file, gap + self.length);
        file.set_len((gap + self.length) as u64)?;
        file.seek(SeekFrom::Start(gap as u64))?;
        let mut writer = BufWriter::with_capacity(LONG_RUN, file);
        let (mut runs, mut end) = (Vec::new(), gap);
        for piece in &self.pieces {
            let (mut bytes, place) = (self.bytes(piece), end);
            end += bytes.len();
            if let Piece::Copied(run) = piece
                && run.len() >= LONG_RUN
            {
                runs.push((run.clone(), place));
                if staged.holds(run, place) {
                    writer.seek(SeekFrom::Start(end as u64))?;
                    continue;
                }
                // Only whole blocks can be shared with the input.
                let blocks = run.start.next_multiple_of(BLOCK)..run.end / BLOCK * BLOCK;
                let head = blocks.start - run.start;
                writer.write_all(&bytes[..head])?;
                writer.flush()?;
                bytes = &bytes[head + kernel::copy(&self.input.file, blocks, file)..];
            }
            writer.write_all(bytes)?;
        }
        writer.into_inner()?;
        Ok(Staged { runs, ..staged })
    }
}

/// Each temporary file is locked while in use, so those that a killed process left are known,
/// and removed.
fn create_beside(output: &Path) -> io::Result<NamedTempFile> {
    let output = std::path::absolute(output)?;
    let (Some(folder), Some(name)) = (output.parent(), output.file_name()) else {
        return Err(io::ErrorKind::IsADirectory.into());
    };
    fs::create_dir_all(folder)?;
    let prefix = format!("_the.{}.staged-", name.display());
    for entry in folder.read_dir()?.flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes())
            && entry.metadata().is_ok_and(|file| file.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
    let staged = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder)?;
    let _ = staged.as_file().lock();
    Ok(staged)
}

/// Makes `output` equal the input, unless it is the input.
pub(crate) fn copy_unchanged(input: &Input, output: &Path) -> Result<()> {
    if output == input.path {
        return Ok(());
    }
    let mut plan = Plan::new(input);
    plan.copy(0..input.bytes.len());
    plan.write(output)
}

/// Shortcuts. Where they fail, plain writes do the work, and report any real fault.
#[cfg(target_os = "linux")]
mod kernel {
    use rustix::fs::{FallocateFlags, copy_file_range, fallocate};

    use super::{File, Range};

    /// Spares ext4 its accounting for each page, and a flush when the file replaces another.
    pub fn reserve(file: &File, length: usize) {
        let _ = fallocate(file, FallocateFlags::empty(), 0, length as u64);
    }

    /// Appends as much of the range as the kernel will, and returns how much that was.
    pub fn copy(from: &File, range: Range<usize>, to: &File) -> usize {
        let mut done = 0;
        while done < range.len() {
            let mut position = (range.start + done) as u64;
            match copy_file_range(from, Some(&mut position), to, None, range.len() - done) {
                Ok(copied @ 1..) => done += copied,
                _ => break,
            }
        }
        done
    }
}

#[cfg(not(target_os = "linux"))]
mod kernel {
    use super::{File, Range};

    pub fn reserve(_: &File, _: usize) {}

    pub fn copy(_: &File, _: Range<usize>, _: &File) -> usize {
        0
    }
}
