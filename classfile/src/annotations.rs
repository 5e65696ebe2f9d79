//! Walks annotations, handing over each part with its constants resolved.

use crate::attribute::{Attributes, Content};
use crate::{ClassFile, Error, Result};

const MAX_DEPTH: usize = 256;

pub(crate) type Sink<'s> = &'s mut dyn FnMut(&[u8]);

/// The descriptors of the annotations among `attributes`.
pub(crate) fn types<'c>(class: &'c ClassFile, attributes: &Attributes<'c>) -> Result<Vec<&'c str>> {
    let mut types = Vec::new();
    for name in ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"] {
        if let Some(mut content) = Content::find(class, attributes, name)? {
            types.extend(content.list(|entry| annotation(entry, &mut |_| {}, 0))?);
        }
    }
    Ok(types)
}

pub(crate) fn list(content: &mut Content, sink: Sink) -> Result<()> {
    content.list(|entry| annotation(entry, sink, 0))?;
    sink(b";");
    Ok(())
}

/// Type annotations outside code.
pub(crate) fn type_list(content: &mut Content, sink: Sink) -> Result<()> {
    for _ in 0..content.number()? {
        let target = content.byte()?;
        sink(&[target]);
        sink(content.bytes(match target {
            0x13..=0x15 => 0,
            0x00 | 0x01 | 0x16 => 1,
            0x10..=0x12 | 0x17 => 2,
            _ => return Err(Error::Malformed("a type annotation has a wrong target")),
        })?);
        let steps = usize::from(content.byte()?);
        sink(content.bytes(2 * steps)?);
        annotation(content, sink, 0)?;
    }
    Ok(())
}

fn annotation<'c>(content: &mut Content<'c>, sink: Sink, depth: usize) -> Result<&'c str> {
    let descriptor = content.name()?;
    sink(descriptor.as_bytes());
    for _ in 0..content.number()? {
        sink(content.name()?.as_bytes());
        value(content, sink, depth)?;
    }
    sink(b";");
    Ok(descriptor)
}

pub(crate) fn value(content: &mut Content, sink: Sink, depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::Malformed("annotations are nested more than 256 deep"));
    }
    let tag = content.byte()?;
    sink(&[tag]);
    match tag {
        b'@' => drop(annotation(content, sink, depth + 1)?),
        b'[' => {
            content.list(|element| value(element, sink, depth + 1))?;
            sink(b";");
        }
        b'e' => {
            sink(content.name()?.as_bytes());
            sink(content.name()?.as_bytes());
        }
        _ => sink(content.class.constant_text(content.number()?)?.as_bytes()),
    }
    Ok(())
}
