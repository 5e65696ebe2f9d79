//! What is examined: overlays, and the regular classes that they will run with.

use std::path::PathBuf;

use crate::Accept;

#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The home of the JDK whose classes and own overlay lie below everything else.
    pub jdk: Option<PathBuf>,
    pub modules: Vec<Module>,
    /// Folders, JARs and jmods, in the order of the class path.
    pub classes: Vec<PathBuf>,
    pub accepted: Vec<Accept>,
}

/// A module that was built. Its overlay replaces the one that the JDK has for it.
#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    /// Its regular classes: a folder, JAR or jmod, or the JDK's `lib/modules`.
    pub regular: PathBuf,
    pub preview_dir: PathBuf,
    pub generated_dir: PathBuf,
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// Relative to the module, such as `java/util/UUID.java`.
    pub path: String,
    /// The file that the user edits.
    pub origin: PathBuf,
    /// Whether it is meant to differ from the source of the regular classes.
    pub is_edit: bool,
}
