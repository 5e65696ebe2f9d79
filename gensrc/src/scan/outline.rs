//! Lists the types of a source, and puts markers in or takes them out.

use std::ops::Range;

use super::MARKER;
use super::declarations::{Declaration, Kind, declarations, nested_name};
use super::markers::comment_marker;
use super::tokens::Tokens;

/// A type that a source declares.
#[derive(Clone, Debug)]
pub struct Type {
    /// Its name within the package, such as `Map.Entry`. A local class goes by the same rule.
    pub name: String,
    /// Its keyword.
    pub kind: Kind,
    /// Whether it is in a method, an initializer or an anonymous class.
    pub is_local: bool,
    /// The line of its keyword, counted from 1.
    pub line: usize,
    keyword: usize,
    marker: Option<Range<usize>>,
}

impl Type {
    /// Whether it has the comment marker.
    pub fn is_marked(&self) -> bool {
        self.marker.is_some()
    }
}

/// The types of one source.
///
/// ```
/// let outline = previewgen_gensrc::Outline::new(b"class A { record B() {} }");
/// let inner = outline.types().iter().find(|it| it.name == "A.B").unwrap();
/// assert_eq!(outline.marked(inner), b"class A { /*value*/ record B() {} }");
/// ```
pub struct Outline<'a> {
    tokens: Tokens<'a>,
    types: Vec<Type>,
}

impl<'a> Outline<'a> {
    /// Scans a source.
    pub fn new(source: &'a [u8]) -> Self {
        let tokens = Tokens::new(source);
        let all = declarations(&tokens);
        let (mut line, mut counted) = (1, 0);
        let types = all.iter().enumerate().map(|(index, declaration)| {
            let Declaration { kind, is_local, keyword, .. } = *declaration;
            line += tokens.text.line_ends(counted..tokens.code[keyword].start);
            counted = tokens.code[keyword].start;
            let (name, marker) =
                (nested_name(&tokens, &all, index), comment_marker(&tokens, declaration));
            Type { name, kind, is_local, line, keyword, marker }
        });
        Self { types: types.collect(), tokens }
    }

    /// The types, in the order of their declarations.
    pub fn types(&self) -> &[Type] {
        &self.types
    }

    /// The source with a marker on `target`, one of this outline's types.
    pub fn marked(&self, target: &Type) -> Vec<u8> {
        let keyword = self.tokens.code[target.keyword].start;
        let marker = if target.is_marked() { String::new() } else { format!("{MARKER} ") };
        self.tokens.text.splice(&[(keyword..keyword, &marker)])
    }

    /// The source with no marker on `target`, one of this outline's types.
    pub fn unmarked(&self, target: &Type) -> Vec<u8> {
        let edit = target.marker.as_ref().map(|marker| {
            let after = self.tokens.text.bytes[marker.end];
            let end = marker.end + usize::from(after == b' ');
            let fuses = self.tokens.touches_previous_word(target.keyword, marker.start)
                && end == self.tokens.code[target.keyword].start;
            (marker.start..end, if fuses { " " } else { "" })
        });
        self.tokens.text.splice(edit.as_slice())
    }
}
