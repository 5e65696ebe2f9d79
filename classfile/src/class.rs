//! A class: its header, its own attributes and its constant pool.

use std::collections::HashMap;
use std::sync::OnceLock;

use noak::MStr;
use noak::reader::cpool::{self, Index, Item};

use crate::attribute::{Content, items};
use crate::{Error, Flags, Member, Result, Version, annotations, descriptor};

/// A parsed class file. Members and attributes are decoded when they are asked for.
pub struct ClassFile<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) parsed: noak::reader::Class<'a>,
    name: &'a MStr,
    super_name: Option<&'a MStr>,
    /// The few texts whose modified UTF-8 is not UTF-8.
    respelled: OnceLock<HashMap<Vec<u8>, String>>,
}

/// A field or method as code names it. `class` may have inherited it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference<'c> {
    pub class: &'c str,
    pub name: &'c str,
    pub descriptor: &'c str,
}

/// An entry of `InnerClasses`.
#[derive(Clone, Copy, Debug)]
pub struct InnerClass<'c> {
    pub name: &'c str,
    /// Absent for local and anonymous classes.
    pub outer: Option<&'c str>,
    /// Absent for anonymous classes.
    pub simple_name: Option<&'c str>,
    pub flags: Flags,
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let parsed = noak::reader::Class::new(bytes)?;
        let name = parsed.pool().retrieve(parsed.this_class())?.name;
        let super_class = parsed.super_class().map(|index| parsed.pool().retrieve(index));
        let super_name = super_class.transpose()?.map(|class| class.name);
        Ok(Self { bytes, parsed, name, super_name, respelled: OnceLock::new() })
    }

    pub fn name(&self) -> &str {
        self.spell(self.name)
    }

    pub fn super_name(&self) -> Option<&str> {
        self.super_name.map(|name| self.spell(name))
    }

    pub fn version(&self) -> Version {
        self.parsed.version()
    }

    pub fn flags(&self) -> Flags {
        self.parsed.access_flags()
    }

    /// In a preview class file, the bit that was `ACC_SUPER` means identity.
    pub fn is_value_class(&self) -> bool {
        self.version().is_preview()
            && !self.flags().intersects(Flags::SUPER | Flags::INTERFACE | Flags::MODULE)
    }

    pub fn is_record(&self) -> bool {
        self.super_name() == Some("java/lang/Record")
    }

    pub fn is_local_or_anonymous(&self) -> Result<bool> {
        Ok(self.attribute("EnclosingMethod")?.is_some())
    }

    pub fn interfaces(&self) -> Result<Vec<&str>> {
        self.parsed.interfaces().iter().map(|index| self.name_at(index?.as_u16())).collect()
    }

    pub fn fields(&self) -> Result<Vec<Member<'_>>> {
        let fields = self.parsed.fields().iter().map(|field| {
            let it = field?;
            Member::new(self, it.access_flags(), it.name(), it.descriptor(), it.attributes())
        });
        fields.collect()
    }

    pub fn methods(&self) -> Result<Vec<Member<'_>>> {
        let methods = self.parsed.methods().iter().map(|method| {
            let it = method?;
            Member::new(self, it.access_flags(), it.name(), it.descriptor(), it.attributes())
        });
        methods.collect()
    }

    /// The source file's name, without its folder.
    pub fn source_file(&self) -> Result<Option<&str>> {
        self.attribute("SourceFile")?.map(|mut content| content.name()).transpose()
    }

    /// The source file's path below its module, such as `java/util/Map.java`. Without debug data
    /// it is taken from the top-level class's name.
    pub fn source_path(&self) -> Result<String> {
        let top = match self.attribute("NestHost")? {
            Some(mut host) => host.name()?,
            None => self.name(),
        };
        let (package, simple) = top.split_at(top.rfind('/').map_or(0, |slash| slash + 1));
        Ok(match self.source_file()?.filter(|file| !file.contains(['/', '\\'])) {
            Some(file) => format!("{package}{file}"),
            None if self.nesting()?.is_none() || top != self.name() => format!("{top}.java"),
            None => format!("{package}{}.java", simple.split('$').next().unwrap_or(simple)),
        })
    }

    pub fn signature(&self) -> Result<Option<&str>> {
        self.attribute("Signature")?.map(|mut content| content.name()).transpose()
    }

    /// The descriptors of the class's annotations.
    pub fn annotations(&self) -> Result<Vec<&str>> {
        annotations::types(self, &self.parsed.attributes())
    }

    /// The descriptors of the value classes that the JVM may load before it lays this class out.
    pub fn loadable_descriptors(&self) -> Result<Vec<&str>> {
        items(self.attribute("LoadableDescriptors")?, Content::name)
    }

    pub fn permitted_subclasses(&self) -> Result<Vec<&str>> {
        items(self.attribute("PermittedSubclasses")?, Content::name)
    }

    pub fn inner_classes(&self) -> Result<Vec<InnerClass<'_>>> {
        items(self.attribute("InnerClasses")?, |entry| {
            Ok(InnerClass {
                name: entry.name()?,
                outer: entry.optional_name()?,
                simple_name: entry.optional_name()?,
                flags: Flags::from_bits_retain(entry.number()?),
            })
        })
    }

    /// How this class is nested, unless it is a top-level class.
    pub fn nesting(&self) -> Result<Option<InnerClass<'_>>> {
        Ok(self.inner_classes()?.into_iter().find(|inner| inner.name == self.name()))
    }

    /// Every field and method that the constant pool names, for code or for method handles.
    pub fn references(&self) -> impl Iterator<Item = Result<Reference<'_>>> {
        self.parsed.pool().iter().filter_map(|item| self.reference(item).transpose())
    }

    /// Every class that the constant pool names, by itself or in a descriptor. Other texts that
    /// look like descriptors give names too.
    pub fn mentioned_classes(&self) -> Result<Vec<&str>> {
        let mut names = Vec::new();
        for item in self.parsed.pool().iter() {
            match item {
                Item::Class(class) => names.push(self.name_at(class.name.as_u16())?),
                Item::Utf8(text) => {
                    let text = self.spell(text.content);
                    let types = descriptor::parameters(text).chain([descriptor::result(text)]);
                    names.extend(
                        types.filter_map(|it| descriptor::class(it.trim_start_matches('['))),
                    );
                }
                _ => {}
            }
        }
        Ok(names)
    }

    /// The string constants.
    pub fn strings(&self) -> impl Iterator<Item = Result<&str>> {
        self.parsed.pool().iter().filter_map(|item| match item {
            Item::String(constant) => Some(self.name_at(constant.string.as_u16())),
            _ => None,
        })
    }

    pub(crate) fn attribute(&self, name: &str) -> Result<Option<Content<'_>>> {
        Content::find(self, &self.parsed.attributes(), name)
    }

    pub(crate) fn item(&self, index: u16) -> Result<&Item<'a>> {
        Ok(self.parsed.pool().get(Index::<Item>::new(index)?)?)
    }

    pub(crate) fn reference(&self, item: &Item) -> Result<Option<Reference<'_>>> {
        let (class, member) = match item {
            Item::FieldRef(it) => (it.class, it.name_and_type),
            Item::MethodRef(it) => (it.class, it.name_and_type),
            Item::InterfaceMethodRef(it) => (it.class, it.name_and_type),
            _ => return Ok(None),
        };
        let (name, descriptor) = self.name_and_type(member.as_u16())?;
        Ok(Some(Reference { class: self.name_at(class.as_u16())?, name, descriptor }))
    }

    pub(crate) fn name_and_type(&self, index: u16) -> Result<(&str, &str)> {
        let pair = self.parsed.pool().retrieve(Index::<cpool::NameAndType>::new(index)?)?;
        Ok((self.spell(pair.name), self.spell(pair.descriptor)))
    }

    pub(crate) fn raw_text(&self, index: u16) -> Result<&'a [u8]> {
        Ok(self.parsed.pool().retrieve(Index::<cpool::Utf8>::new(index)?)?.as_bytes())
    }

    /// The text of a `Utf8` constant, or the name of a class, module or package.
    pub(crate) fn name_at(&self, index: u16) -> Result<&str> {
        let text = match self.item(index)? {
            Item::Utf8(text) => return Ok(self.spell(text.content)),
            Item::Class(class) => class.name,
            Item::Module(module) => module.name,
            Item::Package(package) => package.name,
            _ => return Err(Error::Malformed("a constant is not a name")),
        };
        Ok(self.spell(self.parsed.pool().retrieve(text)?))
    }

    fn spell(&self, text: &'a MStr) -> &str {
        text.to_str().unwrap_or_else(|| &self.respelled()[text.as_bytes()])
    }

    fn respelled(&self) -> &HashMap<Vec<u8>, String> {
        self.respelled.get_or_init(|| {
            let texts = self.parsed.pool().iter().filter_map(|item| match item {
                Item::Utf8(text) if text.content.to_str().is_none() => Some(text.content),
                _ => None,
            });
            texts.map(|text| (text.as_bytes().to_vec(), text.chars_lossy().collect())).collect()
        })
    }
}
