//! Checking a whole image.

use std::collections::HashMap;

use previewgen_classfile::ClassFile;
use rayon::prelude::*;

use super::format::{Location, MODULES, PACKAGES, split_last};
use super::{Entry, Image, padding, tree};
use crate::overlay::check_name;
use crate::{Error, Result};

/// Full names and locations, by the location's offset.
type Index = HashMap<u32, (Vec<u8>, Location)>;

impl Image {
    /// Checks that each entry lies within the file and is found by its name, that folders and
    /// preview flags agree with the files, that each file decompresses, and that each class has
    /// a sound structure. Returns the number of files, or the first fault.
    ///
    /// An image that this crate wrote has a checksum too. One from jlink has none, so there a
    /// changed byte within a file may pass.
    pub fn verify(&self) -> Result<usize> {
        let (mut index, mut files, mut folders) = (Index::new(), Vec::new(), Vec::new());
        let mut end = self.index_size() as usize;
        self.for_each_location(|offset, name, location| {
            end = end.max(self.stored_range(&location)?.end);
            let full_name = name.parts().concat();
            if self.candidate(&[&full_name]) != Some(offset) {
                return Err(self.fault(&full_name, "cannot be found by its name"));
            }
            if name.is_file() { &mut files } else { &mut folders }.push(offset);
            index.insert(offset, (full_name, location));
            Ok(())
        })?;
        let (found, declared) = (index.len(), self.header.count as usize);
        if found != declared || found != files.len() + folders.len() {
            return Err(self.input.damaged(format!("it has {found} of its {declared} entries")));
        }
        for offset in &folders {
            let (name, location) = &index[offset];
            if !self.lists_its_children(name, location, &index)? {
                return Err(self.fault(name, "has a broken list of entries"));
            }
        }
        if self.has_preview_mode() {
            self.verify_flags(&files, b"", &index)?;
            self.verify_flags(&folders, b"/modules", &index)?;
        }
        padding::verify(self, end)?;
        let entries = self.entries()?;
        let fault = entries.par_iter().find_map_first(|entry| self.verify_file(entry).err());
        fault.map_or(Ok(entries.len()), Err)
    }

    /// Checks those of the entries whose names start with `prefix`.
    fn verify_flags(&self, offsets: &[u32], prefix: &[u8], index: &Index) -> Result<()> {
        let entries = offsets.iter().map(|offset| &index[offset]);
        let (names, flags): (Vec<_>, Vec<_>) = entries
            .filter_map(|(name, location)| Some((name.strip_prefix(prefix)?, location.flags)))
            .unzip();
        let wrong = tree::preview_flags(&names).iter().zip(&flags).position(|(a, b)| a != b);
        wrong.map_or(Ok(()), |at| Err(self.fault(names[at], "has the wrong preview flags")))
    }

    fn lists_its_children(&self, name: &[u8], location: &Location, index: &Index) -> Result<bool> {
        let content = self.decompressed(location)?;
        let (words, rest) = content.as_chunks();
        let mut words = words.iter().map(|&word| self.header.order.decode(word));
        if self.string(location.module)? == PACKAGES {
            let mut modules = words.skip(1).step_by(2);
            return Ok(content.len() % 8 == 0 && modules.all(|at| self.string(at.into()).is_ok()));
        }
        // The names of files lack the `/modules` of the folders that list them.
        let short_name = name.get(1..).and_then(|name| name.strip_prefix(MODULES));
        let is_child = |offset| {
            let parent = index.get(&offset).and_then(|(child, _)| split_last(child, b'/'));
            parent.is_some_and(|(parent, _)| parent == name || Some(parent) == short_name)
        };
        Ok(rest.is_empty() && words.all(is_child))
    }

    fn verify_file(&self, entry: &Entry) -> Result<()> {
        let name = format!("{}/{}", entry.module, entry.name);
        let fault = |error: &dyn std::error::Error| self.input.damaged(format!("{name}: {error}"));
        check_name(&name).map_err(|error| self.input.damaged(error.to_string()))?;
        let content = self.content(entry)?;
        if name.ends_with(".class") {
            ClassFile::parse(&content).map_err(|error| fault(&error))?;
        }
        Ok(())
    }

    fn fault(&self, name: &[u8], problem: &str) -> Error {
        self.input.damaged(format!("{:?} {problem}", String::from_utf8_lossy(name)))
    }
}
