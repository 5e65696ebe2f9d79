//! Writing an image: a new index, the content that stays, new files, folders, then padding.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use cesu8::to_java_cesu8;

use super::format::{Header, Location, Name};
use super::repack::Changes;
use super::tree::{self, Folder, Listing};
use super::{Image, padding, perfect_hash};
use crate::error::At;
use crate::output::{BLOCK, LONG_RUN, Plan, commit};
use crate::{Result, limits};

/// A file or folder of the new image.
struct Item {
    name: Vec<u8>,
    location: Location,
}

pub fn write(image: &Image, changes: &Changes, output: &Path) -> Result<()> {
    let mut plan = Plan::new(&image.input);
    let mut strings = Strings::continuing(image.strings());
    let mut files = keep_files(image, changes, &mut plan)?;
    for ((module, path), bytes) in changes {
        if let Some(bytes) = *bytes {
            let (module, path) = (to_java_cesu8(module), to_java_cesu8(path));
            let name = Name::of_file(&module, &path);
            let location = strings.locate(name, plan.length(), bytes.len());
            files.push(Item { name: name.parts().concat(), location });
            plan.push(bytes);
        }
    }
    let (index, listings) = build_index(image, &files, plan.length(), strings)?;
    plan.prepend(index);
    plan.push(listings);

    let (staged, checksum) = std::thread::scope(|scope| {
        let checksum = scope.spawn(|| plan.checksum());
        (plan.stage(output), checksum.join().expect("a checksum cannot fail"))
    });
    let staged = staged?;
    padding::append(staged.as_file(), plan.length(), checksum, image.size()).at(output)?;
    commit(staged, output)
}

/// Plans the copy of the files that stay, closing up the room that others took.
fn keep_files(image: &Image, changes: &Changes, plan: &mut Plan) -> Result<Vec<Item>> {
    let mut changed = HashSet::new();
    for (module, path) in changes.keys() {
        changed.insert(to_java_cesu8(&format!("/{module}/{path}")).into_owned());
    }
    let mut kept = Vec::with_capacity(image.header.slots as usize);
    image.for_each_location(|_, name, location| {
        if name.is_file() {
            let name = name.parts().concat();
            kept.extend((!changed.contains(&name)).then_some(Item { name, location }));
        }
        Ok(())
    })?;
    kept.sort_by_cached_key(|item| (item.location.offset, item.location.stored_size()));

    let end = |item: &Item| item.location.offset + item.location.stored_size();
    for run in kept.chunk_by_mut(|a, b| end(a) == b.location.offset) {
        let (start, end) = (run[0].location.offset as usize, end(&run[run.len() - 1]) as usize);
        if end - start >= LONG_RUN {
            // A run that keeps its place in a block can be shared with the input.
            plan.push(vec![0; start.wrapping_sub(plan.length()) % BLOCK]);
        }
        for item in run {
            item.location.offset = item.location.offset - start as u64 + plan.length() as u64;
        }
        let content = image.index_size() as usize;
        plan.copy(content + start..content + end);
    }
    Ok(kept)
}

/// The index, and the content of the folders, which starts at `offset`.
fn build_index(
    image: &Image,
    files: &[Item],
    mut offset: usize,
    mut strings: Strings,
) -> Result<(Vec<u8>, Vec<u8>)> {
    let mut names: Vec<&[u8]> = files.iter().map(|file| &file.name[..]).collect();
    let budget = (image.index_size() + strings.bytes.len() as u64) * limits::NAME_EXPANSION;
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
        add(file.location, flags);
    }
    for Folder { name, flags, listing } in &folders {
        let size = match listing {
            Listing::Children(children) => 4 * children.len(),
            Listing::Modules(links) => 8 * links.len(),
        };
        add(strings.locate(Name::of_folder(name), offset, size), *flags);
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
    // The content starts at the same place in a block as the input's does.
    let filler = image.index_size().wrapping_sub(header.index_length()) % BLOCK as u64;
    header.locations_length += filler as u32;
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

    fn locate(&mut self, name: Name, offset: usize, size: usize) -> Location {
        Location {
            module: self.offset(name.module),
            parent: self.offset(name.parent),
            base: self.offset(name.base),
            extension: self.offset(name.extension),
            offset: offset as u64,
            size: size as u64,
            ..Location::default()
        }
    }
}
