//! `previewgen completions`.

use std::io::Write;
use std::process::ExitCode;

use clap::CommandFactory;

use crate::console::Console;

/// Print a script that completes previewgen's commands and options in a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "previewgen", &mut script);
    let mut out = console.raw_out();
    out.write_all(&script)?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
