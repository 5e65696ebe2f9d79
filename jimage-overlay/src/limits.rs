//! The largest input that is accepted. Each limit is far above what a JDK needs.

/// Entries in one image or archive. A JDK's image has about 30,000.
pub const ENTRIES: u64 = 4_000_000;

/// Bytes in one file of an image, archive or overlay, once decompressed.
pub const FILE_BYTES: u64 = 1 << 30;

/// Bytes in a file's name.
pub const NAME_BYTES: u64 = 4096;

/// Folders above a file.
pub const DEPTH: u64 = 128;

/// Layers of compression on one entry of an image. jlink applies at most two.
pub const LAYERS: u64 = 4;

/// How many times larger than an image's index its names may be, when spelled out.
pub const NAME_EXPANSION: u64 = 64;

/// The most that `stored` compressed bytes may expand to. Deflate cannot pass 1,032 to 1; the
/// constant leaves room for a small class whose long strings are shared.
pub(crate) fn expanded_bytes(stored: usize) -> u64 {
    (stored as u64 * 1100 + (1 << 20)).min(FILE_BYTES)
}
