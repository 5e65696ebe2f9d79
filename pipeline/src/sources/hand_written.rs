//! The files of `--preview-source`, which are taken as they are.

use previewgen_gensrc::is_input;

use super::PreviewSource;
use crate::context::Context;
use crate::manifest::Recipe;
use crate::{Result, SourceKind, files};

pub(super) fn modules(context: &Context, recipe: &Recipe) -> Result<Vec<String>> {
    let mut modules = Vec::new();
    for root in &recipe.preview_sources {
        context.inputs.note(root);
        for entry in fs_err::read_dir(root)? {
            let folder = entry?.path();
            let name = files::name_below(root, &folder);
            modules.extend((folder.is_dir() && is_input(&name)).then_some(name));
        }
    }
    Ok(modules)
}

/// One module's files. Where two have the same name, the first root's comes later.
pub(super) fn files(
    context: &Context,
    recipe: &Recipe,
    module: &str,
) -> Result<Vec<PreviewSource>> {
    let mut found = Vec::new();
    for root in recipe.preview_sources.iter().rev() {
        context.inputs.note(root);
        fs_err::metadata(root)?;
        let folder = root.join(module);
        for (name, origin) in context.inputs.walk(&folder, is_input)? {
            context.inputs.note(&origin);
            let regular = fs_err::read(&origin)?;
            let (name_in_root, preview) = (format!("{module}/{name}"), regular.clone());
            let kind = SourceKind::HandWritten;
            found.push(PreviewSource { name, name_in_root, origin, kind, regular, preview });
        }
    }
    Ok(found)
}
