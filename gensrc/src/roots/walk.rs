//! Lists a package tree on disk, in parallel, following links but never into a folder twice.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::names::{EARLIER_OUTPUT, is_ignored_file, is_ignored_folder, is_java};
use crate::Error;

/// Folders this deep, such as `java/util`, are walked by threads of their own.
const PARALLEL_DEPTH: usize = 2;

#[derive(Default)]
pub struct Found {
    /// Each file's name within the tree, and its path.
    pub files: Vec<(String, PathBuf)>,
    pub folders: Vec<PathBuf>,
    /// Links to folders.
    links: Vec<PathBuf>,
}

impl Found {
    fn merge(&mut self, other: Self) {
        self.files.extend(other.files);
        self.folders.extend(other.folders);
        self.links.extend(other.links);
    }
}

/// Lists the `.java` files below `top`, and the others too if `with_resources`.
pub fn walk(top: &Path, skip: &[PathBuf], with_resources: bool) -> Result<Found, Error> {
    let real = |path: &Path| path.canonicalize().map_err(Error::reading(path));
    let real_skip: Vec<_> = skip.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let real_top = real(top)?;
    let (mut all, mut walked) = (Found::default(), Vec::<PathBuf>::new());
    let mut starts = BTreeSet::from([top.to_owned()]);
    while let Some(start) = starts.pop_first() {
        let target = real(&start)?;
        if start != top {
            let holder = real(start.parent().unwrap_or(top))?;
            let leads_back = real_top.starts_with(&target) || holder.starts_with(&target);
            let is_skipped =
                |skip: &PathBuf| target.starts_with(skip) && !real_top.starts_with(skip);
            if leads_back || was_walked(&target, &walked) || real_skip.iter().any(is_skipped) {
                continue;
            }
        }
        let inside = real_skip.iter().chain(&walked).filter_map(|it| it.strip_prefix(&target).ok());
        let skip = inside.map(|rest| start.join(rest)).chain([top.join(EARLIER_OUTPUT)]).collect();
        let mut found = Walker { top, skip, with_resources }.walk(&start, Some(PARALLEL_DEPTH))?;
        starts.extend(found.links.drain(..));
        all.merge(found);
        walked.push(target);
    }
    all.folders.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(all)
}

fn was_walked(folder: &Path, starts: &[PathBuf]) -> bool {
    let mut ways = starts.iter().filter_map(|start| folder.strip_prefix(start).ok());
    ways.any(|way| !way.iter().any(|name| is_ignored_folder(&name.to_string_lossy())))
}

struct Walker<'a> {
    top: &'a Path,
    skip: Vec<PathBuf>,
    with_resources: bool,
}

impl Walker<'_> {
    fn walk(&self, start: &Path, split_depth: Option<usize>) -> Result<Found, Error> {
        let mut found = Found { folders: vec![start.to_owned()], ..Found::default() };
        let mut deeper = Vec::new();
        let mut entries = WalkDir::new(start).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(|error| Error::Read {
                path: error.path().unwrap_or(start).to_owned(),
                source: error.into_io_error().unwrap_or_else(|| ErrorKind::Other.into()),
            })?;
            let (name, kind) = (entry.file_name().to_string_lossy(), entry.file_type());
            let is_entered =
                || !is_ignored_folder(&name) && !self.skip.iter().any(|it| it == entry.path());
            if kind.is_dir() {
                if !is_entered() {
                    entries.skip_current_dir();
                } else if split_depth == Some(entry.depth()) {
                    entries.skip_current_dir();
                    deeper.push(entry.into_path());
                } else {
                    found.folders.push(entry.into_path());
                }
            } else if kind.is_symlink() && entry.path().is_dir() {
                found.links.extend(is_entered().then(|| entry.path().to_owned()));
            } else if (is_java(&name) || self.with_resources) && !is_ignored_file(&name) {
                // A source that is a broken link is an error; pipes and devices are not files.
                let is_file = match kind.is_symlink().then(|| entry.path().metadata()) {
                    Some(Err(error)) if is_java(&name) => Err(Error::reading(entry.path())(error))?,
                    Some(target) => target.is_ok_and(|target| target.is_file()),
                    None => kind.is_file(),
                };
                if is_file {
                    found.files.push((self.name_of(entry.path())?, entry.into_path()));
                }
            }
        }
        let parts = deeper.par_iter().map(|folder| self.walk(folder, None));
        parts.collect::<Result<Vec<_>, _>>()?.into_iter().for_each(|part| found.merge(part));
        Ok(found)
    }

    fn name_of(&self, path: &Path) -> Result<String, Error> {
        let rest = &path.as_os_str().as_encoded_bytes()[self.top.as_os_str().len()..];
        let rest = str::from_utf8(rest).map_err(|_| Error::NameNotUtf8(path.to_owned()))?;
        let name = rest.trim_start_matches(MAIN_SEPARATOR);
        Ok(if cfg!(windows) { name.replace('\\', "/") } else { name.to_owned() })
    }
}
