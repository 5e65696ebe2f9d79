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
use crate::output::{BLOCK, LONG_RUN, Plan, Staged};

/// Up to this much room is left empty, so that a small change moves no other file.
const SPARE_ROOM: u64 = 1 << 20;

/// Copies the files to where [`write`] will want them, if the changes turn out to be few.
pub fn copy_ahead(image: &Image, beside: &Path) -> Result<Staged> {
    let mut content = Plan::new(&image.input);
    keep_files(image, &Changes::new(), &mut content)?;
    content.stage(Staged::beside(beside)?, new_index::estimate(image, 0)).at(beside)
}

pub fn write(image: &Image, changes: &Changes, staged: Staged, output: &Path) -> Result<()> {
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
    let (staged, described, content_sum) = std::thread::scope(|scope| {
        let described = scope.spawn(|| new_index::build(image, &files, content.length(), reserved));
        let content_sum = scope.spawn(|| sum_of(content.chunks()));
        (content.stage(staged, reserved), joined(described), joined(content_sum))
    });
    let ((index, folders), mut staged) = (described?, staged.at(output)?);
    if index.len() != reserved {
        staged = content.stage(staged, index.len()).at(output)?;
    }
    let mut checksum = sum_of([&index[..]]);
    checksum.combine(&content_sum);
    checksum.update(&folders);

    let mut file = staged.file.as_file();
    let finish = || -> io::Result<()> {
        file.write_all(&folders)?;
        let length = index.len() + content.length() + folders.len();
        padding::append(file, length, checksum.finalize(), image.size())?;
        file.rewind()?;
        file.write_all(&index)
    };
    finish().at(output)?;
    staged.commit(output)
}

fn sum_of<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> crc32fast::Hasher {
    let mut checksum = crc32fast::Hasher::new();
    chunks.into_iter().for_each(|chunk| checksum.update(chunk));
    checksum
}

fn joined<T>(thread: std::thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Plans the copy of the files that stay. The room that others took is blanked, or closed up.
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
    kept.sort_by_cached_key(|file| (file.offset, file.stored_size()));

    let end = |file: &Location| file.offset + file.stored_size();
    let used: u64 = kept.iter().map(Location::stored_size).sum();
    let stay_put = kept.last().is_some_and(|last| end(last) <= used + SPARE_ROOM);
    for run in kept.chunk_by_mut(|a, b| end(a) == b.offset) {
        let (start, end) = (run[0].offset as usize, end(&run[run.len() - 1]) as usize);
        if stay_put {
            plan.push(vec![0; start.saturating_sub(plan.length())]);
        } else if end - start >= LONG_RUN {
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
