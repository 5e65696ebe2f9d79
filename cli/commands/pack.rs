//! `previewgen pack`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use jimage_overlay::{
    Archive, Container, Error, Image, Mode, Overlay, Overlays, PREVIEW_PREFIX,
    jmod_recording_hash_of, pack_exploded, pack_image, pack_jmod, pack_jmods, sync_folder,
};
use previewgen_pipeline::report::counted;
use serde_json::json;

use super::run::Progress;
use crate::console::{Console, Format};

/// Put a folder of preview classes into a jimage, jmod, exploded module or JDK
#[derive(clap::Args)]
pub struct Args {
    /// The module whose overlay is replaced
    #[arg(long, value_name = "M")]
    module: String,
    /// The new overlay's classes and resources; an empty folder removes the overlay
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    from: PathBuf,
    /// A jimage, a jmod, an exploded module or the folder of a JDK
    #[arg(long, value_name = "TARGET", allow_hyphen_values = true)]
    into: PathBuf,
    /// Write the result here, and leave TARGET as it is
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    output: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<ExitCode> {
    let overlay = Overlay::from_dir(&args.from)?;
    let files = overlay.len();
    let shown = args.output.as_ref().unwrap_or(&args.into);
    let (input, output) = (resolve(&args.into)?, resolve(shown)?);
    let module = args.module.as_str();

    let changed = if let Some(image) = Image::path_in_jdk(&input) {
        ensure!(
            input == output,
            "--output cannot copy a whole JDK: use `--into {}` for a new image, or `previewgen \
             run` for a new JDK",
            image.display()
        );
        into_image(&image, module, overlay, &image, console)?
    } else if input.is_dir() {
        into_exploded(&input, module, &overlay, &output)?
    } else if matches!(Image::open(&input), Err(Error::WrongKind { .. })) {
        if let Ok(false) | Err(Error::WrongKind { .. }) =
            Archive::open(&input).map(|it| it.is_jmod())
        {
            let expected = "a jimage or a jmod, the only files in which the JVM honours an overlay";
            return Err(Error::WrongKind { path: args.into, expected }.into());
        }
        into_jmod(&input, module, overlay, &output, console)?
    } else {
        into_image(&input, module, overlay, &output, console)?
    };

    let shown = shown.display().to_string();
    if console.format() == Format::Json {
        let value = json!({"module": module, "files": files, "output": shown, "changed": changed});
        console.json(&value)?;
    } else {
        let mut out = console.out();
        let state = if changed { "now" } else { "already" };
        writeln!(out, "{shown} {state} has {} for {module}", counted(files, "preview file"))?;
        out.flush()?;
    }
    Ok(ExitCode::SUCCESS)
}

/// One spelling for each place. A link to a file is itself the place: it gets replaced, and what
/// it points to stays as it is.
fn resolve(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).with_context(|| format!("{path:?}"))?;
    let real = match (absolute.parent(), absolute.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => {
            folder.canonicalize().map(|it| it.join(name))
        }
        _ => absolute.canonicalize(),
    };
    Ok(real.unwrap_or(absolute))
}

fn into_image(
    input: &Path,
    module: &str,
    overlay: Overlay,
    output: &Path,
    console: &Console,
) -> Result<bool> {
    let mut overlays = Overlays::from([(module.to_owned(), overlay)]);
    let Some(home) = jdk_with_image(output) else {
        return Ok(pack_image(input, &overlays, output)?);
    };
    if input != output {
        // The rest of that JDK can follow a change of overlays, but of nothing else.
        let (old, new) = (Image::open(output)?, Image::open(input)?);
        let differences = old.diff(&old.view(Mode::Regular)?, &new, &new.view(Mode::Regular)?)?;
        ensure!(differences.is_empty(), "{} is another JDK's image", output.display());
        for other in new.modules()?.into_iter().filter(|other| other != module) {
            let wanted = new.overlay(&other)?;
            overlays.extend((wanted != old.overlay(&other)?).then_some((other, wanted)));
        }
    }
    Ok(previewgen_pipeline::pack_into_jdk(home, &overlays, &Progress::new(console))?)
}

/// The JDK that runs on this image.
fn jdk_with_image(image: &Path) -> Option<&Path> {
    let home = image.ancestors().nth(2).filter(|_| image.ends_with("lib/modules"))?;
    let java = home.join("bin/java").with_extension(std::env::consts::EXE_EXTENSION);
    (image.is_file() && java.is_file()).then_some(home)
}

fn into_exploded(input: &Path, module: &str, overlay: &Overlay, output: &Path) -> Result<bool> {
    overlay.check_against_folder(module, input)?;
    if input == output {
        return Ok(pack_exploded(input, overlay)?);
    }
    let is_free = !output.exists() || output.read_dir().is_ok_and(|mut all| all.next().is_none());
    ensure!(is_free, "{} exists; a copy of a module needs a new folder", output.display());
    let old = Overlay::from_dir(input)?;
    let mut new = Overlay::new();
    for (name, bytes) in old.iter().filter(|(name, _)| !name.starts_with(PREVIEW_PREFIX)) {
        new.insert(name, bytes)?;
    }
    for (name, bytes) in overlay.iter() {
        new.insert(format!("{PREVIEW_PREFIX}{name}"), bytes)?;
    }
    sync_folder(output, &new)?;
    Ok(new != old)
}

fn into_jmod(
    input: &Path,
    module: &str,
    overlay: Overlay,
    output: &Path,
    console: &Console,
) -> Result<bool> {
    let (from, to) = (input.with_file_name(""), output.with_file_name(""));
    let is_hashed_there = input.file_name() == output.file_name()
        && input.extension() == Some("jmod".as_ref())
        && Container::open(input)?.descriptor()?.is_some_and(|it| it.name == module)
        && to.is_dir()
        && jmod_recording_hash_of(&to, module)?.is_some();
    // In place, the jmod is written together with the hashes, so that a refusal changes neither.
    let is_deferred = is_hashed_there && input == output;
    let mut changed = !is_deferred && pack_jmod(input, module, &overlay, output)?;
    if is_hashed_there {
        for name in pack_jmods(&to, &Overlays::from([(module.into(), overlay)]), &to)? {
            let path = to.join(name);
            changed = true;
            if path != output {
                console.note(format!("renewed the hashes that {} records", path.display()));
            }
        }
    } else if changed && let Some(recorder) = jmod_recording_hash_of(&from, module)? {
        console.note(format!(
            "warning: {} records the old hash of {module}, so jlink will not link the two; pack in \
             place in a copy of their folder, which renews the hash",
            recorder.display()
        ));
    }
    Ok(changed)
}
