//! `previewgen run`, and what every command that builds shares with it.

mod progress;
mod summary;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use previewgen_pipeline::{Build, HostBuild, Options, Outcome, Stage};

pub use self::progress::Progress;
use crate::console::Console;
use crate::depfile::DepfileOptions;
use crate::options::BuildOptions;

/// Generate, compile and pack the overlays
#[derive(clap::Args)]
pub struct Args {
    /// Work inside another build: DIR is its exploded module, and JAVAC its compiler
    #[arg(long, value_name = "DIR", requires = "javac", allow_hyphen_values = true)]
    into: Option<PathBuf>,
    /// With --into, the compiler's command and flags
    #[arg(last = true, requires = "into")]
    javac: Vec<String>,
    #[command(flatten)]
    stage: StageArgs,
}

#[derive(clap::Args)]
pub struct StageArgs {
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    depfile: DepfileOptions,
    #[command(flatten)]
    options: BuildOptions,
}

#[derive(Default, clap::Args)]
pub struct Details {
    /// Say why each step ran
    #[arg(long)]
    explain: bool,
    /// Show where the time went
    #[arg(long)]
    timings: bool,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let host = args.into.map(|into| HostBuild { into, javac: args.javac });
    args.stage.run(Stage::Pack, host, console)
}

impl StageArgs {
    pub fn run(
        self,
        last: Stage,
        host: Option<HostBuild>,
        console: &Console,
    ) -> anyhow::Result<ExitCode> {
        let options = match host {
            Some(host) => self.options.resolve_for(host)?,
            None => self.options.resolve(console)?,
        };
        let progress = Progress::new(console);
        let outcome = self.depfile.around(|| {
            self.details.run(&Build::open(&options, &progress)?, last, &progress, console)
        })?;
        summary::print(&outcome, last, &progress, console)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Details {
    /// Runs a build, and prints its notes and the details that were asked for.
    fn run(
        &self,
        build: &Build,
        last: Stage,
        progress: &Progress,
        console: &Console,
    ) -> anyhow::Result<Outcome> {
        let outcome = build.run(last, progress);
        let explanation = self.explain.then(|| progress.explanation());
        let timings = self.timings.then(|| progress.timings());
        for line in [explanation, timings].into_iter().flatten().flatten() {
            let _ = writeln!(std::io::stderr(), "{line}");
        }
        let outcome = outcome?;
        outcome.notes.iter().for_each(|note| console.note(format!("note: {note}")));
        Ok(outcome)
    }

    /// Does all that `run` does, in a BUILD that is open already.
    pub fn run_and_print(&self, build: &Build, console: &Console) -> anyhow::Result<()> {
        let progress = Progress::new(console);
        let outcome = self.run(build, Stage::Pack, &progress, console)?;
        summary::print(&outcome, Stage::Pack, &progress, console)
    }
}

/// Builds what another command needs. BUILD stays locked until the `Build` is dropped.
pub fn build(
    options: &Options,
    last: Stage,
    console: &Console,
) -> anyhow::Result<(Build, Outcome)> {
    let progress = Progress::new(console);
    let build = Build::open(options, &progress)?;
    let outcome = Details::default().run(&build, last, &progress, console)?;
    Ok((build, outcome))
}
