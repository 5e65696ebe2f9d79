//! Attributes as bytes. noak's own readers reject attributes that are newer than noak, and a
//! `requires` without a version; and they follow nested annotations to any depth.

use noak::reader::{Attribute, DecodeMany};

use crate::{ClassFile, Error, Result};

pub(crate) type Attributes<'a> = DecodeMany<'a, Attribute<'a>, u16>;

/// The unread rest of an attribute.
pub(crate) struct Content<'c> {
    pub class: &'c ClassFile<'c>,
    pub rest: &'c [u8],
}

impl<'c> Content<'c> {
    pub fn find(class: &'c ClassFile, among: &Attributes<'c>, name: &str) -> Result<Option<Self>> {
        for attribute in among {
            let attribute = attribute?;
            if class.raw_text(attribute.name().as_u16())? == name.as_bytes() {
                return Ok(Some(Self { class, rest: attribute.content() }));
            }
        }
        Ok(None)
    }

    pub fn bytes(&mut self, count: usize) -> Result<&'c [u8]> {
        self.rest.split_off(..count).ok_or(Error::Malformed("an attribute is cut short"))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.bytes(1)?[0])
    }

    pub fn number(&mut self) -> Result<u16> {
        Ok(u16::from_be_bytes([self.byte()?, self.byte()?]))
    }

    pub fn long_number(&mut self) -> Result<u32> {
        Ok(u32::from(self.number()?) << 16 | u32::from(self.number()?))
    }

    /// Reads the index of a text, class, module or package.
    pub fn name(&mut self) -> Result<&'c str> {
        self.class.name_at(self.number()?)
    }

    pub fn optional_name(&mut self) -> Result<Option<&'c str>> {
        match self.number()? {
            0 => Ok(None),
            index => self.class.name_at(index).map(Some),
        }
    }

    /// Reads a count, then that many items.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    /// Reads a table of attributes that lies inside this one.
    pub fn attributes(&mut self) -> Result<Vec<(&'c str, Self)>> {
        self.list(|table| {
            let name = table.name()?;
            let length = table.long_number()? as usize;
            Ok((name, Self { class: table.class, rest: table.bytes(length)? }))
        })
    }
}

/// The items of an attribute that is one list, and none if the attribute is absent.
pub(crate) fn items<'c, T>(
    attribute: Option<Content<'c>>,
    item: impl FnMut(&mut Content<'c>) -> Result<T>,
) -> Result<Vec<T>> {
    attribute.map_or(Ok(Vec::new()), |mut content| content.list(item))
}
