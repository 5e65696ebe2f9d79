//! Making a CDS archive accept a repacked `lib/modules`.
//!
//! If none of an archive's classes has changed, all that is out of date in it is the size of
//! `lib/modules`, and changing that number takes a hundredth of the time of a dump.
//!
//! The layout is HotSpot's own and may change. It is trusted only where the archive's checksums
//! confirm it; otherwise the caller dumps a new archive.

use std::ops::Range;

const MAGIC: u32 = 0xF00B_ABA2;
const HEADER_CRC: usize = 4;
const HEADER_SIZE: usize = 12;
/// The header's checksum covers it from here on.
const HEADER_CHECKED_FROM: usize = 16;
/// The description of the read-only region, which begins with that region's checksum.
const REGION_CRC: usize = 120;
const REGION_OFFSET: usize = REGION_CRC + 24;
const REGION_SIZE: usize = REGION_CRC + 40;

/// Replaces the image size that `archive` expects. `None` leaves the archive as it was.
pub(super) fn retarget(archive: &mut [u8], old_size: u64, new_size: u64) -> Option<()> {
    let word = |at| Some(u32::from_ne_bytes(*archive.get(at..)?.first_chunk()?));
    let size = |at| Some(usize::from_ne_bytes(*archive.get(at..)?.first_chunk()?));
    let crc = |range: &Range<usize>| archive.get(range.clone()).map(crc32fast::hash);

    let header = HEADER_CHECKED_FROM..word(HEADER_SIZE)? as usize;
    let region = size(REGION_OFFSET)?..size(REGION_OFFSET)?.checked_add(size(REGION_SIZE)?)?;
    let understood = word(0)? == MAGIC
        && word(HEADER_CRC)? == crc(&header)?
        && word(REGION_CRC)? == crc(&region)?;
    let old_size = old_size.to_ne_bytes();
    let places = memchr::memmem::find_iter(archive.get(region.clone())?, &old_size);
    let places: Vec<_> = places.take(2).collect();
    let (true, &[place]) = (understood, places.as_slice()) else { return None };

    archive[region.start + place..][..8].copy_from_slice(&new_size.to_ne_bytes());
    for (at, covered) in [(REGION_CRC, region), (HEADER_CRC, header)] {
        let crc = crc32fast::hash(&archive[covered]);
        archive[at..][..4].copy_from_slice(&crc.to_ne_bytes());
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A header of 200 bytes, then a region that holds `sizes`.
    fn archive(sizes: &[u64]) -> Vec<u8> {
        let region: Vec<u8> = sizes.iter().flat_map(|size| size.to_ne_bytes()).collect();
        let mut header = vec![0; 200];
        let mut put = |at: usize, bytes: &[u8]| header[at..][..bytes.len()].copy_from_slice(bytes);
        put(0, &MAGIC.to_ne_bytes());
        put(HEADER_SIZE, &200_u32.to_ne_bytes());
        put(REGION_CRC, &crc32fast::hash(&region).to_ne_bytes());
        put(REGION_OFFSET, &200_usize.to_ne_bytes());
        put(REGION_SIZE, &region.len().to_ne_bytes());
        let crc = crc32fast::hash(&header[HEADER_CHECKED_FROM..]);
        header[HEADER_CRC..][..4].copy_from_slice(&crc.to_ne_bytes());
        [header, region].concat()
    }

    #[test]
    fn the_size_changes_only_where_it_stands_once() {
        let mut bytes = archive(&[7, 30_000_001, 9]);
        assert_eq!(retarget(&mut bytes, 30_000_001, 30_000_777), Some(()));
        assert_eq!(bytes, archive(&[7, 30_000_777, 9]));
        assert_eq!(retarget(&mut archive(&[7, 9]), 30_000_001, 1), None);
        assert_eq!(retarget(&mut archive(&[30_000_001, 30_000_001]), 30_000_001, 1), None);
    }

    #[test]
    fn an_archive_that_the_checksums_do_not_confirm_is_left_alone() {
        let whole = archive(&[7, 30_000_001, 9]);
        let version = 8..12;
        for at in (0..whole.len()).filter(|at| !version.contains(at)) {
            let mut bytes = whole.clone();
            bytes[at] ^= 0x80;
            assert_eq!(retarget(&mut bytes, 30_000_001, 1), None, "byte {at}");
            assert_eq!(retarget(&mut whole.clone()[..at], 30_000_001, 1), None, "length {at}");
        }
    }
}
