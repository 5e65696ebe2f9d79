//! Why Make cannot be served.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// File operations go through `fs_err`, whose errors name the file.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("Make cannot express the {character:?} in {}; rename it", path.display())]
    Inexpressible { path: PathBuf, character: char },
    #[error("the depfile and the stamp are both {}; name them differently", .0.display())]
    StampIsDepfile(PathBuf),
    #[error("{} is not a {kind}, so it is not replaced; name another file", path.display())]
    ForeignFile { path: PathBuf, kind: &'static str },
    #[error("{} has no spec.gmk; name a configured OpenJDK build, such as build/linux-x86_64-server-release", .0.display())]
    NotConfigured(PathBuf),
    #[error("cannot start {program}, to read spec.gmk; MAKE can name GNU Make")]
    NoMake { program: String, source: std::io::Error },
    #[error("Make cannot read {}:\n{output}", spec.display())]
    UnreadableSpec { spec: PathBuf, output: String },
    #[error(
        "this build's hooks differ from those that previewgen knows, so it was not attached: \
         {} lacks `{missing}`", file.display()
    )]
    HooksDiffer { file: PathBuf, missing: &'static str },
    #[error("previewgen's part of {} has lost its last line; delete that part", .0.display())]
    DamagedHook(PathBuf),
}
