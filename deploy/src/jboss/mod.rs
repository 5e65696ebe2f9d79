//! `jboss`: a copy of a JBoss Modules module, with the overlay as a conditional resource root.

mod module_xml;

use std::path::{Path, PathBuf};

use jimage_overlay::{Container, Overlay};
pub use module_xml::XmlError;
use previewgen_pipeline::{ModuleKind, Options, Outcome, companion};

use crate::output::{self, MADE_LIST, Staging};
use crate::{Error, Result, files};

const MODULE_XML: &str = "module.xml";
const PREVIEW_JAR: &str = "-preview.jar";

#[derive(serde::Serialize)]
pub struct JbossModule {
    pub output: PathBuf,
    /// The file name of the overlay's JAR.
    pub resource_root: String,
    /// Whether `module.xml` had a schema before 1.7, which has no conditions.
    pub raised_schema: bool,
}

/// The JARs in a module's folder, less the overlays that previewgen added.
pub fn resource_jars(module_dir: &Path) -> Result<Vec<PathBuf>> {
    fs_err::metadata(module_dir.join(MODULE_XML))?;
    let names = files::below(module_dir)?.into_iter().filter(|name| {
        let name = name.to_string_lossy();
        name.ends_with(".jar") && !name.ends_with(PREVIEW_JAR)
    });
    Ok(names.map(|name| module_dir.join(name)).collect())
}

/// Makes the folder `output` from the module in `module_dir`.
pub fn jboss(
    options: &Options,
    built: &Outcome,
    module: &str,
    module_dir: &Path,
    output: &Path,
) -> Result<JbossModule> {
    let output = files::resolve(output)?;
    output::check_folder(&output, output::inputs(options).chain([module_dir.to_owned()]))?;
    let built = built.modules.iter().find(|it| it.name == module && it.kind != ModuleKind::Jdk);
    let built = built.filter(|built| !built.sources.is_empty());
    let built = built.ok_or_else(|| Error::NoOverlay { module: module.into() })?;
    let overlay = Overlay::from_dir(&built.preview_dir)?;

    let resource_root = format!("{module}{PREVIEW_JAR}");
    let path = module_dir.join(MODULE_XML);
    let edited = module_xml::with_preview_root(&fs_err::read(&path)?, &resource_root)
        .map_err(|source| Error::ModuleXml { path, source })?;
    let jars = resource_jars(module_dir)?;
    jars.iter().chain([&built.regular]).try_for_each(|jar| check_unprotected(jar, &overlay))?;

    let staging = Staging::beside(&output)?;
    let made_here = [MODULE_XML, &resource_root, MADE_LIST].map(Path::new);
    files::copy_tree(module_dir, &staging.path(), |name| !made_here.contains(&name))?;
    fs_err::write(staging.path().join(MODULE_XML), edited.xml)?;
    let manifest = Container::open(&built.regular)?.manifest()?;
    fs_err::write(staging.path().join(&resource_root), jar(&overlay, manifest)?)?;
    staging.publish_folder()?;
    Ok(JbossModule { output, resource_root, raised_schema: edited.raised_schema })
}

/// The JAR repeats the regular manifest, since the first class of a package that is loaded decides
/// the package's title and version.
fn jar(overlay: &Overlay, manifest: Option<String>) -> Result<Vec<u8>> {
    let manifest = manifest.as_ref().map(|text| ("META-INF/MANIFEST.MF", text.as_bytes()));
    Ok(companion::jar(manifest.into_iter().chain(overlay.iter()))?)
}

/// Refuses a signed or sealed JAR that has a twin of one of the overlay's classes.
fn check_unprotected(jar: &Path, overlay: &Overlay) -> Result<()> {
    let container = Container::open(jar)?;
    let protection = companion::protection(&container)?;
    match protection {
        Some(protection) if container.names()?.iter().any(|name| overlay.get(name).is_some()) => {
            Err(Error::Protected { jar: jar.into(), protection })
        }
        _ => Ok(()),
    }
}
