//! The derived JDK: the input JDK with other overlays. This file decides what is out of date.

mod archives;
mod assembly;
mod in_place;
mod parts;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jimage_overlay::{Draft, Overlays};

pub(crate) use self::archives::Dump;
use self::assembly::Assembly;
pub use self::in_place::pack_into_jdk;
pub(crate) use self::parts::Content;
use self::parts::{Part, is_carried_over};
use crate::context::{Base, Context};
use crate::fingerprint::{Digest, Fingerprint};
use crate::layout::Layout;
use crate::sources::ModuleSources;
use crate::stamp::Stamp;
use crate::{Cds, Error, Result, cds, files};

/// The files that a piece consists of, relative to the JDK's home.
pub(crate) type Made = Vec<(PathBuf, Stamp)>;

/// A part or a copied file, and whether the present derived JDK has it as it should be.
struct Piece<'a> {
    path: &'a Path,
    inputs: Fingerprint,
    /// Its files if it is good, or else why it is not.
    present: Result<Vec<PathBuf>, Vec<String>>,
}

impl<'a> Piece<'a> {
    fn find(context: &Context, path: &'a Path, inputs: Fingerprint) -> Self {
        let home = context.layout.derived_jdk();
        let made = context.cache.jdk_parts.find(&path.to_string_lossy(), &inputs);
        let present = made.and_then(|made| {
            match made.iter().find(|(file, stamp)| !stamp.is_current(&home.join(file))) {
                Some((file, _)) => Err(vec![format!("{} is missing or damaged", file.display())]),
                None => Ok(made.into_iter().map(|(file, _)| file).collect()),
            }
        });
        Self { path, inputs, present }
    }

    fn record(&self, context: &Context, files: Vec<PathBuf>) {
        let home = context.layout.derived_jdk();
        let made = files.into_iter().map(|file| (file.clone(), Stamp::of(&home.join(file))));
        let inputs = self.inputs.clone();
        context.cache.jdk_parts.keep(&self.path.to_string_lossy(), inputs, made.collect());
    }
}

/// Starts on the image if it is likely to change. This only saves time, so a fault can wait for
/// the real packing to meet it.
pub(crate) fn draft<'a>(context: &Context<'a>, modules: &[ModuleSources]) -> Option<Draft<'a>> {
    let base = context.base?;
    let modules = modules.iter().filter(|module| base.modules.contains(&module.name));
    let files = Vec::from_iter(modules.flat_map(|it| &it.files).map(|file| &file.preview));
    let inputs = Fingerprint::default().with("a preview source", &files);
    let reasons = context.cache.drafts.find("", &inputs).err().filter(|_| !files.is_empty())?;
    context.cache.drafts.keep("", inputs, ());
    let copy = || Draft::new(&base.image, context.layout.scratch().join("modules"));
    context.reporter.step("copy lib/modules ahead", reasons, copy).ok()
}

/// Brings `BUILD/images/jdk` up to date. `jdk` is the digest of the input JDK.
pub(crate) fn derive(
    context: &Context,
    base: &Base,
    jdk: Option<Digest>,
    content: &Content,
    cds: Cds,
    draft: Option<Draft>,
) -> Result<()> {
    let (home, derived) = (&base.jdk.home, context.layout.derived_jdk());
    claim(context.layout)?;
    // Links are followed: one that led out of the copy would let an edit reach the original, and
    // launchers find their JDK by their real path.
    let stock = context.inputs.walk(home, |name| is_carried_over(home, name))?;
    let stock: Vec<(PathBuf, Digest)> =
        stock.iter().map(|(name, path)| (name.into(), context.inputs.identity(path))).collect();

    let mut parts = vec![Part::Image, Part::Jmods, Part::Sources, Part::Symbols];
    parts.retain(|part| stock.iter().any(|(file, _)| file.starts_with(part.path())));
    let [classes, sources] = [&content.classes, &content.sources].map(overlay_inputs);
    let pieces = parts.iter().map(|&part| {
        let from = Vec::from_iter(stock.iter().filter(|(file, _)| file.starts_with(part.path())));
        let inputs = match part {
            Part::Image => classes.clone().with("the JDK", &jdk),
            Part::Sources => sources.clone().with("the JDK", &from),
            Part::Jmods | Part::Symbols => classes.clone().with("the JDK", &(jdk, from)),
        };
        (part, Piece::find(context, part.path(), inputs))
    });
    let pieces: Vec<_> = pieces.collect();
    let archives = cds::wanted(&base.jdk, cds);
    let archives = archives
        .iter()
        .map(|archive| Piece::find(context, archive, classes.clone().with("the JDK", &jdk)));
    let archives: Vec<_> = archives.collect();
    let made = || pieces.iter().map(|(_, piece)| piece).chain(&archives);
    let copies = stock.iter().filter(|(file, _)| parts.iter().all(|part| part.path() != file));
    let copies = copies.map(|(file, identity)| {
        Piece::find(context, file, Fingerprint::default().with("the JDK", identity))
    });
    let copies: Vec<_> = copies.collect();

    let packed = made().flat_map(|piece| piece.present.iter().flatten());
    let packed: BTreeSet<&Path> = packed.map(PathBuf::as_path).collect();
    let names = made().chain(&copies).map(|piece| piece.path);
    let whole = Fingerprint::default().with("the choice of its files", &Vec::from_iter(names));
    let whole = Piece::find(context, "".as_ref(), whole);
    // Whether a jmod is copied is known only once the jmods are packed.
    let is_packed = |copy: &Piece| {
        let is_pending =
            |piece: &Piece| piece.present.is_err() && copy.path.starts_with(piece.path);
        packed.contains(copy.path) || made().any(is_pending)
    };
    let wanted = [&whole].into_iter().chain(copies.iter().filter(|copy| !is_packed(copy)));
    let why_copy = wanted.into_iter().find_map(|piece| piece.present.clone().err());
    if why_copy.is_some() || made().any(|piece| piece.present.is_err()) {
        let assembly = Assembly::new(context, base, jdk, content);
        assembly.assemble(&pieces, &archives, &copies, why_copy.unwrap_or_default(), draft)?;
        assembly.swap()?;
        whole.record(context, Vec::new());
    }

    context.outputs.note(&context.layout.derived_jdk_claim());
    for entry in walkdir::WalkDir::new(&derived).into_iter().flatten() {
        context.outputs.note(entry.path());
    }
    context.outputs.name(derived.join(Part::Image.path()));
    Ok(())
}

/// Removes the derived JDK, if BUILD has one.
pub(crate) fn remove(layout: &Layout) -> Result<()> {
    if layout.derived_jdk_claim().exists() {
        files::discard(&layout.derived_jdk(), &layout.scratch())?;
        files::remove(&layout.derived_jdk_claim())?;
        files::remove_empty_parents(&layout.derived_jdk(), &layout.build);
    }
    Ok(())
}

fn claim(layout: &Layout) -> Result<()> {
    let (folder, claim) = (layout.derived_jdk(), layout.derived_jdk_claim());
    if claim.exists() {
        return Ok(());
    }
    if std::fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::ForeignJdk(folder));
    }
    Ok(files::write(&claim, b"")?)
}

fn overlay_inputs(overlays: &Overlays) -> Fingerprint {
    overlays.iter().fold(Fingerprint::default(), |inputs, (module, overlay)| {
        inputs.with(format!("the overlay of {module}"), &Vec::from_iter(overlay.iter()))
    })
}
