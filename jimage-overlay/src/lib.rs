//! Reads and writes jimage files.

#![deny(missing_docs)]

mod archive;
mod container;
mod error;
mod folder;
mod input;
mod jimage;
pub mod limits;
mod manifest;
mod overlay;

pub use archive::Archive;
pub use container::Container;
pub use error::{Error, Result};
pub use jimage::{ByteOrder, Entry, Image, Mode};
pub use overlay::{Overlay, Overlays, PREVIEW_PREFIX};
