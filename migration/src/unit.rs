//! One place that holds classes: an overlay, a module of the JDK, or an entry of `--classes`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use aho_corasick::{AhoCorasick, MatchKind};
use jimage_overlay::{Container, Image, PREVIEW_PREFIX};
use previewgen_classfile::{ClassFile, ModuleDescriptor};

use crate::{Error, Module, Result, dotted};

pub(crate) struct Unit<'p> {
    /// The module's name if it was built or is the JDK's, and otherwise the file's.
    pub name: String,
    pub path: PathBuf,
    pub is_overlay: bool,
    pub built: Option<&'p Module>,
    pub store: Store,
}

pub(crate) enum Store {
    /// A module of the JDK, or its own overlay.
    Jdk(Arc<JdkImage>),
    Files {
        container: Container,
        patches_the_jdk: bool,
    },
}

/// The JDK's `lib/modules`, listed at most once for all of its modules.
pub(crate) struct JdkImage {
    pub image: Image,
    names: OnceLock<BTreeMap<String, Vec<String>>>,
}

impl JdkImage {
    pub fn open(home: &Path) -> Result<Arc<Self>> {
        Ok(Arc::new(Self { image: Image::open(home.join("lib/modules"))?, names: OnceLock::new() }))
    }

    fn names(&self, module: &str) -> Result<&[String]> {
        if self.names.get().is_none() {
            let mut names = BTreeMap::<_, Vec<_>>::new();
            for entry in self.image.entries()? {
                names.entry(entry.module).or_default().push(entry.name);
            }
            self.names
                .get_or_init(|| names.into_iter().map(|(it, list)| (it.into(), list)).collect());
        }
        Ok(self.names.get().and_then(|names| names.get(module)).map_or(&[], Vec::as_slice))
    }
}

impl<'p> Unit<'p> {
    pub fn is_jdk(&self) -> bool {
        matches!(self.store, Store::Jdk(_) | Store::Files { patches_the_jdk: true, .. })
    }

    /// The classes, without `.class`.
    pub fn class_names(&self) -> Result<Vec<String>> {
        let class = |file: &str| {
            let name = file.strip_suffix(".class")?;
            (name != "module-info" && !name.starts_with("META-INF/")).then(|| name.to_owned())
        };
        Ok(match &self.store {
            Store::Jdk(jdk) => {
                let names = jdk.names(&self.name)?.iter();
                names.filter_map(|name| class(name.strip_prefix(self.prefix())?)).collect()
            }
            Store::Files { container, .. } => {
                container.names()?.iter().filter_map(|it| class(it)).collect()
            }
        })
    }

    pub fn class(&'p self, name: &str) -> Result<Option<Loaded<'p>>> {
        let file = format!("{}{name}.class", self.prefix());
        let bytes = match &self.store {
            Store::Jdk(jdk) => jdk.image.read_stored(&self.name, &file)?,
            Store::Files { container, .. } => container.read(&file)?,
        };
        Ok(bytes.map(|bytes| Loaded { unit: self, name: name.into(), bytes }))
    }

    /// A class that `class_names` gave.
    pub fn listed(&'p self, name: &str) -> Result<Loaded<'p>> {
        let gone = || Error::Vanished(self.path.join(format!("{name}.class")));
        self.class(name)?.ok_or_else(gone)
    }

    pub fn descriptor(&'p self) -> Result<Option<ModuleDescriptor>> {
        let Some(file) = self.class("module-info")? else { return Ok(None) };
        file.inspect(|_| Ok(Some(ModuleDescriptor::parse(&file.bytes)?)))
    }

    /// Whether this unit's code can name the public classes of a package of `overlay`'s module.
    /// Code outside the JDK can be given access to anything.
    pub fn can_see(&self, overlay: &Unit, package: &str) -> Result<bool> {
        let Store::Jdk(jdk) = &self.store else { return Ok(true) };
        if !overlay.is_jdk() || self.name == overlay.name {
            return Ok(overlay.is_jdk());
        }
        let Some(bytes) = jdk.image.read_stored(&overlay.name, "module-info.class")? else {
            return Ok(true);
        };
        let (exports, package) = (ModuleDescriptor::parse(&bytes)?.exports, dotted(package));
        let export = exports.iter().find(|export| export.package == package);
        Ok(export.is_some_and(|export| export.to.is_empty() || export.to.contains(&self.name)))
    }

    fn prefix(&self) -> &'static str {
        if self.is_overlay && matches!(self.store, Store::Jdk(_)) { PREVIEW_PREFIX } else { "" }
    }
}

/// A class's bytes, and where they come from.
pub(crate) struct Loaded<'p> {
    pub unit: &'p Unit<'p>,
    pub name: String,
    pub bytes: Cow<'p, [u8]>,
}

impl Loaded<'_> {
    /// Parses the class for `examine`, and names it in errors about its content.
    pub fn inspect<T>(&self, examine: impl FnOnce(&ClassFile) -> Result<T>) -> Result<T> {
        let result = ClassFile::parse(&self.bytes).map_err(Error::from).and_then(|it| examine(&it));
        result.map_err(|error| match error {
            Error::Class { file, cause } if file.is_empty() => Error::Class {
                file: format!("{}: {}.class", self.unit.path.display(), self.name),
                cause,
            },
            other => other,
        })
    }

    pub fn is_in(&self, unit: &Unit) -> bool {
        std::ptr::addr_eq(self.unit, unit)
    }
}

/// Tells, much faster than parsing, that a class holds none of some texts as a constant.
pub(crate) struct Needles(Option<AhoCorasick>);

impl Needles {
    pub fn new(texts: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let with_length = |text: &[u8]| [&[text.len() as u8], text].concat();
        let needles = texts.map(|text| with_length(&cesu8::to_java_cesu8(text.as_ref())));
        // Only the leftmost kinds of search use SIMD.
        Self(AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(needles).ok())
    }

    pub fn may_occur_in(&self, class: &Loaded) -> bool {
        self.0.as_ref().is_none_or(|needles| needles.is_match(&*class.bytes))
    }
}
