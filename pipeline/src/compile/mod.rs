//! The compile stage: each module's preview sources become its overlay in `support/preview`.

mod aot_cache;
mod arguments;
mod flags;
mod holders;
mod javac;
mod order;
mod setup;
mod unit;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use jimage_overlay::Overlay;
use rayon::prelude::*;

use self::aot_cache::AotCache;
pub use self::arguments::argument_file;
use self::setup::Setup;
pub(crate) use self::setup::api;
pub(crate) use self::unit::Compiled;
use self::unit::Unit;
use crate::context::Context;
use crate::fingerprint::Digest;
use crate::regular::Regular;
use crate::sources::{ModuleSources, overlay_of};
use crate::{BuiltModule, ModuleKind, Result};

/// A module of this run.
pub(crate) struct Module {
    pub sources: ModuleSources,
    /// Absent if it has nothing to compile, or before the compile stage.
    pub regular: Option<Regular>,
    pub overlay: Overlay,
}

impl Module {
    pub fn new(sources: ModuleSources) -> Self {
        Self { sources, regular: None, overlay: Overlay::new() }
    }

    /// The content of the regular classes that it is built with, except the JDK's.
    pub fn regular_digest(&self, context: &Context) -> Result<Option<Digest>> {
        let Some(regular) = &self.regular else { return Ok(None) };
        let hosted = self.sources.recipe.host.iter().map(|host| host.into.clone());
        let paths: Vec<_> = hosted.chain(regular.search_path.clone()).collect();
        Ok(Some(context.hashes_of(&paths, Some(regular.classes.path()))?.content))
    }

    pub fn built(&self, context: &Context) -> BuiltModule {
        let (name, regular) = (&self.sources.name, self.regular.as_ref());
        let guess =
            if context.jdk_with(name).is_some() { ModuleKind::Jdk } else { ModuleKind::Plain };
        BuiltModule {
            name: name.clone(),
            kind: regular.map_or(guess, |regular| regular.kind),
            regular: regular.map(|regular| regular.classes.path().into()).unwrap_or_default(),
            classes: regular.map(|regular| regular.search_path.clone()).unwrap_or_default(),
            generated_dir: context.layout.generated(name),
            preview_dir: context.layout.preview(name),
            sources: self.sources.files.iter().map(|file| file.built()).collect(),
        }
    }
}

/// The input JDK as a compiler.
pub(crate) struct Tools {
    pub jdk: Option<Digest>,
    /// Opened by the run's first compile.
    aot_cache: OnceLock<Option<AotCache>>,
}

impl Tools {
    pub fn new(context: &Context) -> Result<Self> {
        let jdk = context.base.map(|base| context.jdk_digest(&base.jdk.home)).transpose()?;
        Ok(Self { jdk, aot_cache: OnceLock::new() })
    }

    fn aot_cache(&self) -> Option<&AotCache> {
        self.aot_cache.get_or_init(|| self.jdk.and_then(AotCache::open)).as_ref()
    }

    /// Makes javac start faster in later runs, if it is time to. Failing at that costs only speed.
    pub fn train(&self, context: &Context) {
        if let (Some(base), Some(Some(cache))) = (context.base, self.aot_cache.get())
            && cache.needs_training()
        {
            let reasons = vec!["this JDK has been used before".into()];
            let _ = context
                .reporter
                .step("train javac, once per JDK", reasons, || cache.train(&base.jdk));
        }
    }
}

/// Compiles the modules, and returns them in the order of their dependencies.
pub(crate) fn compile(
    context: &Context,
    tools: &Tools,
    mut modules: Vec<Module>,
) -> Result<Vec<Module>> {
    modules.par_iter_mut().try_for_each(|module| {
        Regular::find(context, &module.sources).map(|regular| module.regular = regular)
    })?;
    let mut places = BTreeMap::new();
    for round in order::rounds(&modules) {
        let overlays = round.par_iter().with_max_len(1).map(|(index, needed)| {
            let needed: Vec<_> =
                needed.iter().map(|it| (&modules[*it], &modules[*it].overlay)).collect();
            compile_module(context, tools, &modules[*index], &needed)
        });
        let overlays: Vec<Result<Overlay>> = overlays.collect();
        for ((index, _), overlay) in round.into_iter().zip(overlays) {
            modules[index].overlay = overlay?;
            places.insert(modules[index].sources.name.clone(), places.len());
        }
    }
    holders::add(context, tools, &mut modules)?;
    modules.sort_by_key(|module| places[&module.sources.name]);
    Ok(modules)
}

fn compile_module(
    context: &Context,
    tools: &Tools,
    module: &Module,
    needed: &[(&Module, &Overlay)],
) -> Result<Overlay> {
    let (name, files) = (&module.sources.name, &module.sources.files);
    let mut overlay = overlay_of(files.iter().filter(|file| !file.is_java()))?;
    if let Some(regular) = module.regular.as_ref().filter(|_| !files.is_empty()) {
        let Setup { javac, inputs } = Setup::new(context, tools, (module, regular), needed)?;
        let unit = Unit {
            name: name.clone(),
            javac: &javac,
            sources: files.iter().filter(|file| file.is_java()).collect(),
            beside: setup::with_mask(context, name, &overlay)?,
            inputs: inputs.with("the resources", &api(&overlay)),
        };
        unit.build_into(&mut overlay)?;
    }
    if !module.sources.recipe.flatten {
        context.publish(&context.layout.preview(name), &overlay)?;
    }
    Ok(overlay)
}
