//! Which modules a run builds: those asked for, and those that BUILD remembers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use previewgen_gensrc::Sources;
use rayon::prelude::*;

use super::{ModuleSources, hand_written, roots, scan};
use crate::context::Context;
use crate::manifest::{Manifest, Recipe};
use crate::names::{is_glob, matching_modules};
use crate::{Error, Options, Result};

/// The sources of every module of this run, sorted by name.
pub(crate) fn select(
    context: &Context,
    options: &Options,
    manifest: &Manifest,
) -> Result<Vec<ModuleSources>> {
    let recipe = Arc::new(Recipe::new(options)?);
    let roots = Arc::new(roots::open_noted(context, &recipe)?);
    let candidates = candidates(context, options, &recipe, &roots)?;
    let asked_for = candidates.into_par_iter().map(|(name, is_named)| {
        let module = scan::gather(context, &name, &recipe, &roots)?;
        let is_built = is_named
            || !module.files.is_empty()
            || manifest.modules.contains_key(&name)
            || roots.holds_whole(&name) && scan::has_jdk_overlay(context, &name)?;
        Ok(is_built.then_some(module))
    });
    let mut modules: Vec<_> = scan::all_or_near_misses(asked_for)?.into_iter().flatten().collect();

    let mut opened = vec![(recipe, roots)];
    for (name, recipe) in &manifest.modules {
        if modules.iter().all(|module| module.name != *name) {
            let module = remembered(context, name, recipe, &mut opened);
            modules.push(module.map_err(|cause| cause.in_remembered(name))?);
        }
    }
    modules.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(modules)
}

fn remembered(
    context: &Context,
    name: &str,
    recipe: &Recipe,
    opened: &mut Vec<(Arc<Recipe>, Arc<Sources>)>,
) -> Result<ModuleSources> {
    if let Some((recipe, roots)) = opened.iter().find(|(it, _)| **it == *recipe) {
        return scan::gather(context, name, recipe, roots);
    }
    opened.push((Arc::new(recipe.clone()), Arc::new(roots::open_noted(context, recipe)?)));
    remembered(context, name, recipe, opened)
}

/// The modules to look at, and for each whether the user named it outright.
fn candidates(
    context: &Context,
    options: &Options,
    recipe: &Recipe,
    roots: &Sources,
) -> Result<BTreeMap<String, bool>> {
    if options.host.is_some() {
        let name = options.only_module().ok_or(Error::HostNeedsOneModule)?;
        return Ok([(name.into(), true)].into());
    }
    let mut known: BTreeSet<String> = roots.modules().into_iter().map(String::from).collect();
    known.extend(hand_written::modules(context, recipe)?);
    if options.sources.is_empty() || !options.modules.is_empty() {
        known.extend(context.base.iter().flat_map(|base| base.modules.clone()));
    }
    if options.modules.is_empty() {
        return Ok(known.into_iter().map(|name| (name, false)).collect());
    }
    let mut picked = BTreeMap::new();
    for pattern in &options.modules {
        for name in matching_modules(pattern, known.iter().map(String::as_str))? {
            *picked.entry(name.into()).or_default() |= !is_glob(pattern);
        }
    }
    Ok(picked)
}
