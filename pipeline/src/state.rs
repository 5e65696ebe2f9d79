//! What one run leaves for the next. It is a cache: if it is lost or damaged, work is redone.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::fingerprint::{Digest, Fingerprint};
use crate::inputs::{Memo, Stamps, locked};
use crate::layout::Layout;
use crate::stamp::Stamp;
use crate::{Outcome, Result, compile, derived, files, hashes, sources};

/// The last successful run. While its files are as it left them, the same request needs no work.
#[derive(Serialize, Deserialize)]
pub(crate) struct LastRun {
    pub request: Digest,
    pub inputs: Stamps,
    pub outputs: Stamps,
    pub outcome: Outcome,
}

/// What each step found or made.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cache {
    pub scans: Memo<sources::Scan>,
    pub archive_scans: Records<Vec<String>>,
    pub checksums: Memo<u32>,
    pub hashes: Memo<hashes::Hashes>,
    pub flags: Records<Vec<String>>,
    pub compiles: Records<compile::Compiled>,
    pub holders: Records<Vec<(String, String)>>,
    pub linkage: Records<()>,
    pub companions: Records<(Stamps, Vec<String>)>,
    pub jdk_parts: Records<derived::Made>,
    pub drafts: Records<()>,
    pub dumps: Records<derived::Dump>,
}

impl Cache {
    /// Forgets the files that are not among `inputs`.
    pub fn keep_only(&self, inputs: &Stamps) {
        self.scans.keep_only(inputs);
        self.checksums.keep_only(inputs);
        self.hashes.keep_only(inputs);
    }
}

/// The results of steps by name, each with the inputs that gave it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Records<T>(Mutex<BTreeMap<String, (Fingerprint, T)>>);

impl<T> Default for Records<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Records<T> {
    /// The step's result if it came from `inputs`, or else the reasons to run the step.
    pub fn find(&self, step: &str, inputs: &Fingerprint) -> Result<T, Vec<String>> {
        match locked(&self.0).get(step) {
            Some((earlier, result)) if earlier == inputs => Ok(result.clone()),
            earlier => Err(inputs.changes_since(earlier.map(|(earlier, _)| earlier))),
        }
    }

    pub fn keep(&self, step: &str, inputs: Fingerprint, result: T) {
        locked(&self.0).insert(step.into(), (inputs, result));
    }

    /// The step's result, from `work` if the inputs have changed. `work` gets the reasons.
    pub fn get(
        &self,
        step: &str,
        inputs: Fingerprint,
        work: impl FnOnce(Vec<String>) -> Result<T>,
    ) -> Result<T> {
        self.find(step, &inputs).or_else(|reasons| {
            work(reasons).inspect(|result| self.keep(step, inputs, result.clone()))
        })
    }
}

/// A value that is kept in a file of the state folder, sealed with a hash.
pub(crate) trait Stored: Serialize + DeserializeOwned {
    const FILE: &str;

    fn path(layout: &Layout) -> PathBuf {
        layout.state.join(Self::FILE)
    }

    /// Nothing if the file is absent, damaged, or from another previewgen.
    fn load(layout: &Layout) -> Option<Self> {
        let bytes = std::fs::read(Self::path(layout)).ok()?;
        let (body, found) = bytes.split_last_chunk()?;
        (seal(body) == *found).then(|| postcard::from_bytes(body).ok())?
    }

    fn save(&self, layout: &Layout) -> Result<()> {
        let mut bytes = postcard::to_stdvec(self).map_err(std::io::Error::other)?;
        bytes.extend(seal(&bytes));
        Ok(files::replace(&Self::path(layout), &bytes, &layout.scratch())?)
    }
}

impl Stored for LastRun {
    const FILE: &str = "last-run";
}

impl Stored for Cache {
    const FILE: &str = "cache";
}

/// Builds of previewgen can share a version number, so the executable counts too.
fn seal(body: &[u8]) -> [u8; 32] {
    let executable = match std::env::current_exe().map(|path| Stamp::of(&path)) {
        Ok(Stamp::Seen { size, modified, .. }) => Some((size, modified)),
        _ => None,
    };
    let version = Digest::of(&(env!("CARGO_PKG_VERSION"), executable)).to_string();
    blake3::Hasher::new().update(version.as_bytes()).update(body).finalize().into()
}
