//! The two slow parts of an image, which BUILD keeps: jlink's runtime and its CDS archives.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use previewgen_pipeline::{Jdk, cds};
use rayon::prelude::*;

use super::modules::Skeleton;
use crate::inventory::{self, Key};
use crate::{Error, Result, files};

/// A folder in BUILD, and the record of what it was made from.
pub struct Kept {
    pub folder: PathBuf,
    key: Key,
}

impl Kept {
    pub fn new(folder: PathBuf, key: Key) -> Self {
        Self { folder, key }
    }

    pub fn is_current(&self) -> bool {
        inventory::is_current(&self.record(), self.key, &self.folder)
    }

    fn record(&self) -> PathBuf {
        self.folder.with_extension("stamps")
    }

    fn remake(&self, make: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        files::write(&self.record(), "")?;
        files::remove(&self.folder)?;
        make(&self.folder)?;
        Ok(inventory::remember(&self.record(), self.key, &self.folder)?)
    }
}

/// Links the `skeletons`, the `added` modules and what they require.
pub fn link(
    runtime: &Kept,
    jdk: &Jdk,
    skeletons: &BTreeMap<&str, Skeleton>,
    added: &[String],
    unnamed: &[PathBuf],
) -> Result<()> {
    runtime.remake(|output| {
        let module_path = output.with_file_name("skeletons");
        files::remove(&module_path)?;
        skeletons.iter().try_for_each(|(name, skeleton)| skeleton.write(&module_path, name))?;
        let roots: Vec<_> = skeletons.keys().copied().chain(added.iter().map(|it| &**it)).collect();
        let mut args: Vec<OsString> = [
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "--no-header-files",
            "--no-man-pages",
            "--ignore-signing-information",
            &format!("--add-modules={}", roots.join(",")),
        ]
        .map(Into::into)
        .into();
        args.extend(["--module-path".into(), module_path.clone().into()]);
        args.extend(["--output".into(), output.into()]);
        let linked = jdk.run("jlink", args)?;
        files::remove(&module_path)?;
        if linked.succeeded() {
            return Ok(());
        }
        let mut output = linked.output;
        output.extend(unnamed.iter().map(|path| {
            format!("\n{} has no module descriptor, so it cannot be linked", path.display())
        }));
        Err(Error::Jlink { output })
    })
}

/// Holds the size of the `lib/modules` that the kept archives were dumped with.
const DUMPED_WITH: &str = "image-size";

/// Gives `image` the kept archives, and says whether that was possible. They hold JDK classes and
/// the module graph, so they outlast any edit to the application.
pub fn reuse_archives(kept: &Kept, image: &Jdk, archives: &[PathBuf]) -> Result<bool> {
    if !kept.is_current() {
        return Ok(false);
    }
    let Ok(old_size) = fs_err::read_to_string(kept.folder.join(DUMPED_WITH))?.parse() else {
        return Ok(false);
    };
    let adapt =
        |archive: &PathBuf| cds::adapt(&kept.folder.join(archive), old_size, image, archive);
    let reused = archives.par_iter().map(adapt);
    Ok(reused.try_reduce(|| true, |one, other| Ok(one && other))?)
}

/// Dumps archives into `image`, with the module graph of `module`, and keeps copies.
pub fn dump_archives(kept: &Kept, image: &Jdk, archives: &[PathBuf], module: &str) -> Result<()> {
    cds::dump_all(image, archives, &["-m".into(), module.into()])?;
    kept.remake(|folder| {
        let size = fs_err::metadata(image.image())?.len();
        files::write(&folder.join(DUMPED_WITH), size.to_string())?;
        for archive in archives {
            files::copy(&image.home.join(archive), &folder.join(archive))?;
        }
        Ok(())
    })
}
