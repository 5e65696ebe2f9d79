//! The commands that the manual shows.

use crate::repository;

/// The text of each fenced block tagged `sh tested` in a page, such as `docs/make.md`.
pub fn doc_commands(page: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository().join(page)).unwrap();
    let blocks = text.split("```sh tested\n").skip(1);
    let blocks: Vec<_> = blocks.map(|rest| rest.split("```").next().unwrap().to_owned()).collect();
    assert!(!blocks.is_empty(), "{page} has no tested commands");
    blocks
}
