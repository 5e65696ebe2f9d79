//! Splits a source into words, literals and punctuation, and sets its block comments aside.

use std::ops::Range;

use memchr::{memchr2, memmem};

use super::escapes::Text;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// Pasted from a web page it is no whitespace to javac, but must not hide a declaration.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

pub struct Tokens<'a> {
    pub text: Text<'a>,
    pub code: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        let text = Text::new(source);
        let (mut code, mut comments) = (Vec::new(), Vec::new());
        let mut start = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        while start < text.bytes.len() {
            let rest = &text.bytes[start..];
            let (length, list) = match rest {
                [space, ..] if space.is_ascii_whitespace() => (1, None),
                _ if rest.starts_with(NO_BREAK_SPACE) => (NO_BREAK_SPACE.len(), None),
                [b'/', b'/', ..] => (memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()), None),
                [b'/', b'*', body @ ..] => match memmem::find(body, b"*/") {
                    Some(end) => (end + 4, Some(&mut comments)),
                    None => (rest.len(), None),
                },
                [b'"', b'"', b'"', ..] => (literal_length(rest, &rest[..3]), Some(&mut code)),
                [b'"' | b'\'', ..] => (literal_length(rest, &rest[..1]), Some(&mut code)),
                _ => (word_length(rest).max(1), Some(&mut code)),
            };
            if let Some(list) = list {
                list.push(start..start + length);
            }
            start += length;
        }
        Self { text, code, comments }
    }

    /// The token at `index`; past the end, an empty one.
    pub fn get(&self, index: usize) -> &[u8] {
        self.code.get(index).map_or(&[], |range| &self.text.bytes[range.clone()])
    }

    pub fn is_word(&self, index: usize) -> bool {
        self.get(index).first().is_some_and(|&byte| is_word_byte(byte))
    }

    /// The name such as `a.b.C` that starts at `index`, and the index after it.
    pub fn dotted_name(&self, mut index: usize) -> (String, usize) {
        let mut name = String::new();
        while self.is_word(index) {
            name.push_str(&String::from_utf8_lossy(self.get(index)));
            index += 1;
            if self.get(index) != b"." || !self.is_word(index + 1) {
                break;
            }
            name.push('.');
            index += 1;
        }
        (name, index)
    }

    /// What lies between the token at `index` and the one before it.
    pub fn gap_before(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |previous| self.code[previous].end);
        start..self.code.get(index).map_or(self.text.bytes.len(), |token| token.start)
    }

    pub fn comments_before(&self, index: usize) -> &[Range<usize>] {
        let gap = self.gap_before(index);
        let position = |offset| self.comments.partition_point(|comment| comment.start < offset);
        &self.comments[position(gap.start)..position(gap.end)]
    }

    /// Whether a word put at `offset`, in the gap before `index`, would fuse with the word before.
    pub fn touches_previous_word(&self, index: usize, offset: usize) -> bool {
        index > 0 && self.is_word(index - 1) && self.code[index - 1].end == offset
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn word_length(text: &[u8]) -> usize {
    let is_in_word =
        |&at: &usize| is_word_byte(text[at]) && !text[at..].starts_with(NO_BREAK_SPACE);
    (0..text.len()).take_while(is_in_word).count()
}

/// An unclosed string or character ends with its line, so that it hides nothing further on.
fn literal_length(text: &[u8], quote: &[u8]) -> usize {
    let mut end = quote.len();
    while let Some(rest) = text.get(end..).filter(|rest| !rest.is_empty()) {
        match rest[0] {
            b'\\' => end += 2,
            b'\n' | b'\r' if quote.len() == 1 => return end,
            _ if rest.starts_with(quote) => return end + quote.len(),
            _ => end += 1,
        }
    }
    text.len()
}
