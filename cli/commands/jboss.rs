//! `previewgen jboss`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use previewgen_deploy as deploy;
use previewgen_pipeline::Stage;

use crate::console::{Console, Format};
use crate::options::BuildOptions;

/// Copy a JBoss Modules module, adding the overlay as a conditional resource root
#[derive(clap::Args)]
pub struct Args {
    /// The folder with module.xml; its JARs are the default --classes
    #[arg(long, value_name = "MODULE_DIR", allow_hyphen_values = true)]
    into: PathBuf,
    /// The copy's folder; it must be new, empty, or one that previewgen made
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    output: PathBuf,
    #[command(flatten)]
    options: BuildOptions,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let mut options = args.options.resolve(console)?;
    let jars = deploy::resource_jars(&args.into)?;
    if options.classes.is_empty() {
        options.classes = jars;
    }
    let (_locked, built) = super::run::build(&options, Stage::Pack, console)?;
    let module = super::link::main_module(&options, &built)?;
    let made = deploy::jboss(&options, &built, module, &args.into, &args.output)?;
    if made.raised_schema {
        console.note("note: module.xml now has schema 1.7, the first with conditions");
    }
    if console.format() == Format::Json {
        console.json(&made)?;
    } else {
        let switch = "--enable-preview -Denable.preview=true turns value classes on";
        writeln!(console.out(), "{} is ready; {switch}", args.output.display())?;
    }
    Ok(ExitCode::SUCCESS)
}
