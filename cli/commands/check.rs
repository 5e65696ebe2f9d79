//! `previewgen check`, and the review page that shows its findings.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use previewgen_migration::{self as migration, Project, Report, ReviewedFile};
use previewgen_pipeline::report::counted;
use previewgen_pipeline::{Jdk, Options, Stage, expand_classes};

use crate::console::{Console, Format};
use crate::options::BuildOptions;

/// Find what the markers break: linkage, serialization, identity use, drift and reach
#[derive(clap::Args)]
pub struct Args {
    /// Exit with status 1 on warnings too
    #[arg(long, value_name = "warnings", value_parser = ["warnings"], hide_possible_values = true)]
    deny: Option<String>,
    #[command(flatten)]
    options: BuildOptions,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let options = args.options.resolve(console)?;
    let report = with_project(&options, console, migration::check)?;
    match console.format() {
        Format::Text => print(&report, console)?,
        Format::Json => console.json(&report)?,
        Format::Sarif => console.json(&report.sarif())?,
    }
    for unused in &report.unused_accepts {
        console
            .note(format!("note: no {} finding is left to accept: {}", unused.code, unused.reason));
    }
    let fails = report.errors > 0 || args.deny.is_some() && report.warnings > 0;
    Ok(ExitCode::from(u8::from(fails)))
}

/// The HTML page for `diff --html`. `old_label` names the left side.
pub fn review_page(
    options: &Options,
    files: &[ReviewedFile],
    old_label: &str,
    console: &Console,
) -> anyhow::Result<String> {
    with_project(options, console, |project| {
        migration::review_page(project, files, old_label, &migration::check(project)?)
    })
}

/// Compiles the overlays, and examines them while no other run can change them.
fn with_project<T>(
    options: &Options,
    console: &Console,
    examine: impl FnOnce(&Project) -> migration::Result<T>,
) -> anyhow::Result<T> {
    let asks_for_a_build = !(options.modules.is_empty()
        && options.sources.is_empty()
        && options.preview_sources.is_empty());
    if asks_for_a_build || options.classes.is_empty() || options.build.exists() {
        let (_lock, outcome) = super::run::build(options, Stage::Compile, console)?;
        let mut project = outcome.project(options);
        project.classes.splice(..0, classes(options)?);
        return Ok(examine(&project)?);
    }
    Ok(examine(&unbuilt_project(options)?)?)
}

/// `--classes`, above the JDK and the value classes that it already has.
pub fn unbuilt_project(options: &Options) -> anyhow::Result<Project> {
    Ok(Project {
        jdk: Some(Jdk::find(options.jdk.as_deref())?.home),
        classes: classes(options)?,
        accepted: options.accepted.clone(),
        modules: Vec::new(),
    })
}

fn classes(options: &Options) -> anyhow::Result<Vec<PathBuf>> {
    let entries = options.classes.iter().map(|path| expand_classes(path));
    Ok(entries.collect::<Result<Vec<_>, _>>()?.concat())
}

fn print(report: &Report, console: &Console) -> std::io::Result<()> {
    let mut out = console.out();
    for finding in &report.findings {
        writeln!(out, "{finding}")?;
    }
    let (errors, warnings) = (counted(report.errors, "error"), counted(report.warnings, "warning"));
    write!(out, "{errors} and {warnings} in {}", counted(report.classes, "class"))?;
    match report.accepted.len() {
        0 => writeln!(out)?,
        accepted => writeln!(out, "; {accepted} accepted")?,
    }
    out.flush()
}
