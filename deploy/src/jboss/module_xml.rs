//! Splicing a conditional resource root into `module.xml`, whose other bytes stay as they are.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// The first schema that has `<conditions>` is 1.7.
const FIRST_WITH_CONDITIONS: u32 = 7;
const NAMESPACE: &str = "urn:jboss:module:1.";

/// Why a resource root cannot be added.
#[derive(Debug, thiserror::Error)]
pub enum XmlError {
    #[error(transparent)]
    Syntax(#[from] quick_xml::Error),
    #[error("it is not a <module> of JBoss Modules, in UTF-8 or another encoding like ASCII")]
    NotAModule,
    #[error("it has no <resources> with the regular classes")]
    NoResources,
    #[error(
        "conditions need schema 1.7 or later, which has no `slot` attribute; \
         write name=\"NAME:SLOT\" instead"
    )]
    Slot,
}

pub struct Edited {
    pub xml: Vec<u8>,
    /// Whether the schema had to be raised to one with conditions.
    pub raised_schema: bool,
}

/// What matters in a `module.xml`, by byte position.
#[derive(Default)]
struct Outline {
    module_tag: Range<usize>,
    /// Such as `m:`, and mostly empty.
    prefix: String,
    /// The end of the `<resources>` tag.
    resources: Option<usize>,
    /// The resource root that an earlier run added.
    earlier_root: Option<Range<usize>>,
    has_slot: bool,
}

/// Makes `jar` the first resource root, on condition that `enable.preview` is `true`.
pub fn with_preview_root(xml: &[u8], jar: &str) -> Result<Edited, XmlError> {
    // Only ASCII matters here, so any encoding that extends it will do.
    let text: String = xml.iter().map(|&b| if b.is_ascii() { b as char } else { '_' }).collect();
    let Outline { module_tag, prefix, resources, earlier_root, has_slot } = outline(&text, jar)?;
    let namespace = text[module_tag.clone()].find(NAMESPACE).ok_or(XmlError::NotAModule)?;
    let resources = resources.ok_or(XmlError::NoResources)?;

    let gap = &text[resources..text.len() - text[resources..].trim_start().len()];
    let gap = gap.rfind("\r\n").or(gap.rfind('\n')).map_or("", |line_end| &gap[line_end..]);
    let indent = gap.trim_start_matches(['\r', '\n']);
    let inner = format!("{gap}{}", &indent[indent.len() / 2..]);
    let path = quick_xml::escape::escape(jar);
    let condition = format!(r#"<{prefix}property-equal name="enable.preview" value="true"/>"#);
    let root = format!(
        "{gap}<{prefix}resource-root path=\"{path}\">\
         {inner}<{prefix}conditions>{condition}</{prefix}conditions>\
         {gap}</{prefix}resource-root>"
    );

    // From the end to the start, so that positions stay valid.
    let mut xml = xml.to_owned();
    if let Some(earlier) = earlier_root {
        xml.drain(text[..earlier.start].trim_end().len()..earlier.end);
    }
    xml.splice(resources..resources, root.bytes());
    let minor = module_tag.start + namespace + NAMESPACE.len();
    let minor = minor..minor + text[minor..].bytes().take_while(u8::is_ascii_digit).count();
    let raised_schema = text[minor.clone()].parse().is_ok_and(|n: u32| n < FIRST_WITH_CONDITIONS);
    if raised_schema {
        if has_slot {
            return Err(XmlError::Slot);
        }
        xml.splice(minor, FIRST_WITH_CONDITIONS.to_string().bytes());
    }
    Ok(Edited { xml, raised_schema })
}

fn outline(text: &str, jar: &str) -> Result<Outline, XmlError> {
    let mut reader = Reader::from_str(text);
    let mut outline = Outline::default();
    let mut open: Vec<String> = Vec::new();
    let jar: String = jar.bytes().map(|b| if b.is_ascii() { b as char } else { '_' }).collect();
    loop {
        let start = reader.buffer_position() as usize;
        let (tag, has_content) = match reader.read_event()? {
            Event::Start(tag) => (tag, true),
            Event::Empty(tag) => (tag, false),
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Eof if open.is_empty() => return Ok(outline),
            Event::Eof => return Err(XmlError::NotAModule),
            _ => continue,
        };
        let end = reader.buffer_position() as usize;
        let name = tag.local_name().into_inner();
        outline.has_slot |= attribute(&tag, "slot").is_some();
        match (open.as_slice(), name) {
            ([], "module") if outline.module_tag.is_empty() => {
                outline.module_tag = start..end;
                outline.prefix = tag.name().into_inner().trim_end_matches(name).to_owned();
            }
            ([], _) => return Err(XmlError::NotAModule),
            ([_], "resources") if has_content => _ = outline.resources.get_or_insert(end),
            ([_, parent], "resource-root")
                if parent == "resources" && attribute(&tag, "path").as_ref() == Some(&jar) =>
            {
                if has_content {
                    reader.read_to_end(tag.name())?;
                }
                outline.earlier_root = Some(start..reader.buffer_position() as usize);
                continue;
            }
            _ => {}
        }
        open.extend(has_content.then(|| name.to_owned()));
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let value = tag.try_get_attribute(name).ok()??.value;
    Some(quick_xml::escape::unescape(&value).ok()?.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONDITION: &str =
        r#"<conditions><property-equal name="enable.preview" value="true"/></conditions>"#;

    fn edit(xml: &[u8]) -> Result<Vec<u8>, XmlError> {
        let once = with_preview_root(xml, "a&b.jar")?.xml;
        assert_eq!(with_preview_root(&once, "a&b.jar")?.xml, once);
        Ok(once)
    }

    #[test]
    fn layout_comments_and_encoding_are_kept() {
        let head = b"<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<!-- \xe9 <resources> -->\r\n\
            <module xmlns='urn:jboss:module:1.9' name='m'>\r\n\t<resources>";
        let tail = b"\r\n\r\n\t\t<resource-root  path='m.jar' />\r\n\t</resources>\r\n</module>";
        let root = format!(
            "\r\n\t\t<resource-root path=\"a&amp;b.jar\">\r\n\t\t\t{CONDITION}\r\n\t\t</resource-root>"
        );
        assert_eq!(
            edit(&[&head[..], tail].concat()).unwrap(),
            [head, root.as_bytes(), tail].concat()
        );
    }

    #[test]
    fn a_prefix_is_used_and_an_old_schema_raised() {
        let xml = "\u{feff}<m:module xmlns:m='urn:jboss:module:1.1'><m:resources></m:resources></m:module>";
        let edited = String::from_utf8(edit(xml.as_bytes()).unwrap()).unwrap();
        assert!(
            edited.starts_with(
                "\u{feff}<m:module xmlns:m='urn:jboss:module:1.7'><m:resources><m:res"
            )
        );
        assert!(edited.contains("<m:conditions><m:property-equal "));
    }

    #[test]
    fn what_cannot_take_a_condition_is_refused() {
        let module = |rest| format!("<module xmlns='urn:jboss:module:1.3' {rest}</module>");
        let refusal = |xml: &str| edit(xml.as_bytes()).unwrap_err();
        assert!(matches!(refusal(&module("slot='2'><resources></resources>")), XmlError::Slot));
        assert!(matches!(refusal(&module("><resources/>")), XmlError::NoResources));
        assert!(matches!(refusal(&module("><resources>")), XmlError::Syntax(_)));
        assert!(matches!(refusal("<module-alias name='m'/>"), XmlError::NotAModule));
        assert!(matches!(refusal(""), XmlError::NotAModule));
    }
}
