//! `run`, `gensrc`, `compile`, `watch` and `clean`, through the binary and against a real JDK.

mod cleaning;
mod compiling;
mod derived_jdk;
mod environment;
mod faults;
mod fixtures;
mod hosted;
mod incremental;
mod manual;
mod notes;
mod random_edits;
mod staleness;
mod watching;
