//! A JDK's `lib/src.zip`, where IDEs find the sources of preview classes.

use std::path::Path;

use crate::{Archive, Overlays, PREVIEW_PREFIX, Result, Rewrite};

/// Writes the `src.zip` at `input` to `output`, with `sources` as the only files of each named
/// module's `META-INF/preview`, and tells whether they differed.
pub fn pack_sources(
    input: impl AsRef<Path>,
    sources: &Overlays,
    output: impl AsRef<Path>,
) -> Result<bool> {
    let archive = Archive::open(input)?;
    let mut rewrite = Rewrite::new(&archive);
    for (module, files) in sources {
        rewrite.replace_folder(&format!("{module}/{PREVIEW_PREFIX}"), files);
    }
    rewrite.write(output)
}
