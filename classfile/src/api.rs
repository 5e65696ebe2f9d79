//! Everything in a class that can influence how javac compiles another file.

use noak::reader::cpool::Item;

use crate::annotations::{self, Sink};
use crate::attribute::{Attributes, Content};
use crate::{ClassFile, Error, Flags, Member, Result};

/// A canonical form of a class's API, for hashing. It does not depend on method bodies or on the
/// order of the constant pool, and is empty for local and anonymous classes.
pub fn api_bytes(class: &ClassFile) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if class.is_local_or_anonymous()? {
        return Ok(bytes);
    }
    let sink: Sink = &mut |part| {
        bytes.extend((part.len() as u32).to_be_bytes());
        bytes.extend(part);
    };
    // The version is left out: a body that uses a preview feature changes it.
    sink(&[u8::from(class.is_value_class())]);
    sink(&class.flags().bits().to_be_bytes());
    for name in [class.name()].into_iter().chain(class.super_name()).chain(class.interfaces()?) {
        sink(name.as_bytes());
    }
    attributes(class, &class.parsed.attributes(), sink)?;

    let mut nested = class.inner_classes()?;
    nested.retain(|inner| inner.name == class.name() || inner.outer == Some(class.name()));
    nested.sort_by_key(|inner| inner.name);
    for inner in nested {
        sink(inner.name.as_bytes());
        sink(inner.outer.unwrap_or_default().as_bytes());
        sink(&inner.flags.bits().to_be_bytes());
    }

    for member in class.fields()?.iter().chain(&class.methods()?).filter(|it| is_seen_by_javac(it))
    {
        sink(&member.flags.bits().to_be_bytes());
        sink(member.name.as_bytes());
        sink(member.descriptor.as_bytes());
        attributes(class, &member.attributes, sink)?;
        // An anonymous subclass's constructor copies these names into its own debug data.
        if let Some(code) = member.code()?.filter(|_| member.is_constructor()) {
            code.parameter_names()?.iter().for_each(|name| sink(name.as_bytes()));
        }
    }
    Ok(bytes)
}

fn is_seen_by_javac(member: &Member) -> bool {
    member.name != "<clinit>" && (!member.is(Flags::SYNTHETIC) || member.is(Flags::BRIDGE))
}

fn attributes<'c>(class: &'c ClassFile, table: &Attributes<'c>, sink: Sink) -> Result<()> {
    for entry in table {
        let entry = entry?;
        let content = Content { class, rest: entry.content() };
        attribute(class.name_at(entry.name().as_u16())?, content, sink)?;
    }
    sink(b";");
    Ok(())
}

fn attribute(name: &str, mut content: Content, sink: Sink) -> Result<()> {
    if let "Code"
    | "SourceFile"
    | "SourceDebugExtension"
    | "BootstrapMethods"
    | "InnerClasses"
    | "NestHost"
    | "NestMembers"
    | "LoadableDescriptors" = name
    {
        return Ok(());
    }
    sink(name.as_bytes());
    match name {
        "Signature" => sink(content.name()?.as_bytes()),
        "ConstantValue" => sink(content.class.constant_text(content.number()?)?.as_bytes()),
        "Exceptions" | "PermittedSubclasses" => {
            content.list(Content::name)?.iter().for_each(|class| sink(class.as_bytes()));
        }
        "MethodParameters" => {
            for _ in 0..content.byte()? {
                sink(content.optional_name()?.unwrap_or_default().as_bytes());
                sink(content.bytes(2)?);
            }
        }
        "Record" => {
            for _ in 0..content.number()? {
                sink(content.name()?.as_bytes());
                sink(content.name()?.as_bytes());
                for (name, inner) in content.attributes()? {
                    if name != "Record" {
                        attribute(name, inner, sink)?;
                    }
                }
            }
        }
        "AnnotationDefault" => annotations::value(&mut content, sink, 0)?,
        "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations" => {
            annotations::list(&mut content, sink)?;
        }
        "RuntimeVisibleParameterAnnotations" | "RuntimeInvisibleParameterAnnotations" => {
            for _ in 0..content.byte()? {
                annotations::list(&mut content, sink)?;
            }
        }
        "RuntimeVisibleTypeAnnotations" | "RuntimeInvisibleTypeAnnotations" => {
            annotations::type_list(&mut content, sink)?;
        }
        "Deprecated" | "Synthetic" => {}
        // Its bytes may point anywhere into the pool, so any change to the class has to count.
        _ => sink(content.class.bytes),
    }
    Ok(())
}

impl ClassFile<'_> {
    /// A number or string constant, as text that tells all values of its type apart.
    pub(crate) fn constant_text(&self, index: u16) -> Result<String> {
        let quoted = |text: u16| Ok(format!("\"{}\"", self.raw_text(text)?.escape_ascii()));
        match self.item(index)? {
            Item::Integer(number) => Ok(number.value.to_string()),
            Item::Long(number) => Ok(number.value.to_string()),
            Item::Float(number) => Ok(format!("{:?}", number.value)),
            Item::Double(number) => Ok(format!("{:?}", number.value)),
            Item::String(string) => quoted(string.string.as_u16()),
            Item::Utf8(_) => quoted(index),
            _ => Err(Error::Malformed("a constant is neither a number nor a string")),
        }
    }
}
