//! One previewgen at a time per BUILD.

use std::fs::TryLockError;

use crate::Result;
use crate::layout::Layout;
use crate::report::Reporter;

/// Held until dropped, or until the process ends in any way.
pub(crate) struct Lock {
    _file: same_file::Handle,
}

impl Lock {
    pub fn acquire(layout: &Layout, reporter: &dyn Reporter) -> Result<Self> {
        let path = layout.state.join("lock");
        loop {
            fs_err::create_dir_all(&layout.state)?;
            let file = fs_err::File::options().create(true).append(true).open(&path)?.into_file();
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    reporter.waiting(&layout.build);
                    file.lock()?;
                }
                attempt => attempt.map_err(std::io::Error::from)?,
            }
            // `clean` deletes the file while it holds the lock.
            let held = same_file::Handle::from_file(file)?;
            if same_file::Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self { _file: held });
            }
        }
    }
}
