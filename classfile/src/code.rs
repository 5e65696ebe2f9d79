//! A method's code and its debug data.

use crate::attribute::Content;
use crate::op::decode;
use crate::{ClassFile, Op, Result};

pub struct Code<'c> {
    pub handlers: Vec<Handler>,
    pub(crate) class: &'c ClassFile<'c>,
    pub(crate) instructions: &'c [u8],
    attributes: Vec<(&'c str, Content<'c>)>,
}

/// An exception handler, with offsets into the code.
pub struct Handler {
    pub covers: std::ops::Range<u32>,
    pub start: u32,
}

impl<'c> Code<'c> {
    pub(crate) fn read(mut content: Content<'c>) -> Result<Self> {
        let _frame_size = content.long_number()?;
        let length = content.long_number()? as usize;
        let instructions = content.bytes(length)?;
        let handlers = content.list(|entry| {
            let covers = entry.number()?.into()..entry.number()?.into();
            let start = entry.number()?.into();
            entry.number().map(|_caught| Handler { covers, start })
        })?;
        let attributes = content.attributes()?;
        Ok(Self { handlers, class: content.class, instructions, attributes })
    }

    /// The instructions, each with its offset.
    pub fn ops(&self) -> Result<Vec<(u32, Op<'c>)>> {
        let mut rest = Content { class: self.class, rest: self.instructions };
        let mut ops = Vec::with_capacity(self.instructions.len() / 2);
        while !rest.rest.is_empty() {
            let offset = (self.instructions.len() - rest.rest.len()) as u32;
            ops.push((offset, decode(&mut rest, offset)?));
        }
        Ok(ops)
    }

    /// The source line of the instruction at `offset`, if the class has line numbers.
    pub fn line(&self, offset: u32) -> Option<u32> {
        let entries = self.rows::<4>("LineNumberTable");
        let entries = entries.map(|&[a, b, c, d]| (u16::from_be_bytes([a, b]), [c, d]));
        let (_, line) = entries.filter(|(start, _)| u32::from(*start) <= offset).max()?;
        Some(u16::from_be_bytes(line).into())
    }

    /// The first and the last source line.
    pub fn lines(&self) -> Option<(u32, u32)> {
        let lines =
            || self.rows::<4>("LineNumberTable").map(|row| u16::from_be_bytes([row[2], row[3]]));
        Some((lines().min()?.into(), lines().max()?.into()))
    }

    pub(crate) fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|(name, _)| *name == attribute)
    }

    /// The variables in the debug data that are set from the start.
    pub(crate) fn parameter_names(&self) -> Result<Vec<&'c str>> {
        let parameters = self.rows::<10>("LocalVariableTable").filter(|row| row[..2] == [0, 0]);
        parameters.map(|row| self.class.name_at(u16::from_be_bytes([row[4], row[5]]))).collect()
    }

    fn rows<const WIDTH: usize>(&self, table: &str) -> impl Iterator<Item = &'c [u8; WIDTH]> {
        let tables = self.attributes.iter().filter(move |(name, _)| *name == table);
        tables.flat_map(|(_, content)| content.rest.get(2..).unwrap_or_default().as_chunks().0)
    }
}
