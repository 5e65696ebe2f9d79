//! A JDK's `lib/ct.sym`, which `javac --release` compiles against.
//!
//! Its entries are `RELEASES/module/path.sig`. `RELEASES` has a character for each release that
//! the entry serves: a digit in base 36, or `@` for the current release with preview features.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::{Archive, Image, Overlay, Overlays, Result, Rewrite};

const PREVIEW: char = '@';

/// Writes the `ct.sym` at `input` to `output`, so that `javac --release N --enable-preview` sees
/// these overlays, and tells whether anything differed. `base` is the image that `input` agrees
/// with, and `release` is their JDK's feature release.
pub fn pack_ct_sym(
    input: impl AsRef<Path>,
    release: u32,
    base: &Image,
    overlays: &Overlays,
    output: impl AsRef<Path>,
) -> Result<bool> {
    let archive = Archive::open(input)?;
    let digit = char::from_digit(release, 36)
        .ok_or_else(|| archive.input.unsupported(format!("release {release}")))?;
    let mut rewrite = Rewrite::new(&archive);
    for (module, new) in overlays {
        let old = base.overlay(module)?;
        if old != *new {
            Module::of(&archive, module, digit.to_ascii_uppercase()).change(
                &old,
                new,
                &mut rewrite,
            )?;
        }
    }
    rewrite.write(output)
}

/// One module's entries: for each path, the `RELEASES` folder that has it.
struct Module<'a> {
    archive: &'a Archive,
    name: &'a str,
    regular: HashMap<&'a str, &'a str>,
    preview: HashMap<&'a str, &'a str>,
}

impl<'a> Module<'a> {
    fn of(archive: &'a Archive, name: &'a str, release: char) -> Self {
        let mut module = Self { archive, name, regular: HashMap::new(), preview: HashMap::new() };
        let entries = archive.names().filter_map(|entry| {
            let (releases, rest) = entry.split_once('/')?;
            Some((rest.strip_prefix(name)?.strip_prefix('/')?, releases))
        });
        for (path, releases) in entries {
            if releases.contains(release) {
                module.regular.insert(path, releases);
            }
            if releases.contains(PREVIEW) {
                module.preview.insert(path, releases);
            }
        }
        module
    }

    fn change(&self, old: &Overlay, new: &'a Overlay, rewrite: &mut Rewrite<'a>) -> Result<()> {
        // Internal packages are left out of ct.sym, and stay out.
        let packages: HashSet<_> = self.preview.keys().map(|path| package(path)).collect();
        for (name, class) in new.iter().filter(|&(name, class)| old.get(name) != Some(class)) {
            if let Some(path) = signature_path(name)
                && packages.contains(package(&path))
            {
                self.leave_preview(&path, rewrite)?;
                rewrite.put(self.entry(PREVIEW, &path), class);
            }
        }
        for path in old.names().filter(|name| new.get(name).is_none()).filter_map(signature_path) {
            match self.regular.get(path.as_str()) {
                Some(releases) if releases.contains(PREVIEW) => {}
                Some(releases) => {
                    let regular = self.archive.read_once(&self.entry(releases, &path))?;
                    rewrite.put(self.entry(PREVIEW, &path), regular.unwrap_or_default());
                }
                None => self.leave_preview(&path, rewrite)?,
            }
        }
        Ok(())
    }

    /// Takes an entry out of the preview view, and leaves it to the releases that share it.
    /// javac would otherwise pick either of two entries.
    fn leave_preview(&self, path: &str, rewrite: &mut Rewrite<'a>) -> Result<()> {
        if let Some(releases) = self.preview.get(path) {
            let (entry, others) = (self.entry(releases, path), releases.replace(PREVIEW, ""));
            if others.is_empty() {
                rewrite.remove(entry);
            } else {
                rewrite.rename(&entry, self.entry(others, path))?;
            }
        }
        Ok(())
    }

    fn entry(&self, releases: impl std::fmt::Display, path: &str) -> String {
        format!("{releases}/{}/{path}", self.name)
    }
}

/// A whole class file serves as its own signature. A module's descriptor has no preview version.
fn signature_path(name: &str) -> Option<String> {
    let class = name.strip_suffix(".class").filter(|class| class.contains('/'))?;
    Some(format!("{class}.sig"))
}

fn package(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(package, _)| package)
}
