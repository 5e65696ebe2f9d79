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
}
