//! The fixed parts of the format: the header, the hash of a name, and a location's attributes.

use std::borrow::Cow;
use std::ops::Range;

use crate::input::Cursor;

const MAGIC: u32 = 0xCAFE_DADA;
pub const HEADER_LENGTH: usize = 28;
/// The multiplier of the hash, and its first seed.
pub const HASH_PRIME: u32 = 0x0100_0193;

/// Folders are stored as entries of these two made-up modules.
pub const MODULES: &[u8] = b"modules";
pub const PACKAGES: &[u8] = b"packages";

/// The order of the bytes in an image's integers: that of the machine it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// Least significant byte first.
    Little,
    /// Most significant byte first.
    Big,
}

impl ByteOrder {
    pub(crate) fn read(self, cursor: &mut Cursor, width: usize) -> Option<u64> {
        match self {
            Self::Little => cursor.little_endian(width),
            Self::Big => cursor.big_endian(width),
        }
    }

    pub(crate) fn decode(self, bytes: [u8; 4]) -> u32 {
        match self {
            Self::Little => u32::from_le_bytes(bytes),
            Self::Big => u32::from_be_bytes(bytes),
        }
    }

    pub(crate) fn encode(self, value: u32) -> [u8; 4] {
        match self {
            Self::Little => value.to_le_bytes(),
            Self::Big => value.to_be_bytes(),
        }
    }

    /// The order of the image that starts with these bytes, if one does.
    pub(crate) fn of_image(bytes: &[u8]) -> Option<Self> {
        [Self::Little, Self::Big].into_iter().find(|order| bytes.starts_with(&order.encode(MAGIC)))
    }
}

#[derive(Clone, Copy)]
pub struct Header {
    pub order: ByteOrder,
    pub version: u32,
    pub flags: u32,
    pub count: u32,
    pub slots: u32,
    pub locations_length: u32,
    pub strings_length: u32,
}

impl Header {
    pub fn parse(order: ByteOrder, bytes: &[u8]) -> Option<Self> {
        let words: &[[u8; 4]; 7] = bytes.as_chunks().0.first_chunk()?;
        let [_, version, flags, count, slots, locations_length, strings_length] =
            words.map(|word| order.decode(word));
        Some(Self { order, version, flags, count, slots, locations_length, strings_length })
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let Self { order, version, flags, count, slots, locations_length, strings_length } = self;
        let words = [MAGIC, version, flags, count, slots, locations_length, strings_length];
        words.into_iter().flat_map(|word| order.encode(word)).collect()
    }

    /// Where the content starts.
    pub fn index_length(&self) -> u64 {
        let tables = HEADER_LENGTH as u64 + 8 * u64::from(self.slots);
        tables + u64::from(self.locations_length) + u64::from(self.strings_length)
    }

    pub fn redirects(&self) -> Range<usize> {
        after(0..HEADER_LENGTH, 4 * self.slots as usize)
    }

    pub fn offsets(&self) -> Range<usize> {
        after(self.redirects(), 4 * self.slots as usize)
    }

    pub fn locations(&self) -> Range<usize> {
        after(self.offsets(), self.locations_length as usize)
    }

    pub fn strings(&self) -> Range<usize> {
        after(self.locations(), self.strings_length as usize)
    }
}

fn after(previous: Range<usize>, length: usize) -> Range<usize> {
    previous.end..previous.end + length
}

/// Text in modified UTF-8.
pub fn encoded(text: &str) -> Cow<'_, [u8]> {
    // No early exit, so that this is vectorised.
    let is_plain = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, 1..0x80));
    if is_plain { text.as_bytes().into() } else { cesu8::to_java_cesu8(text) }
}

/// The hash of the name that these parts spell.
pub fn hash(seed: u32, parts: &[&[u8]]) -> u32 {
    hashes::<1>(seed, parts)[0]
}

/// The hashes for `N` seeds in a row. Each step waits for the last, so a few cost no more than one.
#[inline]
pub fn hashes<const N: usize>(first_seed: u32, parts: &[&[u8]]) -> [u32; N] {
    let seeds = std::array::from_fn(|at| first_seed.wrapping_add(at as u32));
    let step =
        |all: [u32; N], &byte: &u8| all.map(|it| it.wrapping_mul(HASH_PRIME) ^ u32::from(byte));
    parts.iter().fold(seeds, |all, part| part.iter().fold(all, step)).map(|it| it & 0x7FFF_FFFF)
}

/// What the index says of an entry. The first four fields are offsets of strings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub module: u64,
    pub parent: u64,
    pub base: u64,
    pub extension: u64,
    /// From the end of the index.
    pub offset: u64,
    /// Zero if the entry is not compressed.
    pub compressed_size: u64,
    pub size: u64,
    pub flags: u64,
}

impl Location {
    pub const HAS_PREVIEW_VERSION: u64 = 1;
    pub const IS_PREVIEW_VERSION: u64 = 2;
    pub const IS_PREVIEW_ONLY: u64 = 4;

    /// Uncompressed content, as yet without a name.
    pub fn at(offset: usize, size: usize) -> Self {
        Self { offset: offset as u64, size: size as u64, ..Self::default() }
    }

    #[inline(always)]
    pub fn parse(stream: &[u8]) -> Option<Self> {
        let mut stream = Cursor(stream);
        let mut values = [0; 8];
        // Each kind comes once at most, and then the end.
        for _ in 0..=values.len() {
            let tag = usize::from(stream.byte()?);
            let Some(kind) = (tag >> 3).checked_sub(1) else {
                let [module, parent, base, extension, offset, compressed_size, size, flags] =
                    values;
                return Some(Self {
                    module,
                    parent,
                    base,
                    extension,
                    offset,
                    compressed_size,
                    size,
                    flags,
                });
            };
            *values.get_mut(kind)? = stream.big_endian((tag & 7) + 1)?;
        }
        None
    }

    pub fn write(&self, stream: &mut Vec<u8>) {
        let Self { module, parent, base, extension, offset, compressed_size, size, flags } = *self;
        let values = [module, parent, base, extension, offset, compressed_size, size, flags];
        for (kind, value) in (1..).zip(values).filter(|&(_, value)| value != 0) {
            let zeros = value.leading_zeros() as u8 / 8;
            stream.push(kind << 3 | (7 - zeros));
            stream.extend(&value.to_be_bytes()[zeros.into()..]);
        }
        stream.push(0);
    }

    pub fn stored_size(&self) -> u64 {
        if self.compressed_size == 0 { self.size } else { self.compressed_size }
    }
}

/// The strings of a location's name, in modified UTF-8.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub module: &'a [u8],
    pub parent: &'a [u8],
    pub base: &'a [u8],
    pub extension: &'a [u8],
}

impl<'a> Name<'a> {
    /// Splits the path of a file in a module.
    pub fn of_file(module: &'a [u8], path: &'a [u8]) -> Self {
        let (parent, file) = split_last(path, b'/').unwrap_or((b"", path));
        let split =
            split_last(file, b'.').filter(|(base, rest)| !base.is_empty() && !rest.is_empty());
        let (base, extension) = split.unwrap_or((file, b""));
        Self { module, parent, base, extension }
    }

    /// Splits the full name of a folder: `/modules`, `/packages`, or one below them.
    pub fn of_folder(name: &'a [u8]) -> Self {
        let (module, path) = split_module(name);
        let (module, base) = if path.is_empty() { (path, name) } else { (module, path) };
        Self { module, parent: b"", base, extension: b"" }
    }

    /// The pieces of the path in the module, `parent/base.extension`.
    pub fn path(&self) -> [&'a [u8]; 5] {
        let Self { parent, base, extension, .. } = *self;
        [parent, unless_empty(parent, b"/"), base, unless_empty(extension, b"."), extension]
    }

    /// The pieces of the full name, `/module/path`.
    pub fn parts(&self) -> [&'a [u8]; 8] {
        let (slash, [a, b, c, d, e]) = (unless_empty(self.module, b"/"), self.path());
        [slash, self.module, slash, a, b, c, d, e]
    }

    pub fn length(&self) -> usize {
        self.parts().iter().map(|part| part.len()).sum()
    }

    /// Whether this names a module's file, and not a folder.
    pub fn is_file(&self) -> bool {
        is_of_files(self.module)
    }
}

/// Whether a module is a real one, and not one of those that hold folders.
pub fn is_of_files(module: &[u8]) -> bool {
    !matches!(module, b"" | MODULES | PACKAGES)
}

fn unless_empty(part: &[u8], separator: &'static [u8]) -> &'static [u8] {
    if part.is_empty() { b"" } else { separator }
}

/// The bytes before and after the last `separator`.
pub fn split_last(bytes: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    memchr::memrchr(separator, bytes).map(|at| (&bytes[..at], &bytes[at + 1..]))
}

/// The two halves of `/module/path`.
pub fn split_module(name: &[u8]) -> (&[u8], &[u8]) {
    let name = name.get(1..).unwrap_or_default();
    memchr::memchr(b'/', name).map_or((name, b""), |end| (&name[..end], &name[end + 1..]))
}
