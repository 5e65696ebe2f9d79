//! The pack stage: each overlay goes to the derived JDK, a companion JAR, or the host's module.

use std::collections::BTreeSet;

use jimage_overlay::{Draft, PREVIEW_PREFIX};

use crate::compile::{Module, Tools};
use crate::context::{Base, Context};
use crate::derived::{self, Content};
use crate::fingerprint::Fingerprint;
use crate::inputs::Stamps;
use crate::manifest::Manifest;
use crate::sources::overlay_of;
use crate::stamp::Stamp;
use crate::{Cds, Result, companion, files};

/// Refuses an overlay with a package that its module's descriptor lacks.
pub(crate) fn require_known_packages(modules: &[Module]) -> Result<()> {
    for module in modules.iter().filter(|module| !module.overlay.is_empty()) {
        if let Some(regular) =
            module.regular.as_ref().filter(|it| it.kind != crate::ModuleKind::Plain)
        {
            jimage_overlay::check_packages(
                &module.sources.name,
                &regular.classes,
                &module.overlay,
            )?;
        }
    }
    Ok(())
}

pub(crate) fn into_host(context: &Context, module: &Module) -> Result<()> {
    for host in module.sources.recipe.host.iter().filter(|host| host.into.is_dir()) {
        jimage_overlay::pack_exploded(&host.into, &module.overlay)?;
        context.outputs.note_folder(&host.into.join(PREVIEW_PREFIX.trim_end_matches('/')));
    }
    Ok(())
}

/// Returns whether BUILD has a derived JDK.
pub(crate) fn into_jdk(
    context: &Context,
    base: &Base,
    tools: &Tools,
    modules: &[Module],
    cds: Cds,
    draft: Option<Draft>,
) -> Result<bool> {
    let mut content = Content::default();
    for module in modules.iter().filter(|module| base.modules.contains(&module.sources.name)) {
        let sources = overlay_of(module.sources.files.iter().filter(|file| file.is_java()))?;
        content.sources.insert(module.sources.name.clone(), sources);
        content.classes.insert(module.sources.name.clone(), module.overlay.clone());
    }
    if content.classes.is_empty() {
        return derived::remove(context.layout).map(|()| false);
    }
    derived::derive(context, base, tools.jdk, &content, cds, draft).map(|()| true)
}

/// Writes the companions of the modules outside the JDK, and returns their launch lines.
pub(crate) fn into_companions(
    context: &Context,
    base: &Base,
    tools: &Tools,
    modules: &[Module],
    manifest: &mut Manifest,
) -> Result<Vec<String>> {
    let layout = context.layout;
    let modules: Vec<&Module> = modules.iter().filter(|module| module.regular.is_some()).collect();
    let mut inputs = Fingerprint::default()
        .with("the JDK", &(tools.jdk, &base.jdk.home))
        .with("BUILD or the current folder", &(&layout.build, std::env::current_dir()?))
        .with("SOURCE_DATE_EPOCH", &std::env::var_os("SOURCE_DATE_EPOCH"));
    for module in &modules {
        let name = &module.sources.name;
        let overlay =
            Vec::from_iter(module.overlay.iter().filter(|_| !base.modules.contains(name)));
        inputs = inputs
            .with(format!("the overlay of {name}"), &overlay)
            .with(format!("the regular classes of {name}"), &module.regular_digest(context)?);
    }
    let earlier = context.cache.companions.find("", &inputs).and_then(|(stamps, lines)| {
        let damaged = || vec!["a file is missing or damaged".into()];
        stamps.are_current().then_some((stamps, lines)).ok_or_else(damaged)
    });
    let (stamps, lines) = match earlier {
        Ok(earlier) => earlier,
        Err(reasons) => {
            let built: Vec<_> = modules.iter().map(|module| module.built(context)).collect();
            let make = || companion::make(&base.jdk, &layout.build, &built);
            let made = match built.iter().all(|module| base.modules.contains(&module.name)) {
                true => companion::Companions::default(),
                false => context.reporter.step("pack the companion JARs", reasons, make)?,
            };
            (write_companions(context, &made.files, manifest)?, made.launch_lines)
        }
    };
    for file in stamps.paths() {
        context.outputs.note(file);
        context.outputs.name(file.into());
    }
    context.cache.companions.keep("", inputs, (stamps, lines.clone()));
    Ok(lines)
}

fn write_companions(
    context: &Context,
    made: &[(std::path::PathBuf, Vec<u8>)],
    manifest: &mut Manifest,
) -> Result<Stamps> {
    let layout = context.layout;
    let names: BTreeSet<_> = made.iter().map(|(name, _)| name.clone()).collect();
    manifest.companions.extend(names.clone());
    manifest.save(layout)?;
    let mut stamps = Stamps::default();
    for (name, bytes) in made {
        let path = layout.build.join(name);
        if !std::fs::read(&path).is_ok_and(|present| present == *bytes) {
            files::replace(&path, bytes, &layout.scratch())?;
        }
        stamps.0.push((path.clone().into(), Stamp::of(&path)));
    }
    manifest.keep_companions(layout, names)?;
    Ok(stamps)
}
