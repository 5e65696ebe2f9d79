//! The `previewgen` command.

mod commands;
mod console;
mod options;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::console::Console;

/// Builds value-class (JEP 401) preview overlays for JDKs and applications
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    console: Console,
}

fn main() -> ExitCode {
    let Cli { command, console } = Cli::parse();
    command.run(&console).unwrap_or_else(|error| console.fail(&error))
}
