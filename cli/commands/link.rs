//! `previewgen link`, and what `bundle` and `jboss` share with it.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use previewgen_deploy::{self as deploy, Application, Made, Step};
use previewgen_pipeline::names::is_glob;
use previewgen_pipeline::{ModuleKind, Options, Outcome, Stage};

use crate::console::{Console, Format};
use crate::options::BuildOptions;

/// Make a minimal runtime image that holds an application and its overlay
#[derive(clap::Args)]
pub struct Args {
    /// The image's folder; it must be new, empty, or one that previewgen made
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    output: PathBuf,
    #[command(flatten)]
    image: ImageArgs,
}

#[derive(clap::Args)]
pub struct ImageArgs {
    /// The class that starts the first --module [default: its declared or only main class]
    #[arg(long, value_name = "CLASS")]
    main: Option<String>,
    /// Modules to link although nothing requires them, such as jdk.localedata
    #[arg(long, value_name = "M,...", value_delimiter = ',')]
    add_modules: Vec<String>,
    /// Run the application once in each mode, and keep AOT caches that make it start faster
    #[arg(long)]
    train: bool,
    /// The application's arguments in the training runs
    #[arg(last = true, requires = "train", value_name = "ARG")]
    training_arguments: Vec<OsString>,
    #[command(flatten)]
    options: BuildOptions,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    args.image.make(deploy::link, &args.output, console, |made| {
        args.output.join("bin").join(&made.module)
    })
}

type Target = fn(&Application, &Path, &dyn Fn(Step)) -> deploy::Result<Made>;

impl ImageArgs {
    /// Builds the overlays, hands them to `target`, and reports the program that it made.
    pub fn make(
        self,
        target: Target,
        output: &Path,
        console: &Console,
        program: impl FnOnce(&Made) -> PathBuf,
    ) -> anyhow::Result<ExitCode> {
        let options = self.options.resolve(console)?;
        let modules = deploy::modules_to_build(&options, &self.add_modules)?;
        let (build, built) =
            super::run::build(&Options { modules, ..options.clone() }, Stage::Pack, console)?;
        let application = Application {
            jdk: build.jdk().context("linking needs a JDK")?,
            options: &options,
            built: &built,
            module: main_module(&options, &built)?,
            main: self.main.as_deref(),
            add_modules: &self.add_modules,
            train: self.train.then_some(&self.training_arguments),
        };
        let made = target(&application, output, &|step| announce(step, console))?;
        if console.format() == Format::Json {
            console.json(&made)?;
        } else {
            let state = if made.steps.is_empty() { "is up to date" } else { "is ready" };
            let program = program(&made);
            let switch = "ENABLE_PREVIEW=1 turns value classes on";
            writeln!(console.out(), "{} {state}; {switch}", program.display())?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn announce(step: Step, console: &Console) {
    match step {
        Step::Jlink => console.note("linking the runtime"),
        Step::DumpCds => console.note("dumping CDS archives"),
        Step::Train => console.note("training in both modes"),
        Step::Bundle => console.note("compressing"),
        Step::Pack => {}
    }
}

/// The first `--module` outside the JDK, or else the only such module in BUILD.
pub fn main_module<'a>(options: &'a Options, built: &'a Outcome) -> anyhow::Result<&'a str> {
    let (of_jdk, outside): (Vec<_>, Vec<_>) =
        built.modules.iter().partition(|module| module.kind == ModuleKind::Jdk);
    let mut named = options.modules.iter().filter(|name| !is_glob(name));
    match (named.find(|&name| of_jdk.iter().all(|module| module.name != *name)), &outside[..]) {
        (Some(name), _) => Ok(name),
        (None, [only]) => Ok(&only.name),
        (None, _) => bail!("name the application's module with --module"),
    }
}
