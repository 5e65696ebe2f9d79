//! Telling from a file's metadata alone that it has not changed.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// File systems take their times from a clock that ticks at least this often.
pub(crate) const CLOCK_TICK: Duration = Duration::from_millis(12);
/// Some keep whole seconds only, and FAT even ones.
const COARSE_CLOCK_TICK: Duration = Duration::from_secs(2);

/// A file's or folder's state. It includes the change time, which no program can set back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stamp {
    Missing,
    Seen {
        size: u64,
        inode: u64,
        modified: Duration,
        changed: Duration,
    },
    /// Changed so lately that another change could leave the same times. Never current.
    Unsettled,
}

impl Stamp {
    /// The state of `path` now, through symbolic links.
    pub fn of(path: &Path) -> Self {
        std::fs::metadata(path).map_or(Self::Missing, |metadata| Self::from(&metadata))
    }

    /// The stamp to remember for an input. Take it before reading the file.
    pub fn of_input(path: &Path) -> Self {
        Self::of(path).for_input_read_after(SystemTime::now())
    }

    /// The stamp to remember for an input that is read at any time after `start`.
    pub(crate) fn for_input_read_after(self, start: SystemTime) -> Self {
        let Self::Seen { changed, .. } = self else { return self };
        let is_recent = changed + tick(changed) > since_epoch(start)
            && changed < since_epoch(SystemTime::now()) + tick(changed);
        if is_recent { Self::Unsettled } else { self }
    }

    pub(crate) fn changed(&self) -> Option<Duration> {
        if let Self::Seen { changed, .. } = self { Some(*changed) } else { None }
    }

    /// Whether `path` is still as it was.
    pub fn is_current(&self, path: &Path) -> bool {
        *self == Self::of(path)
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(Duration::ZERO, since_epoch);
        #[cfg(unix)]
        let (inode, changed) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = Duration::from_secs(metadata.ctime().unsigned_abs());
            (metadata.ino(), seconds + Duration::from_nanos(metadata.ctime_nsec().unsigned_abs()))
        };
        #[cfg(not(unix))]
        let (inode, changed) = (0, modified);
        Self::Seen { size: metadata.len(), inode, modified, changed }
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

fn tick(time: Duration) -> Duration {
    if time.subsec_nanos() == 0 { COARSE_CLOCK_TICK } else { CLOCK_TICK }
}
