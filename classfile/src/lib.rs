//! What a Java class file says: members, references and module descriptors.
//!
//! Names are in the class file's own form, such as `java/util/Map$Entry`.

mod annotations;
mod api;
mod attribute;
mod class;
mod code;
mod compiled;
pub mod descriptor;
mod gist;
mod member;
mod module;
mod op;

pub use api::api_bytes;
pub use class::{ClassFile, InnerClass, Reference};
pub use code::{Code, Handler};
pub use compiled::{CompiledWith, Concatenation};
pub use member::Member;
pub use module::{Export, ModuleDescriptor, ModuleHashes, Requirement, is_module_name};
pub use noak::{AccessFlags as Flags, Version};
pub use op::{Invocation, Op};

/// Why bytes are not a class file. The caller knows the file's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("damaged class file: {0}")]
    Undecodable(#[from] noak::error::DecodeError),
    #[error("damaged class file: {0}")]
    Malformed(&'static str),
}

pub type Result<T> = std::result::Result<T, Error>;
