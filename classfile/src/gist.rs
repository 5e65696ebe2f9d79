//! What a method computes, in a form that javac's version and options hardly change.

use noak::reader::cpool::Item;

use crate::attribute::items;
use crate::{ClassFile, Code, Op, Reference, Result};

/// Calls that some versions of javac add by themselves.
const COMPILER_CALLS: [&str; 9] = [
    "<init>",
    "addSuppressed",
    "append",
    "close",
    "getClass",
    "ordinal",
    "requireNonNull",
    "toString",
    "valueOf",
];

impl Code<'_> {
    /// The method's literals, arithmetic, comparisons and named members, sorted. There is none
    /// if part of the work was moved into accessors, as compilers did before Java 11.
    pub fn gist(&self, is_constructor: bool) -> Result<Option<Vec<String>>> {
        let mut gist = Vec::new();
        for (offset, op) in self.ops()? {
            let named = |member: Reference| {
                let is_generated =
                    member.name.contains('$') || COMPILER_CALLS.contains(&member.name);
                (!is_generated).then(|| member.name.to_owned())
            };
            match (op, &self.instructions[offset as usize..]) {
                (Op::Invoke(_, method), _) if method.name.starts_with("access$") => {
                    return Ok(None);
                }
                (Op::Invoke(_, member) | Op::GetStatic(member) | Op::PutStatic(member), _) => {
                    gist.extend(named(member));
                }
                // A value class's constructor reads its fields from copies in local variables.
                (Op::GetField(field), _) if field.class != self.class.name() || !is_constructor => {
                    gist.extend(named(field));
                }
                (Op::PutField(field), _) => gist.extend(named(field)),
                (Op::InvokeDynamic { bootstrap, .. }, _) => {
                    gist.extend(recipe(self.class, bootstrap)?)
                }
                (_, &[0x12, index, ..]) => gist.extend(literal(self.class, index.into())),
                (_, &[0x13 | 0x14, high, low, ..]) => {
                    gist.extend(literal(self.class, u16::from_be_bytes([high, low])));
                }
                (_, &[0x10, number, ..] | &[0x84, _, number, ..]) => gist.push(number.to_string()),
                (_, &[0x11, high, low, ..]) => {
                    gist.push(i16::from_be_bytes([high, low]).to_string())
                }
                (_, &[opcode @ (0x02..=0x0f | 0x60..=0x83 | 0x85..=0xa6), ..]) => {
                    gist.push(format!("#{opcode}"));
                }
                _ => {}
            }
        }
        gist.sort();
        Ok(Some(gist))
    }
}

fn literal(class: &ClassFile, index: u16) -> Option<String> {
    class.constant_text(index).ok()
}

/// The strings among a bootstrap method's arguments, such as a concatenation's fixed parts.
fn recipe(class: &ClassFile, bootstrap: u16) -> Result<Vec<String>> {
    let all = items(class.attribute("BootstrapMethods")?, |entry| {
        entry.number()?;
        entry.list(|argument| argument.number())
    })?;
    let arguments = all.into_iter().nth(bootstrap.into()).unwrap_or_default().into_iter();
    let strings = arguments.filter(|&index| matches!(class.item(index), Ok(Item::String(_))));
    Ok(strings.filter_map(|index| literal(class, index)).collect())
}
