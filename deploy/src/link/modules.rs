//! The application's named modules, and what jlink is shown of them.
//!
//! jlink gets a skeleton of each: its descriptor and its packages. The runtime that it makes so
//! stays valid through any edit to classes and resources, which are packed into it afterwards.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use jimage_overlay::{Archive, Container};
use previewgen_classfile::ModuleDescriptor;
use previewgen_pipeline::{Jdk, Options, expand_classes, preview_sources};
use rayon::prelude::*;

use crate::{Result, files};

pub const DESCRIPTOR: &str = "module-info.class";

pub struct Module {
    pub container: Container,
    pub descriptor: ModuleDescriptor,
}

/// The named modules among `--classes` that the image needs.
pub struct Modules {
    pub named: BTreeMap<String, Module>,
    /// What has no descriptor.
    pub unnamed: Vec<PathBuf>,
}

/// The `--module` options that build every overlay of an application. The module that starts it
/// may have no markers, and those that it requires need not be named.
pub fn modules_to_build(options: &Options, add_modules: &[String]) -> Result<Vec<String>> {
    let release = Jdk::find(options.jdk.as_deref())?.release;
    let roots = options.modules.iter().chain(add_modules).map(String::as_str);
    let linked = Modules::find(options.classes.iter(), release, roots)?.named;
    if linked.len() < 2 || options.modules.is_empty() || options.sources.is_empty() {
        return Ok(options.modules.clone());
    }
    let marked = preview_sources(&Options { modules: Vec::new(), ..options.clone() })?;
    let marked = marked.into_iter().map(|module| module.name).filter(|it| linked.contains_key(it));
    let others = options.modules.iter().filter(|&name| !linked.contains_key(name)).cloned();
    let modules: Vec<_> = marked.chain(others).collect();
    Ok(if modules.is_empty() { options.modules.clone() } else { modules })
}

impl Modules {
    /// Keeps `roots`, the modules that provide services, and all that those require.
    pub fn find<'a>(
        classes: impl Iterator<Item = &'a PathBuf>,
        release: u32,
        roots: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let (mut all, mut unnamed) = (BTreeMap::new(), Vec::new());
        let classes: Result<Vec<_>, _> = classes.map(|given| expand_classes(given)).collect();
        for path in classes?.into_iter().flatten() {
            let container = Container::open(&path)?.for_release(release)?;
            let Some(descriptor) = container.descriptor()? else {
                unnamed.push(path);
                continue;
            };
            all.entry(descriptor.name.clone()).or_insert(Module { container, descriptor });
        }
        let providers = all.iter().filter(|(_, module)| !module.descriptor.provides.is_empty());
        let mut wanted: Vec<String> = providers.map(|(name, _)| name.clone()).collect();
        wanted.extend(roots.map(String::from));
        let mut named = BTreeMap::new();
        while let Some(name) = wanted.pop() {
            let Some(module) = all.remove(&name) else { continue };
            let required = module.descriptor.requires.iter().filter(|it| !it.is_static);
            wanted.extend(required.map(|it| it.module.clone()));
            named.insert(name, module);
        }
        Ok(Self { named, unnamed })
    }

    /// What jlink is to be given for each module.
    pub fn skeletons(&self) -> Result<BTreeMap<&str, Skeleton>> {
        // jlink checks recorded hashes against the real files.
        let hashed = self.named.values().any(|module| module.descriptor.hashes.is_some());
        let skeletons =
            self.named.iter().map(|(name, it)| Ok((name.as_str(), it.skeleton(hashed)?)));
        skeletons.collect()
    }
}

impl Module {
    /// The files that an image holds of it, besides the descriptor. Like jlink, it leaves out
    /// signatures, which no image checks.
    pub fn content(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let names = self.container.names()?.into_par_iter();
        let files = names.filter(|name| name != DESCRIPTOR && !is_signature(name)).map(|name| {
            let bytes = self.container.read(&name)?.unwrap_or_default().into_owned();
            Ok((name, bytes))
        });
        files.collect()
    }

    fn skeleton(&self, hashed: bool) -> Result<Skeleton> {
        let path = self.container.path();
        // A jmod also brings libraries, commands and configuration.
        if path.is_file() && (hashed || Archive::open(path)?.is_jmod()) {
            let hash = blake3::Hasher::new().update_reader(fs_err::File::open(path)?)?.finalize();
            return Ok(Skeleton::Whole { path: path.into(), hash: hash.into() });
        }
        let names = self.container.names()?;
        let folders = names.iter().filter_map(|name| Some(name.rsplit_once('/')?.0));
        let is_package =
            |folder: &&str| !folder.contains(['-', '.', '\\']) && !folder.starts_with('/');
        let packages = folders.filter(is_package).map(String::from).collect();
        let descriptor = self.container.read(DESCRIPTOR)?.unwrap_or_default().into_owned();
        Ok(Skeleton::Outline { descriptor, packages })
    }
}

fn is_signature(name: &str) -> bool {
    name.strip_prefix("META-INF/").is_some_and(|file| {
        let signs = [".SF", ".RSA", ".DSA", ".EC"].iter().any(|ending| file.ends_with(ending));
        signs && !file.contains('/')
    })
}

#[derive(serde::Serialize)]
pub enum Skeleton {
    Outline {
        descriptor: Vec<u8>,
        packages: BTreeSet<String>,
    },
    Whole {
        #[serde(skip)]
        path: PathBuf,
        hash: [u8; 32],
    },
}

impl Skeleton {
    /// Writes the skeleton of `module` into a folder for jlink's module path.
    pub fn write(&self, module_path: &Path, module: &str) -> Result<()> {
        match self {
            Self::Outline { descriptor, packages } => {
                let folder = module_path.join(module);
                files::write(&folder.join(DESCRIPTOR), descriptor)?;
                for package in packages {
                    files::write(&folder.join(package).join("placeholder"), "")?;
                }
            }
            Self::Whole { path, .. } => {
                let kind = if Archive::open(path)?.is_jmod() { "jmod" } else { "jar" };
                fs_err::create_dir_all(module_path)?;
                fs_err::copy(path, module_path.join(module).with_added_extension(kind))?;
            }
        }
        Ok(())
    }
}
