//! Putting a new derived JDK together in scratch space, trying it, and swapping it in whole.
//!
//! Files that are still good are hard links to the old one's. None is a link to the input JDK's.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use rayon::prelude::*;

use super::Piece;
use super::parts::{Content, Job, Part, run_in_order};
use crate::context::{Base, Context};
use crate::inputs::locked;
use crate::{Jdk, Result, boot, files};

pub(super) struct Assembly<'a> {
    context: &'a Context<'a>,
    base: &'a Base,
    content: &'a Content,
    old: PathBuf,
    new: Jdk,
    placed: Mutex<Vec<(&'a Piece<'a>, Vec<PathBuf>)>>,
}

impl<'a> Assembly<'a> {
    pub fn new(context: &'a Context, base: &'a Base, content: &'a Content) -> Self {
        let new = base.jdk.at(&context.layout.scratch().join("jdk"));
        let old = context.layout.derived_jdk();
        Self { context, base, content, old, new, placed: Mutex::default() }
    }

    pub fn assemble(
        &self,
        parts: &'a [(&Part, Piece)],
        copies: &'a [Piece],
        why_copy: Vec<String>,
    ) -> Result<()> {
        let reporter = self.context.reporter;
        let (jmods, core): (Vec<_>, Vec<_>) =
            copies.iter().partition(|copy| copy.path.starts_with(Part::Jmods.path()));
        let (images, rest): (Vec<_>, Vec<_>) = parts.iter().partition(|it| *it.0 == Part::Image);
        let (image_placed, core_placed) = rayon::join(
            || images.iter().try_for_each(|(part, piece)| self.place_part(part, piece)),
            || reporter.step("copy the JDK's other files", why_copy, || self.place_copies(&core)),
        );
        image_placed.and(core_placed)?;

        let mut jobs: Vec<Job> = Vec::new();
        for reasons in images.iter().filter_map(|(_, image)| image.present.clone().err()) {
            let check = || boot::check(&self.new, &self.context.layout.scratch());
            jobs.push(Box::new(move || reporter.step("try the JDK", reasons, check)));
        }
        let jmods = &jmods;
        for (part, piece) in rest {
            jobs.push(Box::new(move || {
                self.place_part(part, piece)?;
                if **part == Part::Jmods { self.place_copies(jmods) } else { Ok(()) }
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

    fn place_part(&self, part: &Part, piece: &'a Piece) -> Result<()> {
        self.place(piece, |reasons| {
            let write = || part.write(self.base, self.content, &self.new);
            self.context.reporter.step(&part.step_name(), reasons.into(), write)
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
