//! An AOT cache that halves javac's start-up, kept per JDK in the user's cache.
//!
//! Training costs more than it saves in one build, so it happens beside the second build that
//! compiles with a JDK, and someone who builds once never pays for it.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::fingerprint::Digest;
use crate::{Jdk, Result, files, user_cache};

/// About 30 MB each.
const JDKS_KEPT: usize = 4;
/// Training fails on a full disk, but also, every time, on a JVM that has no AOT caches.
const RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// For a short run on few cores. A cache is valid only under the collector that it was made with,
/// and only while the heap is small enough for compressed pointers.
pub(super) const JVM_FLAGS: [&str; 6] = [
    "-J-XX:TieredStopAtLevel=1",
    "-J-XX:+UseSerialGC",
    "-J-XX:-UsePerfData",
    "-J-Xms256m",
    "-J-Xmn128m",
    "-J-Xmx8g",
];

pub(crate) struct AotCache {
    folder: PathBuf,
    /// Whether an earlier run compiled with this JDK.
    is_known: bool,
}

impl AotCache {
    /// Nothing if the user's cache cannot be written.
    pub fn open(jdk: Digest) -> Option<Self> {
        let all = user_cache::folder()?.join("javac");
        let folder = all.join(jdk.to_string());
        let is_known = folder.is_dir();
        files::write(&folder.join("used"), b"").ok()?;
        if !is_known {
            evict(&all);
        }
        Some(Self { folder, is_known })
    }

    fn file(&self) -> PathBuf {
        self.folder.join("javac.aot")
    }

    /// javac's flag for using the cache, once it is trained.
    pub(super) fn flag(&self) -> Option<String> {
        self.file().is_file().then(|| format!("-J-XX:AOTCache={}", self.file().display()))
    }

    pub(super) fn discard(&self) {
        let _ = std::fs::remove_file(self.file());
    }

    pub fn needs_training(&self) -> bool {
        let failed = self.folder.join("failed").metadata().and_then(|it| it.modified());
        let failed_lately = failed.is_ok_and(|at| at.elapsed().is_ok_and(|ago| ago < RETRY_AFTER));
        self.is_known && !self.file().is_file() && !failed_lately
    }

    /// An error here only means that javac goes on without a cache.
    pub fn train(&self, jdk: &Jdk) -> Result<()> {
        let lock = std::fs::File::create(self.folder.join("lock"))?;
        if lock.try_lock().is_err() || !self.needs_training() {
            return Ok(());
        }
        let work = self.folder.join("training");
        let trained = train_in(&work, jdk).and_then(|made| match made {
            Some(cache) => Ok(fs_err::rename(cache, self.file())?),
            None => Ok(fs_err::write(self.folder.join("failed"), b"")?),
        });
        files::remove(&work)?;
        trained
    }
}

fn train_in(work: &Path, jdk: &Jdk) -> Result<Option<PathBuf>> {
    files::remove(work)?;
    files::write(&work.join("in/training/Training.java"), include_bytes!("Training.java"))?;
    let at = |name: &str| work.join(name).display().to_string();
    let javac = |args: &[&str]| {
        let configuration = format!("-J-XX:AOTConfiguration={}", at("configuration"));
        jdk.run("javac", JVM_FLAGS.iter().chain(args).chain([&configuration.as_str()]))
    };
    let (release, patch) = (jdk.release.to_string(), format!("java.base={}", at("in")));
    let (out, source) = (at("out"), at("in/training/Training.java"));
    let compile = ["-g", "--enable-preview", "-source", &release, "--patch-module", &patch];
    let record = [&["-J-XX:AOTMode=record"][..], &compile, &["-d", &out, &source]].concat();
    let create = ["-J-XX:AOTMode=create", &format!("-J-XX:AOTCache={}", at("javac.aot"))];
    let is_made = javac(&record)?.succeeded() && javac(&create)?.succeeded();
    Ok(is_made.then(|| work.join("javac.aot")))
}

/// Keeps the caches of the JDKs that were used last.
fn evict(all: &Path) {
    let folders = std::fs::read_dir(all).into_iter().flatten().flatten().map(|it| it.path());
    let last_use = |folder: &Path| folder.join("used").metadata().and_then(|it| it.modified());
    let mut folders: Vec<_> =
        folders.map(|it| (last_use(&it).unwrap_or(SystemTime::UNIX_EPOCH), it)).collect();
    folders.sort();
    for (_, folder) in folders.iter().rev().skip(JDKS_KEPT) {
        let _ = files::remove(folder);
    }
}
