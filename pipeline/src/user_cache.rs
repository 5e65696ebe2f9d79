//! previewgen's folder in the user's cache. Anything in it may be deleted at any time.

use std::path::PathBuf;

/// Where the folder is, if the user has a cache. It may not exist yet.
pub fn folder() -> Option<PathBuf> {
    dirs::cache_dir().map(|cache| cache.join("previewgen"))
}
