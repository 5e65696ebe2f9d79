//! jmods, and the hashes that one records of others.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use previewgen_classfile::ModuleDescriptor;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::container::{JMOD_CLASSES, MODULE_INFO, parse_descriptor};
use crate::error::At;
use crate::packages::check_overlay;
use crate::{Archive, Container, Error, Overlay, Overlays, PREVIEW_PREFIX, Result, Rewrite};

/// Files are inflated side by side, this many at a time.
const BATCH: usize = 256;

/// Writes the jmod `input` to `output` with its overlay replaced, and tells whether that
/// differed. If another jmod records its hash, jlink will reject the pair: see
/// [`jmod_recording_hash_of`] and [`pack_jmods`].
pub fn pack_jmod(
    input: impl AsRef<Path>,
    module: &str,
    overlay: &Overlay,
    output: impl AsRef<Path>,
) -> Result<bool> {
    let mut jmod = Jmod::open(input.as_ref())?;
    if jmod.descriptor.name != module {
        return Err(Error::unknown_module(input.as_ref(), module, [&jmod.descriptor.name]));
    }
    jmod.set_overlay(overlay)?;
    jmod.rewrite().write(output)
}

/// Replaces overlays in a folder of jmods, such as a JDK's `jmods`, and renews the hashes that
/// the others record of them. Writes only the jmods that change into `output`, which may be
/// `input`, and returns their file names. Each is replaced atomically, once all are written.
pub fn pack_jmods(
    input: impl AsRef<Path>,
    overlays: &Overlays,
    output: impl AsRef<Path>,
) -> Result<Vec<PathBuf>> {
    let (input, output) = (input.as_ref(), output.as_ref());
    let mut jmods = open_all(input)?;
    for (module, overlay) in overlays {
        let Some(jmod) = jmods.get_mut(module) else {
            return Err(Error::unknown_module(input, module, jmods.keys()));
        };
        jmod.set_overlay(overlay)?;
    }

    // A jmod that records a new hash changes too, and its own may be recorded in turn.
    let mut pending: BTreeSet<String> = overlays.keys().cloned().collect();
    let mut changed = pending.clone();
    for _ in 0..jmods.len() {
        for module in std::mem::take(&mut pending) {
            if !jmods.values().any(|jmod| jmod.records(&module)) {
                continue;
            }
            let hash = jmods[&module].hash()?;
            for (name, recorder) in jmods.iter_mut().filter(|(_, jmod)| jmod.records(&module)) {
                recorder.record(&module, &hash)?;
                pending.insert(name.clone());
                changed.insert(name.clone());
            }
        }
    }
    changed.retain(|module| !jmods[module].rewrite().is_unchanged());
    if changed.is_empty() {
        return Ok(Vec::new());
    }

    std::fs::create_dir_all(output).at(output)?;
    let staging = tempfile::Builder::new().prefix("_the.").tempdir_in(output).at(output)?;
    let written = changed.par_iter().map(|module| {
        let name = PathBuf::from(&jmods[module].file_name);
        jmods[module].rewrite().write(staging.path().join(&name)).map(|_| name)
    });
    let names: Vec<_> = written.collect::<Result<_>>()?;
    for name in &names {
        std::fs::rename(staging.path().join(name), output.join(name)).at(&output.join(name))?;
    }
    Ok(names)
}

/// The jmod in `folder`, if any, that records the hash of `module`. Files that are not sound
/// jmods are passed over, as the folder may hold anything.
pub fn jmod_recording_hash_of(folder: impl AsRef<Path>, module: &str) -> Result<Option<PathBuf>> {
    let mut paths = jmod_paths(folder.as_ref())?.into_iter();
    Ok(paths.find(|path| Jmod::open(path).is_ok_and(|jmod| jmod.records(module))))
}

fn jmod_paths(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let entries = folder.read_dir().at(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = entries.collect::<std::io::Result<BTreeSet<_>>>().at(folder)?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jmod"));
    Ok(paths)
}

fn open_all<'a>(folder: &Path) -> Result<BTreeMap<String, Jmod<'a>>> {
    let mut jmods = BTreeMap::new();
    for path in jmod_paths(folder)? {
        let jmod = Jmod::open(&path)?;
        if let Some(twin) = jmods.insert(jmod.descriptor.name.clone(), jmod) {
            let what = format!("a second jmod for module {}", twin.descriptor.name);
            return Err(Error::Unsupported { path, what });
        }
    }
    Ok(jmods)
}

/// A jmod, and what is to change in it.
struct Jmod<'a> {
    archive: Arc<Archive>,
    file_name: OsString,
    descriptor: ModuleDescriptor,
    module_info: Vec<u8>,
    overlay: Option<&'a Overlay>,
}

impl<'a> Jmod<'a> {
    fn open(path: &Path) -> Result<Self> {
        let archive = Archive::open(path)?;
        let module_info = archive.read_once(&format!("{JMOD_CLASSES}{MODULE_INFO}"))?;
        let Some(module_info) = module_info.filter(|_| archive.is_jmod()).map(Vec::from) else {
            return Err(Error::WrongKind { path: path.into(), expected: "a jmod" });
        };
        Ok(Self {
            archive: Arc::new(archive),
            file_name: path.file_name().unwrap_or_default().into(),
            descriptor: parse_descriptor(path, &module_info)?,
            module_info,
            overlay: None,
        })
    }

    fn classes(&self) -> Container {
        Container::of_archive(self.archive.clone())
    }

    fn set_overlay(&mut self, overlay: &'a Overlay) -> Result<()> {
        let declared = self.descriptor.packages.clone().unwrap_or_default();
        self.overlay = Some(overlay);
        check_overlay(&self.descriptor.name, declared, || self.classes().names(), overlay)
    }

    fn rewrite(&self) -> Rewrite<'_> {
        let mut rewrite = Rewrite::new(&self.archive);
        rewrite.put(format!("{JMOD_CLASSES}{MODULE_INFO}"), &self.module_info);
        if let Some(overlay) = self.overlay {
            rewrite.replace_folder(&format!("{JMOD_CLASSES}{PREVIEW_PREFIX}"), overlay);
        }
        rewrite
    }

    fn records(&self, module: &str) -> bool {
        self.descriptor.hashes.iter().flat_map(|all| &all.modules).any(|(name, _)| name == module)
    }

    fn record(&mut self, module: &str, hash: &[u8]) -> Result<()> {
        if let Some(hashes) = &self.descriptor.hashes {
            for (_, place) in hashes.modules.iter().filter(|(name, _)| name == module) {
                if hashes.algorithm != "SHA-256" || place.len() != hash.len() {
                    let what = format!("recording hashes with {}", hashes.algorithm);
                    return Err(self.archive.input.unsupported(what));
                }
                self.module_info[place.clone()].copy_from_slice(hash);
            }
        }
        Ok(())
    }

    /// The hash of the changed jmod: of each name and content in `classes/`, in Java's order.
    fn hash(&self) -> Result<Vec<u8>> {
        let classes = self.classes();
        let own_overlay = self.overlay.is_none().then(|| classes.overlay()).transpose()?;
        let overlay = self.overlay.or(own_overlay.as_ref()).into_iter().flat_map(Overlay::iter);
        let regular = classes.names()?.into_iter().map(|name| {
            let new = (name == MODULE_INFO).then_some(&self.module_info[..]);
            (name, new)
        });
        let preview = overlay.map(|(name, new)| (format!("{PREVIEW_PREFIX}{name}"), Some(new)));
        let mut files: Vec<_> = regular.chain(preview).collect();
        files.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));

        let mut hasher = Sha256::new();
        for batch in files.chunks(BATCH) {
            let contents = batch.par_iter().map(|(name, new)| match new {
                Some(new) => Ok((*new).into()),
                None => classes.read(name).map(Option::unwrap_or_default),
            });
            for ((name, _), content) in batch.iter().zip(contents.collect::<Result<Vec<_>>>()?) {
                hasher.update(name);
                hasher.update(content);
            }
        }
        Ok(hasher.finalize().to_vec())
    }
}
