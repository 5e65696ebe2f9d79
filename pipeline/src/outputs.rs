//! Writing outputs, and noting them so that the next run sees if one was deleted or damaged.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use jimage_overlay::Overlay;

use crate::context::Context;
use crate::inputs::{Stamps, locked};
use crate::stamp::{CLOCK_TICK, Stamp};
use crate::{Result, files};

#[derive(Default)]
pub(crate) struct Outputs {
    stamps: Mutex<Stamps>,
    /// The files that callers are told of.
    named: Mutex<Vec<PathBuf>>,
}

impl Outputs {
    pub fn note(&self, path: &Path) -> Stamp {
        let stamp = Stamp::of(path);
        locked(&self.stamps).0.push((path.into(), stamp));
        stamp
    }

    pub fn name(&self, file: PathBuf) {
        locked(&self.named).push(file);
    }

    /// Notes a folder and all that is in it, and names its files.
    pub fn note_folder(&self, folder: &Path) {
        self.note(folder);
        for entry in walkdir::WalkDir::new(folder).min_depth(1).into_iter().flatten() {
            self.note(entry.path());
            if entry.file_type().is_file() {
                self.name(entry.into_path());
            }
        }
    }

    /// Returns once any further write to an output is bound to change its stamp.
    pub fn finish(&self, scratch: &Path) -> (Stamps, Vec<PathBuf>) {
        let stamps = std::mem::take(&mut *locked(&self.stamps));
        let newest = stamps.0.iter().filter_map(|(_, stamp)| stamp.changed()).max();
        let (clock, start) = (scratch.join("clock"), Instant::now());
        let now = || std::fs::write(&clock, "tick").ok().and_then(|()| Stamp::of(&clock).changed());
        while now() <= newest && start.elapsed() < CLOCK_TICK {
            std::thread::sleep(Duration::from_micros(500));
        }
        let mut named = std::mem::take(&mut *locked(&self.named));
        named.sort();
        (stamps, named)
    }
}

impl Context<'_> {
    /// Makes `folder` hold exactly `content`, in one step. An empty folder is not kept.
    pub fn publish(&self, folder: &Path, content: &Overlay) -> Result<()> {
        if content.is_empty() {
            files::discard(folder, &self.layout.scratch())?;
        } else {
            jimage_overlay::sync_folder(folder, content)?;
        }
        self.outputs.note_folder(folder);
        Ok(())
    }
}
