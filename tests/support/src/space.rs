//! A scratch folder in which commands run.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{jdk, repository};

/// The binary under test.
pub fn previewgen_binary() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    test.ancestors().nth(2).unwrap().join("previewgen")
}

/// A folder that is deleted at the end of the test.
pub struct Space(TempDir);

impl Default for Space {
    fn default() -> Self {
        Self::new()
    }
}

impl Space {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("previewgen-test").tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        let path = self.path(name);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// Replaces the first `old` in a file, which must hold it.
    #[track_caller]
    pub fn edit(&self, name: impl AsRef<Path>, old: &str, new: &str) -> &Self {
        let text = self.read(&name);
        assert!(text.contains(old), "no `{old}` in {}", name.as_ref().display());
        self.write(name, text.replacen(old, new, 1))
    }

    /// A command that runs here, with the JDK as `JAVA_HOME` and previewgen on `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap();
        let binaries = previewgen_binary().parent().unwrap().to_owned();
        let path = [binaries].into_iter().chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command
            .current_dir(self.root())
            .env("PATH", std::env::join_paths(path).unwrap())
            .env("JAVA_HOME", jdk())
            .env("XDG_CACHE_HOME", repository().join("target/test-cache"));
        for of_the_callers_make in ["MAKEFLAGS", "MFLAGS", "MAKELEVEL", "CARGO_MAKEFLAGS"] {
            command.env_remove(of_the_callers_make);
        }
        command
    }

    /// previewgen, with arguments that are separated by spaces.
    pub fn previewgen(&self, arguments: &str) -> Command {
        self.launch(previewgen_binary(), arguments)
    }

    /// One of the JDK's launchers, with arguments that are separated by spaces.
    pub fn tool(&self, name: &str, arguments: &str) -> Command {
        self.launch(jdk().join("bin").join(name), arguments)
    }

    /// A program, here or at an absolute path, with arguments that are separated by spaces.
    pub fn launch(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = self.command(self.path(program));
        command.args(arguments.split_whitespace());
        command
    }
}

/// The hash of each file below `folder`, by relative path.
pub fn tree_digest(folder: &Path) -> BTreeMap<String, String> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| {
            let mut hasher = blake3::Hasher::new();
            hasher.update_reader(File::open(entry.path()).unwrap()).unwrap();
            let name = entry.path().strip_prefix(folder).unwrap().to_string_lossy();
            (name.into_owned(), hasher.finalize().to_hex()[..16].to_owned())
        })
        .collect()
}
