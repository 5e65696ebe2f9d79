//! The scanner: bytes, then tokens, then type declarations, then markers. It parses nothing else
//! of Java.

mod annotations;
mod declarations;
mod escapes;
mod markers;
mod near_miss;
mod outline;
mod tokens;

pub use declarations::{Kind, declared_module};
pub use markers::Markers;
pub use near_miss::{NearMiss, NearMisses};
pub use outline::{Outline, Type};

/// The comment that stands for the `value` modifier.
const MARKER: &str = "/*value*/";
