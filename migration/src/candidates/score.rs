//! How candidates are ranked.

use foldhash::HashSet;
use previewgen_classfile::descriptor;

use super::{Blockers, Candidate};
use crate::index::{ClassId, Index};

/// The classes that instance fields hold, directly or in arrays.
pub(super) struct Holders<'i> {
    anywhere: HashSet<&'i str>,
    /// By a record, or a class that is or could be a value class.
    strictly: HashSet<&'i str>,
}

#[derive(Clone, Copy)]
pub(super) enum Held {
    /// It has no state, so there is hardly more than one instance.
    Stateless,
    Nowhere,
    Somewhere,
    Strictly,
}

impl<'i> Holders<'i> {
    pub fn new(index: &'i Index, examined: &[ClassId], blockers: &Blockers) -> Self {
        let mut holders = Self { anywhere: HashSet::default(), strictly: HashSet::default() };
        for &id in examined {
            let is_strict = index[id].is_value || blockers.get(&id).is_some_and(Vec::is_empty);
            for field in index[id].fields.iter().filter(|field| !field.name.starts_with("this$")) {
                holders
                    .anywhere
                    .extend(descriptor::class(field.descriptor.trim_start_matches('[')));
                holders.strictly.extend(descriptor::class(&field.descriptor).filter(|_| is_strict));
            }
        }
        holders
    }

    pub fn of(&self, index: &Index, id: ClassId) -> Held {
        match index.name(id) {
            _ if index.superclasses(id).all(|it| index[it].fields.is_empty()) => Held::Stateless,
            name if self.strictly.contains(name) => Held::Strictly,
            name if self.anywhere.contains(name) => Held::Somewhere,
            _ => Held::Nowhere,
        }
    }
}

impl Candidate {
    /// The score counts in bytes: the other merits are given a weight against those saved.
    pub(super) fn scored(self, held: Held) -> Self {
        let is_data = self.has_equals_and_hash_code || self.is_value_based;
        let saved = self.bytes.map_or(0, |bytes| match held {
            Held::Stateless => 0,
            Held::Nowhere if !is_data => bytes.element.saved().min(0),
            Held::Nowhere | Held::Somewhere => bytes.element.saved(),
            Held::Strictly => bytes.element.saved().max(bytes.strict_field.saved()),
        });
        let score = saved.min(32)
            + 16 * i64::from(self.is_value_based)
            + 12 * i64::from(self.has_equals_and_hash_code)
            - 8 * i64::from(self.breaks_serialization)
            - 2 * self.identity_uses.len() as i64;
        Self { saved, score, ..self }
    }
}
