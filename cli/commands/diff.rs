//! `previewgen diff`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use previewgen_gensrc::{FileDiff, write_stat};
use previewgen_migration::ReviewedFile;
use serde_json::json;

use crate::comparison::{self, Change};
use crate::console::{Console, Format};
use crate::options::BuildOptions;

/// Show how the preview sources differ from the regular ones, as a patch
#[derive(clap::Args)]
pub struct Args {
    /// Show only how many lines change in each file
    #[arg(long)]
    stat: bool,
    /// Write a review page instead, with the classes and the findings; this compiles
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    html: Option<PathBuf>,
    /// Show only what differs from the overlay of a JDK, or of another output folder
    #[arg(long, value_name = "JDK|BUILD", allow_hyphen_values = true)]
    against: Option<PathBuf>,
    /// Exit with status 1 if anything differs
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    options: BuildOptions,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let options = args.options.resolve(console)?;
    let changes = match &args.against {
        Some(other) => comparison::with_other(&options, other)?,
        None => comparison::with_regular(&options)?,
    };
    if let Some(path) = &args.html {
        previewgen_make::require_own(path, "web page", |it| it.starts_with(b"<!DOCTYPE html>"))?;
        let files: Vec<_> = changes.iter().map(reviewed).collect();
        let label = args.against.map_or("Regular".into(), |other| other.display().to_string());
        let page = super::check::review_page(&options, &files, &label, console)?;
        previewgen_pipeline::files::write(path, page)?;
        console.note(format!("wrote {}", path.display()));
    }
    if args.html.is_none() || args.stat {
        print(&changes, args.stat, console)?;
    }
    Ok(ExitCode::from(u8::from(args.exit_code && !changes.is_empty())))
}

fn print(changes: &[Change], as_stat: bool, console: &Console) -> anyhow::Result<()> {
    let diffs = changes.iter();
    let diffs =
        diffs.map(|it| FileDiff::new(&it.name_in_root, it.old.as_deref(), it.new.as_deref()));
    let diffs: Vec<_> = diffs.collect();
    if console.format() == Format::Json {
        let mut files = Vec::new();
        for (change, diff) in changes.iter().zip(&diffs) {
            let ((added, removed), mut patch) = (diff.counts(), Vec::new());
            diff.write(&mut patch, false)?;
            files.push(json!({
                "module": change.module,
                "path": change.name_in_root,
                "added": added,
                "removed": removed,
                "patch": (!as_stat).then(|| String::from_utf8_lossy(&patch)),
            }));
        }
        return console.json(&json!({ "files": files }));
    }
    let (mut out, colour) = (console.raw_out(), console.has_colour());
    if as_stat {
        write_stat(&mut out, &diffs, colour)?;
    } else {
        diffs.iter().try_for_each(|diff| diff.write(&mut out, colour))?;
    }
    Ok(out.flush()?)
}

fn reviewed(change: &Change) -> ReviewedFile<'_> {
    let Change { module, name, old, new, .. } = change;
    ReviewedFile { module, path: name, old: old.as_deref(), new: new.as_deref() }
}
