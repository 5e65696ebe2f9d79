//! Finds type declarations among tokens, with their modifiers and their nesting.

use super::tokens::Tokens;

/// What sort of type is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A `class`.
    Class,
    /// A `record`.
    Record,
    /// An `enum`.
    Enum,
    /// An `interface` or `@interface`.
    Interface,
}

impl Kind {
    /// The keyword that declares such a type.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Record => "record",
            Self::Enum => "enum",
            Self::Interface => "interface",
        }
    }

    /// Whether the `value` modifier applies to such a type.
    pub fn can_be_value(self) -> bool {
        matches!(self, Self::Class | Self::Record)
    }
}

/// Javac gives up long before this depth; deeper types are treated as if they were at it.
const MAX_NESTING: usize = 256;
/// No file system takes a class file with a longer name, so longer ones lose their outer parts.
const LONGEST_NAME: usize = 256;

pub struct Declaration {
    pub kind: Kind,
    /// The keyword's token. The name is the next one.
    pub keyword: usize,
    /// The first token of each modifier and annotation.
    pub modifiers: Vec<usize>,
    /// The nearest declaration around this one.
    pub outer: Option<usize>,
    /// Whether it is in a method, an initializer or an anonymous class.
    pub is_local: bool,
    depth: usize,
}

/// What a pair of braces encloses.
#[derive(Clone, Copy, Default)]
struct Scope {
    outer: Option<usize>,
    is_local: bool,
}

pub fn declarations(tokens: &Tokens) -> Vec<Declaration> {
    let mut found: Vec<Declaration> = Vec::new();
    let mut modifiers = Vec::new();
    let mut scopes: Vec<Scope> = Vec::new();
    let mut next_body = None;
    let mut index = 0;
    while index < tokens.code.len() {
        if let Some(end) = modifier_end(tokens, index) {
            modifiers.push(index);
            index = end;
            continue;
        }
        let Scope { outer, is_local } = scopes.last().copied().unwrap_or_default();
        if let Some(kind) = kind_at(tokens, index) {
            let depth = outer.map_or(0, |outer| found[outer].depth + 1);
            let inner = if depth < MAX_NESTING { Some(found.len()) } else { outer };
            next_body = Some(Scope { outer: inner, is_local });
            let modifiers = std::mem::take(&mut modifiers);
            found.push(Declaration { kind, keyword: index, modifiers, outer, is_local, depth });
        } else if tokens.get(index) == b"{" {
            scopes.push(next_body.take().unwrap_or(Scope { outer, is_local: true }));
        } else if tokens.get(index) == b"}" {
            scopes.pop();
        }
        modifiers.clear();
        index += 1;
    }
    found
}

/// The name of a declaration within its package, such as `Map.Entry`.
pub fn nested_name(tokens: &Tokens, all: &[Declaration], index: usize) -> String {
    let outward = std::iter::successors(Some(index), |&inner| all[inner].outer);
    let mut room = LONGEST_NAME;
    let names = outward.map(|each| tokens.get(all[each].keyword + 1)).map_while(|name| {
        room = room.checked_sub(name.len() + 1)?;
        Some(name)
    });
    let mut names: Vec<_> = names.collect();
    names.reverse();
    String::from_utf8_lossy(&names.join(&b'.')).into_owned()
}

/// The name of the module that a `module-info.java` declares.
pub fn declared_module(source: &[u8]) -> Option<String> {
    let tokens = Tokens::new(source);
    let mut index = 0;
    while index < tokens.code.len() {
        let (name, end) = tokens.dotted_name(index + 1);
        if tokens.get(index) == b"module" && tokens.get(end) == b"{" && !name.is_empty() {
            return Some(name);
        }
        index = if name.contains('.') { end } else { index + 1 };
    }
    None
}

fn kind_at(tokens: &Tokens, index: usize) -> Option<Kind> {
    let kind = match tokens.get(index) {
        b"class" => Kind::Class,
        b"enum" => Kind::Enum,
        b"interface" => Kind::Interface,
        // `record` is also an ordinary name.
        b"record" if matches!(tokens.get(index + 2), b"(" | b"<") => Kind::Record,
        _ => return None,
    };
    let is_member_access = index > 0 && tokens.get(index - 1) == b".";
    (tokens.is_word(index + 1) && !is_member_access).then_some(kind)
}

/// The index after the modifier or annotation that starts at `index`, if one does.
fn modifier_end(tokens: &Tokens, index: usize) -> Option<usize> {
    match tokens.get(index) {
        b"public" | b"protected" | b"private" | b"static" | b"final" | b"abstract" | b"sealed"
        | b"strictfp" | b"value" => Some(index + 1),
        b"non" if tokens.get(index + 1) == b"-" => Some(index + 2),
        b"@" if tokens.get(index + 1) == b"interface" => Some(index + 1),
        b"@" => Some(arguments_end(tokens, tokens.dotted_name(index + 1).1)),
        _ => None,
    }
}

/// Unclosed arguments end at the next declaration, so that they do not hide its marker.
fn arguments_end(tokens: &Tokens, mut index: usize) -> usize {
    let mut depth = 0_usize;
    loop {
        match tokens.get(index) {
            b"(" => depth += 1,
            _ if depth == 0 || kind_at(tokens, index).is_some() => return index,
            b"" => return index,
            b")" if depth == 1 => return index + 1,
            b")" => depth -= 1,
            _ => {}
        }
        index += 1;
    }
}
