//! Opening a recipe's source roots, and refusing those that do not fit the JDK.

use std::sync::LazyLock;

use previewgen_gensrc::{Root, SourceOptions, Sources};
use regex::bytes::Regex;

use crate::context::{Base, Context};
use crate::layout::Layout;
use crate::manifest::{Recipe, tidy};
use crate::{Error, Options, Result};

/// The source roots of `options`, with the JDK's src.zip below them.
pub fn open_sources(options: &Options) -> Result<Sources> {
    let (layout, base) = (Layout::new(tidy(&options.build)?), Base::find(options)?);
    open(&layout, base.as_ref(), &Recipe::new(options)?)
}

pub(super) fn open_noted(context: &Context, recipe: &Recipe) -> Result<Sources> {
    let src_zip = context.base.map(|base| base.jdk.src_zip());
    for root in recipe.sources.iter().chain(&src_zip) {
        context.inputs.note(root);
    }
    let sources = open(context.layout, context.base, recipe)?;
    for input in sources.layout_inputs() {
        context.inputs.note(input);
    }
    Ok(sources)
}

fn open(layout: &Layout, base: Option<&Base>, recipe: &Recipe) -> Result<Sources> {
    let hosted_module = recipe.host.as_ref().and(recipe.plain_name.as_ref());
    let root = |path: &std::path::PathBuf| match hosted_module {
        Some(module) => Root::OfModule { module: module.clone(), path: path.clone() },
        None => Root::Any(path.clone()),
    };
    let sources = Sources::open(SourceOptions {
        roots: recipe.sources.iter().map(root).collect(),
        jdk_modules: base.map(|base| base.modules.clone()).unwrap_or_default(),
        jdk_sources: base.map(|base| base.jdk.src_zip()).filter(|zip| zip.is_file()),
        plain_name: recipe.plain_name.clone(),
        include: recipe.include.clone(),
        exclude: recipe.exclude.clone(),
        skip: [layout.build.clone()].into_iter().chain(recipe.preview_sources.clone()).collect(),
    })?;
    if let Some(base) = base {
        require_release(&sources, base)?;
    }
    Ok(sources)
}

/// A checkout states its release. A JDK's src.zip, packed or not, has it in a generated class.
fn require_release(sources: &Sources, base: &Base) -> Result<()> {
    static RELEASE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?-u)VERSION_NUMBER\s*=\s*"([0-9]+)"#).expect("is valid"));
    let mut stated: Vec<_> = sources.checkout_releases().map(|(at, n)| (at.into(), n)).collect();
    if sources.holds_whole("java.base")
        && let Some(file) = sources.find("java.base", "java/lang/VersionProps.java")?
        && let Some(found) = RELEASE.captures(&file.read_to_vec()?)
        && let Ok(release) = String::from_utf8_lossy(&found[1]).parse()
    {
        stated.push((file.root_path().into(), release));
    }
    match stated.into_iter().find(|(_, release)| *release != base.jdk.release) {
        Some((root, release)) => Err(Error::OtherRelease { root, release, jdk: base.jdk.clone() }),
        None => Ok(()),
    }
}
