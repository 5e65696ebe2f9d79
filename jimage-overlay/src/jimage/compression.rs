//! Undoing jlink's two kinds of compression, `zip` and `compact-cp`.

use std::borrow::Cow;

use super::Image;
use super::format::Location;
use crate::input::{Cursor, inflate};
use crate::{Result, limits};

const LAYER_MAGIC: u64 = 0xCAFE_FAFA;

const UTF8: u8 = 1;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const SHARED_STRING: u8 = 23;
const SHARED_DESCRIPTOR: u8 = 25;

/// One round of compression.
struct Layer<'a> {
    size: u64,
    /// The offset of the method's name.
    method: u64,
    is_last: bool,
    data: &'a [u8],
}

impl Image {
    pub(super) fn decompressed(&self, location: &Location) -> Result<Cow<'_, [u8]>> {
        let range = self.stored_range(location)?;
        let mut bytes = Cow::Borrowed(&self.input.bytes[range.clone()]);
        if location.compressed_size == 0 {
            return Ok(bytes);
        }
        let broken = || {
            let start = range.start;
            self.input.damaged(format!("the compressed entry at byte {start} is broken"))
        };
        let limit = limits::expanded_bytes(range.len());
        self.input.within("an entry's size", location.size, limit)?;
        let mut layers = 0;
        loop {
            layers += 1;
            self.input.within("the number of compression layers", layers, limits::LAYERS)?;
            let Layer { size, method, is_last, data } = self.layer(&bytes).ok_or_else(broken)?;
            self.input.within("an entry's size", size, limit)?;
            let expanded = match self.string(method)? {
                b"zip" => inflate(data, size, true),
                b"compact-cp" => self.unshare_strings(data, size as usize),
                other => {
                    let name = String::from_utf8_lossy(other);
                    return Err(self.input.unsupported(format!("compression by {name:?}")));
                }
            };
            bytes = Cow::Owned(expanded.ok_or_else(broken)?);
            if is_last {
                return if bytes.len() as u64 == location.size { Ok(bytes) } else { Err(broken()) };
            }
        }
    }

    fn layer<'a>(&self, bytes: &'a [u8]) -> Option<Layer<'a>> {
        let mut header = Cursor(bytes);
        let mut field = |width| self.header.order.read(&mut header, width);
        let [magic, _stored_size, size, method, _unused, is_last] =
            [field(4)?, field(8)?, field(8)?, field(4)?, field(4)?, field(1)?];
        let layer = Layer { size, method, is_last: is_last == 1, data: header.0 };
        (magic == LAYER_MAGIC).then_some(layer)
    }

    /// Puts back the strings that were moved from a class's constant pool to the image's table.
    fn unshare_strings(&self, packed: &[u8], size: usize) -> Option<Vec<u8>> {
        let mut packed = Cursor(packed);
        let mut class = packed.take(10)?.to_vec();
        let slots = Cursor(&class[8..]).big_endian(2)?;
        let mut slot = 1;
        while slot < slots && class.len() <= size {
            let tag = packed.byte()?;
            let text = match tag {
                UTF8 => {
                    let length = packed.big_endian(2)?;
                    Some(packed.take(length as usize)?.into())
                }
                SHARED_STRING => Some(self.shared_string(&mut packed)?.into()),
                SHARED_DESCRIPTOR => Some(Cow::from(self.shared_descriptor(&mut packed)?)),
                _ => None,
            };
            if let Some(text) = text {
                class.push(UTF8);
                class.extend(u16::try_from(text.len()).ok()?.to_be_bytes());
                class.extend(&*text);
            } else {
                class.push(tag);
                class.extend(packed.take(constant_length(tag)?)?);
            }
            slot += if matches!(tag, LONG | DOUBLE) { 2 } else { 1 };
        }
        class.extend(packed.0);
        (class.len() == size).then_some(class)
    }

    fn shared_string(&self, packed: &mut Cursor) -> Option<&[u8]> {
        self.string(packed_number(packed)?).ok()
    }

    /// A descriptor is stored as its outline, such as `(L;I)V`, and a package and a simple name
    /// for each `L`.
    fn shared_descriptor(&self, packed: &mut Cursor) -> Option<Vec<u8>> {
        let outline = self.shared_string(packed)?;
        let length = packed_number(packed)?;
        let mut names = Cursor(packed.take(length as usize)?);
        let mut descriptor = Vec::new();
        for &byte in outline {
            descriptor.push(byte);
            if byte == b'L' {
                let package = self.shared_string(&mut names)?;
                descriptor.extend(package);
                descriptor.extend((!package.is_empty()).then_some(b'/'));
                descriptor.extend(self.shared_string(&mut names)?);
            }
            u16::try_from(descriptor.len()).ok()?;
        }
        Some(descriptor)
    }
}

/// A big-endian number. If its top bit is set, the next two give its width; otherwise it is
/// four bytes wide.
fn packed_number(packed: &mut Cursor) -> Option<u64> {
    let first = *packed.0.first()?;
    if first < 0x80 {
        return packed.big_endian(4);
    }
    let width = usize::from(first >> 5 & 3);
    let bits = (8 * width).checked_sub(3)?;
    Some(packed.big_endian(width)? & ((1 << bits) - 1))
}

/// The bytes after the tag of a constant that is not text (JVMS 4.4).
fn constant_length(tag: u8) -> Option<usize> {
    match tag {
        7 | 8 | 16 | 19 | 20 => Some(2),
        15 => Some(3),
        3 | 4 | 9..=12 | 17 | 18 => Some(4),
        LONG | DOUBLE => Some(8),
        _ => None,
    }
}
