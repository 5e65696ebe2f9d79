//! Building the table that leads from a name to its slot in at most two hashes.

use super::format::{HASH_PRIME, hash, hashes};

const SEEDS_TO_TRY: u32 = 1000;
const SEEDS_AT_ONCE: usize = 4;
const SIZES_TO_TRY: u32 = 8;

pub struct Table {
    pub redirects: Vec<u32>,
    /// The index of the name in each slot.
    pub slots: Vec<Option<u32>>,
}

impl Table {
    /// Gives each name its slot under one of the seeds, or else changes nothing.
    fn place_all(&mut self, choices: &[(u32, [usize; SEEDS_AT_ONCE])], seed: usize) -> bool {
        for (placed, (name, slots)) in choices.iter().enumerate() {
            if self.slots[slots[seed]].is_some() {
                choices[..placed].iter().for_each(|(_, slots)| self.slots[slots[seed]] = None);
                return false;
            }
            self.slots[slots[seed]] = Some(*name);
        }
        true
    }
}

/// Gives `None` only for names that no seed tells apart, such as equal ones.
pub fn build(names: &[&[u8]]) -> Option<Table> {
    let first_hashes: Vec<u32> = names.iter().map(|name| hash(HASH_PRIME, &[name])).collect();
    // The hash's low bits mix badly, so a full table may fail where a larger, odd one does not.
    let count = names.len() as u32;
    let larger = (1..SIZES_TO_TRY).map(|attempt| (count + attempt * (2 + count / 16)) | 1);
    [count].into_iter().chain(larger).find_map(|size| build_with_size(names, &first_hashes, size))
}

fn build_with_size(names: &[&[u8]], first_hashes: &[u32], size: u32) -> Option<Table> {
    let mut by_bucket: Vec<(u32, u32)> =
        first_hashes.iter().map(|hash| hash % size).zip(0..).collect();
    by_bucket.sort_unstable();
    let mut buckets: Vec<_> = by_bucket.chunk_by(|a, b| a.0 == b.0).collect();
    // Full buckets are the hardest to place, so they get the empty table.
    buckets.sort_by_key(|bucket| std::cmp::Reverse(bucket.len()));

    let mut table = Table { redirects: vec![0; size as usize], slots: vec![None; size as usize] };
    let mut free = 0;
    let mut choices = Vec::new();
    for bucket in buckets {
        let redirect = if let [(_, name)] = *bucket {
            free += table.slots[free..].iter().position(Option::is_none)?;
            table.slots[free] = Some(name);
            !(free as u32)
        } else {
            let mut seeds = (HASH_PRIME + 1..HASH_PRIME + SEEDS_TO_TRY).step_by(SEEDS_AT_ONCE);
            seeds.find_map(|first| {
                choices.clear();
                choices.extend(bucket.iter().map(|&(_, name)| {
                    (name, hashes(first, &[names[name as usize]]).map(|it| (it % size) as usize))
                }));
                let fitting = (0..SEEDS_AT_ONCE).find(|&seed| table.place_all(&choices, seed))?;
                Some(first + fitting as u32)
            })?
        };
        table.redirects[bucket[0].0 as usize] = redirect;
    }
    Some(table)
}
