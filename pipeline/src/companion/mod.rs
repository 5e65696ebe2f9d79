//! Companion JARs, which carry the overlays of modules outside the JDK, and `preview.args`, which
//! turns them on.
//!
//! Each JAR is also a Java agent. `--patch-module` does not reach the class path, a later `-cp`
//! replaces an earlier one, and the JVM passes over a missing path in either without a word.
//! `-javaagent` has none of those faults.

mod agent;
mod application;
mod launch;

use std::path::{Path, PathBuf};

pub use application::{main_class, overlay_of, protection};
use jimage_overlay::Overlay;

use self::application::Application;
use crate::layout::Layout;
use crate::{BuiltModule, Jdk, ModuleKind};

const ARGUMENT_FILE: &str = "preview.args";
/// A JAR's size varies by up to this many bytes with its content.
const PADDING_RANGE: u16 = 8192;

#[derive(Debug, thiserror::Error)]
pub enum CompanionError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Container(#[from] jimage_overlay::Error),
    #[error("{}: {name}", container.display())]
    Class { container: PathBuf, name: String, source: previewgen_classfile::Error },
    #[error("cannot compile the agent of the companion JAR:\n{output}")]
    Agent { output: String },
    #[error(
        "{} is {protection}, so the class path cannot add {class}, which exists only in preview, \
         to its package; give that class a regular twin",
        jar.display()
    )]
    Protected { jar: PathBuf, protection: &'static str, class: String },
    #[error(
        "{} is a multi-release JAR, and this JDK runs another version of {class} than the one that \
         is marked; mark the source of that version, and name its root first with --source",
        jar.display()
    )]
    OtherVersion { jar: PathBuf, class: String },
    #[error("SOURCE_DATE_EPOCH must be a number of seconds, not `{value}`")]
    Epoch { value: String },
    #[error("the overlay of {module} cannot hold {name}, which the companion JAR needs for itself")]
    ReservedName { module: String, name: String },
    #[error("the JVM cannot take {} on its command line because of the `{sign}`; \
             choose another folder with --build", path.display())]
    UnusablePath { path: PathBuf, sign: char },
}

type Result<T> = std::result::Result<T, CompanionError>;

/// What belongs in BUILD for the modules outside the JDK.
#[derive(Default)]
pub struct Companions {
    /// Paths are relative to BUILD.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Shell commands that run the modules in preview mode.
    pub launch_lines: Vec<String>,
}

/// Makes the companions of `modules`, and writes nothing into `build`, which is absolute.
pub fn make(jdk: &Jdk, build: &Path, modules: &[BuiltModule]) -> crate::Result<Companions> {
    let (of_jdk, outside): (Vec<_>, Vec<_>) =
        modules.iter().partition(|module| module.kind == ModuleKind::Jdk);
    let mut made = Companions::default();
    if outside.iter().all(|module| module.sources.is_empty()) {
        return Ok(made);
    }
    let agent = agent::class_file(jdk)?;
    let runtime = if of_jdk.is_empty() {
        jdk.clone()
    } else {
        jdk.at(&Layout::new(build.into()).derived_jdk())
    };
    let mut arguments = launch::ArgumentFile::new();
    for module in outside {
        let application = Application::open(module, jdk.release)?;
        let companion = build.join(jar_path(module, "preview"));
        if !application.overlay.is_empty() {
            add_jars(&mut made, &mut arguments, build, &application, &agent)?;
        }
        let (java, argument_file) = (runtime.launcher("java"), build.join(ARGUMENT_FILE));
        made.launch_lines.extend(launch::lines(&java, &argument_file, &companion, &application)?);
    }
    made.files.push((ARGUMENT_FILE.into(), arguments.into_bytes()));
    Ok(made)
}

fn jar_path(module: &BuiltModule, suffix: &str) -> PathBuf {
    Path::new("lib").join(format!("{}-{suffix}.jar", module.name))
}

/// Adds one module's files and options.
fn add_jars(
    made: &mut Companions,
    arguments: &mut launch::ArgumentFile,
    build: &Path,
    application: &Application,
    agent: &[u8],
) -> Result<()> {
    let Application { module, overlay, .. } = application;
    let mut add = |suffix: &str, bytes| {
        let path = jar_path(module, suffix);
        made.files.push((path.clone(), bytes));
        build.join(path)
    };
    let companion = add("preview", companion_jar(&module.name, overlay, agent)?);
    arguments.add_agent(&companion)?;
    if module.kind == ModuleKind::Named && application.needs_patch() {
        arguments.add_path(&format!("--patch-module={}=", module.name), &companion)?;
    } else if !application.replaced_resources.is_empty() {
        // Only the boot class path comes before a `-jar`, and classes do not work from there.
        let resources = add("preview-resources", jar(application.replaced_resources.iter())?);
        arguments.add_path("-Xbootclasspath/a:", &resources)?;
    }
    Ok(())
}

fn companion_jar(module: &str, overlay: &Overlay, agent: &[u8]) -> Result<Vec<u8>> {
    let reserved = ["META-INF/MANIFEST.MF", "META-INF/previewgen/", "META-INF/versions/"];
    if let Some(name) = overlay.names().find(|name| reserved.iter().any(|r| name.starts_with(r))) {
        return Err(CompanionError::ReservedName { module: module.into(), name: name.into() });
    }
    let padding = padding(overlay);
    let own = [
        ("META-INF/MANIFEST.MF", agent::MANIFEST.as_bytes()),
        (agent::ENTRY, agent),
        ("META-INF/previewgen/module", module.as_bytes()),
        ("META-INF/previewgen/padding", &padding),
    ];
    jar(own.into_iter().chain(overlay.iter()))
}

/// A JAR whose entries have the time that `SOURCE_DATE_EPOCH` gives, or else a fixed one.
pub fn jar<'a>(entries: impl Iterator<Item = (&'a str, &'a [u8])>) -> Result<Vec<u8>> {
    let given = std::env::var_os("SOURCE_DATE_EPOCH").filter(|value| !value.is_empty());
    let epoch = given.map(|value| {
        let value = value.to_string_lossy();
        value.parse().map_err(|_| CompanionError::Epoch { value: value.into_owned() })
    });
    Ok(jimage_overlay::write_jar(entries, epoch.transpose()?)?)
}

/// The JVM ties an AppCDS archive to a JAR by its size and the second of its last change, which
/// deployment often fixes. Bytes that do not compress make the size a fingerprint.
fn padding(overlay: &Overlay) -> Vec<u8> {
    let mut hasher = blake3::Hasher::new();
    for (name, content) in overlay.iter() {
        hasher.update(name.as_bytes()).update(content);
    }
    let (mut noise, mut length) = (hasher.finalize_xof(), [0; 2]);
    noise.fill(&mut length);
    let mut padding = vec![0; usize::from(u16::from_le_bytes(length) % PADDING_RANGE)];
    noise.fill(&mut padding);
    padding
}
