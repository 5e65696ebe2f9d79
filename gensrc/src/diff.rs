//! Unified diffs in Git's form, on bytes.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, DiffOp};

const CONTEXT_LINES: usize = 3;
const WIDEST_BAR: usize = 40;
const HEADER: Style = Style::new().bold();
const HUNK: Style = AnsiColor::Cyan.on_default();
const ADDED: Style = AnsiColor::Green.on_default();
const REMOVED: Style = AnsiColor::Red.on_default();

/// How one file changes.
///
/// ```
/// let diff = previewgen_gensrc::FileDiff::new("A.java", Some(b"old\n"), Some(b"new\n"));
/// let mut text = Vec::new();
/// diff.write(&mut text, false)?;
/// assert!(text.ends_with(b"--- a/A.java\n+++ b/A.java\n@@ -1 +1 @@\n-old\n+new\n"));
/// # std::io::Result::Ok(())
/// ```
pub struct FileDiff<'a> {
    path: &'a str,
    old: Option<Vec<&'a [u8]>>,
    new: Option<Vec<&'a [u8]>>,
    hunks: Vec<Vec<DiffOp>>,
}

impl<'a> FileDiff<'a> {
    /// Compares two versions of the file at `path`. `None` means that it does not exist.
    pub fn new(path: &'a str, old: Option<&'a [u8]>, new: Option<&'a [u8]>) -> Self {
        // For Git only a line feed ends a line; a carriage return is content.
        let lines = |text: &'a [u8]| text.split_inclusive(|&byte| byte == b'\n').collect();
        let mut diff = Self { path, old: old.map(lines), new: new.map(lines), hunks: Vec::new() };
        let (old, new) = diff.lines();
        let changes = similar::capture_diff_slices(Algorithm::Myers, old, new);
        diff.hunks = similar::group_diff_ops(changes, CONTEXT_LINES);
        diff
    }

    /// Whether the two versions are the same.
    pub fn is_empty(&self) -> bool {
        self.hunks.is_empty() && self.old.is_some() == self.new.is_some()
    }

    /// How many lines are added, and how many removed.
    pub fn counts(&self) -> (usize, usize) {
        let changes = self.hunks.iter().flatten().filter(|op| !matches!(op, DiffOp::Equal { .. }));
        changes.fold((0, 0), |(added, removed), op| {
            (added + op.new_range().len(), removed + op.old_range().len())
        })
    }

    /// Writes a patch that `git apply` accepts, or, with `colour`, one for a terminal.
    pub fn write(&self, out: &mut impl Write, colour: bool) -> io::Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let mut line = |style: Style, sign: &str, text: &[u8]| {
            let style = if colour { style } else { Style::new() };
            write!(out, "{style}{sign}")?;
            out.write_all(text)?;
            writeln!(out, "{style:#}")
        };
        for header in self.headers() {
            line(HEADER, &header, b"")?;
        }
        let (old, new) = self.lines();
        for hunk in &self.hunks {
            line(HUNK, &UnifiedHunkHeader::new(hunk).to_string(), b"")?;
            for change in hunk.iter().flat_map(|op| op.iter_changes(old, new)) {
                let (style, sign) = match change.tag() {
                    ChangeTag::Equal => (Style::new(), " "),
                    ChangeTag::Delete => (REMOVED, "-"),
                    ChangeTag::Insert => (ADDED, "+"),
                };
                let text: &[u8] = change.value();
                line(style, sign, text.strip_suffix(b"\n").unwrap_or(text))?;
                if !text.ends_with(b"\n") {
                    line(Style::new(), "\\ No newline at end of file", b"")?;
                }
            }
        }
        Ok(())
    }

    fn lines(&self) -> (&[&'a [u8]], &[&'a [u8]]) {
        (self.old.as_deref().unwrap_or_default(), self.new.as_deref().unwrap_or_default())
    }

    fn headers(&self) -> Vec<String> {
        let [a, b] = ["a", "b"].map(|side| quoted(&format!("{side}/{}", self.path)));
        let mut headers = vec![format!("diff --git {a} {b}")];
        // The tab tells `patch` where a name with spaces ends.
        let tab = if self.path.contains(' ') { "\t" } else { "" };
        let (mut from, mut to) = (a + tab, b + tab);
        if self.old.is_none() {
            headers.push("new file mode 100644".into());
            from = "/dev/null".into();
        } else if self.new.is_none() {
            headers.push("deleted file mode 100644".into());
            to = "/dev/null".into();
        }
        if !self.hunks.is_empty() {
            headers.extend([format!("--- {from}"), format!("+++ {to}")]);
        }
        headers
    }
}

/// Writes a line for each changed file and a total, as `git diff --stat` does.
pub fn write_stat(out: &mut impl Write, diffs: &[FileDiff], colour: bool) -> io::Result<()> {
    let changed = diffs.iter().filter(|diff| !diff.is_empty());
    let rows: Vec<_> = changed.map(|diff| (quoted(diff.path), diff.counts())).collect();
    let Some(most) = rows.iter().map(|(_, (added, removed))| added + removed).max() else {
        return Ok(());
    };
    let name_width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let count_width = most.to_string().len();
    let bar = |lines: usize, sign: &str, style: Style| {
        let style = if colour { style } else { Style::new() };
        let length = (lines * WIDEST_BAR).div_ceil(most.max(WIDEST_BAR));
        format!("{style}{}{style:#}", sign.repeat(length))
    };
    let (mut insertions, mut deletions) = (0, 0);
    for (name, (added, removed)) in &rows {
        let (plus, minus) = (bar(*added, "+", ADDED), bar(*removed, "-", REMOVED));
        writeln!(out, " {name:name_width$} | {:count_width$} {plus}{minus}", added + removed)?;
        insertions += added;
        deletions += removed;
    }
    let count = |n: usize, noun: &str| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
    let (files, insertions) = (count(rows.len(), "file"), count(insertions, "insertion"));
    writeln!(out, " {files} changed, {insertions}(+), {}(-)", count(deletions, "deletion"))
}

/// A name in Git's C-style quotes, if it needs them.
fn quoted(name: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_ascii_control() => format!("\\{:03o}", u32::from(character)),
        _ => character.to_string(),
    };
    let escaped: String = name.chars().map(escape).collect();
    if escaped == name { escaped } else { format!("\"{escaped}\"") }
}
