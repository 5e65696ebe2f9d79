//! What a building command prints when it is done.

use std::io::Write;
use std::path::Path;

use previewgen_pipeline::report::counted;
use previewgen_pipeline::{BuiltModule, Outcome, Stage};
use serde_json::json;

use super::Progress;
use crate::console::{Console, Format};

pub fn print(
    outcome: &Outcome,
    stage: Stage,
    progress: &Progress,
    console: &Console,
) -> anyhow::Result<()> {
    if console.format() == Format::Json {
        let steps = progress.steps().into_iter().map(|step| {
            json!({"name": step.name, "reasons": step.reasons, "seconds": step.took.as_secs_f64()})
        });
        return console.json(&json!({
            "jdk": outcome.jdk,
            "derived_jdk": outcome.derived_jdk,
            "modules": outcome.modules,
            "notes": outcome.notes,
            "launch_lines": outcome.launch_lines,
            "steps": steps.collect::<Vec<_>>(),
        }));
    }
    let here = std::env::current_dir()?;
    let short = |path: &Path| path.strip_prefix(&here).unwrap_or(path).display().to_string();
    let describe = |module: &BuiltModule| {
        let folder =
            if stage == Stage::Gensrc { &module.generated_dir } else { &module.preview_dir };
        let sources = counted(module.sources.len(), "preview source");
        format!("{}: {sources} -> {}", module.name, short(folder))
    };
    let mut out = console.out();
    for module in outcome.modules.iter().filter(|module| !module.sources.is_empty()) {
        writeln!(out, "{}", describe(module))?;
    }
    if let Some(jdk) = &outcome.derived_jdk {
        writeln!(out, "JDK: {}", short(jdk))?;
    }
    for line in &outcome.launch_lines {
        writeln!(out, "run in preview mode: {line}")?;
    }
    Ok(out.flush()?)
}
