//! Building the table that leads from a name to its slot in at most two hashes.

use super::format::{HASH_PRIME, hash};

const SEEDS_TO_TRY: u32 = 1000;
const SIZES_TO_TRY: u32 = 8;

pub struct Table {
    pub redirects: Vec<u32>,
    /// The index of the name in each slot.
    pub slots: Vec<Option<u32>>,
}

/// Gives `None` only for names that no seed tells apart, such as equal ones.
pub fn build(names: &[&[u8]]) -> Option<Table> {
    let hashes: Vec<u32> = names.iter().map(|name| hash(HASH_PRIME, &[name])).collect();
    // The hash's low bits mix badly, so a full table may fail where a larger, odd one does not.
    let count = names.len() as u32;
    let larger = (1..SIZES_TO_TRY).map(|attempt| (count + attempt * (2 + count / 16)) | 1);
    [count].into_iter().chain(larger).find_map(|size| build_with_size(names, &hashes, size))
}

fn build_with_size(names: &[&[u8]], hashes: &[u32], size: u32) -> Option<Table> {
    let mut by_bucket: Vec<(u32, u32)> = hashes.iter().map(|hash| hash % size).zip(0..).collect();
    by_bucket.sort_unstable();
    let mut buckets: Vec<_> = by_bucket.chunk_by(|a, b| a.0 == b.0).collect();
    // Full buckets are the hardest to place, so they get the empty table.
    buckets.sort_by_key(|bucket| std::cmp::Reverse(bucket.len()));

    let mut table = Table { redirects: vec![0; size as usize], slots: vec![None; size as usize] };
    let mut free = 0;
    let mut taken = Vec::new();
    for bucket in buckets {
        let redirect = if let [(_, name)] = *bucket {
            free += table.slots[free..].iter().position(Option::is_none)?;
            table.slots[free] = Some(name);
            !(free as u32)
        } else {
            (1..=SEEDS_TO_TRY).map(|step| HASH_PRIME + step).find(|&seed| {
                taken.clear();
                let fits = bucket.iter().all(|&(_, name)| {
                    let slot = (hash(seed, &[names[name as usize]]) % size) as usize;
                    let is_free = table.slots[slot].is_none();
                    if is_free {
                        table.slots[slot] = Some(name);
                        taken.push(slot);
                    }
                    is_free
                });
                if !fits {
                    taken.iter().for_each(|&slot| table.slots[slot] = None);
                }
                fits
            })?
        };
        table.redirects[bucket[0].0 as usize] = redirect;
    }
    Some(table)
}
