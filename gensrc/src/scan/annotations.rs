//! Works out which type an annotation's name means, as far as one file can tell.

use std::collections::{HashMap, HashSet};

use super::declarations::{Declaration, nested_name};
use super::tokens::Tokens;

/// The names that are in scope in one file.
pub struct Names<'a> {
    tokens: &'a Tokens<'a>,
    declarations: &'a [Declaration],
    package: String,
    imports: HashMap<String, String>,
    star_imports: HashSet<String>,
    /// The file's own types, by the type around them and their simple name.
    declared: HashMap<(Option<usize>, &'a [u8]), usize>,
}

impl<'a> Names<'a> {
    pub fn new(tokens: &'a Tokens<'a>, declarations: &'a [Declaration]) -> Self {
        let (mut package, mut imports, mut star_imports) =
            <(_, HashMap<_, _>, HashSet<_>)>::default();
        let mut index = 0;
        while index < declarations.first().map_or(0, |first| first.keyword) {
            let keyword = tokens.get(index);
            index += 1;
            if keyword == b"package" {
                (package, index) = tokens.dotted_name(index);
            } else if keyword == b"import" {
                let (name, end) =
                    tokens.dotted_name(index + usize::from(tokens.get(index) == b"static"));
                if tokens.get(end + 1) == b"*" {
                    star_imports.insert(name);
                } else {
                    imports.insert(simple_name(&name).to_owned(), name);
                }
                index = end;
            }
        }
        let declared = declarations.iter().enumerate();
        let declared = declared.map(|(at, it)| ((it.outer, tokens.get(it.keyword + 1)), at));
        Self { tokens, declarations, package, imports, star_imports, declared: declared.collect() }
    }

    /// Whether `written`, on the declaration `on`, means the annotation `wanted`. A `wanted` that
    /// has no package stands for that name in any package.
    pub fn means(&self, written: &str, on: &Declaration, wanted: &str) -> bool {
        if simple_name(written) != simple_name(wanted) {
            return false;
        }
        if !wanted.contains('.') {
            return true;
        }
        let (first, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
        let first_means = wanted.strip_suffix(rest).unwrap_or_default();
        if let Some(own) = self.declared_here(first, on) {
            let package =
                first_means.strip_suffix(&nested_name(self.tokens, self.declarations, own));
            return package.is_some_and(|it| it.strip_suffix('.').unwrap_or(it) == self.package);
        }
        if let Some(imported) = self.imports.get(first) {
            return imported == first_means;
        }
        let Some(prefix) = wanted.strip_suffix(written) else { return false };
        prefix.is_empty()
            || prefix
                .strip_suffix('.')
                .is_some_and(|from| from == self.package || self.star_imports.contains(from))
    }

    fn declared_here(&self, name: &str, on: &Declaration) -> Option<usize> {
        let outward = std::iter::successors(on.outer, |&inner| self.declarations[inner].outer);
        let mut scopes = outward.map(Some).chain([None]);
        scopes.find_map(|scope| self.declared.get(&(scope, name.as_bytes())).copied())
    }
}

pub fn simple_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
