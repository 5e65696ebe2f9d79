//! The user's cache of unpacked bundles.
//!
//! ```text
//! lock               held by whoever unpacks or evicts
//! CHECKSUM/image/    the runtime image
//! CHECKSUM/stamps    the state of its files when they were unpacked
//! CHECKSUM/in-use    locked by every JVM that runs the image; modified at the last start
//! ```

use std::fs::File;
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use previewgen_pipeline::user_cache;

use super::format::{Bundle, BundleError};
use crate::files;
use crate::inventory::{self, Key};

/// Beyond this size, the images that were started longest ago go, unless they are running.
const MAX_BYTES: u64 = 1 << 30;

/// An image that stays in the cache for as long as `in_use` is open.
pub struct Unpacked {
    pub image: PathBuf,
    pub in_use: File,
}

/// The image of `bundle`, which is unpacked first if it is missing or has been changed.
pub fn unpacked(bundle: &Bundle) -> Result<Unpacked, BundleError> {
    let cache = private_folder()?;
    let entry = cache.join(&bundle.checksum().to_hex()[..32]);
    let (image, stamps) = (entry.join("image"), entry.join("stamps"));
    let key = Key::of(bundle.checksum().as_bytes());
    if let Ok(in_use) = mark_in_use(&entry)
        && inventory::is_current(&stamps, key, &image)
    {
        return Ok(Unpacked { image, in_use });
    }

    bundle.verify()?;
    let lock = files::open_lock(&cache.join("lock"))?;
    lock.lock()?;
    fs_err::create_dir_all(&entry)?;
    let in_use = mark_in_use(&entry)?;
    if !inventory::is_current(&stamps, key, &image) {
        let partial = entry.join("partial");
        files::remove(&partial)?;
        bundle.unpack(&partial).inspect_err(|_| drop(files::remove(&partial)))?;
        files::replace_tree(&partial, &image)?;
        inventory::remember(&stamps, key, &image)?;
        evict(&cache)?;
    }
    Ok(Unpacked { image, in_use })
}

fn mark_in_use(entry: &Path) -> io::Result<File> {
    let in_use = files::open_lock(&entry.join("in-use"))?;
    in_use.lock_shared()?;
    in_use.set_modified(SystemTime::now())?;
    Ok(in_use)
}

/// A folder in the user's cache or, for a user without one, among the temporary files.
fn private_folder() -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let private = |folder: PathBuf| {
        let made = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        let problem = match made.and_then(|()| folder.symlink_metadata()) {
            Ok(found) if found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0 => {
                return Ok(folder);
            }
            Ok(_) => "other users have access to it".to_owned(),
            Err(error) => error.to_string(),
        };
        let folder = folder.display();
        let advice = "set XDG_CACHE_HOME to a folder of your own";
        Err(io::Error::other(format!("cannot unpack into {folder}: {problem}; {advice}")))
    };
    let cached = user_cache::folder().and_then(|cache| private(cache.join("bundles")).ok());
    cached.map_or_else(|| private(std::env::temp_dir().join(format!("previewgen-{user}"))), Ok)
}

fn evict(cache: &Path) -> io::Result<()> {
    let entries = fs_err::read_dir(cache)?.flatten().map(|entry| entry.path());
    let mut entries: Vec<_> = entries.filter(|entry| entry.is_dir()).collect();
    let started = |entry: &PathBuf| entry.join("in-use").metadata().and_then(|f| f.modified()).ok();
    entries.sort_by_cached_key(started);
    let mut total = 0;
    for entry in entries.iter().rev() {
        let sizes = files::below(entry)?.into_iter().flat_map(|name| entry.join(name).metadata());
        total += sizes.map(|file| file.len()).sum::<u64>();
        let in_use = files::open_lock(&entry.join("in-use"))?;
        if total > MAX_BYTES && in_use.try_lock().is_ok() {
            files::remove(entry)?;
        }
    }
    Ok(())
}
