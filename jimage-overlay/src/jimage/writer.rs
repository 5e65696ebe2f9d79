//! Writing an image: a new index, the files that stay, new files, folders, then padding.

use std::io::{self, Seek, Write};
use std::path::Path;

use foldhash::HashSet;

use super::format::{Location, Name, encoded};
use super::new_index::{self, NewFile};
use super::repack::Changes;
use super::{Image, padding};
use crate::Result;
use crate::error::At;
use crate::output::{BLOCK, LONG_RUN, Plan, commit};

pub fn write(image: &Image, changes: &Changes, output: &Path) -> Result<()> {
    let mut content = Plan::new(&image.input);
    let mut files = keep_files(image, changes, &mut content)?;
    let added = changes
        .iter()
        .filter_map(|((module, path), bytes)| Some((encoded(module), encoded(path), (*bytes)?)));
    let added: Vec<_> = added.collect();
    for (module, path, bytes) in &added {
        let location = Location::at(content.length(), bytes.len());
        files.push(NewFile { added: Some(Name::of_file(module, path)), location });
        content.push(*bytes);
    }

    // The index and the checksum take about as long as the copy, so they are made meanwhile.
    let reserved = new_index::estimate(image, added.len());
    let describe = || -> Result<_> {
        let (index, folders) = new_index::build(image, &files, content.length(), reserved)?;
        let mut checksum = crc32fast::Hasher::new();
        let chunks = [&index[..]].into_iter().chain(content.chunks()).chain([&folders[..]]);
        chunks.for_each(|chunk| checksum.update(chunk));
        Ok((index, folders, checksum.finalize()))
    };
    let (staged, described) = std::thread::scope(|scope| {
        let described = scope.spawn(describe);
        (content.stage(output, reserved), described.join())
    });
    let (index, folders, checksum) =
        described.unwrap_or_else(|it| std::panic::resume_unwind(it))?;
    let staged = if index.len() == reserved { staged } else { content.stage(output, index.len()) }?;

    let mut file = staged.as_file();
    let mut finish = || -> io::Result<()> {
        file.write_all(&folders)?;
        let length = index.len() + content.length() + folders.len();
        padding::append(file, length, checksum, image.size())?;
        file.rewind()?;
        file.write_all(&index)
    };
    finish().at(output)?;
    commit(staged, output)
}

/// Plans the copy of the files that stay, closing up the room that others took.
fn keep_files<'a>(image: &Image, changes: &Changes, plan: &mut Plan) -> Result<Vec<NewFile<'a>>> {
    let mut changed = HashSet::default();
    for (module, path) in changes.keys() {
        changed.extend(image.find_file(module, path)?);
    }
    let mut kept = Vec::with_capacity(image.header.slots as usize);
    image.for_each_location(|_, name, location| {
        kept.extend((name.is_file() && !changed.contains(&location)).then_some(location));
        Ok(())
    })?;
    kept.sort_by_key(|file| (file.offset, file.stored_size()));

    let end = |file: &Location| file.offset + file.stored_size();
    for run in kept.chunk_by_mut(|a, b| end(a) == b.offset) {
        let (start, end) = (run[0].offset as usize, end(&run[run.len() - 1]) as usize);
        if end - start >= LONG_RUN {
            // A run that keeps its place in a block can be shared with the input.
            plan.push(vec![0; start.wrapping_sub(plan.length()) % BLOCK]);
        }
        for file in run {
            file.offset = file.offset - start as u64 + plan.length() as u64;
        }
        let content = image.index_size() as usize;
        plan.copy(content + start..content + end);
    }
    Ok(kept.into_iter().map(|location| NewFile { added: None, location }).collect())
}
