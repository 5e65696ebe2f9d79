//! What BUILD holds: its modules, each with the options it was asked for with, and which of the
//! shared outputs are previewgen's.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf, absolute};

use serde::{Deserialize, Serialize};

use crate::compile::Module;
use crate::layout::Layout;
use crate::sources::ModuleSources;
use crate::{HostBuild, Options, Result, Stage, files};

/// An output is entered before it is first written, so that a killed run leaves none unclaimed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The modules of the runs that succeeded. A failed run does not burden later ones.
    pub modules: BTreeMap<String, Recipe>,
    /// The modules that may have folders in `support`.
    pub claimed: BTreeSet<String>,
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

    /// Remembers the modules of a run that succeeded, and removes what failed runs left of others.
    pub fn remember(&mut self, layout: &Layout, modules: &[Module], last: Stage) -> Result<()> {
        for ModuleSources { name, recipe, .. } in modules.iter().map(|module| &module.sources) {
            // `gensrc` needs no `--classes`, so its options may not do for a later compile.
            if last > Stage::Gensrc || !self.modules.contains_key(name) {
                self.modules.insert(name.clone(), Recipe::clone(recipe));
            }
        }
        for name in self.claimed.iter().filter(|name| !self.modules.contains_key(*name)) {
            files::discard(&layout.generated(name), &layout.scratch())?;
            files::discard(&layout.preview(name), &layout.scratch())?;
        }
        self.claimed = self.modules.keys().cloned().collect();
        self.save(layout)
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
