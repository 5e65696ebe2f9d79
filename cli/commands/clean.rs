//! `previewgen clean`.

use std::process::ExitCode;

use super::run::Progress;
use crate::console::{Console, Format};
use crate::options::BuildOptions;

/// Remove what previewgen made in BUILD, or with --module, drop some modules from it
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: BuildOptions,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    // Modules that `previewgen.toml` names do not narrow a plain `clean`.
    let patterns = args.options.module.clone();
    let options = args.options.resolve(console)?;
    let dropped = previewgen_pipeline::clean(&options.build, &patterns, &Progress::new(console))?;
    if console.format() == Format::Json {
        console.json(&serde_json::json!({ "dropped": dropped }))?;
    } else if !patterns.is_empty() {
        console.note(format!(
            "dropped {}; the next run renews the shared outputs",
            dropped.join(", ")
        ));
    }
    Ok(ExitCode::SUCCESS)
}
