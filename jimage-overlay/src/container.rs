//! One view over the places where classes are kept.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use previewgen_classfile::ModuleDescriptor;

use crate::manifest::{self, MANIFEST};
use crate::overlay::check_name;
use crate::{Archive, Error, Image, Overlay, PREVIEW_PREFIX, Result, folder};

pub(crate) const JMOD_CLASSES: &str = "classes/";
pub(crate) const MODULE_INFO: &str = "module-info.class";
const VERSIONS: &str = "META-INF/versions/";

/// The classes and resources of a folder, a JAR, a jmod or one module of an image. It only
/// reads, is cheap to clone, and many threads can read from it at once.
#[derive(Clone)]
pub struct Container(Store);

#[derive(Clone)]
enum Store {
    Folder(PathBuf),
    Jar(Arc<Archive>),
    /// A multi-release JAR, and the stored name of each file that a release overrides.
    Release(Arc<Archive>, Arc<BTreeMap<String, String>>),
    Jmod(Arc<Archive>),
    Module(Arc<Image>, String),
}

impl Container {
    /// Opens a folder, a JAR or a jmod, going by content and not by name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.is_dir() {
            return Ok(Self(Store::Folder(path.into())));
        }
        Ok(Self::of_archive(Arc::new(Archive::open(path)?)))
    }

    pub(crate) fn of_archive(archive: Arc<Archive>) -> Self {
        Self(if archive.is_jmod() { Store::Jmod(archive) } else { Store::Jar(archive) })
    }

    /// One module of an image.
    pub fn in_image(image: &Arc<Image>, module: &str) -> Result<Self> {
        image.require_module(module)?;
        Ok(Self(Store::Module(image.clone(), module.into())))
    }

    /// What a JVM of a feature release sees. In a multi-release JAR, files of
    /// `META-INF/versions` up to `release` stand in for the others, and that folder is hidden.
    /// Any other container stays the same.
    pub fn for_release(&self, release: u32) -> Result<Self> {
        let (Store::Jar(jar) | Store::Release(jar, _)) = &self.0 else { return Ok(self.clone()) };
        if !self.is_multi_release()? {
            return Ok(self.clone());
        }
        let versioned = jar.names().filter_map(|stored| {
            let (version, name) = stored.strip_prefix(VERSIONS)?.split_once('/')?;
            let version = version.parse().ok().filter(|version| (8..=release).contains(version))?;
            (!name.starts_with("META-INF/")).then_some((version, name, stored))
        });
        let mut versioned: Vec<_> = versioned.collect();
        versioned.sort_unstable();
        let mut newest = BTreeMap::new();
        newest.extend(versioned.into_iter().map(|(_, name, stored)| (name.into(), stored.into())));
        Ok(Self(Store::Release(jar.clone(), Arc::new(newest))))
    }

    /// The folder or file that is read.
    pub fn path(&self) -> &Path {
        match &self.0 {
            Store::Folder(root) => root,
            Store::Jar(zip) | Store::Release(zip, _) | Store::Jmod(zip) => zip.path(),
            Store::Module(image, _) => image.path(),
        }
    }

    /// The regular files, sorted: all but the overlay and a folder's top-level `_the.*`.
    /// Names in an archive are as its author wrote them: do not join them to a path unchecked.
    pub fn names(&self) -> Result<Vec<String>> {
        let mut names = self.all_names()?;
        names.retain(|name| !name.starts_with(PREVIEW_PREFIX));
        Ok(names)
    }

    fn all_names(&self) -> Result<Vec<String>> {
        let mut names: Vec<String> = match &self.0 {
            Store::Folder(root) => folder::names(root)?,
            Store::Jar(jar) => jar.names().map(Into::into).collect(),
            Store::Release(jar, newest) => {
                let base = jar.names().filter(|name| !name.starts_with(VERSIONS));
                base.map(Into::into).chain(newest.keys().cloned()).collect()
            }
            Store::Jmod(jmod) => {
                let classes = jmod.names().filter_map(|name| name.strip_prefix(JMOD_CLASSES));
                classes.map(Into::into).collect()
            }
            Store::Module(image, module) => {
                image.module_entries(module)?.into_iter().map(|entry| entry.name).collect()
            }
        };
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    /// A file's content, if there is such a file. The overlay never stands in for a regular
    /// file; its own files can be read under [`PREVIEW_PREFIX`].
    pub fn read(&self, name: &str) -> Result<Option<Cow<'_, [u8]>>> {
        match &self.0 {
            Store::Folder(root) => {
                let path = root.join(name);
                let exists = check_name(name).is_ok() && path.is_file();
                exists.then(|| folder::read(&path).map(Cow::Owned)).transpose()
            }
            Store::Jar(jar) => jar.read(name),
            Store::Release(jar, newest) => jar.read(newest.get(name).map_or(name, String::as_str)),
            Store::Jmod(jmod) => jmod.read(&format!("{JMOD_CLASSES}{name}")),
            Store::Module(image, module) => image.read_stored(module, name),
        }
    }

    /// The files under [`PREVIEW_PREFIX`].
    pub fn overlay(&self) -> Result<Overlay> {
        let mut overlay = Overlay::new();
        for stored in self.all_names()? {
            if let Some(name) = stored.strip_prefix(PREVIEW_PREFIX)
                && let Some(bytes) = self.read(&stored)?
            {
                overlay.insert(name, bytes)?;
            }
        }
        Ok(overlay)
    }

    /// What `module-info.class` declares, if there is one.
    pub fn descriptor(&self) -> Result<Option<ModuleDescriptor>> {
        self.read(MODULE_INFO)?.map(|bytes| parse_descriptor(self.path(), &bytes)).transpose()
    }

    /// The text of `META-INF/MANIFEST.MF`.
    pub fn manifest(&self) -> Result<Option<String>> {
        Ok(self.read(MANIFEST)?.map(|bytes| manifest::text(&bytes)))
    }

    /// An attribute of the manifest's main section, such as `Main-Class`.
    pub fn manifest_attribute(&self, name: &str) -> Result<Option<String>> {
        Ok(self.manifest()?.and_then(|text| manifest::main_attribute(&text, name)))
    }

    /// Whether the manifest says `Multi-Release: true`.
    pub fn is_multi_release(&self) -> Result<bool> {
        let value = self.manifest_attribute("Multi-Release")?;
        Ok(value.is_some_and(|value| value.eq_ignore_ascii_case("true")))
    }
}

pub(crate) fn parse_descriptor(container: &Path, bytes: &[u8]) -> Result<ModuleDescriptor> {
    ModuleDescriptor::parse(bytes).map_err(|error| Error::Damaged {
        path: container.into(),
        reason: format!("{MODULE_INFO}: {error}"),
    })
}
