//! Ships an application with its preview overlay: runtime image, single file or JBoss module.

mod bundle;
mod error;
mod files;
mod inventory;
mod jboss;
mod link;
mod output;

pub use bundle::{Bundle, BundleError, bundle, start_if_bundle};
pub use error::{Error, Result};
pub use jboss::{JbossModule, jboss, resource_jars};
pub use link::{Application, Made, Step, link, modules_to_build};
