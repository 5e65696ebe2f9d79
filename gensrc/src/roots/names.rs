//! Which files and folders are inputs, judged by their names.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::SourceFile;
use crate::Error;

/// Where an earlier build keeps its preview files, within a module.
pub const EARLIER_OUTPUT: &str = "META-INF/preview";

pub fn is_java(name: &str) -> bool {
    name.ends_with(".java")
}

/// Hidden folders, Javadoc's examples, and some other build's generated sources.
pub fn is_ignored_folder(name: &str) -> bool {
    name.starts_with('.') || matches!(name, "doc-files" | "snippet-files" | "gensrc-valueclasses")
}

/// What editors, merge tools and file managers leave beside sources.
pub fn is_ignored_file(name: &str) -> bool {
    const ENDINGS: [&str; 7] = ["~", ".bak", ".orig", ".rej", ".swp", ".tmp", "___"];
    name.starts_with(['.', '#', '~'])
        || !is_java(name)
            && (ENDINGS.iter().any(|ending| name.ends_with(ending))
                || matches!(name, "Thumbs.db" | "desktop.ini"))
}

/// Whether a file counts, given its path within a module. Editors' leftovers, hidden files,
/// Javadoc's examples and an earlier build's `META-INF/preview` do not.
pub fn is_input(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    parts.next().is_some_and(|file| !is_ignored_file(file))
        && !parts.any(|folder| folder.is_empty() || is_ignored_folder(folder))
        && !path.strip_prefix(EARLIER_OUTPUT).is_some_and(|rest| rest.starts_with('/'))
}

/// The user's choice of files.
pub struct Globs {
    include: Patterns,
    exclude: Patterns,
}

impl Globs {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self, Error> {
        Ok(Self { include: Patterns::new(include)?, exclude: Patterns::new(exclude)? })
    }

    pub fn admit(&self, file: &SourceFile) -> bool {
        (self.include.names.is_empty() || self.include.matches(file))
            && (self.exclude.names.is_empty() || !self.exclude.matches(file))
    }
}

struct Patterns {
    names: GlobSet,
    /// Those that may also be absolute paths.
    paths: GlobSet,
}

impl Patterns {
    fn new(patterns: &[String]) -> Result<Self, globset::Error> {
        let (mut names, mut paths) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
            let depth = if pattern.contains('/') { "" } else { "**/" };
            for below in ["", "/**"] {
                let glob = |start: &str| {
                    GlobBuilder::new(&format!("{depth}{start}{below}"))
                        .literal_separator(true)
                        .build()
                };
                names.add(glob(pattern.trim_start_matches('/'))?);
                if Path::new(pattern).is_absolute() {
                    paths.add(glob(pattern)?);
                }
            }
        }
        Ok(Self { names: names.build()?, paths: paths.build()? })
    }

    fn matches(&self, file: &SourceFile) -> bool {
        self.names.is_match(file.name())
            || self.names.is_match(format!("{}/{}", file.module(), file.name()))
            || file.path().is_some_and(|path| self.paths.is_match(path))
    }
}
