//! Comparing the files of two images.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Entry, Image};
use crate::Result;

/// How a file differs from one image to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Only the new image has it.
    Added,
    /// Only the old image has it.
    Removed,
    /// Its content differs.
    Changed,
}

/// A file that differs between two images.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The module that holds it.
    pub module: String,
    /// Its path in the module.
    pub name: String,
    /// How it differs.
    pub change: Change,
}

impl Image {
    /// How the `new_entries` of `new` differ from this image's `old_entries`, sorted by module
    /// and name. Only names and content count, not compression, byte order or layout.
    pub fn diff(
        &self,
        old_entries: &[Entry],
        new: &Image,
        new_entries: &[Entry],
    ) -> Result<Vec<Difference>> {
        let mut pairs: BTreeMap<(&str, &str), [Option<&Entry>; 2]> = BTreeMap::new();
        for (side, entries) in [old_entries, new_entries].into_iter().enumerate() {
            for entry in entries {
                pairs.entry((&entry.module, &entry.name)).or_default()[side] = Some(entry);
            }
        }
        let compared = pairs.into_par_iter().map(|((module, name), pair)| {
            let change = match pair {
                [None, _] => Change::Added,
                [_, None] => Change::Removed,
                [Some(a), Some(b)] if self.content(a)? == new.content(b)? => return Ok(None),
                _ => Change::Changed,
            };
            Ok(Some(Difference { module: module.into(), name: name.into(), change }))
        });
        compared.filter_map(Result::transpose).collect()
    }
}
