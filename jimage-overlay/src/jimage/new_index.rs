//! Building the index of a new image.

use foldhash::{HashMap, HashMapExt};

use super::format::{Header, Location, Name};
use super::tree::{self, Folder, Listing};
use super::{Image, perfect_hash};
use crate::output::BLOCK;
use crate::{Result, limits};

/// A file that keeps its strings, or one that is added under this name.
pub struct NewFile<'a> {
    pub added: Option<Name<'a>>,
    pub location: Location,
}

/// A length that the new index will almost surely fit in. It is the same for all small changes.
pub fn estimate(image: &Image, added_files: usize) -> usize {
    let added_files = added_files.max(256);
    let locations = &image.input.bytes[image.header.locations()];
    let filler = locations.iter().rev().take_while(|&&byte| byte == 0).count();
    aligned(image, image.index_size() as usize - filler + 2 * BLOCK + 256 * added_files)
}

/// The first length from `least` on that ends at the same place in a block as the old index, so
/// that the content can be shared.
fn aligned(image: &Image, least: usize) -> usize {
    least + (image.index_size() as usize).wrapping_sub(least) % BLOCK
}

/// The index, at least `reserved` bytes long, and the content of the folders, which starts at
/// `offset`.
pub fn build(
    image: &Image,
    files: &[NewFile],
    mut offset: usize,
    reserved: usize,
) -> Result<(Vec<u8>, Vec<u8>)> {
    let mut strings = Strings::continuing(image.strings());
    let (mut spelled, mut ends) = (Vec::new(), vec![0]);
    for file in files {
        let name = file.added.map_or_else(|| image.name(&file.location), Ok)?;
        name.parts().iter().for_each(|part| spelled.extend_from_slice(part));
        ends.push(spelled.len());
    }
    let mut names: Vec<&[u8]> = ends.windows(2).map(|name| &spelled[name[0]..name[1]]).collect();
    let budget = reserved as u64 * limits::NAME_EXPANSION;
    let too_long = || image.input.over_limit("the length of all folders' names", budget);
    let folders = tree::folders(&names, budget).ok_or_else(too_long)?;

    // Offset 0 means that there is no entry.
    let mut locations = vec![0];
    let mut offsets = Vec::with_capacity(files.len() + folders.len());
    let mut add = |location: Location, flags| {
        offsets.push(locations.len() as u32);
        Location { flags, ..location }.write(&mut locations);
    };
    for (file, flags) in files.iter().zip(tree::preview_flags(&names)) {
        add(file.added.map_or(file.location, |name| strings.name(name, file.location)), flags);
    }
    for Folder { name, flags, listing } in &folders {
        let size = match listing {
            Listing::Children(children) => 4 * children.len(),
            Listing::Modules(links) => 8 * links.len(),
        };
        add(strings.name(Name::of_folder(name), Location::at(offset, size)), *flags);
        offset += size;
    }

    let mut listings = Vec::new();
    for folder in &folders {
        match &folder.listing {
            Listing::Children(children) => listings.extend(children.iter().map(|&at| offsets[at])),
            Listing::Modules(links) => listings.extend(
                links.iter().flat_map(|&(flags, module)| [flags, strings.offset(module) as u32]),
            ),
        }
    }

    names.extend(folders.iter().map(|folder| &folder.name[..]));
    image.input.within("the number of entries", names.len() as u64, limits::ENTRIES)?;
    let same_name = || image.input.damaged("two entries have the same name");
    let table = perfect_hash::build(&names).ok_or_else(same_name)?;
    image.input.within("the size of all names", strings.bytes.len() as u64, limits::FILE_BYTES)?;
    let mut header = Header {
        count: names.len() as u32,
        slots: table.slots.len() as u32,
        locations_length: locations.len() as u32,
        strings_length: strings.bytes.len() as u32,
        ..image.header
    };
    let used = header.index_length() as usize;
    header.locations_length += (aligned(image, used.max(reserved)) - used) as u32;
    locations.resize(header.locations_length as usize, 0);

    let encode = |word| header.order.encode(word);
    let slots = table.slots.iter().map(|slot| slot.map_or(0, |name| offsets[name as usize]));
    let mut index = header.to_bytes();
    index.reserve_exact(header.index_length() as usize);
    index.extend(table.redirects.iter().copied().chain(slots).flat_map(encode));
    index.extend(locations);
    index.extend(strings.bytes);
    Ok((index, listings.into_iter().flat_map(encode).collect()))
}

/// The string table. Compressed files refer to it by offset, so it is only ever added to.
struct Strings<'a> {
    bytes: Vec<u8>,
    old: HashMap<&'a [u8], u64>,
    added: HashMap<Vec<u8>, u64>,
}

impl<'a> Strings<'a> {
    fn continuing(table: &'a [u8]) -> Self {
        let mut old = HashMap::with_capacity(table.len() / 24);
        let mut start = 0;
        for end in memchr::memchr_iter(0, table) {
            old.entry(&table[start..end]).or_insert(start as u64);
            start = end + 1;
        }
        Self { bytes: table[..start].to_vec(), old, added: HashMap::new() }
    }

    fn offset(&mut self, string: &[u8]) -> u64 {
        self.old.get(string).copied().unwrap_or_else(|| {
            *self.added.entry(string.into()).or_insert_with(|| {
                let start = self.bytes.len();
                self.bytes.extend(string.iter().chain(&[0]));
                start as u64
            })
        })
    }

    fn name(&mut self, name: Name, place: Location) -> Location {
        Location {
            module: self.offset(name.module),
            parent: self.offset(name.parent),
            base: self.offset(name.base),
            extension: self.offset(name.extension),
            ..place
        }
    }
}
