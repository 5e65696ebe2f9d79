//! Deciding which of an image's files change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Image, writer};
use crate::container::{MODULE_INFO, parse_descriptor};
use crate::output::{Staged, copy_unchanged};
use crate::overlay::check_name;
use crate::{Error, Overlay, Overlays, PREVIEW_PREFIX, Result, packages};

/// Writes the image `input` to `output` with these modules' overlays replaced, and tells whether
/// they differed. An empty overlay removes the module's; modules that are not named keep theirs.
/// [`Repack::write`] describes the result.
pub fn pack_image(
    input: impl AsRef<Path>,
    overlays: &Overlays,
    output: impl AsRef<Path>,
) -> Result<bool> {
    Repack::with_overlays(&Image::open(input)?, overlays)?.write(output)
}

/// The bulk of a packed image, copied while its overlays are still being compiled.
pub struct Draft<'a> {
    image: &'a Image,
    staged: Staged,
}

impl<'a> Draft<'a> {
    /// Makes a temporary file beside `path`, which must be on the output's file system.
    pub fn new(image: &'a Image, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { image, staged: writer::copy_ahead(image, path.as_ref())? })
    }

    /// Does what [`pack_image`] does, to the same bytes, with little left to copy.
    pub fn pack(self, overlays: &Overlays, output: impl AsRef<Path>) -> Result<bool> {
        let repack = Repack::with_overlays(self.image, overlays)?;
        if repack.is_unchanged() {
            return repack.write(output);
        }
        writer::write(self.image, &repack.changes, self.staged, output.as_ref()).map(|()| true)
    }
}

/// The new content of files, or `None` to remove one, by module and stored name.
pub(super) type Changes<'a> = BTreeMap<(String, String), Option<&'a [u8]>>;

/// Changes to the files of an image, which need no relinking.
pub struct Repack<'a> {
    image: &'a Image,
    changes: Changes<'a>,
    /// The packages of each module that files were put into.
    packages: BTreeMap<String, BTreeSet<String>>,
}

impl<'a> Repack<'a> {
    /// Starts with no changes. Refuses an image in format 1.0.
    pub fn new(image: &'a Image) -> Result<Self> {
        if !image.has_preview_mode() {
            return Err(Error::NoPreviewMode { path: image.path().into() });
        }
        Ok(Self { image, changes: Changes::new(), packages: BTreeMap::new() })
    }

    fn with_overlays(image: &'a Image, overlays: &'a Overlays) -> Result<Self> {
        let mut repack = Self::new(image)?;
        for (module, overlay) in overlays {
            repack.set_overlay(module, overlay)?;
        }
        Ok(repack)
    }

    /// Replaces a module's overlay, which must pass [`check_packages`](crate::check_packages).
    pub fn set_overlay(&mut self, module: &str, overlay: &'a Overlay) -> Result<&mut Self> {
        let declared = self.declared_packages(module)?;
        packages::check_overlay(module, declared, || self.regular_names(module), overlay)?;
        self.changes.retain(|(of, name), _| of != module || !name.starts_with(PREVIEW_PREFIX));
        for entry in self.image.overlay_entries(module)? {
            self.changes.insert((module.into(), entry.name), None);
        }
        for (name, bytes) in overlay.iter() {
            self.change(module, format!("{PREVIEW_PREFIX}{name}"), Some(bytes))?;
        }
        Ok(self)
    }

    /// Adds or replaces a regular file, in a package that the module has. What jlink compiled
    /// from the module's descriptor stays as it is.
    pub fn put(&mut self, module: &str, name: &str, bytes: &'a [u8]) -> Result<&mut Self> {
        check_name(name)?;
        if !self.packages.contains_key(module) {
            let mut packages = packages::packages_of(&self.regular_names(module)?);
            packages.extend(self.declared_packages(module)?);
            self.packages.insert(module.into(), packages);
        }
        if packages::first_outside(&self.packages[module], [name]).is_some() {
            return Err(Error::NewPackage { module: module.into(), file: name.into() });
        }
        self.change(module, name.into(), Some(bytes))
    }

    /// Removes a regular file, if it is there.
    pub fn remove(&mut self, module: &str, name: &str) -> Result<&mut Self> {
        self.image.require_module(module)?;
        self.change(module, name.into(), None)
    }

    /// Whether the result would equal the image.
    pub fn is_unchanged(&self) -> bool {
        self.changes.is_empty()
    }

    /// Writes the result, and tells whether it differs from the image. If not, it is an exact
    /// copy. New files are stored without compression.
    ///
    /// The JVM ties CDS archives and AOT caches to nothing but an image's size, so a changed
    /// image is padded to a size that depends on all of its content, and is not the input's.
    pub fn write(&self, output: impl AsRef<Path>) -> Result<bool> {
        if self.is_unchanged() {
            copy_unchanged(&self.image.input, output.as_ref())?;
        } else {
            self.write_padded(output)?;
        }
        Ok(!self.is_unchanged())
    }

    /// Like [`Self::write`], but pads an unchanged image too, such as one fresh from jlink.
    pub fn write_padded(&self, output: impl AsRef<Path>) -> Result<()> {
        let output = output.as_ref();
        writer::write(self.image, &self.changes, Staged::beside(output)?, output)
    }

    fn change(&mut self, module: &str, name: String, new: Option<&'a [u8]>) -> Result<&mut Self> {
        let is_there = self.image.read_stored(module, &name)?.as_deref() == new;
        let key = (module.to_owned(), name);
        if is_there {
            self.changes.remove(&key);
        } else {
            self.changes.insert(key, new);
        }
        Ok(self)
    }

    fn declared_packages(&self, module: &str) -> Result<Vec<String>> {
        self.image.require_module(module)?;
        let bytes = self.image.read_stored(module, MODULE_INFO)?.unwrap_or_default();
        Ok(parse_descriptor(self.image.path(), &bytes)?.packages.unwrap_or_default())
    }

    fn regular_names(&self, module: &str) -> Result<Vec<String>> {
        Ok(self.image.module_entries(module)?.into_iter().map(|entry| entry.name).collect())
    }
}
