//! `previewgen mark`.

use std::io::Write;
use std::process::ExitCode;

use previewgen_gensrc::FileDiff;
use serde_json::json;

use crate::console::{Console, Format};
use crate::marking::Plan;
use crate::options::BuildOptions;

/// Put the marker on classes, first copying a JDK class's source into the source root
#[derive(clap::Args)]
pub struct Args {
    /// Such as java.util.UUID, or com.example.Shape.Corner for a nested class
    #[arg(required = true, value_name = "CLASS")]
    names: Vec<String>,
    /// Take the marker out
    #[arg(long)]
    undo: bool,
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    options: BuildOptions,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let plan = Plan::new(args.options.resolve(console)?, &args.names, !args.undo)?;
    if !args.dry_run {
        plan.write()?;
    }
    if console.format() == Format::Json {
        console.json(&json!({ "dry_run": args.dry_run, "classes": plan.classes }))?;
        return Ok(ExitCode::SUCCESS);
    }
    let state = if args.undo { "unmarked" } else { "marked" };
    let mut out = console.raw_out();
    for class in &plan.classes {
        let place = format!("{}:{}", class.file, class.line);
        if !class.changed {
            console.note(format!("{} is already {state}", class.class));
        } else if !args.dry_run {
            writeln!(out, "{state} {} at {place}", class.class)?;
        }
    }
    for (path, edit) in &plan.edits {
        if edit.is_copy {
            let verb = if args.dry_run { "would copy" } else { "copied" };
            console.note(format!("{verb} {} to {}", edit.source, path.display()));
        }
        if args.dry_run {
            let name = edit.source.name_in_root();
            let diff = FileDiff::new(&name, Some(&edit.old), Some(&edit.new));
            diff.write(&mut out, console.has_colour())?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
