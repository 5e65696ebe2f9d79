//! The jimage format of `lib/modules`.

mod compression;
mod format;
mod reader;

pub use format::ByteOrder;
pub use reader::{Entry, Image, Mode};
