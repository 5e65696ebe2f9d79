//! One file per command.

mod bundle;
mod candidates;
mod check;
mod clean;
mod compile;
mod completions;
mod diff;
mod gensrc;
mod image;
mod jboss;
mod link;
mod make;
mod man;
mod mark;
mod pack;
mod run;
mod watch;

use std::process::ExitCode;

use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Command {
    Run(run::Args),
    Gensrc(gensrc::Args),
    Compile(compile::Args),
    Pack(pack::Args),
    Diff(diff::Args),
    Check(check::Args),
    Candidates(candidates::Args),
    Mark(mark::Args),
    Image(image::Args),
    Make(make::Args),
    Link(link::Args),
    Bundle(bundle::Args),
    Jboss(jboss::Args),
    Watch(watch::Args),
    Clean(clean::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub fn run(self, console: &Console) -> anyhow::Result<ExitCode> {
        match self {
            Self::Run(args) => run::run(args, console),
            Self::Gensrc(args) => gensrc::run(args, console),
            Self::Compile(args) => compile::run(args, console),
            Self::Pack(args) => pack::run(args, console),
            Self::Diff(args) => diff::run(args, console),
            Self::Check(args) => check::run(args, console),
            Self::Candidates(args) => candidates::run(args, console),
            Self::Mark(args) => mark::run(args, console),
            Self::Image(args) => image::run(args, console),
            Self::Make(args) => make::run(args, console),
            Self::Link(args) => link::run(args, console),
            Self::Bundle(args) => bundle::run(args, console),
            Self::Jboss(args) => jboss::run(args, console),
            Self::Watch(args) => watch::run(args, console),
            Self::Clean(args) => clean::run(args, console),
            Self::Completions(args) => completions::run(args, console),
            Self::Man(args) => man::run(args, console),
        }
    }
}
