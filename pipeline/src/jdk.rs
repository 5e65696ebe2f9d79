//! Finding a JDK, and running its tools.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::process::{self, Finished};
use crate::{Error, Result};

/// The first feature release with JEP 401.
pub(crate) const FIRST_WITH_VALUE_CLASSES: u32 = 28;

/// A JDK or a linked runtime image.
#[derive(Clone, Debug)]
pub struct Jdk {
    pub home: PathBuf,
    /// The feature release, such as 28.
    pub release: u32,
}

impl Jdk {
    /// The JDK at `given`, or else that of `JAVA_HOME`, or else that of `javac` on `PATH`.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let java_home = std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
        let (folder, found_by) = match (given, java_home) {
            (Some(given), _) => (given.to_owned(), "--jdk"),
            (None, Some(home)) => (home.into(), "JAVA_HOME"),
            (None, None) => (home_of("javac".as_ref()).ok_or(Error::NoJdk)?, "PATH"),
        };
        let jdk = Self::open(&folder, found_by)?;
        if !jdk.launcher("javac").is_file() {
            return Err(Error::NotAJdk { home: jdk.home, found_by, missing: "bin/javac" });
        }
        Ok(jdk)
    }

    /// The JDK or runtime image in `folder`. `found_by` says, in errors, what named the folder.
    pub fn open(folder: &Path, found_by: &'static str) -> Result<Self> {
        let lacks = |missing| Error::NotAJdk { home: folder.into(), found_by, missing };
        let bundled = folder.join("Contents/Home");
        let home = if bundled.is_dir() { &bundled } else { folder };
        let release_file = std::fs::read_to_string(home.join("release"));
        let release_file = release_file.map_err(|_| lacks("the file `release`"))?;
        let version = release_file.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="));
        let version = version.ok_or_else(|| lacks("JAVA_VERSION in `release`"))?.trim_matches('"');
        let Some(release @ FIRST_WITH_VALUE_CLASSES..) = feature_release(version) else {
            let (home, version) = (folder.into(), version.into());
            return Err(Error::NoValueClasses { home, found_by, version });
        };
        let jdk = Self { home: dunce::canonicalize(home)?, release };
        if jdk.image().is_file() { Ok(jdk) } else { Err(lacks("lib/modules")) }
    }

    /// The same JDK, as copied or linked into another folder.
    pub fn at(&self, home: &Path) -> Self {
        Self { home: home.into(), release: self.release }
    }

    pub fn image(&self) -> PathBuf {
        self.home.join("lib/modules")
    }

    pub fn src_zip(&self) -> PathBuf {
        self.home.join("lib/src.zip")
    }

    pub fn launcher(&self, tool: &str) -> PathBuf {
        self.home.join("bin").join(format!("{tool}{EXE_SUFFIX}"))
    }

    /// Runs a tool, such as `java` or `jlink`, to its end.
    pub fn run(
        &self,
        tool: &str,
        args: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Finished> {
        let launcher = self.launcher(tool);
        process::finish(&launcher, &process::java_command(&launcher, args))
    }
}

/// 28, for `28-ea` or `28.0.1`.
pub(crate) fn feature_release(version: &str) -> Option<u32> {
    version.split(['.', '-', '+']).next()?.trim().parse().ok()
}

/// The folder above the `bin` in which a program really is.
pub(crate) fn home_of(program: &Path) -> Option<PathBuf> {
    let program = dunce::canonicalize(which::which(program).ok()?).ok()?;
    Some(program.parent()?.parent()?.to_owned())
}
