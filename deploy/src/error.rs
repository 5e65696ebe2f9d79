//! Why an application cannot be shipped.

use std::path::PathBuf;

use crate::BundleError;
use crate::jboss::XmlError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// File operations go through `fs_err`, whose errors name the file.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Pipeline(#[from] previewgen_pipeline::Error),
    #[error(transparent)]
    Companion(#[from] previewgen_pipeline::companion::CompanionError),
    #[error(transparent)]
    Container(#[from] jimage_overlay::Error),
    #[error(transparent)]
    Bundle(#[from] BundleError),

    #[error("previewgen did not make {}, and so does not replace it", output.display())]
    ForeignOutput { output: PathBuf },
    #[error("the output {} must lie apart from {}", output.display(), input.display())]
    Overlap { output: PathBuf, input: PathBuf },
    #[error("another previewgen is writing {}", output.display())]
    Busy { output: PathBuf },

    #[error(
        "none of --classes is the named module {module}; a runtime image cannot hold \
         class-path JARs or automatic modules, which run with the companion JAR"
    )]
    NotLinkable { module: String },
    #[error("{module} has no class {class}{hint}")]
    UnknownMain { module: String, class: String, hint: String },
    #[error("{module} does not say which class starts it: pass --main")]
    NoMain { module: String },
    #[error("the launcher cannot be bin/{module}, which the runtime has already")]
    LauncherTaken { module: String },
    #[error("jlink failed:\n{output}")]
    Jlink { output: String },
    #[error("the training run in {mode} mode failed:\n{output}")]
    Training { mode: &'static str, output: String },
    #[error("the JVM could not make the AOT cache for {mode} mode:\n{output}")]
    AotCache { mode: &'static str, output: String },
    #[error("a bundle needs a Unix-like system")]
    NoBundles,

    #[error("{module} has no overlay outside the JDK: mark one of its classes")]
    NoOverlay { module: String },
    #[error("cannot add the overlay to {}", path.display())]
    ModuleXml { path: PathBuf, source: XmlError },
    #[error(
        "{} is {protection}, so JBoss Modules cannot take its classes from two resource roots",
        jar.display()
    )]
    Protected { jar: PathBuf, protection: &'static str },
}

impl Error {
    /// Whether the user's Java code is at fault, and not the usage or the environment.
    pub fn blames_code(&self) -> bool {
        match self {
            Self::Pipeline(error) => error.blames_code(),
            _ => matches!(self, Self::Training { .. }),
        }
    }
}
