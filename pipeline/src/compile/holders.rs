//! `--flatten`: preview copies of the unmarked classes whose fields the JVM can then flatten.
//!
//! They have their regular twins' API, so nothing else has to be compiled against them.

use super::setup::{Setup, api, with_mask};
use super::unit::Unit;
use super::{Module, Tools};
use crate::context::Context;
use crate::sources::PreviewSource;
use crate::{Error, Result, SourceKind, findings};

/// Completes and publishes the overlays of the modules that are built with `--flatten`.
pub(super) fn add(context: &Context, tools: &Tools, modules: &mut [Module]) -> Result<()> {
    if !modules.iter().any(|module| module.sources.recipe.flatten) {
        return Ok(());
    }
    let holders = findings::holders(context, tools, modules)?;
    let mut additions = Vec::new();
    for (index, module) in modules.iter().enumerate().filter(|(_, it)| it.sources.recipe.flatten) {
        let name = &module.sources.name;
        let own = holders.iter().filter(|(holder, _)| holder == name);
        let sources =
            own.map(|(_, file)| read(context, module, file)).collect::<Result<Vec<_>>>()?;
        let mut overlay = module.overlay.clone();
        if let Some(regular) = &module.regular {
            let others = modules.iter().filter(|other| other.sources.name != *name);
            let others: Vec<_> = others.map(|other| (other, &other.overlay)).collect();
            let Setup { javac, inputs } = Setup::new(context, tools, (module, regular), &others)?;
            let unit = Unit {
                name: format!("the holders in {name}"),
                javac: &javac,
                sources: sources.iter().collect(),
                beside: with_mask(context, name, &overlay)?,
                inputs: inputs.with("the overlay", &api(&overlay)),
            };
            unit.build_into(&mut overlay)?;
        }
        context.publish(&context.layout.preview(name), &overlay)?;
        additions.push((index, sources, overlay));
    }
    for (index, sources, overlay) in additions {
        modules[index].sources.files.extend(sources);
        modules[index].overlay = overlay;
    }
    Ok(())
}

fn read(context: &Context, module: &Module, name: &str) -> Result<PreviewSource> {
    let sources = &module.sources;
    let Some(file) = sources.roots.find(&sources.name, name)? else {
        return Err(Error::NoHolderSource { module: sources.name.clone(), name: name.into() });
    };
    file.path().map(|path| context.inputs.note(path));
    Ok(PreviewSource::new(&file, SourceKind::Holder, file.read_to_vec()?))
}
