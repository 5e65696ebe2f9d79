//! What a build is asked to do.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::names::is_glob;

/// A build's settings. Relative paths count from the current folder.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Options {
    /// Names or globs. Empty means every module with markers or preview sources.
    pub modules: Vec<String>,
    /// Falls back to `JAVA_HOME`, then to `javac` on `PATH`.
    pub jdk: Option<PathBuf>,
    /// The JDK's src.zip lies below these, for JDK modules.
    pub sources: Vec<PathBuf>,
    pub preview_sources: Vec<PathBuf>,
    pub classes: Vec<PathBuf>,
    pub javac_args: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Qualified names of annotations that count as markers.
    pub annotations: Vec<String>,
    pub build: PathBuf,
    pub cds: Cds,
    /// Also puts classes into the overlay whose fields the JVM can then flatten.
    pub flatten: bool,
    /// Names a plain package tree when `modules` does not.
    pub project_name: Option<String>,
    pub host: Option<HostBuild>,
    /// Findings that do not fail a build.
    pub accepted: Vec<previewgen_migration::Accept>,
}

impl Options {
    /// The module that `modules` names, if it is one name and no glob.
    pub(crate) fn only_module(&self) -> Option<&str> {
        match self.modules.as_slice() {
            [name] if !is_glob(name) => Some(name),
            _ => None,
        }
    }
}

/// Another build, which supplies the compiler and receives the overlay of one module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostBuild {
    /// The exploded module that holds the regular classes.
    pub into: PathBuf,
    /// The compiler's command and flags.
    pub javac: Vec<String>,
}

/// Which CDS archives the derived JDK gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cds {
    /// Those for the default VM flags, with and without preview.
    #[default]
    Default,
    /// Every variant that the input JDK has.
    All,
    None,
}

/// How far a build goes. Each stage includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    Gensrc,
    Compile,
    Pack,
}
