//! Putting a new derived JDK together in scratch space, trying it, and swapping it in whole.
//!
//! Files that are still good are hard links to the old one's. None is a link to the input JDK's.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use jimage_overlay::Draft;
use rayon::prelude::*;

use super::Piece;
use super::archives::Renewal;
use super::parts::{Content, Part};
use crate::context::{Base, Context};
use crate::fingerprint::Digest;
use crate::inputs::locked;
use crate::{Jdk, Result, boot, cds, files};

pub(super) struct Assembly<'a> {
    context: &'a Context<'a>,
    base: &'a Base,
    /// The digest of the input JDK.
    jdk: Option<Digest>,
    content: &'a Content,
    old: PathBuf,
    new: Jdk,
    placed: Mutex<Vec<(&'a Piece<'a>, Vec<PathBuf>)>>,
}

impl<'a> Assembly<'a> {
    pub fn new(
        context: &'a Context,
        base: &'a Base,
        jdk: Option<Digest>,
        content: &'a Content,
    ) -> Self {
        let new = base.jdk.at(&context.layout.scratch().join("jdk"));
        let old = context.layout.derived_jdk();
        Self { context, base, jdk, content, old, new, placed: Mutex::default() }
    }

    pub fn assemble(
        &self,
        parts: &'a [(Part, Piece)],
        archives: &'a [Piece],
        copies: &'a [Piece],
        why_copy: Vec<String>,
        draft: Option<Draft>,
    ) -> Result<()> {
        let reporter = self.context.reporter;
        let (jmods, core): (Vec<_>, Vec<_>) =
            copies.iter().partition(|copy| copy.path.starts_with(Part::Jmods.path()));
        // The JDK runs without the other parts.
        let image = parts.iter().find(|(part, _)| *part == Part::Image).map(|(_, piece)| piece);
        let (image_placed, core_placed) = rayon::join(
            || image.map_or(Ok(()), |image| self.place_part(Part::Image, image, draft)),
            || reporter.step("copy the JDK's other files", why_copy, || self.place_copies(&core)),
        );
        image_placed.and(core_placed)?;

        let mut jobs: Vec<Job> = Vec::new();
        if let Some(reasons) = image.and_then(|image| image.present.clone().err()) {
            let check = || boot::check(&self.new, &self.context.layout.scratch());
            jobs.push(Box::new(move || reporter.step("try the JDK", reasons, check)));
        }
        // A dump for preview mode is by far the longest job, so it starts first.
        let (slow, quick): (Vec<_>, Vec<_>) =
            archives.iter().partition(|archive| cds::is_for_preview(archive.path));
        for archive in slow.into_iter().chain(quick) {
            jobs.push(Box::new(move || self.place_archive(archive)));
        }
        let jmods = &jmods;
        for (part, piece) in parts.iter().filter(|(part, _)| *part != Part::Image) {
            jobs.push(Box::new(move || {
                self.place_part(*part, piece, None)?;
                if *part == Part::Jmods { self.place_copies(jmods) } else { Ok(()) }
            }));
        }
        run_in_order(jobs)
    }

    pub fn swap(&self) -> Result<()> {
        self.context.reporter.step("replace the old JDK", Vec::new(), || -> Result<()> {
            jimage_overlay::swap_folder(&self.new.home, &self.old)?;
            Ok(files::remove_in_parallel(&self.new.home)?)
        })?;
        // Only now are the stamps final: dropping a hard link changes a file's.
        for (piece, placed) in locked(&self.placed).drain(..) {
            piece.record(self.context, placed);
        }
        Ok(())
    }

    fn place_part(&self, part: Part, piece: &'a Piece, draft: Option<Draft>) -> Result<()> {
        self.place(piece, |reasons| {
            let write = || part.write(self.base, self.content, &self.new, draft);
            self.context.reporter.step(&part.step_name(), reasons.into(), write)
        })
    }

    fn place_archive(&self, piece: &'a Piece) -> Result<()> {
        self.place(piece, |reasons| {
            let Self { context, base, new, .. } = self;
            Renewal { base, new, archive: piece.path, reporter: context.reporter, reasons }
                .write_remembering(context, self.jdk, &self.content.classes)?;
            Ok(vec![piece.path.into()])
        })
    }

    /// Copies the files that no part has written.
    fn place_copies(&self, copies: &[&'a Piece]) -> Result<()> {
        let folders: BTreeSet<_> = copies.iter().filter_map(|copy| copy.path.parent()).collect();
        for folder in folders {
            fs_err::create_dir_all(self.new.home.join(folder))?;
        }
        copies.par_iter().try_for_each(|copy| {
            let target = self.new.home.join(copy.path);
            if target.exists() {
                return Ok(());
            }
            self.place(copy, |_| {
                fs_err::copy(self.base.jdk.home.join(copy.path), &target)?;
                Ok(vec![copy.path.into()])
            })
        })
    }

    fn place(
        &self,
        piece: &'a Piece,
        write: impl FnOnce(&[String]) -> Result<Vec<PathBuf>>,
    ) -> Result<()> {
        let placed = match &piece.present {
            Ok(present) => {
                for file in present {
                    files::link_or_copy(&self.old.join(file), &self.new.home.join(file))?;
                }
                present.clone()
            }
            Err(reasons) => write(reasons)?,
        };
        locked(&self.placed).push((piece, placed));
        Ok(())
    }
}

type Job<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// Starts `jobs` in their order, on as many threads as there are. The earliest error wins.
fn run_in_order(jobs: Vec<Job>) -> Result<()> {
    let results = jobs.into_iter().enumerate().par_bridge().map(|(index, job)| (index, job()));
    let errors = results.filter_map(|(index, result)| Some((index, result.err()?)));
    errors.min_by_key(|(index, _)| *index).map_or(Ok(()), |(_, error)| Err(error))
}
