//! Why a build fails.

use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// File operations go through `fs_err`, whose errors name the file.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Companion(#[from] crate::companion::CompanionError),

    #[error("no JDK found: pass --jdk, set JAVA_HOME, or put javac on PATH")]
    NoJdk,
    #[error("{} (from {found_by}) is not a JDK: it lacks {missing}", home.display())]
    NotAJdk { home: PathBuf, found_by: &'static str, missing: &'static str },
    #[error(
        "{} (from {found_by}) is JDK {version}, which has no value classes; \
         previewgen needs JDK 28 or later: pass one with --jdk, or set JAVA_HOME",
        home.display()
    )]
    NoValueClasses { home: PathBuf, found_by: &'static str, version: String },
    #[error("cannot start {}", program.display())]
    Start { program: PathBuf, source: std::io::Error },
    #[error("the JVM could not write {}:\n{output}", archive.display())]
    CdsDump { archive: PathBuf, output: String },

    #[error("{module} does not compile:\n{diagnostics}")]
    Compile { module: String, diagnostics: String },
    #[error("the JVM does not work with this overlay, so the JDK stays as it was:\n{reason}")]
    Boot { reason: String },
}

impl Error {
    /// Whether the user's Java code is at fault, and not the usage or the environment.
    pub fn blames_code(&self) -> bool {
        matches!(self, Self::Compile { .. } | Self::Boot { .. })
    }
}
