//! Which files and folders are inputs, judged by their names.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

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
    include: GlobSet,
    exclude: GlobSet,
}

impl Globs {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Self, Error> {
        Ok(Self { include: glob_set(include)?, exclude: glob_set(exclude)? })
    }

    pub fn admit(&self, module: &str, name: &str) -> bool {
        let matches =
            |set: &GlobSet| set.is_match(name) || set.is_match(format!("{module}/{name}"));
        (self.include.is_empty() || matches(&self.include))
            && (self.exclude.is_empty() || !matches(&self.exclude))
    }
}

fn glob_set(patterns: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        let depth = if pattern.contains('/') { "" } else { "**/" };
        let anchored = pattern.trim_start_matches('/');
        for glob in [format!("{depth}{anchored}"), format!("{depth}{anchored}/**")] {
            set.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
        }
    }
    set.build()
}
