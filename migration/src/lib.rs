//! Finds what a value-class marker breaks, and which classes could take one.
//!
//! Everything here reads class files, and starts no process.

mod candidates;
mod class_path;
mod error;
mod findings;
mod flow;
mod holders;
mod index;
mod layout;
mod project;
mod review;
mod rules;
mod unit;

pub use candidates::{Blocked, Blocker, Candidate, Offer, Survey, offers, survey};
pub use error::Error;
pub use findings::{Accept, Code, Finding, Report, Severity};
pub use holders::holders;
pub use layout::{Bytes, Prediction};
pub use project::{Module, Project, Source};
pub use review::{ReviewedFile, review_page};
pub use rules::{check, linkage};

pub type Result<T> = std::result::Result<T, Error>;

/// A class's name as Java prints it, such as `java.util.Map$Entry`.
fn dotted(name: &str) -> String {
    name.replace('/', ".")
}

fn package_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(package, _)| package)
}
