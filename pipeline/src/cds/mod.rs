//! A JDK's own CDS archives, which must be renewed whenever its image changes.

mod retarget;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::retarget::retarget;
use crate::{Cds, Error, Jdk, Result, files};

/// The folder that holds one subfolder per JVM.
const JVM_PARENT: &str = if cfg!(windows) { "bin" } else { "lib" };
const PREVIEW_SUFFIX: &str = "_preview";
/// Follows the name of a class in the log.
const SOURCE: &str = " source: ";

/// The archives that `cds` asks of a JDK made from `base`, relative to its home.
pub fn wanted(base: &Jdk, cds: Cds) -> Vec<PathBuf> {
    let server = Path::new(JVM_PARENT).join("server");
    let mut archives = match cds {
        Cds::None => return Vec::new(),
        Cds::Default => Vec::new(),
        Cds::All => present(&base.home),
    };
    archives.extend(["classes.jsa", "classes_preview.jsa"].map(|name| server.join(name)));
    archives.sort();
    archives.dedup();
    archives
}

/// The archives in a JDK, relative to its home.
pub fn present(home: &Path) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(home.join(JVM_PARENT)).min_depth(2).max_depth(2);
    let files = files.into_iter().flatten();
    let files = files.filter_map(|file| Some(file.path().strip_prefix(home).ok()?.to_owned()));
    files.filter(|file| is_archive(file)).collect()
}

pub(crate) fn is_archive(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "jsa")
}

pub(crate) fn is_for_preview(archive: &Path) -> bool {
    archive.file_name().is_some_and(|name| name.to_string_lossy().contains(PREVIEW_SUFFIX))
}

/// Gives `jdk` a copy of the archive `old`, which was made for an image of `old_size`, and says
/// whether that was possible. No class that went into it may differ between the two images.
pub fn adapt(old: &Path, old_size: u64, jdk: &Jdk, archive: &Path) -> Result<bool> {
    let mut bytes = fs_err::read(old)?;
    let is_adapted = retarget(&mut bytes, old_size, fs_err::metadata(jdk.image())?.len()).is_some();
    if is_adapted {
        files::write(&jdk.home.join(archive), bytes)?;
    }
    Ok(is_adapted)
}

/// Dumps `archives` side by side into `jdk`, which must not be in use yet.
pub fn dump_all(jdk: &Jdk, archives: &[PathBuf], extra_args: &[String]) -> Result<()> {
    archives.par_iter().with_max_len(1).try_for_each(|it| dump(jdk, it, extra_args).map(drop))
}

/// Dumps one archive, with the flags that OpenJDK's build uses for a file of that name. Returns
/// the classes that the JVM loaded meanwhile.
pub(crate) fn dump(jdk: &Jdk, archive: &Path, extra_args: &[String]) -> Result<BTreeSet<String>> {
    let name = archive.file_name().unwrap_or_default().to_string_lossy();
    let jvm = archive.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let mut args = vec![format!("-{jvm}")];
    args.extend(
        ["-Xshare:dump", "-Xms128M", "-Xmx128M", "-Xlog:class+load::none"].map(String::from),
    );
    for (suffix, flag) in [
        ("_nocoops", "-XX:-UseCompressedOops"),
        ("_nocoh", "-XX:-UseCompactObjectHeaders"),
        ("_coh", "-XX:+UseCompactObjectHeaders"),
        (PREVIEW_SUFFIX, "--enable-preview"),
    ] {
        args.extend(name.contains(suffix).then(|| flag.to_owned()));
    }
    args.extend_from_slice(extra_args);
    let archive = jdk.home.join(archive);
    let dumped = jdk.run("java", args)?;
    let (loads, rest): (Vec<_>, Vec<_>) =
        dumped.output.lines().partition(|line| line.contains(SOURCE));
    if !dumped.succeeded() || !archive.is_file() {
        return Err(Error::CdsDump { archive, output: rest.join("\n") });
    }
    let classes = loads.iter().filter_map(|line| line.split(SOURCE).next());
    Ok(classes.map(|class| class.replace('.', "/")).collect())
}
