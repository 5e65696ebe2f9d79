//! Telling the caller what a build does, why, and for how long.

use std::path::Path;
use std::time::{Duration, Instant};

/// A piece of work that a build did.
#[derive(Clone, Debug)]
pub struct Step {
    pub name: String,
    /// Why it ran. Empty for the checks that run whenever anything may have changed.
    pub reasons: Vec<String>,
    pub started: Instant,
    pub took: Duration,
}

/// Hears of a build's progress, from any thread.
pub trait Reporter: Sync {
    /// Another previewgen holds this BUILD, and this one waits for it.
    fn waiting(&self, _build: &Path) {}
    fn started(&self, _step: &str) {}
    fn finished(&self, _step: Step) {}
    /// What the compiler printed while succeeding.
    fn warned(&self, _diagnostics: &str) {}
}

/// Reports nothing.
impl Reporter for () {}

impl dyn Reporter + '_ {
    pub(crate) fn step<T>(&self, name: &str, reasons: Vec<String>, work: impl FnOnce() -> T) -> T {
        self.started(name);
        let started = Instant::now();
        let result = work();
        self.finished(Step { name: name.into(), reasons, started, took: started.elapsed() });
        result
    }
}

/// Names a few of `items`, and counts the rest.
pub fn some_of(items: &[impl AsRef<str>]) -> String {
    const NAMED: usize = 3;
    let named: Vec<&str> = items.iter().take(NAMED).map(AsRef::as_ref).collect();
    match items.len() - named.len() {
        0 => named.join(", "),
        rest => format!("{}, and {rest} more", named.join(", ")),
    }
}

/// Such as "1 file" or "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { plural })
}
