//! Reading an image's index, whose every offset is checked before use.

use std::borrow::Cow;
use std::ops::Range;

use cesu8::from_java_cesu8;

use super::Image;
use super::format::{HASH_PRIME, Header, Location, Name, encoded, hash, hashes, is_of_files};
use crate::{Result, limits};

impl Image {
    /// Calls `visit` with the offset, name and attributes of each file and folder, once the
    /// entry is known to lie within the file and the limits.
    pub(super) fn for_each_location<'a>(
        &'a self,
        visit: impl FnMut(u32, Name<'a>, Location) -> Result<()>,
    ) -> Result<()> {
        self.for_each_picked(|_| true, visit)
    }

    /// Like [`Self::for_each_location`], but spends little on entries that `pick` turns down.
    pub(super) fn for_each_picked<'a>(
        &'a self,
        mut pick: impl FnMut(&Location) -> bool,
        mut visit: impl FnMut(u32, Name<'a>, Location) -> Result<()>,
    ) -> Result<()> {
        let (mut names, mut content) = (0, 0);
        let names_limit = self.index_size() * limits::NAME_EXPANSION;
        let slots = self.table(self.header.offsets()).iter();
        let mut offsets: Vec<u32> = slots.map(|&slot| self.header.order.decode(slot)).collect();
        // In stored order, the index is read from front to back, and names come nearly sorted.
        offsets.sort_unstable();
        for offset in offsets.into_iter().filter(|&offset| offset != 0) {
            let location = self.location(offset)?;
            if !pick(&location) {
                continue;
            }
            let name = self.name(&location)?;
            names += name.length() as u64;
            self.input.within("a name's length", name.length() as u64, limits::NAME_BYTES)?;
            self.input.within("the length of all names", names, names_limit)?;
            content += self.stored_range(&location)?.len() as u64;
            if content > self.size() {
                return Err(self.input.damaged("its entries overlap"));
            }
            visit(offset, name, location)?;
        }
        Ok(())
    }

    /// Whether an entry is in `module`, without reading the rest of its name.
    pub(super) fn is_in(&self, location: &Location, module: &[u8]) -> bool {
        self.has_string(location.module, module)
    }

    /// Comparing with known lengths is quicker than finding where each stored part ends.
    #[inline]
    fn has_name(&self, location: &Location, name: &Name) -> bool {
        self.is_in(location, name.module)
            & self.has_string(location.parent, name.parent)
            & self.has_string(location.base, name.base)
            & self.has_string(location.extension, name.extension)
    }

    #[inline]
    fn has_string(&self, offset: u64, text: &[u8]) -> bool {
        let rest = self.strings().get(offset as usize..).unwrap_or_default();
        rest.strip_prefix(text).is_some_and(|rest| rest.first() == Some(&0))
    }

    pub(super) fn find_file(&self, module: &str, name: &str) -> Result<Option<Location>> {
        let module = encoded(module);
        if is_of_files(&module) { self.find(&module, &encoded(name)) } else { Ok(None) }
    }

    #[inline]
    pub(super) fn find(&self, module: &[u8], path: &[u8]) -> Result<Option<Location>> {
        let Some(offset) = self.candidate(&[b"/", module, b"/", path]) else { return Ok(None) };
        let location = self.location(offset)?;
        if self.has_name(&location, &Name::of_file(module, path)) && !path.starts_with(b"/") {
            return Ok(Some(location));
        }
        // Folders and odd names are split into parts in other ways.
        let found = self.name(&location)?;
        let rest = found.path().iter().try_fold(path, |rest, part| rest.strip_prefix(*part));
        Ok((rest.is_some_and(<[u8]>::is_empty) && found.module == module).then_some(location))
    }

    /// The offset of the only location that can have this name.
    #[inline]
    pub(super) fn candidate(&self, name: &[&[u8]]) -> Option<u32> {
        let Header { order, slots, .. } = self.header;
        // A second seed is most often one of those that follow the first.
        let hashes = hashes::<4>(HASH_PRIME, name);
        let bucket = hashes[0].checked_rem(slots)?;
        let redirect = order.decode(self.table(self.header.redirects())[bucket as usize]);
        let slot = match redirect.cast_signed() {
            0 => return None,
            ..0 => !redirect,
            1.. => {
                hashes
                    .get(redirect.wrapping_sub(HASH_PRIME) as usize)
                    .copied()
                    .unwrap_or_else(|| hash(redirect, name))
                    % slots
            }
        };
        Some(order.decode(*self.table(self.header.offsets()).get(slot as usize)?))
    }

    fn table(&self, range: Range<usize>) -> &[[u8; 4]] {
        self.input.bytes[range].as_chunks().0
    }

    #[inline(always)]
    pub(super) fn location(&self, offset: u32) -> Result<Location> {
        let stream = self.input.bytes[self.header.locations()].get(offset as usize..);
        let broken = || self.input.damaged(format!("the location at offset {offset} is broken"));
        stream.and_then(Location::parse).ok_or_else(broken)
    }

    #[inline]
    pub(super) fn name(&self, location: &Location) -> Result<Name<'_>> {
        Ok(Name {
            module: self.string(location.module)?,
            parent: self.string(location.parent)?,
            base: self.string(location.base)?,
            extension: self.string(location.extension)?,
        })
    }

    pub(super) fn strings(&self) -> &[u8] {
        &self.input.bytes[self.header.strings()]
    }

    #[inline]
    pub(super) fn string(&self, offset: u64) -> Result<&[u8]> {
        let rest = usize::try_from(offset).ok().and_then(|start| self.strings().get(start..));
        let string = rest.and_then(|rest| Some(&rest[..memchr::memchr(0, rest)?]));
        string.ok_or_else(|| self.input.damaged(format!("it has no string at offset {offset}")))
    }

    pub(super) fn text<'a>(&self, string: &'a [u8]) -> Result<Cow<'a, str>> {
        from_java_cesu8(string).map_err(|_| self.input.damaged("a name is not Unicode"))
    }

    /// Where an entry lies in the file.
    pub(super) fn stored_range(&self, location: &Location) -> Result<Range<usize>> {
        let start = self.index_size().saturating_add(location.offset);
        let end = start.saturating_add(location.stored_size());
        if end > self.size() {
            let size = self.size();
            let reason = format!("it is cut short: an entry ends at byte {end}, of {size}");
            return Err(self.input.damaged(reason));
        }
        Ok(start as usize..end as usize)
    }
}
