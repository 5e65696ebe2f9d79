//! Builds preview overlays incrementally with a JDK's compiler, and derives a JDK from them.
//!
//! [`Build::open`] takes [`Options`] and locks BUILD; [`Build::run`] brings it up to date and
//! gives an [`Outcome`]. All parallel work, child processes included, runs on rayon's pool.

mod boot;
mod build;
pub mod cds;
mod clean;
pub mod companion;
mod compile;
mod context;
mod derived;
mod error;
pub mod files;
mod findings;
mod fingerprint;
mod hashes;
mod inputs;
mod jdk;
mod layout;
mod lock;
mod manifest;
pub mod names;
mod options;
mod outcome;
mod outputs;
mod pack;
pub mod process;
mod regular;
pub mod report;
mod sources;
mod stages;
pub mod stamp;
mod state;
pub mod user_cache;
mod watch;

pub use build::Build;
pub use clean::clean;
pub use compile::argument_file;
pub use derived::pack_into_jdk;
pub use error::{Error, Result};
pub use jdk::Jdk;
pub use options::{Cds, HostBuild, Options, Stage};
pub use outcome::{BuiltModule, BuiltSource, ModuleKind, Outcome, SourceKind};
pub use regular::expand_classes;
pub use sources::{ModuleSources, PreviewSource, open_sources, preview_sources};
pub use watch::ReadFiles;
