//! What a build asks the migration crate: whether the overlays link, and which classes hold them.

use std::path::PathBuf;

use previewgen_migration::{Accept, Project, Source};

use crate::compile::{Module, Tools, api};
use crate::context::Context;
use crate::fingerprint::Fingerprint;
use crate::{BuiltModule, Error, Options, Outcome, Result, SourceKind, files};

impl Outcome {
    /// What was built, as the migration crate examines it.
    pub fn project(&self, options: &Options) -> Project {
        project(self.jdk.clone(), &self.modules, &options.accepted)
    }
}

fn project(jdk: Option<PathBuf>, modules: &[BuiltModule], accepted: &[Accept]) -> Project {
    let mut classes: Vec<PathBuf> = Vec::new();
    for path in modules.iter().flat_map(|module| &module.classes) {
        if !classes.contains(path) {
            classes.push(path.clone());
        }
    }
    let with_classes = modules.iter().filter(|module| !module.regular.as_os_str().is_empty());
    let modules = with_classes.map(|module| previewgen_migration::Module {
        name: module.name.clone(),
        regular: module.regular.clone(),
        preview_dir: module.preview_dir.clone(),
        generated_dir: module.generated_dir.clone(),
        sources: (module.sources.iter())
            .map(|source| Source {
                path: source.path.clone(),
                origin: source.origin.clone(),
                is_edit: matches!(source.kind, SourceKind::Patched | SourceKind::HandWritten),
            })
            .collect(),
    });
    Project { jdk, modules: modules.collect(), classes, accepted: accepted.into() }
}

/// Fails if the JVM would fail to link a regular class against the overlays.
pub(crate) fn require_linkage(
    context: &Context,
    tools: &Tools,
    modules: &[Module],
    accepted: &[Accept],
) -> Result<()> {
    if modules.iter().all(|module| module.overlay.is_empty()) {
        return Ok(());
    }
    let accepted_text = serde_json::to_string(accepted).map_err(std::io::Error::from)?;
    let inputs = inputs(context, tools, modules)?.with("the accepted findings", &accepted_text);
    context.cache.linkage.get("linkage", inputs, |reasons| {
        let project = of_run(context, modules, accepted);
        let findings = context
            .reporter
            .step("check linkage", reasons, || previewgen_migration::linkage(&project))?;
        let findings: Vec<_> = findings.iter().map(ToString::to_string).collect();
        if findings.is_empty() { Ok(()) } else { Err(Error::Linkage(findings)) }
    })
}

/// The module and source file of each class that `--flatten` adds.
pub(crate) fn holders(
    context: &Context,
    tools: &Tools,
    modules: &[Module],
) -> Result<Vec<(String, String)>> {
    context.cache.holders.get("holders", inputs(context, tools, modules)?, |reasons| {
        let mut project = of_run(context, modules, &[]);
        // `support/preview` still holds the last run's holders.
        for examined in &mut project.modules {
            examined.preview_dir =
                context.layout.scratch().join("unflattened").join(&examined.name);
            fs_err::create_dir_all(&examined.preview_dir)?;
            let module = modules.iter().filter(|module| module.sources.name == examined.name);
            for (name, bytes) in module.flat_map(|module| module.overlay.iter()) {
                files::write(&examined.preview_dir.join(name), bytes)?;
            }
        }
        Ok(context
            .reporter
            .step("find holders", reasons, || previewgen_migration::holders(&project))?)
    })
}

fn of_run(context: &Context, modules: &[Module], accepted: &[Accept]) -> Project {
    let built: Vec<_> = modules.iter().map(|module| module.built(context)).collect();
    project(context.base.map(|base| base.jdk.home.clone()), &built, accepted)
}

fn inputs(context: &Context, tools: &Tools, modules: &[Module]) -> Result<Fingerprint> {
    let mut inputs = Fingerprint::default().with("the JDK", &tools.jdk);
    for module in modules {
        let name = &module.sources.name;
        inputs = inputs
            .with(format!("the overlay of {name}"), &api(&module.overlay))
            .with(format!("the regular classes of {name}"), &module.regular_digest(context)?);
    }
    Ok(inputs)
}
