//! Looking up, listing and reading an image's files.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::format::{ByteOrder, Header, Location, MODULES, encoded};
use crate::container::MODULE_INFO;
use crate::input::Input;
use crate::{Error, Overlay, PREVIEW_PREFIX, Result, limits};

/// Whether the JVM runs with `--enable-preview`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Overlays are hidden.
    Regular,
    /// A file of the overlay stands in for the regular one.
    Preview,
}

/// A file in an image.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// The module that holds it.
    pub module: Cow<'a, str>,
    /// Its path in the module, such as `java/lang/Object.class`.
    pub name: String,
    pub(super) location: Location,
}

impl Entry<'_> {
    /// The size of its content.
    pub fn size(&self) -> u64 {
        self.location.size
    }

    /// The bytes that it takes in the image.
    pub fn stored_size(&self) -> u64 {
        self.location.stored_size()
    }

    /// Whether it is stored compressed.
    pub fn is_compressed(&self) -> bool {
        self.location.compressed_size != 0
    }

    /// Whether it belongs to its module's overlay.
    pub fn is_preview(&self) -> bool {
        self.location.flags & Location::IS_PREVIEW_VERSION != 0
    }
}

/// A jimage file, such as a JDK's `lib/modules`, in format 1.0 or 1.1. Many threads can read
/// from it at once.
pub struct Image {
    pub(super) input: Input,
    pub(super) header: Header,
}

impl Image {
    /// Opens an image, given as a file or as the folder of its JDK. This maps the file and reads
    /// its header, and nothing more.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let expected = "a jimage or the folder of a JDK";
        let in_jdk = Self::path_in_jdk(&path);
        let input = Input::open(in_jdk.as_deref().unwrap_or(path.as_ref()), expected)?;
        let Some(order) = ByteOrder::of_image(&input.bytes) else {
            return Err(Error::WrongKind { path: input.path, expected });
        };
        let cut_short = |input: &Input| input.damaged("it is cut short, within its index");
        let header = Header::parse(order, &input.bytes).ok_or_else(|| cut_short(&input))?;
        let image = Self { input, header };
        let (major, minor) = image.version();
        if major != 1 || minor > 1 {
            return Err(image.input.unsupported(format!("jimage format {major}.{minor}")));
        }
        image.input.within("the number of entries", header.slots.into(), limits::ENTRIES)?;
        if header.index_length() > image.size() {
            return Err(cut_short(&image.input));
        }
        Ok(image)
    }

    /// The image of the JDK or runtime image in `folder`, which may be a macOS bundle.
    pub fn path_in_jdk(folder: impl AsRef<Path>) -> Option<PathBuf> {
        let paths = ["lib/modules", "Contents/Home/lib/modules"].into_iter();
        paths.map(|path| folder.as_ref().join(path)).find(|path| path.is_file())
    }

    /// The file that is read.
    pub fn path(&self) -> &Path {
        &self.input.path
    }

    /// The file's size.
    pub fn size(&self) -> u64 {
        self.input.bytes.len() as u64
    }

    /// The size of everything before the content.
    pub fn index_size(&self) -> u64 {
        self.header.index_length()
    }

    /// The format's major and minor version.
    pub fn version(&self) -> (u32, u32) {
        (self.header.version >> 16, self.header.version & 0xFFFF)
    }

    /// Whether the format has overlays, as 1.1 does.
    pub fn has_preview_mode(&self) -> bool {
        self.version() >= (1, 1)
    }

    /// The order of the bytes in its integers.
    pub fn byte_order(&self) -> ByteOrder {
        self.header.order
    }

    /// The content that a JVM in this mode gets for a module's file.
    pub fn read(&self, module: &str, name: &str, mode: Mode) -> Result<Option<Cow<'_, [u8]>>> {
        if self.has_preview_mode() {
            if name.starts_with(PREVIEW_PREFIX) {
                return Ok(None);
            }
            if mode == Mode::Preview
                && let Some(bytes) = self.read_stored(module, &format!("{PREVIEW_PREFIX}{name}"))?
            {
                return Ok(Some(bytes));
            }
        }
        self.read_stored(module, name)
    }

    /// The content that is stored under a name, which may start with [`PREVIEW_PREFIX`].
    pub fn read_stored(&self, module: &str, name: &str) -> Result<Option<Cow<'_, [u8]>>> {
        self.find_file(module, name)?.map(|location| self.decompressed(&location)).transpose()
    }

    /// The content of one of this image's entries.
    pub fn content(&self, entry: &Entry) -> Result<Cow<'_, [u8]>> {
        self.decompressed(&entry.location)
    }

    /// The names of the modules, sorted.
    pub fn modules(&self) -> Result<Vec<String>> {
        let (mut modules, mut seen) = (BTreeSet::new(), foldhash::HashSet::default());
        let is_new = |location: &Location| seen.insert(location.module);
        self.for_each_picked(is_new, |_, name, _| {
            modules.extend(name.is_file().then_some(name.module));
            Ok(())
        })?;
        modules.into_iter().map(|module| Ok(self.text(module)?.into_owned())).collect()
    }

    /// Refuses a module that the image lacks, with a suggestion.
    pub fn require_module(&self, module: &str) -> Result<()> {
        if self.find_file(module, MODULE_INFO)?.is_some() {
            return Ok(());
        }
        Err(Error::unknown_module(self.path(), module, &self.modules()?))
    }

    /// Every file under its stored name, overlays included, sorted by module and name.
    pub fn entries(&self) -> Result<Vec<Entry<'_>>> {
        self.entries_where(|_| true)
    }

    /// The part of [`Self::entries`] that is in one module.
    pub fn module_entries(&self, module: &str) -> Result<Vec<Entry<'_>>> {
        let module = encoded(module);
        self.entries_where(|location| self.is_in(location, &module))
    }

    /// Every file that a JVM in this mode sees, under the name it sees, sorted.
    pub fn view(&self, mode: Mode) -> Result<Vec<Entry<'_>>> {
        let mut entries = self.entries()?;
        if !self.has_preview_mode() {
            return Ok(entries);
        }
        let in_overlay = |entry: &mut Entry| entry.name.starts_with(PREVIEW_PREFIX);
        let mut overlays: Vec<_> = entries.extract_if(.., in_overlay).collect();
        if mode == Mode::Regular {
            return Ok(entries);
        }
        for entry in &mut overlays {
            entry.name.drain(..PREVIEW_PREFIX.len());
        }
        overlays.retain(|entry| !entry.name.starts_with(PREVIEW_PREFIX));
        // The sort is stable, so of two with one name the overlay's comes first, and stays.
        overlays.append(&mut entries);
        overlays.sort_by(|a, b| (&a.module, &a.name).cmp(&(&b.module, &b.name)));
        overlays.dedup_by(|a, b| a.name == b.name && a.module == b.module);
        Ok(overlays)
    }

    /// Whether a module has an overlay. Unlike [`Self::overlay`], this takes one lookup.
    pub fn has_overlay(&self, module: &str) -> Result<bool> {
        let folder = format!("{module}/{}", PREVIEW_PREFIX.trim_end_matches('/'));
        Ok(self.find(MODULES, &encoded(&folder))?.is_some())
    }

    /// A module's overlay.
    pub fn overlay(&self, module: &str) -> Result<Overlay> {
        self.require_module(module)?;
        let mut overlay = Overlay::new();
        for entry in self.overlay_entries(module)? {
            overlay.insert(&entry.name[PREVIEW_PREFIX.len()..], self.content(&entry)?)?;
        }
        Ok(overlay)
    }

    pub(super) fn overlay_entries(&self, module: &str) -> Result<Vec<Entry<'_>>> {
        let module = encoded(module);
        let flags = if self.has_preview_mode() { Location::IS_PREVIEW_VERSION } else { 0 };
        let mut entries =
            self.entries_where(|it| it.flags & flags == flags && self.is_in(it, &module))?;
        entries.retain(|entry| entry.name.starts_with(PREVIEW_PREFIX));
        Ok(entries)
    }

    fn entries_where(&self, pick: impl Fn(&Location) -> bool) -> Result<Vec<Entry<'_>>> {
        let mut entries = Vec::new();
        self.for_each_picked(pick, |_, name, location| {
            if name.is_file() {
                let path = match String::from_utf8(name.path().concat()) {
                    Ok(path) => path,
                    Err(error) => self.text(error.as_bytes())?.into_owned(),
                };
                entries.push(Entry { module: self.text(name.module)?, name: path, location });
            }
            Ok(())
        })?;
        entries.sort_by(|a, b| a.module.cmp(&b.module));
        for module in entries.chunk_by_mut(|a, b| a.module == b.module) {
            module.sort_by(|a, b| a.name.cmp(&b.name));
        }
        Ok(entries)
    }
}
