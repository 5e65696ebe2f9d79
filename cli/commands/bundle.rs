//! `previewgen bundle`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::link::ImageArgs;
use crate::console::Console;

/// Make one executable file that holds a runtime, an application and its overlay
#[derive(clap::Args)]
pub struct Args {
    /// The executable; it must be new, or one that previewgen made
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    output: PathBuf,
    #[command(flatten)]
    image: ImageArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    args.image.make(previewgen_deploy::bundle, &args.output, console, |_| args.output.clone())
}
