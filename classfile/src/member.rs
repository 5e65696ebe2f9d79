//! A field or a method.

use noak::reader::cpool::{Index, Utf8};

use crate::attribute::{Attributes, Content, items};
use crate::{ClassFile, Code, Flags, Result, annotations};

#[derive(Clone)]
pub struct Member<'c> {
    pub flags: Flags,
    pub name: &'c str,
    pub descriptor: &'c str,
    class: &'c ClassFile<'c>,
    pub(crate) attributes: Attributes<'c>,
}

impl<'c> Member<'c> {
    pub(crate) fn new(
        class: &'c ClassFile,
        flags: Flags,
        name: Index<Utf8>,
        descriptor: Index<Utf8>,
        attributes: Attributes<'c>,
    ) -> Result<Self> {
        let (name, descriptor) =
            (class.name_at(name.as_u16())?, class.name_at(descriptor.as_u16())?);
        Ok(Self { flags, name, descriptor, class, attributes })
    }

    /// Whether the member has any of these flags.
    pub fn is(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    pub fn code(&self) -> Result<Option<Code<'c>>> {
        self.attribute("Code")?.map(Code::read).transpose()
    }

    pub fn signature(&self) -> Result<Option<&'c str>> {
        self.attribute("Signature")?.map(|mut content| content.name()).transpose()
    }

    /// The checked exceptions that a method declares.
    pub fn exceptions(&self) -> Result<Vec<&'c str>> {
        items(self.attribute("Exceptions")?, Content::name)
    }

    /// The descriptors of the member's annotations.
    pub fn annotations(&self) -> Result<Vec<&'c str>> {
        annotations::types(self.class, &self.attributes)
    }

    /// A constant field's value, as text.
    pub fn constant(&self) -> Result<Option<String>> {
        let value = self.attribute("ConstantValue")?;
        value.map(|mut content| self.class.constant_text(content.number()?)).transpose()
    }

    /// The names in `MethodParameters`.
    pub(crate) fn parameter_names(&self) -> Result<Vec<&'c str>> {
        let mut names = Vec::new();
        if let Some(mut content) = self.attribute("MethodParameters")? {
            for _ in 0..content.byte()? {
                names.extend(content.optional_name()?);
                content.number()?;
            }
        }
        Ok(names)
    }

    fn attribute(&self, name: &str) -> Result<Option<Content<'c>>> {
        Content::find(self.class, &self.attributes, name)
    }
}
