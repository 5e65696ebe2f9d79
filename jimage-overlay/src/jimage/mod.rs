//! The jimage format of `lib/modules`.

mod compression;
mod diff;
mod extract;
mod format;
mod index;
mod new_index;
mod padding;
mod perfect_hash;
mod reader;
mod repack;
mod tree;
mod verify;
mod writer;

pub use diff::{Change, Difference};
pub use format::ByteOrder;
pub use reader::{Entry, Image, Mode};
pub use repack::{Draft, Repack, pack_image};
