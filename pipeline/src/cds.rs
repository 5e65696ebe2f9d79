//! A JDK's own CDS archives, which must be dumped again whenever its image changes.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::{Cds, Error, Jdk, Result};

/// The folder that holds one subfolder per JVM.
const JVM_PARENT: &str = if cfg!(windows) { "bin" } else { "lib" };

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

/// Dumps `archives` side by side into `jdk`, which must not be in use yet.
pub fn dump_all(jdk: &Jdk, archives: &[PathBuf], extra_args: &[String]) -> Result<()> {
    archives.par_iter().with_max_len(1).try_for_each(|archive| dump(jdk, archive, extra_args))
}

/// Dumps one archive, with the flags that OpenJDK's build uses for a file of that name.
pub(crate) fn dump(jdk: &Jdk, archive: &Path, extra_args: &[String]) -> Result<()> {
    let name = archive.file_name().unwrap_or_default().to_string_lossy();
    let jvm = archive.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let mut args = vec![format!("-{jvm}")];
    args.extend(["-Xshare:dump", "-Xms128M", "-Xmx128M"].map(String::from));
    for (suffix, flag) in [
        ("_nocoops", "-XX:-UseCompressedOops"),
        ("_nocoh", "-XX:-UseCompactObjectHeaders"),
        ("_coh", "-XX:+UseCompactObjectHeaders"),
        ("_preview", "--enable-preview"),
    ] {
        args.extend(name.contains(suffix).then(|| flag.to_owned()));
    }
    args.extend_from_slice(extra_args);
    let archive = jdk.home.join(archive);
    let dumped = jdk.run("java", args)?;
    if dumped.succeeded() && archive.is_file() {
        return Ok(());
    }
    Err(Error::CdsDump { archive, output: dumped.output })
}
