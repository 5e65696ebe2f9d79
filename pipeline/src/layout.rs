//! Where things are in BUILD.

use std::path::{Path, PathBuf};

#[derive(Clone)]
pub(crate) struct Layout {
    pub build: PathBuf,
    /// The lock, the remembered modules, the cache and scratch space.
    pub state: PathBuf,
}

impl Layout {
    /// `build` is absolute. The state is below `support`, which OpenJDK's `clean` removes.
    pub fn new(build: PathBuf) -> Self {
        Self { state: build.join("support/previewgen"), build }
    }

    /// A host build runs its modules side by side, so each has a state and a lock of its own.
    pub fn for_hosted(&self, module: &str) -> Self {
        Self { build: self.build.clone(), state: self.hosted_states().join(module) }
    }

    pub fn hosted_states(&self) -> PathBuf {
        self.state.join("hosted")
    }

    pub fn generated(&self, module: &str) -> PathBuf {
        self.build.join("support/gensrc-valueclasses").join(module)
    }

    pub fn preview(&self, module: &str) -> PathBuf {
        self.build.join("support/preview").join(module)
    }

    pub fn derived_jdk(&self) -> PathBuf {
        self.build.join("images/jdk")
    }

    /// Says that the derived JDK's folder is previewgen's, and not an OpenJDK build's own image.
    pub fn derived_jdk_claim(&self) -> PathBuf {
        self.build.join("images/_the.jdk.previewgen")
    }

    /// Work in progress. It shares a file system with the outputs, which are renamed into place.
    pub fn scratch(&self) -> PathBuf {
        self.state.join("scratch")
    }

    pub fn is_output(&self, path: &Path) -> bool {
        [&self.state, &self.generated(""), &self.preview(""), &self.derived_jdk()]
            .iter()
            .any(|output| path.starts_with(output))
    }
}
