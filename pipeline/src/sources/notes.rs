//! Telling the user which edits do not land where one might expect.

use previewgen_gensrc::{Place, SourceFile, SourceOptions, Sources};
use rayon::prelude::*;

use super::{ModuleSources, PreviewSource};
use crate::context::Context;
use crate::report::some_of;
use crate::{Result, SourceKind};

/// A few lines at most, however many modules there are.
pub(crate) fn notes(context: &Context, modules: &[ModuleSources]) -> Result<Vec<String>> {
    let (mut left_out, mut preview_only) = (Vec::new(), Vec::new());
    if let Some(base) = context.base.filter(|base| base.jdk.src_zip().is_file()) {
        let stock = Sources::open(SourceOptions {
            jdk_modules: base.modules.clone(),
            jdk_sources: Some(base.jdk.src_zip()),
            ..SourceOptions::default()
        })?;
        for module in modules.iter().filter(|module| base.modules.contains(&module.name)) {
            // A checkout has many files that the JDK's build leaves out on purpose.
            let counts_new = module.roots.checkout_releases().next().is_none();
            let edited = module.unmarked.par_iter().map(|file| {
                let is_edited = match stock.find(&module.name, file.name())? {
                    Some(original) => differs_from(context, file, &original)?,
                    None => counts_new,
                };
                Ok(is_edited.then(|| format!("{}/{}", module.name, file.name())))
            });
            left_out.extend(edited.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?);
            for file in module.files.iter().filter(|it| !it.origin.starts_with(base.jdk.src_zip()))
            {
                if edits_more_than_markers(file, stock.find(&module.name, &file.name)?)? {
                    preview_only.push(format!("{}/{}", module.name, file.name));
                }
            }
        }
    }
    let notes = [
        (
            left_out,
            "edited but unmarked, so left out",
            "; to get a file in, put it into a patch root (a --source folder with MODULE/path/File.java \
             and no module-info.java)",
        ),
        (
            preview_only,
            "these edits reach preview mode only",
            "; without --enable-preview the JDK's own classes run",
        ),
    ];
    let notes = notes.into_iter().filter(|(names, ..)| !names.is_empty());
    Ok(notes.map(|(names, what, advice)| format!("{what}: {}{advice}", some_of(&names))).collect())
}

/// Line ends do not count, since a checkout may have converted them.
fn differs_from(context: &Context, file: &SourceFile, original: &SourceFile) -> Result<bool> {
    let checksum = |file: &SourceFile| {
        let mut hasher = crc32fast::Hasher::new();
        let (text, mut start) = (file.read_to_vec()?, 0);
        for end in memchr::memchr_iter(b'\r', &text).chain([text.len()]) {
            hasher.update(&text[start..end]);
            start = end + 1;
        }
        Ok(hasher.finalize())
    };
    let (Some(path), Place::Zip { crc32, .. }) = (file.path(), original.place()) else {
        return Ok(false);
    };
    let found = context.cache.checksums.get(path, context.inputs.note(path), || checksum(file))?;
    Ok(found != *crc32 && found != checksum(original)?)
}

fn edits_more_than_markers(file: &PreviewSource, original: Option<SourceFile>) -> Result<bool> {
    if file.kind == SourceKind::HandWritten || !file.is_java() {
        return Ok(false);
    }
    let Some(original) = original else { return Ok(true) };
    let substance = |source: &[u8]| {
        let text = String::from_utf8_lossy(source).replace("/*value*/", "");
        text.trim_start_matches('\u{feff}').split_ascii_whitespace().collect::<String>()
    };
    let original = original.read_to_vec()?;
    Ok(original != file.regular && substance(&original) != substance(&file.regular))
}
