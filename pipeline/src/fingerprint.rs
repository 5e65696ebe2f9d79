//! A step's inputs by name, from which come both the decision to run it and the explanation.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Digest(u128);

impl Digest {
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        let mut hasher = Blake3(blake3::Hasher::new());
        value.hash(&mut hasher);
        hasher.0.finalize().into()
    }

    pub fn of_file(path: &Path) -> std::io::Result<Self> {
        Ok(blake3::Hasher::new().update_mmap_rayon(path)?.finalize().into())
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(u128::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index])))
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

struct Blake3(blake3::Hasher);

impl Hasher for Blake3 {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        Digest::from(self.0.finalize()).0 as u64
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Fingerprint(BTreeMap<String, Digest>);

impl Fingerprint {
    /// Adds an input, named as the subject of "... changed".
    pub fn with(mut self, name: impl Into<String>, value: &(impl Hash + ?Sized)) -> Self {
        self.0.insert(name.into(), Digest::of(value));
        self
    }

    /// Why a step that last ran on `earlier` has to run again. Empty if it does not.
    pub fn changes_since(&self, earlier: Option<&Self>) -> Vec<String> {
        let Some(earlier) = earlier else { return vec!["not built before".into()] };
        let differing = self.0.iter().filter(|(name, now)| earlier.0.get(*name) != Some(now));
        let gone = earlier.0.iter().filter(|(name, _)| !self.0.contains_key(*name));
        differing.chain(gone).map(|(name, _)| format!("{name} changed")).collect()
    }
}
