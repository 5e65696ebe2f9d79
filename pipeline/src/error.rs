//! Why a build fails.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use previewgen_gensrc::NearMisses;

use crate::Jdk;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// File operations go through `fs_err`, whose errors name the file.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Sources(#[from] previewgen_gensrc::Error),
    #[error(transparent)]
    Pack(#[from] jimage_overlay::Error),
    #[error(transparent)]
    Migration(#[from] previewgen_migration::Error),
    #[error(transparent)]
    Companion(#[from] crate::companion::CompanionError),
    #[error("{}: {name}", container.display())]
    Class { container: PathBuf, name: String, source: previewgen_classfile::Error },

    #[error("no JDK found: pass --jdk, set JAVA_HOME, or put javac on PATH")]
    NoJdk,
    #[error("{} (from {found_by}) is not a JDK: it lacks {missing}", home.display())]
    NotAJdk { home: PathBuf, found_by: &'static str, missing: &'static str },
    #[error(
        "{} (from {found_by}) is JDK {version}, which has no value classes; \
         previewgen needs JDK 28 or later: pass one with --jdk, or set JAVA_HOME",
        home.display()
    )]
    NoValueClasses { home: PathBuf, found_by: &'static str, version: String },
    #[error(
        "{program} is not the javac of JDK 28 or later, which value classes need; it says:\n{version}"
    )]
    HostCompiler { program: String, version: String },
    #[error(
        "the JDK has no {}, and the overlay of {module} is built from all of its marked sources; \
         install the JDK's sources, or add them with a last --source",
        src_zip.display()
    )]
    NoJdkSources { module: String, src_zip: PathBuf },
    #[error(
        "{} holds the sources of JDK {release}, but {} is JDK {}; pass a matching --jdk or --source",
        root.display(), jdk.home.display(), jdk.release
    )]
    OtherRelease { root: PathBuf, release: u32, jdk: Jdk },

    #[error("no module matches `{name}`{hint}")]
    UnknownModule { name: String, hint: String },
    #[error(
        "`{0}` is a path, not a module's name; \
         pass a name such as `geo` with --module, and folders with --source"
    )]
    NotAModuleName(String),
    #[error("--classes: cannot read {}", path.display())]
    UnreadableClasses { path: PathBuf, source: std::io::Error },
    #[error("--into needs exactly one --module, by name")]
    HostNeedsOneModule,
    #[error(
        "{module} is not a module of the JDK, and no --classes holds it; \
         build it as usual, and pass its classes or JAR with --classes \
         (if only BUILD remembers it, `previewgen clean --module {module}` drops it)"
    )]
    NoRegularClasses { module: String },
    #[error("the sources have a module `{module}`, which neither the JDK nor --classes has{hint}")]
    MisspeltModule { module: String, hint: String },
    #[error("the classes of `{module}` are in {}, which is the module `{found}`; \
             pass --module {found}", classes.display())]
    OtherModule { module: String, classes: PathBuf, found: String },
    #[error("--flatten needs {name} of {module}, which no source root has")]
    NoHolderSource { module: String, name: String },
    #[error(
        "BUILD also holds {module}, which can no longer be built as before; \
         run again for that module, or drop it with `previewgen clean --module {module}`"
    )]
    Remembered { module: String, source: Box<Error> },
    #[error("{} is one of this BUILD's outputs, so it cannot be an input; \
             choose another folder with --build", .0.display())]
    InputIsOutput(PathBuf),
    #[error("BUILD, {}, lies inside the JDK at {}; choose another folder with --build",
            build.display(), home.display())]
    BuildInJdk { build: PathBuf, home: PathBuf },
    #[error("{} was not made by previewgen, which will not replace it; \
             choose another folder with --build", .0.display())]
    ForeignJdk(PathBuf),
    #[error("javac cannot take {} in a search path, which has to be UTF-8 and free of the \
             path separator", .0.display())]
    UnfitPath(PathBuf),

    #[error("cannot start {}", program.display())]
    Start { program: PathBuf, source: std::io::Error },
    #[error("javac failed on {module}:\n{diagnostics}")]
    CompilerFailed { module: String, diagnostics: String },
    #[error("the JVM could not write {}:\n{output}", archive.display())]
    CdsDump { archive: PathBuf, output: String },

    #[error("{}", lines(.0))]
    NearMisses(Vec<NearMisses>),
    #[error("{module} does not compile:\n{diagnostics}")]
    Compile { module: String, diagnostics: String },
    #[error("the JVM would fail to link this overlay:\n{}", lines(.0))]
    Linkage(Vec<String>),
    #[error("the JVM does not work with this overlay, so the JDK stays as it was:\n{reason}")]
    Boot { reason: String },
}

impl Error {
    /// Whether the user's Java code is at fault, and not the usage or the environment.
    pub fn blames_code(&self) -> bool {
        matches!(
            self,
            Self::NearMisses(_) | Self::Compile { .. } | Self::Linkage(_) | Self::Boot { .. }
        )
    }

    pub(crate) fn in_class(
        container: &Path,
        name: &str,
    ) -> impl FnOnce(previewgen_classfile::Error) -> Self {
        move |source| Self::Class { container: container.into(), name: name.into(), source }
    }

    /// Explains an error that comes from a module which this command did not ask for.
    pub(crate) fn in_remembered(self, module: &str) -> Self {
        if self.blames_code() {
            self
        } else {
            Self::Remembered { module: module.into(), source: self.into() }
        }
    }
}

fn lines(items: &[impl Display]) -> String {
    items.iter().map(|item| item.to_string().trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}
