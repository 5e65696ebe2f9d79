//! What `diff` compares: each preview source with its regular twin, or with another overlay.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::bail;
use jimage_overlay::{Archive, Overlay, PREVIEW_PREFIX};
use previewgen_gensrc::{SourceFile, Sources};
use previewgen_pipeline::{Options, PreviewSource, SourceKind, open_sources, preview_sources};

use crate::marking::chosen_modules;

const GENERATED: &str = "support/gensrc-valueclasses";

/// Two versions of a source. `None` means that it does not exist on that side.
pub struct Change {
    pub module: String,
    /// Its path within the module.
    pub name: String,
    pub name_in_root: String,
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
}

/// Each source that differs between the regular build and the preview build.
pub fn with_regular(options: &Options) -> anyhow::Result<Vec<Change>> {
    let has_hand_written = !options.preview_sources.is_empty();
    let sources = has_hand_written.then(|| open_sources(options)).transpose()?;
    let mut changes = Vec::new();
    for module in preview_sources(options)? {
        for file in module.files.into_iter().filter(PreviewSource::is_java) {
            let (name_in_root, old) = match (&sources, file.kind) {
                (Some(sources), SourceKind::HandWritten) => {
                    regular_twin(sources, &module.name, &file.name)?
                }
                _ => (file.name_in_root, Some(file.regular)),
            };
            let (module, name, new) = (module.name.clone(), file.name, Some(file.preview));
            changes.push(Change { module, name, name_in_root, old, new });
        }
    }
    changes.retain(|change| change.old != change.new);
    Ok(changes)
}

/// Each source that differs between what preview mode runs in a JDK or BUILD, and would run here.
pub fn with_other(options: &Options, other: &Path) -> anyhow::Result<Vec<Change>> {
    let other = Other::open(other)?;
    let sources = open_sources(options)?;
    let built = preview_sources(options)?.into_iter();
    let mut modules: BTreeMap<_, _> = built.map(|module| (module.name, module.files)).collect();
    // A module that has lost its last marker differs too.
    let held = sources.modules();
    for module in chosen_modules(&sources, &options.modules).unwrap_or_default() {
        if held.contains(&module) {
            modules.entry(module.into()).or_default();
        }
    }

    let mut changes = Vec::new();
    for (module, files) in modules {
        let mut theirs = other.overlay(&module)?;
        let has_their_regular = other.read(&module, "module-info.java")?.is_some();
        for file in files.into_iter().filter(PreviewSource::is_java) {
            let (name_in_root, twin) = regular_twin(&sources, &module, &file.name)?;
            let old = match theirs.remove(&file.name) {
                Some(preview) => Some(preview),
                None if has_their_regular => other.read(&module, &file.name)?,
                // A patch's twin is the patch itself, so all of it is shown.
                None => twin.filter(|_| file.kind != SourceKind::Patched),
            };
            let (module, name, new) = (module.clone(), file.name, Some(file.preview));
            changes.push(Change { module, name, name_in_root, old, new });
        }
        for (name, old) in theirs {
            let (name_in_root, new) = regular_twin(&sources, &module, &name)?;
            changes.push(Change {
                module: module.clone(),
                name,
                name_in_root,
                old: Some(old),
                new,
            });
        }
    }
    changes.retain(|change| change.old != change.new);
    changes.sort_by(|a, b| (&a.module, &a.name).cmp(&(&b.module, &b.name)));
    Ok(changes)
}

/// A regular source's path within its root, and its content; or the path that it would have.
fn regular_twin(
    sources: &Sources,
    module: &str,
    name: &str,
) -> anyhow::Result<(String, Option<Vec<u8>>)> {
    if let Some(file) = sources.find(module, name)? {
        return Ok((file.name_in_root(), Some(file.read_to_vec()?)));
    }
    let descriptor = sources.find(module, "module-info.java")?;
    let beside = |file: SourceFile| file.name_in_root().replace(file.name(), name);
    Ok((descriptor.map_or_else(|| name.into(), beside), None))
}

/// The sources of a JDK, or of a BUILD and the JDK derived in it.
struct Other {
    generated: Option<PathBuf>,
    src_zip: Option<Archive>,
}

impl Other {
    fn open(path: &Path) -> anyhow::Result<Self> {
        let is_build = [GENERATED, "support/previewgen"].iter().any(|it| path.join(it).is_dir());
        let homes = ["", "Contents/Home", "images/jdk"].map(|home| path.join(home));
        let src_zip = homes.iter().map(|home| home.join("lib/src.zip")).find(|zip| zip.is_file());
        if !is_build && src_zip.is_none() {
            bail!("{} is neither a JDK with lib/src.zip nor previewgen's output", path.display());
        }
        let generated = is_build.then(|| path.join(GENERATED));
        Ok(Self { generated, src_zip: src_zip.map(Archive::open).transpose()? })
    }

    fn overlay(&self, module: &str) -> anyhow::Result<BTreeMap<String, Vec<u8>>> {
        let mut files = BTreeMap::new();
        let prefix = format!("{module}/{PREVIEW_PREFIX}");
        let names = self.src_zip.iter().flat_map(Archive::names);
        for name in names.filter_map(|name| name.strip_prefix(&prefix)) {
            let source = self.read(module, &format!("{PREVIEW_PREFIX}{name}"))?;
            files.extend(source.map(|source| (name.to_owned(), source)));
        }
        let generated = self.generated.as_ref().map(|folder| folder.join(module));
        if let Some(folder) = generated.filter(|folder| folder.is_dir()) {
            let generated = Overlay::from_dir(folder)?;
            files.extend(generated.iter().map(|(name, source)| (name.into(), source.into())));
        }
        files.retain(|name, _| name.ends_with(".java"));
        Ok(files)
    }

    fn read(&self, module: &str, name: &str) -> anyhow::Result<Option<Vec<u8>>> {
        let Some(zip) = &self.src_zip else { return Ok(None) };
        Ok(zip.read(&format!("{module}/{name}"))?.map(Vec::from))
    }
}
