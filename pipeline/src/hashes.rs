//! Digests of the regular classes and tools that a compile reads.

use std::path::{Path, PathBuf};

use jimage_overlay::Container;
use previewgen_classfile::{ClassFile, api_bytes};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::context::Context;
use crate::fingerprint::Digest;
use crate::inputs::locked;

#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
pub(crate) struct Hashes {
    pub content: Digest,
    /// Covers only what javac can see, so it outlasts the rebuild that follows a body edit.
    pub api: Digest,
}

impl Hashes {
    fn of_all(parts: &[(String, Self)]) -> Self {
        let content: Vec<_> = parts.iter().map(|(name, it)| (name, it.content)).collect();
        let mut api: Vec<_> = parts.iter().map(|(name, it)| (name, it.api)).collect();
        api.retain(|(_, digest)| *digest != Digest::default());
        Self { content: Digest::of(&content), api: Digest::of(&api) }
    }
}

/// The digest of what javac sees in a file: zero if nothing, and everything if it is damaged.
pub(crate) fn api_of(name: &str, bytes: &[u8]) -> Digest {
    if !name.ends_with(".class") {
        return if name == "META-INF/MANIFEST.MF" { Digest::of(bytes) } else { Digest::default() };
    }
    match ClassFile::parse(bytes).and_then(|class| api_bytes(&class)) {
        Ok(api) if api.is_empty() => Digest::default(),
        Ok(api) => Digest::of(&api),
        Err(_) => Digest::of(bytes),
    }
}

impl Context<'_> {
    /// The hashes of folders and files. Only an archive that is `own` is opened for its API: the
    /// others are libraries, which seldom change.
    pub fn hashes_of(&self, paths: &[PathBuf], own: Option<&Path>) -> Result<Hashes> {
        let parts = paths.par_iter().map(|path| {
            let hashes = match path.is_dir() {
                true => self.folder_hashes(path)?,
                false => self.file_hashes(path, own == Some(path))?,
            };
            Ok((path.to_string_lossy().into_owned(), hashes))
        });
        Ok(Hashes::of_all(&parts.collect::<Result<Vec<_>>>()?))
    }

    /// What a JDK's compiler and JVM are made of, wherever the JDK is.
    pub fn jdk_digest(&self, home: &Path) -> Result<Digest> {
        let jvm = format!(
            "lib/server/{}jvm{}",
            std::env::consts::DLL_PREFIX,
            std::env::consts::DLL_SUFFIX
        );
        let parts = ["lib/modules", "release", "lib/classlist", &jvm].into_par_iter();
        let parts = parts.map(|name| Ok(self.file_hashes(&home.join(name), false)?.content));
        Ok(Digest::of(&parts.collect::<Result<Vec<_>>>()?))
    }

    fn folder_hashes(&self, folder: &Path) -> Result<Hashes> {
        if let Some(known) = locked(&self.folder_hashes).get(folder) {
            return Ok(*known);
        }
        let is_regular = |name: &str| {
            let is_build_state = name.rsplit('/').next().is_some_and(|it| it.starts_with("_the."));
            !is_build_state
                && !name.ends_with("META-INF/preview")
                && !self.layout.is_output(&folder.join(name))
        };
        let files = self.inputs.walk(folder, is_regular)?.into_par_iter();
        let parts = files.map(|(name, path)| Ok((name, self.file_hashes(&path, false)?)));
        let hashes = Hashes::of_all(&parts.collect::<Result<Vec<_>>>()?);
        locked(&self.folder_hashes).insert(folder.into(), hashes);
        Ok(hashes)
    }

    fn file_hashes(&self, path: &Path, is_opened: bool) -> Result<Hashes> {
        self.cache.hashes.get(path, self.inputs.note(path), || {
            let extension = path.extension().unwrap_or_default();
            match read_hashes(path, extension == "class") {
                Ok(hashes) if is_opened => Ok(Hashes { api: archive_api(path)?, ..hashes }),
                Ok(hashes) => Ok(hashes),
                // A host build may be compiling beside this run.
                Err(_) if !path.exists() => Ok(Hashes::of_all(&[])),
                Err(error) => {
                    Err(std::io::Error::other(format!("{}: {error}", path.display())).into())
                }
            }
        })
    }
}

fn read_hashes(path: &Path, is_class: bool) -> std::io::Result<Hashes> {
    if is_class {
        let bytes = std::fs::read(path)?;
        return Ok(Hashes { content: Digest::of(&bytes), api: api_of(".class", &bytes) });
    }
    let content = Digest::of_file(path)?;
    Ok(Hashes { content, api: content })
}

fn archive_api(path: &Path) -> Result<Digest> {
    let archive = Container::open(path)?;
    let names = archive.names()?;
    let parts = names.par_iter().map(|name| {
        let api = archive.read(name)?.map(|bytes| api_of(name, &bytes)).unwrap_or_default();
        Ok((name.clone(), Hashes { content: api, api }))
    });
    Ok(Hashes::of_all(&parts.collect::<Result<Vec<_>>>()?).api)
}
