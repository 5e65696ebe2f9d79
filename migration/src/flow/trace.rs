//! Works out which sources can reach each instruction of one method.

use previewgen_classfile::{Flags, Invocation, Member, Op, Reference, descriptor};

use super::tracked::{Origin, Source};
use super::{Follower, Graph, Tracked};
use crate::Result;

/// A set of a method's sources, one bit each. Sources past the 128th are not followed.
pub(crate) type Value = u128;

pub(crate) const THIS: Value = 1;
pub(crate) const UNRELATED: Value = 2;

/// What an instruction takes from the stack, the deepest first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Operands {
    pub first: Value,
    pub second: Value,
    /// All but the first.
    pub later: Value,
}

pub(crate) struct Trace<'t> {
    graph: &'t Graph<'t>,
    tracked: &'t Tracked<'t>,
    sources: Vec<Source>,
    pub operands: Vec<Operands>,
}

#[derive(Clone, Default)]
pub(crate) struct Frame {
    stack: Vec<Value>,
    /// Only those that hold a source.
    locals: Vec<(u16, Value)>,
}

impl Frame {
    fn local(&self, slot: u16) -> Value {
        self.locals.iter().find(|(it, _)| *it == slot).map_or(0, |(_, value)| *value)
    }

    fn set_local(&mut self, slot: u16, value: Value) {
        self.locals.retain(|(it, _)| *it != slot);
        self.locals.extend((value != 0).then_some((slot, value)));
    }

    fn pop(&mut self, count: usize) -> Operands {
        let mut taken = self.stack.drain(self.stack.len().saturating_sub(count)..);
        let (first, second) = (taken.next().unwrap_or(0), taken.next().unwrap_or(0));
        Operands { first, second, later: taken.fold(second, |all, value| all | value) }
    }
}

impl<'t> Trace<'t> {
    pub fn new(graph: &'t Graph<'t>, method: &Member, tracked: &'t Tracked<'t>) -> Result<Self> {
        let operands = vec![Operands::default(); graph.ops.len()];
        let mut trace = Self {
            graph,
            tracked,
            sources: vec![Origin::This.into(), Origin::Unrelated.into()],
            operands,
        };
        let (mut frame, mut slot) = (Frame::default(), 0_u16);
        if !method.is(Flags::STATIC) {
            frame.set_local(0, THIS);
            slot = 1;
        }
        for parameter in descriptor::parameters(method.descriptor) {
            frame.set_local(slot, trace.value(tracked.of_declared(parameter)));
            slot = slot.saturating_add(descriptor::slots(parameter) as u16);
        }
        graph.follow(&mut trace, frame)?;
        Ok(trace)
    }

    pub fn sources(&self, mut value: Value) -> Vec<Source> {
        let bits = std::iter::from_fn(|| {
            let bit = (value != 0).then(|| value.trailing_zeros())?;
            value &= value - 1;
            Some(self.sources[bit as usize])
        });
        bits.collect()
    }

    fn value(&mut self, source: Option<impl Into<Source>>) -> Value {
        let Some(source) = source.map(Into::into) else { return 0 };
        match self.sources.iter().position(|known| *known == source) {
            Some(bit) => 1 << bit,
            None if self.sources.len() == Value::BITS as usize => 0,
            None => {
                self.sources.push(source);
                1 << (self.sources.len() - 1)
            }
        }
    }

    fn map(&mut self, value: Value, change: impl Fn(Source) -> Option<Source>) -> Value {
        self.sources(value).into_iter().fold(0, |all, source| all | self.value(change(source)))
    }

    /// What is left of a value that has proved to be, or not to be, an instance of `class`.
    fn narrow(&mut self, value: Value, class: &str, is_instance: bool) -> Value {
        let tracked = self.tracked;
        if let Some(origin) = tracked.of_class(class).filter(|_| is_instance) {
            return self.value(Some(origin));
        }
        let Some(bound) = tracked.index.id(class) else {
            return if is_instance { 0 } else { value };
        };
        self.map(value, |source| {
            let narrowed = match is_instance {
                true => Source { is_a: Some(bound), ..source },
                false => Source { is_no: Some(bound), ..source },
            };
            match source.origin {
                Origin::Class(class, 0) => tracked.passes(class, &narrowed).then_some(source),
                Origin::Field(_) => Some(narrowed),
                _ => Some(source),
            }
        })
    }

    fn result(&mut self, op: &Op, taken: Operands, frame: &Frame) -> Value {
        let tracked = self.tracked;
        match *op {
            Op::Null | Op::Constant(_) => UNRELATED,
            Op::Load(slot) => frame.local(slot),
            Op::New(class) => self.value(tracked.of_class(class)),
            Op::NewArray(element) => {
                self.value(tracked.of_class(element).and_then(|it| resize(it, 1)))
            }
            Op::LoadElement => {
                self.map(taken.first, |array| resize(array.origin, -1).map(Into::into))
            }
            Op::Cast(class) => self.narrow(taken.first, class, true),
            Op::GetField(field) | Op::GetStatic(field) => self.value(tracked.of_field(&field)),
            Op::Invoke(Invocation::Static, method) if stands_for_its_argument(&method) => {
                taken.first
            }
            Op::Invoke(_, method) => {
                self.value(tracked.of_declared(descriptor::result(method.descriptor)))
            }
            _ => 0,
        }
    }
}

fn resize(origin: Origin, dimensions: i8) -> Option<Origin> {
    let Origin::Class(class, now) = origin else { return None };
    Some(Origin::Class(class, now.checked_add_signed(dimensions)?))
}

/// Methods that return their first argument, or a view of it.
fn stands_for_its_argument(method: &Reference) -> bool {
    matches!(
        (method.class, method.name),
        ("java/util/Objects", "requireNonNull")
            | ("com/google/common/base/Preconditions", "checkNotNull")
            | ("java/util/Collections", "synchronizedMap" | "synchronizedSet" | "newSetFromMap")
    )
}

/// How many slots an instruction takes from the stack, and how many it leaves.
fn stack_effect(op: &Op) -> (usize, usize) {
    let call = |method: &str, receiver: usize| {
        let arguments: usize = descriptor::parameters(method).map(descriptor::slots).sum();
        (receiver + arguments, descriptor::slots(descriptor::result(method)))
    };
    match *op {
        Op::Other { pops, pushes } => (pops.into(), pushes.into()),
        Op::Null | Op::Constant(_) | Op::Load(_) | Op::New(_) => (0, 1),
        Op::NewArray(_) | Op::Cast(_) | Op::InstanceOf(_) => (1, 1),
        Op::Store(_) | Op::Lock | Op::Test { .. } | Op::Switch(_) | Op::ReturnReference => (1, 0),
        Op::LoadElement => (2, 1),
        Op::CompareReferences(_) => (2, 0),
        Op::Branch { pops, .. } => (pops.into(), 0),
        Op::GetField(field) => (1, descriptor::slots(field.descriptor)),
        Op::GetStatic(field) => (0, descriptor::slots(field.descriptor)),
        Op::PutField(field) => (1 + descriptor::slots(field.descriptor), 0),
        Op::PutStatic(field) => (descriptor::slots(field.descriptor), 0),
        Op::Invoke(kind, method) => {
            call(method.descriptor, usize::from(kind != Invocation::Static))
        }
        Op::InvokeDynamic { descriptor, .. } => call(descriptor, 0),
        Op::Duplicate { .. }
        | Op::Swap
        | Op::Goto(_)
        | Op::Subroutine(_)
        | Op::Return
        | Op::Leave => (0, 0),
    }
}

impl Follower for Trace<'_> {
    type State = Frame;

    fn step(&mut self, at: usize, frame: &mut Frame) {
        let op = self.graph.op(at);
        let (pops, pushes) = stack_effect(op);
        let taken = frame.pop(pops);
        let known = &mut self.operands[at];
        known.first |= taken.first;
        known.second |= taken.second;
        known.later |= taken.later;
        let depth = frame.stack.len();
        match *op {
            Op::Store(slot) => frame.set_local(slot, taken.first),
            Op::Swap if depth >= 2 => frame.stack.swap(depth - 1, depth - 2),
            Op::Duplicate { count, skip } if depth >= usize::from(count + skip) => {
                let count = usize::from(count);
                frame.stack.extend_from_within(depth - count..);
                frame.stack[depth - count - usize::from(skip)..].rotate_right(count);
            }
            _ if pushes > 0 => {
                let result = self.result(op, taken, frame);
                frame.stack.extend(std::iter::repeat_n(result, pushes));
            }
            _ => {}
        }
    }

    fn turn(&mut self, at: usize, jumps: bool, frame: &mut Frame) {
        match self.graph.ops[..=at] {
            [
                ..,
                (_, Op::Load(slot)),
                (_, Op::InstanceOf(class)),
                (_, Op::Test { jumps_if, .. }),
            ] => {
                let narrowed = self.narrow(frame.local(slot), class, jumps == jumps_if);
                frame.set_local(slot, narrowed);
            }
            [.., (_, Op::Subroutine(_))] if jumps => frame.stack.push(0),
            _ => {}
        }
    }

    fn caught(frame: &Frame) -> Frame {
        Frame { stack: vec![0], locals: frame.locals.clone() }
    }

    fn join(frame: &mut Frame, other: Frame) -> bool {
        let mut has_changed = false;
        for (known, value) in frame.stack.iter_mut().zip(other.stack) {
            has_changed |= value & !*known != 0;
            *known |= value;
        }
        for (slot, value) in other.locals {
            let known = frame.local(slot);
            if value & !known != 0 {
                frame.set_local(slot, known | value);
                has_changed = true;
            }
        }
        has_changed
    }

    fn size(frame: &Frame) -> usize {
        1 + frame.stack.len() + frame.locals.len()
    }
}
