//! `previewgen watch`.

use std::process::ExitCode;

use previewgen_pipeline::Build;

use super::run::{Details, Progress};
use crate::console::Console;
use crate::options::BuildOptions;

/// Run, and run again whenever an input is saved
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    options: BuildOptions,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let options = args.options.resolve(console)?;
    let mut is_first = true;
    loop {
        let build = Build::open(&options, &Progress::new(console))?;
        if let Err(error) = args.details.run_and_print(&build, console) {
            let status = console.fail(&error);
            // Wrong usage shows at the start, and no save would mend it.
            if is_first && status != ExitCode::FAILURE {
                return Ok(status);
            }
        }
        is_first = false;
        let read = build.into_read_files();
        console.note("watching for changes");
        read.wait_for_change();
    }
}
