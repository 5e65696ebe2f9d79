//! The parts of a JDK that depend on its overlays, and how each is written.

use std::path::{Path, PathBuf};

use jimage_overlay::{Overlays, pack_ct_sym, pack_image, pack_jmods, pack_sources};
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::context::Base;
use crate::{Jdk, Result, cds, files};

/// Each is written from the input JDK alone, so the result does not depend on earlier builds.
#[derive(Clone, PartialEq)]
pub(super) enum Part {
    Image,
    Jmods,
    Sources,
    Symbols,
    /// A CDS archive. It is dumped by the new JDK, once that has its image.
    Archive(PathBuf),
}

/// What goes into a JDK.
#[derive(Default)]
pub(crate) struct Content {
    pub classes: Overlays,
    pub sources: Overlays,
}

impl Part {
    /// Its file or folder, relative to the JDK's home.
    pub fn path(&self) -> &Path {
        match self {
            Self::Image => "lib/modules".as_ref(),
            Self::Jmods => "jmods".as_ref(),
            Self::Sources => "lib/src.zip".as_ref(),
            Self::Symbols => "lib/ct.sym".as_ref(),
            Self::Archive(path) => path,
        }
    }

    pub fn step_name(&self) -> String {
        let verb = if let Self::Archive(_) = self { "dump" } else { "pack" };
        format!("{verb} {}", self.path().display())
    }

    /// Writes the part into `new`, and returns the files written, relative to its home.
    pub fn write(&self, base: &Base, content: &Content, new: &Jdk) -> Result<Vec<PathBuf>> {
        let (input, output) = (base.jdk.home.join(self.path()), new.home.join(self.path()));
        files::make_parent(&output)?;
        match self {
            Self::Image => _ = pack_image(&input, &content.classes, &output)?,
            Self::Sources => _ = pack_sources(&input, &content.sources, &output)?,
            Self::Symbols => {
                pack_ct_sym(&input, base.jdk.release, &base.image, &content.classes, &output)?;
            }
            Self::Archive(archive) => cds::dump(new, archive, &[])?,
            Self::Jmods => {
                fs_err::create_dir_all(&output)?;
                let changed = pack_jmods(&input, &content.classes, &output)?;
                return Ok(changed.iter().map(|name| self.path().join(name)).collect());
            }
        }
        Ok(vec![self.path().into()])
    }
}

/// Whether a file or folder of the JDK at `home` goes into a JDK that is made from it. The API
/// documentation stays out where it is a link: it is large, and no tool reads it.
pub(super) fn is_carried_over(home: &Path, name: &str) -> bool {
    !(cds::is_archive(name.as_ref())
        || name.starts_with("_the.")
        || name == "docs" && home.join(name).is_symlink())
}

pub(super) type Job<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// Starts `jobs` in their order, on as many threads as there are. The earliest error wins.
pub(super) fn run_in_order(jobs: Vec<Job>) -> Result<()> {
    let results = jobs.into_iter().enumerate().par_bridge().map(|(index, job)| (index, job()));
    let errors = results.filter_map(|(index, result)| Some((index, result.err()?)));
    errors.min_by_key(|(index, _)| *index).map_or(Ok(()), |(_, error)| Err(error))
}
