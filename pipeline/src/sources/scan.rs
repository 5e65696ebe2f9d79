//! Finding one module's marked files, without reading those that are known to have no marker.

use std::collections::BTreeMap;
use std::sync::Arc;

use previewgen_gensrc::{Markers, SourceFile, Sources};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{ModuleSources, PreviewSource, hand_written};
use crate::context::Context;
use crate::fingerprint::{Digest, Fingerprint};
use crate::manifest::Recipe;
use crate::names::require_module_name;
use crate::{Error, Result, SourceKind};

/// What is known of a source on disk.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Scan {
    Marked,
    /// It has no marker, given the annotations with this digest. `None` stands for no annotations.
    Unmarked(Option<Digest>),
}

pub(super) fn gather(
    context: &Context,
    name: &str,
    recipe: &Arc<Recipe>,
    roots: &Arc<Sources>,
) -> Result<ModuleSources> {
    require_module_name(name)?;
    require_jdk_sources(context, name, roots)?;
    let listing = roots.list(name)?;
    for folder in &listing.folders {
        context.inputs.note(folder);
    }
    let scanner = Scanner {
        context,
        markers: Markers::new(&recipe.annotations),
        annotations: (!recipe.annotations.is_empty()).then(|| Digest::of(&recipe.annotations)),
    };
    let (patches, others): (Vec<_>, Vec<_>) =
        listing.files.into_iter().partition(SourceFile::is_patch);
    let (on_disk, archived): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|file| file.path().is_some());

    let archives: Vec<_> = listing.archives.iter().map(|it| context.inputs.identity(it)).collect();
    let marked_in_archives = scanner.marked_in_archives(name, &archives, &archived)?;
    let archived = archived.iter().filter(|file| is_listed(&marked_in_archives, file));
    let marks = on_disk.par_iter().map_init(Vec::new, |buffer, it| scanner.is_marked(it, buffer));
    let (mut wanted, mut unmarked) = (Vec::from_iter(archived.cloned()), Vec::new());
    let marks = all_or_near_misses(marks)?;
    for (file, is_marked) in on_disk.into_iter().zip(marks) {
        if is_marked { &mut wanted } else { &mut unmarked }.push(file);
    }
    for file in patches.into_iter().chain(listing.resources) {
        file.path().map(|path| context.inputs.note(path));
        wanted.push(file);
    }

    let read = wanted.par_iter().map_init(Vec::new, |buffer, file| scanner.read(file, buffer));
    let read = all_or_near_misses(read)?.into_iter();
    let read = read.chain(hand_written::files(context, recipe, name)?);
    let files: BTreeMap<_, _> = read.map(|file| (file.name.clone(), file)).collect();
    let (files, recipe, roots) = (files.into_values().collect(), recipe.clone(), roots.clone());
    Ok(ModuleSources { name: name.into(), files, recipe, roots, unmarked: unmarked.into() })
}

fn is_listed(sorted_names: &[String], file: &SourceFile) -> bool {
    sorted_names.binary_search_by(|name| name.as_str().cmp(file.name())).is_ok()
}

/// An overlay is replaced whole, so without the JDK's sources its own value classes would vanish.
fn require_jdk_sources(context: &Context, module: &str, roots: &Sources) -> Result<()> {
    match context.jdk_with(module).map(|base| base.jdk.src_zip()) {
        Some(src_zip)
            if !roots.holds_whole(module)
                && !src_zip.is_file()
                && has_jdk_overlay(context, module)? =>
        {
            Err(Error::NoJdkSources { module: module.into(), src_zip })
        }
        _ => Ok(()),
    }
}

pub(super) fn has_jdk_overlay(context: &Context, module: &str) -> Result<bool> {
    let Some(base) = context.jdk_with(module) else { return Ok(false) };
    Ok(base.image.has_overlay(module)?)
}

/// The results in order, unless some failed. Near misses are reported all at once.
pub(super) fn all_or_near_misses<T: Send>(
    results: impl ParallelIterator<Item = Result<T>>,
) -> Result<Vec<T>> {
    let (mut values, mut misses) = (Vec::new(), Vec::new());
    for result in results.map(|result| result.map_err(Box::new)).collect::<Vec<_>>() {
        match result.map_err(|error| *error) {
            Ok(value) => values.push(value),
            Err(Error::NearMisses(more)) => misses.extend(more),
            Err(other) => return Err(other),
        }
    }
    if misses.is_empty() { Ok(values) } else { Err(Error::NearMisses(misses)) }
}

struct Scanner<'a> {
    context: &'a Context<'a>,
    markers: Markers,
    annotations: Option<Digest>,
}

impl Scanner<'_> {
    fn rewrite(&self, file: &SourceFile, source: &[u8]) -> Result<Option<Vec<u8>>> {
        let rewritten = self.markers.rewrite(source);
        rewritten.map_err(|misses| Error::NearMisses(vec![misses.in_file(file)]))
    }

    fn is_marked(&self, file: &SourceFile, buffer: &mut Vec<u8>) -> Result<bool> {
        let mut scan = || {
            Ok(match self.rewrite(file, file.read(buffer)?)? {
                Some(_) => Scan::Marked,
                None => Scan::Unmarked(self.annotations),
            })
        };
        let holds =
            |scan: &Scan| matches!(scan, Scan::Unmarked(under) if *under == self.annotations);
        let scan = match file.path() {
            Some(path) => self.context.cache.scans.get_if(
                path,
                self.context.inputs.note(path),
                holds,
                scan,
            )?,
            None => scan()?,
        };
        Ok(matches!(scan, Scan::Marked))
    }

    fn marked_in_archives(
        &self,
        module: &str,
        archives: &[Digest],
        files: &[SourceFile],
    ) -> Result<Vec<String>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let names: String = files.iter().map(SourceFile::name).collect();
        let inputs = Fingerprint::default().with("sources", &(archives, self.annotations, names));
        self.context.cache.archive_scans.get(module, inputs, |_| {
            let marks =
                files.par_iter().map_init(Vec::new, |buffer, it| self.is_marked(it, buffer));
            let marked = files.iter().zip(all_or_near_misses(marks)?).filter(|(_, is)| *is);
            Ok(marked.map(|(file, _)| file.name().into()).collect())
        })
    }

    fn read(&self, file: &SourceFile, buffer: &mut Vec<u8>) -> Result<PreviewSource> {
        let mut source = PreviewSource::new(file, SourceKind::Patched, file.read(buffer)?.into());
        if source.is_java()
            && let Some(preview) = self.rewrite(file, &source.regular)?
        {
            (source.kind, source.preview) = (SourceKind::Marked, preview);
        }
        Ok(source)
    }
}
