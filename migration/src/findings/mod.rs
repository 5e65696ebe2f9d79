//! Findings, and how they are shown.

mod accept;
mod code;
mod place;
mod sarif;

use std::fmt;

use serde::Serialize;

pub use self::accept::Accept;
pub use self::code::Code;
pub(crate) use self::place::{Place, describe};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The JVM fails, or ignores preview classes.
    Error,
    /// Behaviour may differ between the two modes.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// One thing that preview mode breaks or changes. The fields' order is the order of a report.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Finding {
    pub severity: Severity,
    /// The source file; below its module or JAR if it is not at hand.
    pub file: String,
    pub line: Option<u32>,
    pub code: Code,
    /// The module, JAR or folder that holds `class`.
    pub module: String,
    /// The class in which the finding lies.
    pub class: String,
    /// The preview class that causes it.
    pub about: String,
    pub reason: String,
    pub fix: String,
    /// Why the user accepts it.
    pub accepted: Option<String>,
}

impl Finding {
    /// `file:line`
    pub fn position(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }

    pub(crate) fn about(self, class: &str) -> Self {
        Self { about: crate::dotted(class), ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { severity, code, reason, fix, .. } = self;
        write!(out, "{}: {severity}[{code}]: {reason}\n  fix: {fix}", self.position())
    }
}

/// The result of a check.
#[derive(Debug, Serialize)]
pub struct Report {
    /// How many classes were read.
    pub classes: usize,
    pub errors: usize,
    pub warnings: usize,
    pub findings: Vec<Finding>,
    pub accepted: Vec<Finding>,
    /// The `[[accept]]` tables that match nothing.
    pub unused_accepts: Vec<Accept>,
}

impl Report {
    pub(crate) fn new(classes: usize, mut all: Vec<Finding>, accepts: &[Accept]) -> Self {
        all.sort();
        all.dedup();
        let mut unused_accepts = Vec::new();
        for accept in accepts {
            if !accept.apply(&mut all) {
                unused_accepts.push(accept.clone());
            }
        }
        let (accepted, findings): (Vec<_>, _) =
            all.into_iter().partition(|it| it.accepted.is_some());
        let errors = findings.iter().filter(|it| it.severity == Severity::Error).count();
        let warnings = findings.len() - errors;
        Self { classes, errors, warnings, findings, accepted, unused_accepts }
    }
}
