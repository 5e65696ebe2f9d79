//! One run through the stages, each of which does only what its inputs require.

use jimage_overlay::Draft;
use rayon::prelude::*;

use crate::compile::{self, Module, Tools};
use crate::context::Context;
use crate::manifest::Manifest;
use crate::report::some_of;
use crate::{Options, Outcome, Result, Stage, derived, findings, pack, sources};

/// The outcome lacks its inputs and outputs, which are in `context`.
pub(crate) fn run(context: &Context, options: &Options, last: Stage) -> Result<Outcome> {
    let mut manifest = Manifest::load(context.layout);
    let mut outcome =
        Outcome { jdk: context.base.map(|it| it.jdk.home.clone()), ..Outcome::default() };
    let mut modules =
        context.reporter.step("gensrc", Vec::new(), || gensrc(context, options, &mut manifest))?;
    if last > Stage::Gensrc {
        let sources: Vec<_> = modules.iter().map(|module| module.sources.clone()).collect();
        let tools = Tools::new(context)?;
        let compile = || compile::compile(context, &tools, modules);
        let draft = || (last == Stage::Pack).then(|| derived::draft(context, &sources))?;
        let meanwhile = || (sources::notes(context, &sources), draft());
        let (compiled, (notes, draft)) = rayon::join(compile, meanwhile);
        (modules, outcome.notes) = (compiled?, notes?);
        let pack = || match last {
            Stage::Pack => {
                pack(context, options, &tools, &modules, draft, (&mut manifest, &mut outcome))
            }
            _ => Ok(()),
        };
        rayon::join(pack, || tools.train(context)).0?;
    }
    manifest.remember(context.layout, &modules, last)?;
    outcome.notes.extend(note_on_empty_modules(options, &modules));
    context.outputs.note(&Manifest::path(context.layout));
    outcome.modules = modules.iter().map(|module| module.built(context)).collect();
    // Freeing the index of src.zip takes long enough not to wait for it.
    rayon::spawn(move || drop(modules));
    Ok(outcome)
}

/// A host build runs every module, and most have no markers.
fn note_on_empty_modules(options: &Options, modules: &[Module]) -> Option<String> {
    let empty = modules.iter().map(|it| &it.sources).filter(|it| it.files.is_empty());
    let empty: Vec<_> = empty.map(|module| &module.name).collect();
    let named: Vec<_> = empty.iter().filter(|name| options.modules.contains(name)).collect();
    let place = match named.is_empty() {
        false => some_of(&named),
        true if empty.len() == modules.len() => "any source root".into(),
        true => return None,
    };
    options.host.is_none().then(|| format!("no markers or preview sources in {place}"))
}

fn gensrc(context: &Context, options: &Options, manifest: &mut Manifest) -> Result<Vec<Module>> {
    let modules = sources::select(context, options, manifest)?;
    manifest.claimed.extend(modules.iter().map(|module| module.name.clone()));
    manifest.save(context.layout)?;
    let generated = modules.into_par_iter().map(|module| {
        context.publish(&context.layout.generated(&module.name), &module.generated()?)?;
        Ok(Module::new(module))
    });
    generated.collect()
}

fn pack(
    context: &Context,
    options: &Options,
    tools: &Tools,
    modules: &[Module],
    draft: Option<Draft>,
    (manifest, outcome): (&mut Manifest, &mut Outcome),
) -> Result<()> {
    pack::require_known_packages(modules)?;
    findings::require_linkage(context, tools, modules, &options.accepted)?;
    let Some(base) = context.base else {
        return modules.iter().try_for_each(|module| pack::into_host(context, module));
    };
    if pack::into_jdk(context, base, tools, modules, options.cds, draft)? {
        outcome.derived_jdk = Some(context.layout.derived_jdk());
        manifest.derived_from = Some(base.jdk.home.clone());
        manifest.save(context.layout)?;
    }
    outcome.launch_lines = pack::into_companions(context, base, tools, modules, manifest)?;
    Ok(())
}
