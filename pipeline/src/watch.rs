//! Waiting for a build's inputs to change.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use notify::{EventKind, RecursiveMode, Watcher};

use crate::inputs::Stamps;

/// An editor's save is several operations, and "save all" is several saves.
const QUIET: Duration = Duration::from_millis(40);
/// Network file systems and the targets of symbolic links send no events.
const POLL: Duration = Duration::from_secs(1);

/// The files that a run read, whether or not it succeeded.
#[derive(Default)]
pub struct ReadFiles(pub(crate) Stamps);

impl ReadFiles {
    /// Returns once one of them is not as the run saw it. Events only say when to look: the
    /// stamps decide, so a save during the build or by rename is not missed.
    pub fn wait_for_change(&self) {
        let (sender, events) = mpsc::channel();
        let _keeps_polling = sender.clone();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_))) {
                    let _ = sender.send(());
                }
            });
        if let Ok(watcher) = &mut watcher {
            let folders: BTreeSet<&Path> = self.0.paths().filter_map(nearest_folder).collect();
            for folder in folders {
                let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
        while self.0.are_current() {
            let _ = events.recv_timeout(POLL);
        }
        let quiet_periods_in_a_poll = POLL.div_duration_f32(QUIET) as usize;
        for _ in 0..quiet_periods_in_a_poll {
            std::thread::sleep(QUIET);
            if events.try_iter().count() == 0 {
                break;
            }
        }
    }
}

fn nearest_folder(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.is_dir())
}
