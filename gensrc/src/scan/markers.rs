//! Turns a marked source into its preview twin.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::MARKER;
use super::annotations::{Names, simple_name};
use super::declarations::{Declaration, declarations};
use super::escapes::{Text, hexadecimal};
use super::near_miss::{NearMisses, misplaced_comments, says_value, wrong_kind};
use super::tokens::Tokens;

static COMMENT_START: LazyLock<Finder> = LazyLock::new(|| Finder::new("/*"));
static ASCII_ESCAPE: LazyLock<Finder> = LazyLock::new(|| Finder::new("u00"));

/// What counts as a marker: the comment `/*value*/`, and any annotations given.
#[derive(Clone, Debug, Default)]
pub struct Markers {
    annotations: Vec<(String, Finder<'static>)>,
}

impl Markers {
    /// Makes annotations count as markers too. A qualified name means just that type; a simple
    /// name means that name from any package.
    pub fn new(annotations: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let with_finder =
            |name: &str| (name.to_owned(), Finder::new(simple_name(name)).into_owned());
        let annotations = annotations.into_iter();
        Self {
            annotations: annotations
                .map(|it| with_finder(it.as_ref().trim_start_matches('@')))
                .collect(),
        }
    }

    /// The preview twin of `source`, or `None` if it has no marker.
    ///
    /// A comment marker becomes `value`; an annotation stays, and `value` goes before the keyword.
    /// Every other byte is kept, so lines keep their numbers.
    ///
    /// # Errors
    /// If a type declaration holds something that was probably meant as a marker, but is none.
    pub fn rewrite(&self, source: &[u8]) -> Result<Option<Vec<u8>>, NearMisses> {
        if !self.might_mark(source) {
            return Ok(None);
        }
        let tokens = Tokens::new(source);
        let declarations = declarations(&tokens);
        let names = (!self.annotations.is_empty()).then(|| Names::new(&tokens, &declarations));
        let (mut edits, mut misses) = (Vec::new(), NearMisses::default());
        for declaration in &declarations {
            for (offset, fix) in misplaced_comments(&tokens, declaration) {
                misses.push(&tokens.text, offset, fix);
            }
            let annotation =
                names.as_ref().and_then(|it| self.annotation(&tokens, declaration, it));
            if let Some(marker) = comment_marker(&tokens, declaration) {
                edits.push(replace_with_value(&tokens, declaration, marker));
            } else if let Some(annotation) = annotation {
                let keyword = tokens.code[declaration.keyword].start;
                if declaration.kind.can_be_value() {
                    edits.push(replace_with_value(&tokens, declaration, keyword..keyword));
                } else {
                    let fix = wrong_kind(declaration.kind);
                    misses.push(&tokens.text, tokens.code[annotation].start, fix);
                }
            }
        }
        if !misses.misses.is_empty() {
            return Err(misses);
        }
        Ok((!edits.is_empty()).then(|| tokens.text.splice(&edits)))
    }

    /// Nearly all files have no marker, and this is all that they cost.
    fn might_mark(&self, source: &[u8]) -> bool {
        let mentions_marker = |text: &[u8]| {
            COMMENT_START.find_iter(text).any(|start| says_value(&text[start + 2..]))
                || self.annotations.iter().any(|(_, name)| name.find(text).is_some())
        };
        mentions_marker(source)
            || self.might_be_escaped(source) && mentions_marker(&Text::new(source).bytes)
    }

    /// Whether Unicode escapes could spell part of a marker.
    fn might_be_escaped(&self, source: &[u8]) -> bool {
        let is_in_marker = |code: u8| {
            matches!(code.to_ascii_lowercase(), b'/' | b'*' | b'v' | b'a' | b'l' | b'u' | b'e')
                || code.is_ascii_whitespace()
                || self.annotations.iter().any(|(name, _)| name.as_bytes().contains(&code))
        };
        let code_at = |at: usize| u8::try_from(hexadecimal(source.get(at + 1..at + 5)?)?).ok();
        self.annotations.iter().any(|(name, _)| !name.is_ascii())
            || ASCII_ESCAPE.find_iter(source).filter_map(code_at).any(is_in_marker)
    }

    /// The `@` of the annotation that marks a declaration.
    fn annotation(&self, tokens: &Tokens, on: &Declaration, names: &Names) -> Option<usize> {
        on.modifiers.iter().copied().filter(|&at| tokens.get(at) == b"@").find(|at| {
            let written = tokens.dotted_name(at + 1).0;
            self.annotations.iter().any(|(wanted, _)| names.means(&written, on, wanted))
        })
    }
}

/// The `/*value*/` that only whitespace separates from `class` or `record`.
pub fn comment_marker(tokens: &Tokens, declaration: &Declaration) -> Option<Range<usize>> {
    let comment = tokens.comments_before(declaration.keyword).last()?;
    let text = &tokens.text.bytes[comment.start..tokens.code[declaration.keyword].start];
    let is_marker = declaration.kind.can_be_value() && text.trim_ascii_end() == MARKER.as_bytes();
    is_marker.then(|| comment.clone())
}

fn replace_with_value(
    tokens: &Tokens,
    declaration: &Declaration,
    range: Range<usize>,
) -> (Range<usize>, &'static str) {
    if declaration.modifiers.iter().any(|&modifier| tokens.get(modifier) == b"value") {
        return (range.start..range.start, "");
    }
    let fuses_before = tokens.touches_previous_word(declaration.keyword, range.start);
    let fuses_after = range.end == tokens.code[declaration.keyword].start;
    let word = match (fuses_before, fuses_after) {
        (false, false) => "value",
        (false, true) => "value ",
        (true, false) => " value",
        (true, true) => " value ",
    };
    (range, word)
}
