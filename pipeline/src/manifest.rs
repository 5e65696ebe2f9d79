//! What BUILD holds: its modules, each with the options it was asked for with, and which of the
//! shared outputs are previewgen's.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf, absolute};

use serde::{Deserialize, Serialize};

use crate::layout::Layout;
use crate::{HostBuild, Options, Result, files};

/// An output is entered before it is first written, so that a killed run leaves none unclaimed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub modules: BTreeMap<String, Recipe>,
    /// The JDK from which `images/jdk` was last derived.
    pub derived_from: Option<PathBuf>,
    /// Companion JARs and launch files, relative to BUILD.
    pub companions: BTreeSet<PathBuf>,
}

impl Manifest {
    pub fn path(layout: &Layout) -> PathBuf {
        layout.state.join("manifest.json")
    }

    pub fn load(layout: &Layout) -> Self {
        let bytes = std::fs::read(Self::path(layout)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Removes every companion but these.
    pub fn keep_companions(&mut self, layout: &Layout, kept: BTreeSet<PathBuf>) -> Result<()> {
        for name in self.companions.difference(&kept) {
            files::remove(&layout.build.join(name))?;
            files::remove_empty_parents(&layout.build.join(name), &layout.build);
        }
        self.companions = kept;
        self.save(layout)
    }

    pub fn save(&self, layout: &Layout) -> Result<()> {
        if *self != Self::load(layout) {
            let bytes = serde_json::to_vec_pretty(self).map_err(io::Error::from)?;
            files::replace(&Self::path(layout), &bytes, &layout.scratch())?;
        }
        Ok(())
    }
}

/// The options that shape one module's overlay, with absolute paths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// Where javac runs, for relative paths in its arguments.
    pub folder: PathBuf,
    pub sources: Vec<PathBuf>,
    pub preview_sources: Vec<PathBuf>,
    pub classes: Vec<PathBuf>,
    pub javac_args: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub annotations: Vec<String>,
    pub flatten: bool,
    /// The module that a plain package tree is.
    pub plain_name: Option<String>,
    pub host: Option<HostBuild>,
}

impl Recipe {
    pub fn new(options: &Options) -> Result<Self> {
        let all = |paths: &[PathBuf]| paths.iter().map(|it| tidy(it)).collect::<io::Result<_>>();
        let host = options.host.as_ref().map(|host| {
            io::Result::Ok(HostBuild { into: tidy(&host.into)?, javac: host.javac.clone() })
        });
        Ok(Self {
            folder: std::env::current_dir()?,
            sources: all(&options.sources)?,
            preview_sources: all(&options.preview_sources)?,
            classes: all(&options.classes)?,
            javac_args: options.javac_args.clone(),
            include: options.include.clone(),
            exclude: options.exclude.clone(),
            annotations: options.annotations.clone(),
            flatten: options.flatten,
            plain_name: options.only_module().map(String::from).or(options.project_name.clone()),
            host: host.transpose()?,
        })
    }
}

/// Absolute, and without a trailing slash.
pub(crate) fn tidy(path: &Path) -> io::Result<PathBuf> {
    Ok(absolute(path)?.components().collect())
}
