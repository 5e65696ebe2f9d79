//! `previewgen image`.

mod filter;
mod show;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use jimage_overlay::Image;
use previewgen_pipeline::report::counted;
use serde_json::json;

use crate::console::Console;
use filter::Filter;
use show::{cat, diff, info, list, print, verify};

/// Look into a jimage, such as a JDK's lib/modules
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Show files as a JVM with this flag sees them, with overlays in place of regular files
    #[arg(long, global = true)]
    enable_preview: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the format, and what each module holds
    Info(Input),
    /// List the files
    List {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        filter: Filter,
        /// Show sizes too
        #[arg(long, short)]
        long: bool,
    },
    /// Print a file
    Cat {
        #[command(flatten)]
        input: Input,
        /// Such as java.base/java/util/UUID.class
        #[arg(value_name = "MODULE/FILE")]
        name: String,
    },
    /// Write the files into a folder, as DIR/MODULE/FILE
    Extract {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        filter: Filter,
        /// Where the files go
        #[arg(long, allow_hyphen_values = true)]
        dir: PathBuf,
    },
    /// Check the index and every file; exit with 1 if the image is damaged
    Verify(Input),
    /// List the files that another image adds, removes or changes; exit with 1 if there are any
    Diff {
        #[command(flatten)]
        input: Input,
        /// The image or JDK to compare it with
        #[arg(allow_hyphen_values = true)]
        other: PathBuf,
        #[command(flatten)]
        filter: Filter,
    },
}

#[derive(clap::Args)]
struct Input {
    /// A modules file, or the folder of a JDK
    #[arg(allow_hyphen_values = true)]
    image: PathBuf,
}

pub fn run(args: Args, console: &Console) -> Result<ExitCode> {
    let preview = args.enable_preview;
    match args.action {
        Action::Info(input) => info(&Image::open(input.image)?, preview, console)?,
        Action::List { input, filter, long } => {
            list(&filter.require(&Image::open(input.image)?, preview)?, long, console)?;
        }
        Action::Cat { input, name } => cat(&Image::open(input.image)?, &name, preview, console)?,
        Action::Extract { input, filter, dir } => {
            let image = Image::open(input.image)?;
            let entries = filter.require(&image, preview)?;
            image.extract(&entries, &dir)?;
            let (files, dir) = (entries.len(), dir.display().to_string());
            let text = format!("extracted {} into {dir}\n", counted(files, "file"));
            print(console, json!({"files": files, "dir": dir}), &text)?;
        }
        Action::Verify(input) => return verify(&input.image, console),
        Action::Diff { input, other, filter } => {
            let (old, new) = (Image::open(input.image)?, Image::open(other)?);
            return diff(&old, &new, &filter, preview, console);
        }
    }
    Ok(ExitCode::SUCCESS)
}
