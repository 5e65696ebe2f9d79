//! Builds preview overlays incrementally with a JDK's compiler, and derives a JDK from them.

pub mod cds;
pub mod companion;
mod error;
mod jdk;
mod options;
mod outcome;
pub mod process;
pub mod stamp;
pub mod user_cache;

pub use error::{Error, Result};
pub use jdk::Jdk;
pub use options::{Cds, HostBuild, Options, Stage};
pub use outcome::{BuiltModule, BuiltSource, ModuleKind, Outcome, SourceKind};
