//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

/// The result of everything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read or written. The target of a failed write is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what the fields hold")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is not {expected}", path.display())]
    WrongKind { path: PathBuf, expected: &'static str },
    #[error("{} is damaged: {reason}", path.display())]
    Damaged { path: PathBuf, reason: String },
    #[error("{}: {what} is not supported", path.display())]
    Unsupported { path: PathBuf, what: String },
    #[error("{}: {what} is over the limit of {limit}", path.display())]
    OverLimit { path: PathBuf, what: &'static str, limit: u64 },
    #[error("{name:?} cannot name a module's file: {reason}")]
    BadName { name: String, reason: &'static str },
    #[error(
        "{} is a jimage 1.0, whose JVM has no preview mode; overlays need format 1.1, from a JDK \
         with value classes",
        path.display()
    )]
    NoPreviewMode { path: PathBuf },
    #[error(
        "{} has no module {module}{}",
        path.display(),
        suggestion.as_ref().map(|name| format!("; did you mean {name}?")).unwrap_or_default()
    )]
    UnknownModule { path: PathBuf, module: String, suggestion: Option<String> },
    #[error(
        "{file} is in package {package}, which module {module} lacks; a package cannot exist only \
         in preview, so give it a regular class or move the file"
    )]
    PreviewOnlyPackage { module: String, package: String, file: String },
    #[error("{file} would add a package to module {module}, which only jlink can do")]
    NewPackage { module: String, file: String },
    #[error("the JAR cannot be written: {0}")]
    Jar(io::Error),
}

impl Error {
    pub(crate) fn unknown_module<'a>(
        path: &Path,
        module: &str,
        known: impl IntoIterator<Item = &'a String>,
    ) -> Self {
        let scored = known.into_iter().map(|name| (strsim::osa_distance(name, module), name));
        let nearest = scored.min().filter(|(distance, _)| *distance <= 1 + module.len() / 3);
        let suggestion = nearest.map(|(_, name)| name.clone());
        Self::UnknownModule { path: path.into(), module: module.into(), suggestion }
    }
}

/// Names the file in an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for std::result::Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.into(), cause: cause.into() })
    }
}
