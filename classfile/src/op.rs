//! Instructions, reduced to what they do with references.

use noak::reader::cpool::Item;

use crate::attribute::Content;
use crate::{ClassFile, Error, Reference, Result, descriptor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invocation {
    Static,
    /// A constructor, or a method of a superclass.
    Special,
    Virtual,
}

/// An instruction. Counts are in slots, of which `long` and `double` take two.
#[derive(Clone, Debug, PartialEq)]
pub enum Op<'c> {
    /// Anything that neither yields a reference nor does more with one than drop it.
    Other {
        pops: u8,
        pushes: u8,
    },
    Null,
    /// Pushes a constant of this class.
    Constant(&'c str),
    Load(u16),
    Store(u16),
    New(&'c str),
    /// Makes an array of this class or array type.
    NewArray(&'c str),
    LoadElement,
    Cast(&'c str),
    InstanceOf(&'c str),
    /// Copies the top `count` slots to below the `skip` slots under them.
    Duplicate {
        count: u8,
        skip: u8,
    },
    Swap,
    GetField(Reference<'c>),
    GetStatic(Reference<'c>),
    PutField(Reference<'c>),
    PutStatic(Reference<'c>),
    Invoke(Invocation, Reference<'c>),
    InvokeDynamic {
        descriptor: &'c str,
        bootstrap: u16,
    },
    Lock,
    /// `==` or `!=` on references, and where it may jump.
    CompareReferences(u32),
    Branch {
        pops: u8,
        target: u32,
    },
    /// Jumps if a `boolean` has this value.
    Test {
        jumps_if: bool,
        target: u32,
    },
    Goto(u32),
    /// An old compiler's `jsr`.
    Subroutine(u32),
    Switch(Vec<u32>),
    ReturnReference,
    /// Any other return.
    Return,
    /// A throw, or the end of a subroutine.
    Leave,
}

/// Decodes by ranges of opcodes: the JVM specification groups them by type, in the order int,
/// long, float, double, reference. noak's decoder panics on a switch that ends at `MAX_VALUE`.
pub(crate) fn decode<'c>(code: &mut Content<'c>, offset: u32) -> Result<Op<'c>> {
    let other = |pops, pushes| Op::Other { pops, pushes };
    let width = |kind: u8| [1, 2, 1, 2, 1, 1, 1, 1][usize::from(kind)];
    let load = |kind, slot| if kind == 4 { Op::Load(slot) } else { other(0, width(kind)) };
    let store = |kind, slot| if kind == 4 { Op::Store(slot) } else { other(width(kind), 0) };
    let near =
        |code: &mut Content| Ok::<_, Error>(offset.wrapping_add(code.number()? as i16 as u32));
    let far = |code: &mut Content| Ok(offset.wrapping_add(code.long_number()?));
    let opcode = code.byte()?;
    Ok(match opcode {
        0x00 => other(0, 0),
        0x01 => Op::Null,
        0x02..=0x08 | 0x0b..=0x0d => other(0, 1),
        0x09 | 0x0a | 0x0e | 0x0f => other(0, 2),
        0x10 => code.bytes(1).map(|_| other(0, 1))?,
        0x11 => code.bytes(2).map(|_| other(0, 1))?,
        0x12 => constant(code.class, code.byte()?.into())?,
        0x13 | 0x14 => constant(code.class, code.number()?)?,
        0x15..=0x19 => load(opcode - 0x15, code.byte()?.into()),
        0x1a..=0x2d => load((opcode - 0x1a) / 4, u16::from(opcode - 0x1a) % 4),
        0x32 => Op::LoadElement,
        0x2e..=0x35 => other(2, width(opcode - 0x2e)),
        0x36..=0x3a => store(opcode - 0x36, code.byte()?.into()),
        0x3b..=0x4e => store((opcode - 0x3b) / 4, u16::from(opcode - 0x3b) % 4),
        0x4f..=0x56 => other(2 + width(opcode - 0x4f), 0),
        0x57 | 0xc3 => other(1, 0),
        0x58 => other(2, 0),
        0x59..=0x5e => Op::Duplicate { count: 1 + (opcode - 0x59) / 3, skip: (opcode - 0x59) % 3 },
        0x5f => Op::Swap,
        0x60..=0x73 | 0x7e..=0x83 => other(2 * width(opcode % 2), width(opcode % 2)),
        0x74..=0x77 => other(width(opcode % 2), width(opcode % 2)),
        0x78..=0x7d => other(1 + width(opcode % 2), width(opcode % 2)),
        0x84 => code.bytes(2).map(|_| other(0, 0))?,
        0x85 | 0x87 | 0x8c | 0x8d => other(1, 2),
        0x86 | 0x8b | 0x91..=0x93 | 0xbe => other(1, 1),
        0x88 | 0x89 | 0x8e | 0x90 | 0x95 | 0x96 => other(2, 1),
        0x8a | 0x8f => other(2, 2),
        0x94 | 0x97 | 0x98 => other(4, 1),
        0x99 | 0x9a => Op::Test { jumps_if: opcode == 0x9a, target: near(code)? },
        0x9b..=0x9e | 0xc6 | 0xc7 => Op::Branch { pops: 1, target: near(code)? },
        0x9f..=0xa4 => Op::Branch { pops: 2, target: near(code)? },
        0xa5 | 0xa6 => Op::CompareReferences(near(code)?),
        0xa7 => Op::Goto(near(code)?),
        0xa8 => Op::Subroutine(near(code)?),
        0xa9 => code.bytes(1).map(|_| Op::Leave)?,
        0xaa | 0xab => {
            code.bytes(3 - offset as usize % 4)?;
            let default = far(code);
            let (count, key_size) = match code.long_number()? {
                low if opcode == 0xaa => (code.long_number()?.wrapping_sub(low).wrapping_add(1), 0),
                pairs => (pairs, 4),
            };
            let cases = (0..count).map(|_| code.bytes(key_size).and_then(|_| far(code)));
            Op::Switch(cases.chain([default]).collect::<Result<_>>()?)
        }
        0xb0 => Op::ReturnReference,
        0xac..=0xb1 => Op::Return,
        0xbf => Op::Leave,
        0xb2 => Op::GetStatic(reference(code)?),
        0xb3 => Op::PutStatic(reference(code)?),
        0xb4 => Op::GetField(reference(code)?),
        0xb5 => Op::PutField(reference(code)?),
        0xb6 => Op::Invoke(Invocation::Virtual, reference(code)?),
        0xb7 => Op::Invoke(Invocation::Special, reference(code)?),
        0xb8 => Op::Invoke(Invocation::Static, reference(code)?),
        0xb9 => {
            let method = reference(code)?;
            code.bytes(2).map(|_| Op::Invoke(Invocation::Virtual, method))?
        }
        0xba => {
            let Item::InvokeDynamic(call) = code.class.item(code.number()?)? else {
                return Err(Error::Malformed("invokedynamic has a wrong constant"));
            };
            code.bytes(2)?;
            let (_, descriptor) = code.class.name_and_type(call.name_and_type.as_u16())?;
            Op::InvokeDynamic { descriptor, bootstrap: call.bootstrap_method_attr }
        }
        0xbb => Op::New(code.name()?),
        0xbc => code.bytes(1).map(|_| other(1, 1))?,
        0xbd => Op::NewArray(code.name()?),
        0xc0 => Op::Cast(code.name()?),
        0xc1 => Op::InstanceOf(code.name()?),
        0xc2 => Op::Lock,
        0xc4 => match (code.byte()?, code.number()?) {
            (widened @ 0x15..=0x19, slot) => load(widened - 0x15, slot),
            (widened @ 0x36..=0x3a, slot) => store(widened - 0x36, slot),
            (0x84, _) => code.bytes(2).map(|_| other(0, 0))?,
            _ => Op::Leave,
        },
        0xc5 => other(code.bytes(3)?[2], 1),
        0xc8 => Op::Goto(far(code)?),
        0xc9 => Op::Subroutine(far(code)?),
        _ => return Err(Error::Malformed("an instruction is unknown")),
    })
}

fn reference<'c>(code: &mut Content<'c>) -> Result<Reference<'c>> {
    let reference = code.class.reference(code.class.item(code.number()?)?)?;
    reference.ok_or(Error::Malformed("an instruction names no member"))
}

fn constant<'c>(class: &'c ClassFile, index: u16) -> Result<Op<'c>> {
    let pushes = match class.item(index)? {
        Item::String(_) => return Ok(Op::Constant("java/lang/String")),
        Item::Class(_) => return Ok(Op::Constant("java/lang/Class")),
        Item::Long(_) | Item::Double(_) => 2,
        Item::Dynamic(it) => descriptor::slots(class.name_and_type(it.name_and_type.as_u16())?.1),
        _ => 1,
    };
    Ok(Op::Other { pops: 0, pushes: pushes as u8 })
}
