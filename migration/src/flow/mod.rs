//! Follows objects of chosen classes through a method's stack and locals, and between methods
//! through fields.

mod facts;
mod graph;
mod trace;
mod tracked;
mod uses;

pub(crate) use graph::{Follower, Graph};
pub(crate) use trace::{THIS, Trace};
pub(crate) use tracked::Tracked;
pub(crate) use uses::{Scan, Use, UseKind};
