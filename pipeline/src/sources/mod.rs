//! The gensrc stage: which modules are built, and from which preview sources.

mod hand_written;
mod notes;
mod roots;
mod scan;
mod select;

use std::path::PathBuf;
use std::sync::Arc;

use jimage_overlay::Overlay;
use previewgen_gensrc::{SourceFile, Sources};

pub(crate) use self::notes::notes;
pub use self::roots::open_sources;
pub(crate) use self::scan::Scan;
pub(crate) use self::select::select;
use crate::context::{Base, Context};
use crate::inputs::Inputs;
use crate::layout::Layout;
use crate::manifest::{Manifest, Recipe, tidy};
use crate::{BuiltSource, Options, Result, SourceKind};

/// One module's share of the sources.
#[derive(Clone)]
pub struct ModuleSources {
    pub name: String,
    /// The files that make its overlay, sorted by name.
    pub files: Vec<PreviewSource>,
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) roots: Arc<Sources>,
    /// The sources on disk that stay out of the overlay.
    pub(crate) unmarked: Arc<[SourceFile]>,
}

/// A source or resource of an overlay.
#[derive(Clone)]
pub struct PreviewSource {
    /// Its path within the module, such as `java/util/UUID.java`.
    pub name: String,
    /// Its path within its source root, such as `java.base/java/util/UUID.java`.
    pub name_in_root: String,
    /// The file that the user edits. One in an archive is the archive's path, then the entry's.
    pub origin: PathBuf,
    pub kind: SourceKind,
    /// What `origin` holds.
    pub regular: Vec<u8>,
    /// What is compiled or packed.
    pub preview: Vec<u8>,
}

impl PreviewSource {
    pub(crate) fn new(file: &SourceFile, kind: SourceKind, regular: Vec<u8>) -> Self {
        let name_in_root = file.name_in_root();
        let origin = file.path().map_or_else(|| file.root_path().join(&name_in_root), Into::into);
        let preview = regular.clone();
        Self { name: file.name().into(), name_in_root, origin, kind, regular, preview }
    }

    pub fn is_java(&self) -> bool {
        self.name.ends_with(".java")
    }

    pub(crate) fn built(&self) -> BuiltSource {
        BuiltSource { path: self.name.clone(), origin: self.origin.clone(), kind: self.kind }
    }
}

impl ModuleSources {
    /// The content of its folder in `gensrc-valueclasses`.
    pub(crate) fn generated(&self) -> Result<Overlay> {
        let files = self.files.iter();
        let files = files.filter(|file| file.is_java() && file.kind != SourceKind::HandWritten);
        overlay_of(files)
    }
}

pub(crate) fn overlay_of<'a>(files: impl Iterator<Item = &'a PreviewSource>) -> Result<Overlay> {
    let mut overlay = Overlay::new();
    for file in files {
        overlay.insert(&file.name, &*file.preview)?;
    }
    Ok(overlay)
}

/// The preview sources of the modules that `options` select. Nothing is written, and the modules
/// that BUILD remembers play no part.
pub fn preview_sources(options: &Options) -> Result<Vec<ModuleSources>> {
    let base = Base::find(options)?;
    let context = Context {
        layout: &Layout::new(tidy(&options.build)?),
        reporter: &(),
        inputs: &Inputs::start(),
        outputs: &Default::default(),
        cache: &Default::default(),
        base: base.as_ref(),
        folder_hashes: Default::default(),
    };
    select(&context, options, &Manifest::default())
}
