//! The files that a run reads, and what earlier runs learned from those that are unchanged.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::fingerprint::Digest;
use crate::stamp::Stamp;
use crate::{Result, files};

/// Files and folders as a run saw them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stamps(pub Vec<(OsString, Stamp)>);

impl Stamps {
    pub fn are_current(&self) -> bool {
        // A few hundred are checked sooner than threads are started.
        const WORTH_THREADS: usize = 1500;
        let is_current = |(path, stamp): &(OsString, Stamp)| stamp.is_current(path.as_ref());
        if self.0.len() < WORTH_THREADS {
            self.0.iter().all(is_current)
        } else {
            self.0.par_iter().all(is_current)
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_ref())
    }
}

/// Notes each input of a run, so that the next run can tell at once that it has nothing to do.
pub(crate) struct Inputs {
    start: SystemTime,
    seen: Mutex<Stamps>,
}

impl Inputs {
    pub fn start() -> Self {
        Self { start: SystemTime::now(), seen: Mutex::default() }
    }

    pub fn note(&self, path: &Path) -> Stamp {
        let stamp = Stamp::of(path).for_input_read_after(self.start);
        locked(&self.seen).0.push((path.into(), stamp));
        stamp
    }

    /// Notes `path`, and stands for its content where redoing the work is cheaper than hashing.
    pub fn identity(&self, path: &Path) -> Digest {
        let stamp = self.note(path);
        Digest::of(&(path, stamp, (stamp == Stamp::Unsettled).then_some(self.start)))
    }

    /// The files below `folder` whose names are `wanted`, through symbolic links, each with its
    /// name. The folders are noted. What vanishes meanwhile, or leads in a circle, is left out.
    pub fn walk(
        &self,
        folder: &Path,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<(String, PathBuf)>> {
        let name_of = |entry: &walkdir::DirEntry| files::name_below(folder, entry.path());
        let entries = walkdir::WalkDir::new(folder).follow_links(true).into_iter();
        let mut found = Vec::new();
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || wanted(&name_of(entry))) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => _ = self.note(entry.path()),
                Ok(entry) if entry.file_type().is_file() => {
                    found.push((name_of(&entry), entry.into_path()));
                }
                Err(error)
                    if error.io_error().is_some_and(|it| it.kind() != ErrorKind::NotFound) =>
                {
                    return Err(std::io::Error::other(error.to_string()).into());
                }
                _ => {}
            }
        }
        found.sort_unstable();
        Ok(found)
    }

    pub fn finish(self) -> Stamps {
        let mut seen = self.seen.into_inner().unwrap_or_else(PoisonError::into_inner);
        seen.0.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        seen.0.dedup();
        seen
    }
}

/// One fact per file, kept for as long as the file's stamp holds.
#[derive(Serialize, Deserialize)]
pub(crate) struct Memo<T>(Mutex<HashMap<OsString, (Stamp, T)>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    /// What is known of `path` in the state `stamp`, or else what `learn` finds.
    pub fn get(&self, path: &Path, stamp: Stamp, learn: impl FnOnce() -> Result<T>) -> Result<T> {
        self.get_if(path, stamp, |_| true, learn)
    }

    /// Like [`get`](Self::get), for a fact that `holds` only under some options.
    pub fn get_if(
        &self,
        path: &Path,
        stamp: Stamp,
        holds: impl FnOnce(&T) -> bool,
        learn: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some((known, fact)) = locked(&self.0).get(path.as_os_str())
            && *known == stamp
            && holds(fact)
        {
            return Ok(fact.clone());
        }
        let fact = learn()?;
        if stamp != Stamp::Unsettled {
            locked(&self.0).insert(path.into(), (stamp, fact.clone()));
        }
        Ok(fact)
    }

    /// Forgets the files that are not among `inputs`, which are sorted.
    pub fn keep_only(&self, inputs: &Stamps) {
        let is_input = |path: &OsString| inputs.0.binary_search_by(|(it, _)| it.cmp(path)).is_ok();
        locked(&self.0).retain(|path, _| is_input(path));
    }
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
