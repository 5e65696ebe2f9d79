//! `previewgen man`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::CommandFactory;

use crate::console::Console;

/// Print the man page, or write one for each command
#[derive(clap::Args)]
pub struct Args {
    /// Write previewgen.1, previewgen-run.1 and the rest into DIR
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    output: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let command = crate::Cli::command().disable_help_subcommand(true);
    if let Some(folder) = args.output {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .with_context(|| format!("cannot write into {}", folder.display()))?;
    } else {
        let mut out = console.raw_out();
        clap_mangen::Man::new(command).render(&mut out)?;
        out.flush()?;
    }
    Ok(ExitCode::SUCCESS)
}
