//! The paths that control can take through a method.

use previewgen_classfile::{Code, Error, Op};

use crate::Result;

/// Instructions are numbered from 0.
pub(crate) struct Graph<'c> {
    pub code: Code<'c>,
    pub ops: Vec<(u32, Op<'c>)>,
}

impl<'c> Graph<'c> {
    pub fn new(code: Code<'c>) -> Result<Self> {
        Ok(Self { ops: code.ops()?, code })
    }

    pub fn op(&self, at: usize) -> &Op<'c> {
        &self.ops[at].1
    }

    pub fn line(&self, at: usize) -> Option<u32> {
        self.code.line(self.ops[at].0)
    }

    /// The instruction after this one, if control can simply go on.
    pub fn next(&self, at: usize) -> Option<usize> {
        use Op::{Goto, Leave, Return, ReturnReference, Switch};
        let ends = matches!(self.op(at), Goto(_) | Switch(_) | ReturnReference | Return | Leave);
        (!ends && at + 1 < self.ops.len()).then_some(at + 1)
    }

    pub fn jumps(&self, at: usize) -> impl Iterator<Item = usize> {
        let targets = match self.op(at) {
            Op::Switch(targets) => targets,
            Op::CompareReferences(target)
            | Op::Branch { target, .. }
            | Op::Test { target, .. }
            | Op::Goto(target)
            | Op::Subroutine(target) => std::slice::from_ref(target),
            _ => &[],
        };
        targets.iter().filter_map(|&offset| self.at(offset))
    }

    pub fn handlers(&self, at: usize) -> impl Iterator<Item = usize> {
        let covering =
            self.code.handlers.iter().filter(move |it| it.covers.contains(&self.ops[at].0));
        covering.filter_map(|handler| self.at(handler.start))
    }

    /// Carries a state along every path, until nothing changes. States are kept only where paths
    /// meet.
    pub fn follow<F: Follower>(&self, follower: &mut F, start: F::State) -> Result<()> {
        let mut is_meeting = vec![false; self.ops.len()];
        let handlers = self.code.handlers.iter().filter_map(|handler| self.at(handler.start));
        for target in (0..self.ops.len()).flat_map(|at| self.jumps(at)).chain(handlers) {
            is_meeting[target] = true;
        }
        let mut meetings = Meetings::<F>::default();
        if !self.ops.is_empty() {
            meetings.arrive(0, start)?;
        }
        while let Some(mut at) = meetings.waiting.pop_first() {
            let mut state = meetings.states[&at].clone();
            loop {
                meetings.spend(self.code.handlers.len() / 16 + 1)?;
                for handler in self.handlers(at) {
                    meetings.arrive(handler, F::caught(&state))?;
                }
                follower.step(at, &mut state);
                for target in self.jumps(at) {
                    let mut jumping = state.clone();
                    follower.turn(at, true, &mut jumping);
                    meetings.arrive(target, jumping)?;
                }
                follower.turn(at, false, &mut state);
                match self.next(at) {
                    Some(next) if is_meeting[next] => break meetings.arrive(next, state)?,
                    Some(next) => at = next,
                    None => break,
                }
            }
        }
        Ok(())
    }

    fn at(&self, offset: u32) -> Option<usize> {
        self.ops.binary_search_by_key(&offset, |(offset, _)| *offset).ok()
    }
}

/// An analysis that runs along a method's paths.
pub(crate) trait Follower {
    type State: Clone;

    fn step(&mut self, at: usize, state: &mut Self::State);

    /// Adds what is known from having jumped, or not, at this instruction.
    fn turn(&mut self, _at: usize, _jumps: bool, _state: &mut Self::State) {}

    /// The state in an exception handler.
    fn caught(state: &Self::State) -> Self::State;

    /// Adds another path's state, and tells whether that changed anything.
    fn join(state: &mut Self::State, other: Self::State) -> bool;

    /// What it costs to keep or join the state.
    fn size(state: &Self::State) -> usize;
}

struct Meetings<F: Follower> {
    states: std::collections::BTreeMap<usize, F::State>,
    waiting: std::collections::BTreeSet<usize>,
    budget: usize,
}

impl<F: Follower> Default for Meetings<F> {
    fn default() -> Self {
        Self { states: Default::default(), waiting: Default::default(), budget: 8 << 20 }
    }
}

impl<F: Follower> Meetings<F> {
    fn arrive(&mut self, at: usize, state: F::State) -> Result<()> {
        self.spend(F::size(&state))?;
        let has_changed = match self.states.get_mut(&at) {
            Some(known) => F::join(known, state),
            None => self.states.insert(at, state).is_none(),
        };
        if has_changed {
            self.waiting.insert(at);
        }
        Ok(())
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        let left = self.budget.checked_sub(steps);
        self.budget =
            left.ok_or(Error::Malformed("a method takes over 8 million steps to follow"))?;
        Ok(())
    }
}
