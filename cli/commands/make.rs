//! `previewgen make`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use previewgen_make::OpenJdkBuild;
use serde_json::json;

use crate::console::{Console, Format};

/// Connect previewgen to a Makefile, or to OpenJDK's build
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print previewgen.mk, which gives any Makefile the preview targets
    Include,
    /// Attach previewgen to a configured OpenJDK build, and print the --patch-module flags that
    /// its interim javac needs
    Openjdk {
        /// The folder with spec.gmk, such as build/linux-x86_64-server-release
        spec_dir: PathBuf,
        /// Detach it, and remove what it made there
        #[arg(long)]
        remove: bool,
        /// Only print the flags
        #[arg(long, conflicts_with = "remove")]
        print_flags: bool,
    },
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let mut out = console.raw_out();
    match args.action {
        Action::Include => out.write_all(previewgen_make::include_file().as_bytes())?,
        Action::Openjdk { spec_dir, remove, print_flags } => {
            let (build, name) = (OpenJdkBuild::open(&spec_dir)?, spec_dir.display());
            if remove {
                let was = if build.detach()? { "is detached from" } else { "was not attached to" };
                console.note(format!("previewgen {was} {name}"));
            } else if !print_flags {
                build.attach(&std::env::current_exe()?)?;
                console
                    .note(format!("previewgen is attached to {name}; `make images` now uses it"));
            }
            let overlays = if remove { Vec::new() } else { build.overlays()? };
            let patches =
                overlays.iter().map(|(module, path)| format!("{module}={}", path.display()));
            if console.format() == Format::Json {
                let flags: Vec<_> = patches.flat_map(|it| ["--patch-module".into(), it]).collect();
                console.json(&json!({ "javac_flags": flags }))?;
            } else {
                for patch in patches {
                    writeln!(out, "--patch-module {patch}")?;
                }
            }
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
