//! `previewgen compile`.

use std::process::ExitCode;

use previewgen_pipeline::Stage;

use super::run::StageArgs;
use crate::console::Console;

/// Generate the preview sources, and compile them into support/preview
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    stage: StageArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    args.stage.run(Stage::Compile, None, console)
}
