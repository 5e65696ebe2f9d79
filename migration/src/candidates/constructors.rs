//! A value class's constructor sets each field exactly once, before `super()` runs and `this` can
//! be used. javac moves an implicit `super()` to the end to allow for that.

use std::collections::BTreeSet;

use previewgen_classfile::{ClassFile, Flags, Invocation, Member, Op, Reference};

use super::Blocker;
use crate::Result;
use crate::flow::{Follower, Graph, THIS, Trace, Tracked};
use crate::index::Index;

/// What javac would say to a class's constructors.
#[derive(Default)]
pub(crate) struct Constructors {
    pub blocker: Option<Blocker>,
    /// javac allows an early read as `x` and not as `this.x`, which compile to the same code.
    pub read_fields: bool,
}

pub(crate) fn constructors(class: &ClassFile) -> Result<Constructors> {
    let mut verdict = Constructors::default();
    let mut fields = class.fields()?;
    fields.retain(|field| !field.is(Flags::STATIC));
    let nothing = Index::default();
    let tracked = Tracked::new(&nothing, Default::default());
    for method in
        class.methods()?.iter().filter(|it| it.is_constructor() && !it.is(Flags::SYNTHETIC))
    {
        let Some(code) = method.code()? else { continue };
        let graph = Graph::new(code)?;
        if !graph.ops.iter().any(|(_, op)| *op == Op::Return) {
            let reason = "a constructor always throws, so it cannot end with super()";
            verdict.blocker.get_or_insert(Blocker::on_line(reason.into(), graph.code.line(0)));
        }
        let trace = Trace::new(&graph, method, &tracked)?;
        let mut walk =
            Walk { class, fields: &fields, graph: &graph, trace: &trace, verdict: &mut verdict };
        graph.follow(&mut walk, Progress::default())?;
    }
    Ok(verdict)
}

struct Walk<'w> {
    class: &'w ClassFile<'w>,
    fields: &'w [Member<'w>],
    graph: &'w Graph<'w>,
    trace: &'w Trace<'w>,
    verdict: &'w mut Constructors,
}

#[derive(Clone, Default, PartialEq)]
struct Progress {
    /// The fields that are set on every path to here, and those that are on some.
    surely_set: BTreeSet<usize>,
    maybe_set: BTreeSet<usize>,
    call: Call,
}

/// The constructor that has been called.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Call {
    #[default]
    None,
    /// `super()`, which is taken to be implicit.
    Implicit,
    /// `super` with arguments, on this line.
    Super(Option<u32>),
    This,
}

impl Walk<'_> {
    fn position(&self, field: &Reference) -> Option<usize> {
        let position = self.fields.iter().position(|it| it.name == field.name);
        position.filter(|_| field.class == self.class.name())
    }

    fn fault(&mut self, at: usize, progress: &mut Progress) -> Option<String> {
        let operands = self.trace.operands[at];
        let (is_on_this, passes_this) = (operands.first & THIS != 0, operands.later & THIS != 0);
        let is_early = progress.call <= Call::Implicit;
        match self.graph.op(at) {
            Op::PutField(field) if let Some(position) = self.position(field) => {
                let name = field.name;
                progress.surely_set.insert(position);
                if !is_on_this
                    || !progress.maybe_set.insert(position)
                    || progress.call == Call::This
                {
                    return Some(format!("a constructor sets the field {name} a second time"));
                }
                if let Call::Super(line) = progress.call
                    // A field's initializer lies outside the constructor, and will run first.
 && (line..=self.graph.line(self.graph.ops.len() - 1)).contains(&self.graph.line(at))
                {
                    return Some(format!("a constructor sets the field {name} after super(...)"));
                }
                passes_this.then(|| format!("the field {name} is set to `this`"))
            }
            Op::GetField(field) if is_on_this && let Some(position) = self.position(field) => {
                self.verdict.read_fields |= is_early && !self.fields[position].is(Flags::SYNTHETIC);
                let is_unset = is_early && !progress.surely_set.contains(&position);
                is_unset.then(|| {
                    format!("a constructor reads the field {} before setting it", field.name)
                })
            }
            Op::Invoke(Invocation::Special, called) if is_on_this && called.name == "<init>" => {
                progress.call = match called.descriptor {
                    _ if called.class == self.class.name() => Call::This,
                    "()V" => Call::Implicit,
                    _ => Call::Super(self.graph.line(at)),
                };
                None
            }
            Op::Return if progress.call != Call::This => {
                let unset = (0..self.fields.len()).find(|it| !progress.surely_set.contains(it));
                match unset {
                    Some(unset) => Some(format!(
                        "a constructor leaves the field {} unset",
                        self.fields[unset].name
                    )),
                    None => (is_early && at + 1 < self.graph.ops.len())
                        .then(|| "a constructor returns early".into()),
                }
            }
            _ if is_early && (is_on_this || passes_this) => {
                Some("a constructor uses `this` before it has ended".into())
            }
            _ => None,
        }
    }
}

impl Follower for Walk<'_> {
    type State = Progress;

    fn step(&mut self, at: usize, progress: &mut Progress) {
        if let Some(reason) = self.fault(at, progress) {
            self.verdict.blocker.get_or_insert(Blocker::on_line(reason, self.graph.line(at)));
        }
    }

    fn caught(progress: &Progress) -> Progress {
        progress.clone()
    }

    fn join(progress: &mut Progress, other: Progress) -> bool {
        let joined = Progress {
            surely_set: &progress.surely_set & &other.surely_set,
            maybe_set: &progress.maybe_set | &other.maybe_set,
            call: progress.call.max(other.call),
        };
        std::mem::replace(progress, joined) != *progress
    }

    fn size(progress: &Progress) -> usize {
        1 + progress.maybe_set.len()
    }
}
