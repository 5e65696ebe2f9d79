//! Unicode escapes, which Java translates before it looks for comments, strings or words.

use std::borrow::Cow;
use std::ops::Range;

/// A source with its escapes translated, and the way back to the bytes as written.
pub struct Text<'a> {
    pub raw: &'a [u8],
    pub bytes: Cow<'a, [u8]>,
    /// Where each escape ends, in `bytes` and in `raw`.
    escape_ends: Vec<(usize, usize)>,
}

impl<'a> Text<'a> {
    pub fn new(raw: &'a [u8]) -> Self {
        let (mut bytes, mut escape_ends, mut copied) = (Vec::new(), Vec::new(), 0);
        for (escape, character) in escapes(raw) {
            bytes.extend_from_slice(&raw[copied..escape.start]);
            bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            escape_ends.push((bytes.len(), escape.end));
            copied = escape.end;
        }
        if copied == 0 {
            return Self { raw, bytes: Cow::Borrowed(raw), escape_ends };
        }
        bytes.extend_from_slice(&raw[copied..]);
        Self { raw, bytes: Cow::Owned(bytes), escape_ends }
    }

    pub fn raw_offset(&self, offset: usize) -> usize {
        let passed = self.escape_ends.partition_point(|&(end, _)| end <= offset);
        self.escape_ends[..passed].last().map_or(offset, |(end, raw_end)| raw_end + (offset - end))
    }

    /// How many lines end within a range of the translated text. Escapes end none.
    pub fn line_ends(&self, range: Range<usize>) -> usize {
        let raw = &self.raw[self.raw_offset(range.start)..self.raw_offset(range.end)];
        memchr::memchr2_iter(b'\n', b'\r', raw)
            .filter(|&at| !raw[at..].starts_with(b"\r\n"))
            .count()
    }

    /// The bytes as written, with replacements for ascending ranges of the translated text.
    pub fn splice(&self, edits: &[(Range<usize>, &str)]) -> Vec<u8> {
        let (mut result, mut copied) = (Vec::with_capacity(self.raw.len() + 16), 0);
        for (range, replacement) in edits {
            result.extend_from_slice(&self.raw[copied..self.raw_offset(range.start)]);
            result.extend_from_slice(replacement.as_bytes());
            copied = self.raw_offset(range.end);
        }
        result.extend_from_slice(&self.raw[copied..]);
        result
    }
}

/// Each escape, with the character that it stands for.
fn escapes(raw: &[u8]) -> impl Iterator<Item = (Range<usize>, char)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let start = next + memchr::memchr(b'\\', raw.get(next..)?)?;
            let letters = raw[start + 1..].iter().take_while(|&&byte| byte == b'u').count();
            let digits = start + 1 + letters;
            let code = raw.get(digits..digits + 4).filter(|_| letters > 0).and_then(hexadecimal);
            if let Some(code) = code {
                next = digits + 4;
                return Some((start..next, char::from_u32(code).unwrap_or('\u{fffd}')));
            }
            // Passing the next byte too keeps `\\u0041` from being an escape.
            next = start + 2;
        }
    })
}

pub fn hexadecimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |code, &digit| Some(code << 4 | char::from(digit).to_digit(16)?))
}
