//! Connects previewgen to Make and to OpenJDK's build.

mod depfile;
mod error;
mod escape;
mod files;
mod jobs;
mod makefiles;
mod openjdk;

pub use depfile::Depfile;
pub use error::Error;
pub use files::{replace_file, require_own};
pub use jobs::{Jobs, Slots};
pub use makefiles::include_file;
pub use openjdk::OpenJdkBuild;
