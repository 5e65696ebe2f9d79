//! An overlay may add classes to a module, but no package.

use std::collections::BTreeSet;

use crate::{Container, Error, Overlay, Result};

const RESERVED_WORDS: &str = "_ abstract assert boolean break byte case catch char class const \
    continue default do double else enum extends false final finally float for goto if implements \
    import instanceof int interface long native new null package private protected public return \
    short static strictfp super switch synchronized this throw throws transient true try void \
    volatile while";

/// Refuses an overlay with a file in a package that the regular module lacks. jlink would reject
/// such a module, and a JVM would not find the file. A folder that cannot be a package, such as
/// `META-INF` or `static`, is always allowed.
pub fn check_packages(module: &str, regular: &Container, overlay: &Overlay) -> Result<()> {
    let declared = regular.descriptor()?.and_then(|descriptor| descriptor.packages);
    let names = || regular.names();
    check_overlay(module, declared.unwrap_or_default(), names, overlay)
}

/// The module's `regular_names` are listed only if `declared` does not settle the matter.
pub(crate) fn check_overlay(
    module: &str,
    declared: Vec<String>,
    regular_names: impl FnOnce() -> Result<Vec<String>>,
    overlay: &Overlay,
) -> Result<()> {
    let mut packages = BTreeSet::from_iter(declared);
    if first_outside(&packages, overlay.names()).is_none() {
        return Ok(());
    }
    packages.extend(packages_of(&regular_names()?));
    first_outside(&packages, overlay.names()).map_or(Ok(()), |(file, package)| {
        Err(Error::PreviewOnlyPackage { module: module.into(), package, file: file.into() })
    })
}

/// The folders that hold these files, spelled as packages.
pub(crate) fn packages_of(names: &[String]) -> BTreeSet<String> {
    names.iter().filter_map(|name| dotted_folder(name)).collect()
}

/// The first file whose package is not among `packages`, and that package.
pub(crate) fn first_outside<'a>(
    packages: &BTreeSet<String>,
    files: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, String)> {
    let mut placed = files.into_iter().filter_map(|file| Some((file, dotted_folder(file)?)));
    placed.find(|(_, folder)| !packages.contains(folder) && folder.split('.').all(is_identifier))
}

fn dotted_folder(file: &str) -> Option<String> {
    Some(file.rsplit_once('/')?.0.replace('/', "."))
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_numeric())
        && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
        && !RESERVED_WORDS.split(' ').any(|reserved| reserved == word)
}
