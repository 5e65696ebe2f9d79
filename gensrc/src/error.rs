//! Why sources could not be listed or read.

use std::io;
use std::path::{Path, PathBuf};

/// Why sources could not be listed or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each message says what its variant and fields mean.
pub enum Error {
    #[error("cannot read {}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("the source root {} does not exist", .0.display())]
    NoRoot(PathBuf),
    #[error("the source root {} is neither a folder nor a readable zip file", path.display())]
    NotZip { path: PathBuf, source: zip::result::ZipError },
    #[error("{} has an entry that points outside it: {entry}", archive.display())]
    EscapingEntry { archive: PathBuf, entry: String },
    #[error("the name of {} is not UTF-8; rename it", .0.display())]
    NameNotUtf8(PathBuf),
    #[error("{} is larger than {} MB, the limit for a source", .0.display(), crate::MAX_SOURCE_SIZE >> 20)]
    TooLarge(PathBuf),
    #[error("{} declares no module", .0.display())]
    NoModuleName(PathBuf),
    #[error("there is no source for the class {name}{}", did_you_mean(nearest))]
    UnknownClass { name: String, nearest: Vec<String> },
    #[error("{name} could be any of these: {}", choices.join(", "))]
    AmbiguousClass { name: String, choices: Vec<String> },
    #[error(transparent)]
    Glob(#[from] globset::Error),
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read { path: path.to_owned(), source }
    }
}

fn did_you_mean(names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!("; did you mean {}?", names.join(" or ")) }
}
