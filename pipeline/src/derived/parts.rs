//! The parts of a JDK that depend on its overlays, and how each is written.

use std::path::{Path, PathBuf};

use jimage_overlay::{Draft, Overlays, pack_ct_sym, pack_image, pack_jmods, pack_sources};

use crate::context::Base;
use crate::{Jdk, Result, cds, files};

/// Each is written from the input JDK alone, so the result does not depend on earlier builds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Image,
    Jmods,
    Sources,
    Symbols,
}

/// What goes into a JDK.
#[derive(Default)]
pub(crate) struct Content {
    pub classes: Overlays,
    pub sources: Overlays,
}

impl Part {
    /// Its file or folder, relative to the JDK's home.
    pub fn path(self) -> &'static Path {
        match self {
            Self::Image => "lib/modules".as_ref(),
            Self::Jmods => "jmods".as_ref(),
            Self::Sources => "lib/src.zip".as_ref(),
            Self::Symbols => "lib/ct.sym".as_ref(),
        }
    }

    pub fn step_name(self) -> String {
        format!("pack {}", self.path().display())
    }

    /// Writes the part into `new`, and returns the files written, relative to its home.
    pub fn write(
        self,
        base: &Base,
        content: &Content,
        new: &Jdk,
        draft: Option<Draft>,
    ) -> Result<Vec<PathBuf>> {
        let (input, output) = (base.jdk.home.join(self.path()), new.home.join(self.path()));
        files::make_parent(&output)?;
        match self {
            Self::Image => match draft {
                Some(draft) => _ = draft.pack(&content.classes, &output)?,
                None => _ = pack_image(&input, &content.classes, &output)?,
            },
            Self::Sources => _ = pack_sources(&input, &content.sources, &output)?,
            Self::Symbols => {
                pack_ct_sym(&input, base.jdk.release, &base.image, &content.classes, &output)?;
            }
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
