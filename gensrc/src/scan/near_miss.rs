//! Comments in a type declaration that were probably meant as markers, but are none.

use std::fmt::{self, Display};
use std::ops::Range;

use memchr::{memchr2, memrchr2};

use super::MARKER;
use super::declarations::{Declaration, Kind};
use super::escapes::Text;
use super::markers::comment_marker;
use super::tokens::Tokens;

const MAX_MISSES_PER_FILE: usize = 100;
/// How much of a line is quoted on either side of a near miss.
const QUOTED_BYTES: usize = 200;

/// One place where a marker was probably meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NearMiss {
    /// The line, counted from 1.
    pub line: usize,
    /// The text of that line.
    pub source_line: String,
    /// What to do about it.
    pub fix: String,
}

/// The near misses of one file. Each prints as `file:line`, the source line and the fix.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NearMisses {
    /// The file, once [`in_file`](Self::in_file) has named it.
    pub file: String,
    /// The first hundred of them.
    pub misses: Vec<NearMiss>,
}

impl NearMisses {
    /// Names the file for messages.
    #[must_use]
    pub fn in_file(self, file: impl Display) -> Self {
        Self { file: file.to_string(), ..self }
    }

    pub(super) fn push(&mut self, text: &Text, offset: usize, fix: String) {
        if self.misses.len() == MAX_MISSES_PER_FILE {
            return;
        }
        let (before, after) = text.raw.split_at(text.raw_offset(offset));
        let line = 1 + text.line_ends(0..offset);
        let start = memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1);
        let start = start.max(before.len().saturating_sub(QUOTED_BYTES));
        let length = memchr2(b'\n', b'\r', after).unwrap_or(after.len()).min(QUOTED_BYTES);
        let quoted = String::from_utf8_lossy(&text.raw[start..before.len() + length]);
        self.misses.push(NearMiss { line, source_line: quoted.trim().to_owned(), fix });
    }
}

impl Display for NearMisses {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, NearMiss { line, source_line, fix }) in self.misses.iter().enumerate() {
            let (separator, file) = (if index == 0 { "" } else { "\n" }, &self.file);
            write!(f, "{separator}{file}:{line}: this is almost a value-class marker")?;
            write!(f, "\n    {source_line}\n  fix: {fix}")?;
        }
        Ok(())
    }
}

impl std::error::Error for NearMisses {}

/// Where each near miss of a declaration starts, and its fix.
pub fn misplaced_comments(tokens: &Tokens, declaration: &Declaration) -> Vec<(usize, String)> {
    let Declaration { kind, keyword, .. } = *declaration;
    let marker = comment_marker(tokens, declaration);
    let first = declaration.modifiers.first().copied().unwrap_or(keyword);
    let mut misses = Vec::new();
    for index in declaration.modifiers.iter().copied().chain(keyword..=keyword + 2) {
        for comment in tokens.comments_before(index) {
            let text = &tokens.text.bytes[comment.clone()];
            let is_exact = text == MARKER.as_bytes();
            if marker.as_ref() == Some(comment)
                || !says_value(&text[2..])
                || !is_exact && index == first && is_prose(tokens, index, comment)
            {
                continue;
            }
            let word = kind.keyword();
            let fix = if !kind.can_be_value() {
                wrong_kind(kind)
            } else if marker.is_some() {
                format!("remove it: the {word} already has a marker")
            } else if is_exact {
                format!("move it directly before `{word}`, after all modifiers: `{MARKER} {word}`")
            } else {
                format!("write exactly `{MARKER}`, directly before `{word}`: `{MARKER} {word}`")
            };
            misses.push((comment.start, fix));
        }
    }
    misses
}

pub fn wrong_kind(kind: Kind) -> String {
    format!("remove it: an {} cannot be a value class, only a class or a record", kind.keyword())
}

/// Whether the text after a `/*` is the word "value" in any case, alone in its comment or with a
/// `:` attached.
pub fn says_value(body: &[u8]) -> bool {
    let padding = |text: &[u8]| {
        text.iter().take_while(|&&byte| byte == b'*' || byte.is_ascii_whitespace()).count()
    };
    let start = padding(body);
    body[start..].split_at_checked("value".len()).is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(b"value")
            && (start == 0 && rest.starts_with(b":")
                || rest[padding(rest).saturating_sub(1)..].starts_with(b"*/"))
    })
}

/// Whether a comment ahead of a declaration is its Javadoc, or trails the field before it.
fn is_prose(tokens: &Tokens, index: usize, comment: &Range<usize>) -> bool {
    let (text, gap) = (&tokens.text.bytes, tokens.gap_before(index));
    let is_javadoc = matches!(text[comment.clone()], [b'/', b'*', b'*', space, ..] if space.is_ascii_whitespace());
    let follows_code =
        gap.start > 0 && text[gap.start..comment.start].iter().rev().all(|b| b" \t".contains(b));
    let ends_line = text[comment.end..].iter().find(|byte| !b" \t".contains(byte));
    is_javadoc || follows_code && matches!(ends_line, Some(b'\n' | b'\r'))
}
