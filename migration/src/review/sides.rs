//! Two versions of a source side by side, with the changed words marked.

use maud::{Markup, html};
use similar::{ChangeTag, DiffOp, TextDiff};

use super::ReviewedFile;

const CONTEXT_LINES: usize = 2;

pub(super) fn table(file: &ReviewedFile, old_label: &str) -> Markup {
    let [old, new] =
        [file.old, file.new].map(|text| String::from_utf8_lossy(text.unwrap_or_default()));
    let diff = TextDiff::from_lines(&*old, &*new);
    let hunks = diff.grouped_ops(CONTEXT_LINES);
    html! {
        @if hunks.is_empty() {
            p.quiet { "The source is the same." }
        } @else {
            table.sides {
                colgroup { col.number; col; col.number; col; }
                thead { tr { th colspan="2" { (old_label) } th colspan="2" { "Preview" } } }
                @for hunk in &hunks { tbody { @for op in hunk { (rows(&diff, op)) } } }
            }
        }
    }
}

fn rows(diff: &TextDiff<str>, op: &DiffOp) -> Markup {
    let (mut left, mut right) = (Vec::new(), Vec::new());
    for change in diff.iter_changes(op) {
        let text = change.value().trim_end_matches(['\r', '\n']);
        left.extend(change.old_index().map(|index| (index + 1, text)));
        right.extend(change.new_index().map(|index| (index + 1, text)));
    }
    let is_same = matches!(op, DiffOp::Equal { .. });
    html! {
        @for row in 0..left.len().max(right.len()) {
            @let (old, new) = (left.get(row), right.get(row));
            @let (old_text, new_text) = (old.map_or("", |it| it.1), new.map_or("", |it| it.1));
            @let (old_words, new_words) = marked_words(old_text, new_text);
            tr {
                td.number { @if let Some((number, _)) = old { (number) } }
                td.removed[!is_same && old.is_some()] { (old_words) }
                td.number { @if let Some((number, _)) = new { (number) } }
                td.added[!is_same && new.is_some()] { (new_words) }
            }
        }
    }
}

fn marked_words(old: &str, new: &str) -> (Markup, Markup) {
    if old == new || old.is_empty() || new.is_empty() {
        return (html! { (old) }, html! { (new) });
    }
    let diff = TextDiff::from_words(old, new);
    let side = |own: ChangeTag| {
        html! {
            @for change in diff.iter_all_changes() {
                @match change.tag() {
                    ChangeTag::Equal => (change.value()),
                    ChangeTag::Delete if own == ChangeTag::Delete => del { (change.value()) },
                    ChangeTag::Insert if own == ChangeTag::Insert => ins { (change.value()) },
                    _ => {}
                }
            }
        }
    };
    (side(ChangeTag::Delete), side(ChangeTag::Insert))
}
