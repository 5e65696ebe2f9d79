//! A scratch folder and a real JDK, for previewgen's tests and benchmark.

mod docs;
mod jdk;
mod process;
mod space;

pub use docs::doc_commands;
pub use jdk::{jdk, jdk_source, jdk_tool, marked_jdk_source, repository, zip_entries};
pub use process::{Ran, Run};
pub use space::{Space, previewgen_binary, tree_digest};
