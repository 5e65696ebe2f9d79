//! Why classes could not be examined.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Container(#[from] jimage_overlay::Error),
    #[error("{file}: {cause}")]
    Class { file: String, cause: previewgen_classfile::Error },
    #[error("{} was removed while it was being read", .0.display())]
    Vanished(PathBuf),
}

/// `Loaded::inspect` fills in the file.
impl From<previewgen_classfile::Error> for Error {
    fn from(cause: previewgen_classfile::Error) -> Self {
        Self::Class { file: String::new(), cause }
    }
}
