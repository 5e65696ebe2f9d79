//! What a build leaves behind. All paths are absolute.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// The home of the input JDK. A host build has none.
    pub jdk: Option<PathBuf>,
    pub derived_jdk: Option<PathBuf>,
    /// Every module that BUILD holds, each after those that it needs.
    pub modules: Vec<BuiltModule>,
    /// The files and folders whose change calls for another build.
    pub inputs: Vec<PathBuf>,
    /// The files made. The derived JDK is represented by its `lib/modules`.
    pub outputs: Vec<PathBuf>,
    /// What could mislead the user, such as edits that stay out of the overlay.
    pub notes: Vec<String>,
    /// Command lines that run the result in preview mode.
    pub launch_lines: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuiltModule {
    pub name: String,
    pub kind: ModuleKind,
    /// Where its regular classes are: a folder, JAR or jmod, or the JDK's `lib/modules`.
    pub regular: PathBuf,
    /// All the `--classes` that it was built with.
    pub classes: Vec<PathBuf>,
    pub generated_dir: PathBuf,
    pub preview_dir: PathBuf,
    pub sources: Vec<BuiltSource>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModuleKind {
    /// A module of the JDK.
    Jdk,
    /// Outside the JDK, with a module descriptor.
    Named,
    /// Without a descriptor: a class-path application or an automatic module.
    Plain,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuiltSource {
    /// Relative to the module, such as `java/util/UUID.java`.
    pub path: String,
    /// The file that the user edits. One in an archive is the archive's path, then the entry's.
    pub origin: PathBuf,
    pub kind: SourceKind,
}

/// Why a file is in the overlay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SourceKind {
    Marked,
    /// An unmarked file of a patch root.
    Patched,
    /// A source or resource from `--preview-source`.
    HandWritten,
    /// An unmarked class whose fields `--flatten` lets the JVM flatten.
    Holder,
}
