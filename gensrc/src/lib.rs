//! Finds value-class markers in Java sources and rewrites them.
//!
//! A source that says `/*value*/ class` compiles anywhere. Its preview twin says `value class`,
//! and differs in nothing else. This crate lists sources ([`Sources`]), makes the twins
//! ([`Markers`]), shows the difference ([`FileDiff`]) and puts markers in ([`Outline`]). It keeps
//! no cache and writes no file.
//!
//! ```
//! use previewgen_gensrc::{Markers, Root, SourceOptions, Sources};
//!
//! # let folder = tempfile::tempdir()?;
//! # let src = folder.path().to_owned();
//! std::fs::write(src.join("module-info.java"), "module geo {}")?;
//! std::fs::write(src.join("Point.java"), "/*value*/ record Point(int x, int y) {}")?;
//!
//! let sources = Sources::open(SourceOptions { roots: vec![Root::Any(src)], ..Default::default() })?;
//! let markers = Markers::default();
//! let mut buffer = Vec::new();
//! let mut twins = Vec::new();
//! for file in sources.list("geo")?.files {
//!     let twin = markers.rewrite(file.read(&mut buffer)?).map_err(|e| e.in_file(&file))?;
//!     twins.extend(twin);
//! }
//! assert_eq!(twins, [b"value record Point(int x, int y) {}"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

mod diff;
mod error;
mod lookup;
mod project;
mod roots;
mod scan;

pub use diff::{FileDiff, write_stat};
pub use error::Error;
pub use lookup::{ClassSource, find_class};
pub use project::{Project, ProjectKind};
pub use roots::{
    Listing, MAX_SOURCE_SIZE, Place, Root, SourceFile, SourceOptions, Sources, is_input,
};
pub use scan::{Kind, Markers, NearMiss, NearMisses, Outline, Type, declared_module};
