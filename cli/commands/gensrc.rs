//! `previewgen gensrc`.

use std::process::ExitCode;

use previewgen_pipeline::Stage;

use super::run::StageArgs;
use crate::console::Console;

/// Rewrite marked sources into preview sources
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    stage: StageArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    args.stage.run(Stage::Gensrc, None, console)
}
