//! What follows an image's last entry.
//!
//! The JVM ties CDS archives to an image's size alone, and ignores trailing bytes. So a written
//! image ends in a mark, the checksum of all before it, and a hole whose length follows from that.

use std::fs::File;
use std::io::{self, Write};

use super::Image;
use crate::Result;

const MARK: &[u8; 8] = b"padding:";
/// Two different images of one length get the same size once in 2²² times.
const BITS: u32 = 22;
/// jlink ends an image with the root folder's list, which no entry refers to.
const ROOT_LISTING: usize = 8;

fn padded_size(length: usize, checksum: u32) -> u64 {
    (length + MARK.len() + size_of_val(&checksum)) as u64 + u64::from(checksum >> (32 - BITS))
}

/// Pads an image of `length` bytes, to any size but `avoided`.
pub fn append(mut file: &File, length: usize, checksum: u32, avoided: u64) -> io::Result<()> {
    file.write_all(&[&MARK[..], &checksum.to_le_bytes()].concat())?;
    let size = padded_size(length, checksum);
    file.set_len(size + u64::from(size == avoided))
}

/// Checks the bytes from `length` on, which is where the last entry ends.
pub fn verify(image: &Image, length: usize) -> Result<()> {
    let (body, tail) = image.input.bytes.split_at(length);
    let is_cut = match tail.strip_prefix(MARK).map(|rest| rest.first_chunk()) {
        None => (1..ROOT_LISTING).contains(&tail.len()),
        Some(None) => true,
        Some(Some(&checksum)) => {
            let checksum = u32::from_le_bytes(checksum);
            if crc32fast::hash(body) != checksum {
                return Err(image.input.damaged("its content does not match its checksum"));
            }
            image.size() < padded_size(length, checksum)
        }
    };
    if is_cut { Err(image.input.damaged("it is cut short, after its last entry")) } else { Ok(()) }
}
