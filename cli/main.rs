//! The `previewgen` command.

mod commands;
mod comparison;
mod config;
mod console;
mod depfile;
mod marking;
mod options;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use previewgen_make::Jobs;

use crate::commands::Command;
use crate::console::Console;

/// Builds value-class (JEP 401) preview overlays for JDKs and applications
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    console: Console,
}

const AFTER_HELP: &str = "\
A first experiment:
  previewgen mark java.util.UUID --source mine
  previewgen run --source mine

Build options can also stand in previewgen.toml, in this folder or above; the command line wins.
Exit status: 0 success, 1 your code or a check failed, 2 wrong usage or an unusable environment.";

fn main() -> ExitCode {
    if let Some(status) = previewgen_deploy::start_if_bundle() {
        return status;
    }
    // SAFETY: no file has been opened yet, so the descriptors that Make names are still its own.
    let jobs = unsafe { Jobs::from_make() };
    let matches = Cli::command().get_matches();
    let Cli { command, mut console } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|it| it.exit());
    let name = matches.subcommand_name().unwrap_or_default();
    run(command, name, &mut console, jobs).unwrap_or_else(|error| console.fail(&error))
}

fn run(
    command: Command,
    name: &str,
    console: &mut Console,
    jobs: Jobs,
) -> anyhow::Result<ExitCode> {
    let needs_no_config = matches!(name, "completions" | "man" | "make");
    let config = if needs_no_config { None } else { config::current()? };
    console.choose_format(config.and_then(|it| it.options.configured_format), name == "check")?;

    let slots = jobs.take_free_slots();
    if let Some(slots) = &slots {
        rayon::ThreadPoolBuilder::new().num_threads(slots.count()).build_global()?;
    }
    command.run(console)
}
