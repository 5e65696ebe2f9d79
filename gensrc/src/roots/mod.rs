//! Source roots: which modules they hold, and which file counts when several have it.

mod archive;
mod file;
mod layout;
mod names;
mod tree;
mod walk;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub use self::file::{MAX_SOURCE_SIZE, Place, SourceFile};
use self::layout::{Layer, OpenRoot};
use self::names::Globs;
pub use self::names::is_input;
use crate::Error;

/// A folder or zip file that holds sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    /// Its layout is recognised: an OpenJDK checkout, one folder per module, a single module, or
    /// a plain package tree.
    Any(PathBuf),
    /// One module's package tree, and never a patch. An OpenJDK checkout or a root with a folder
    /// per module is still recognised as such.
    OfModule {
        /// The module.
        module: String,
        /// The folder or zip file.
        path: PathBuf,
    },
}

/// What [`Sources::open`] needs.
#[derive(Clone, Debug, Default)]
pub struct SourceOptions {
    /// The roots. The first that has a file wins.
    pub roots: Vec<Root>,
    /// The JDK's modules. A folder for one of them that lacks `module-info.java` is a patch.
    pub jdk_modules: BTreeSet<String>,
    /// The JDK's `src.zip`. It lies under the roots for a JDK module that none of them holds
    /// whole, and is opened only then.
    pub jdk_sources: Option<PathBuf>,
    /// The module of a plain package tree. By default it is named after its project's folder.
    pub plain_name: Option<String>,
    /// If there are any, only files that match one count. A glob is matched against a file's path
    /// within its module, with and without the module's name in front. It can also name a folder,
    /// and without a `/` it matches at any depth. An absolute one is matched against paths on disk.
    pub include: Vec<String>,
    /// Files that match one of these globs do not count.
    pub exclude: Vec<String>,
    /// Folders that are not entered where they lie inside a root, such as the build's output.
    pub skip: Vec<PathBuf>,
}

/// One module's files.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// Its `.java` files, sorted by name.
    pub files: Vec<SourceFile>,
    /// The other files of its patches, sorted by name.
    pub resources: Vec<SourceFile>,
    /// The folders that were read. The listing holds until one of them or of `archives` changes.
    pub folders: Vec<PathBuf>,
    /// The zip files that were read.
    pub archives: Vec<PathBuf>,
}

/// Opened source roots, which threads can share.
pub struct Sources {
    options: SourceOptions,
    globs: Globs,
    roots: Vec<OpenRoot>,
    jdk_sources: OnceLock<OpenRoot>,
}

impl Sources {
    /// Recognises each root's layout, which takes its top folders or a zip file's index.
    pub fn open(options: SourceOptions) -> Result<Self, Error> {
        let globs = Globs::new(&options.include, &options.exclude)?;
        let roots = options.roots.iter().enumerate();
        let roots = roots.map(|(index, root)| OpenRoot::new(index, root, &options));
        let roots = roots.collect::<Result<_, _>>()?;
        Ok(Self { options, globs, roots, jdk_sources: OnceLock::new() })
    }

    /// The modules of the roots, sorted. Those that only `jdk_sources` has are left out.
    pub fn modules(&self) -> Vec<&str> {
        let modules: BTreeSet<_> = self.layers().map(|layer| layer.module.as_str()).collect();
        modules.into_iter().collect()
    }

    /// The JDK's modules, as given.
    pub fn jdk_modules(&self) -> &BTreeSet<String> {
        &self.options.jdk_modules
    }

    /// The folders and files that decide what [`modules`](Self::modules) gives.
    pub fn layout_inputs(&self) -> impl Iterator<Item = &Path> {
        self.roots.iter().flat_map(|root| &root.inputs).map(PathBuf::as_path)
    }

    /// Each root that is an OpenJDK checkout, with the feature release that it says it is.
    pub fn checkout_releases(&self) -> impl Iterator<Item = (&Path, u32)> {
        self.roots.iter().filter_map(|root| Some((root.tree.path(), root.release?)))
    }

    /// Whether a root holds `module` as something other than a patch.
    pub fn holds_whole(&self, module: &str) -> bool {
        self.layers().any(|layer| layer.module == module && !layer.is_patch)
    }

    /// Lists a module's files without reading them. An unknown module has none.
    pub fn list(&self, module: &str) -> Result<Listing, Error> {
        let layers = self.layers_of(module)?;
        let parts = layers.par_iter().map(|layer| layer.list(&self.options.skip));
        let mut all = Listing::default();
        for part in parts.collect::<Result<Vec<_>, _>>()? {
            all.files.extend(part.files);
            all.resources.extend(part.resources);
            all.folders.extend(part.folders);
            all.archives.extend(part.archives);
        }
        for files in [&mut all.files, &mut all.resources] {
            files.retain(|file| self.globs.admit(file));
            // The sort is stable, so the first root's file is the one that stays.
            files.sort_by(|a, b| a.name().cmp(b.name()));
            files.dedup_by(|a, b| a.name() == b.name());
        }
        Ok(all)
    }

    /// The file that [`list`](Self::list) would give for a name such as `java/util/UUID.java`.
    pub fn find(&self, module: &str, name: &str) -> Result<Option<SourceFile>, Error> {
        if !is_input(name) {
            return Ok(None);
        }
        let mut files = self.layers_of(module)?.into_iter().filter_map(|layer| layer.find(name));
        Ok(files.find(|file| self.globs.admit(file)))
    }

    /// The folder in which a new file of `module` would win over every other root's: its first
    /// folder in the first root, or the one to create there. There is none in a zip file, or in a
    /// root that holds only some other module.
    pub fn first_folder(&self, module: &str) -> Option<PathBuf> {
        self.roots.first()?.folder_for(module)
    }

    fn layers(&self) -> impl Iterator<Item = &Arc<Layer>> {
        self.roots.iter().flat_map(|root| &root.layers)
    }

    fn layers_of(&self, module: &str) -> Result<Vec<&Arc<Layer>>, Error> {
        let lacks_sources = self.options.jdk_modules.contains(module) && !self.holds_whole(module);
        let mut below: &[Arc<Layer>] = &[];
        if let Some(path) = self.options.jdk_sources.as_ref().filter(|_| lacks_sources) {
            // Two threads may both open it, which is harmless.
            if self.jdk_sources.get().is_none() {
                let root =
                    OpenRoot::new(self.roots.len(), &Root::Any(path.clone()), &self.options)?;
                self.jdk_sources.get_or_init(|| root);
            }
            below = self.jdk_sources.get().map_or(below, |root| &root.layers);
        }
        Ok(self.layers().chain(below).filter(|layer| layer.module == module).collect())
    }
}
