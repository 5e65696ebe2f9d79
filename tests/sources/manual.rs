//! The commands that the pages on markers and commands show, and what the latter lists.

use test_support::{Run, Space, doc_commands, repository};

#[test]
fn the_shown_commands_work() {
    for page in ["docs/markers.md", "docs/commands.md"] {
        let space = Space::new();
        for commands in doc_commands(page) {
            space.command("sh").args(["-ec", &commands]).succeeds();
        }
    }
}

#[test]
fn every_command_and_build_option_is_listed() {
    let page = std::fs::read_to_string(repository().join("docs/commands.md")).unwrap();
    let help = |arguments| Space::new().previewgen(arguments).succeeds().stdout;
    let help = help("-h") + &help("clean -h");
    let names = regex::Regex::new(r"(?m)^  (?:    (--[a-z-]+)|([a-z]+)  )").unwrap();
    let names: Vec<_> = names.captures_iter(&help).map(|found| found.extract::<1>().1[0]).collect();
    assert!(names.len() > 25, "{names:?}");
    for name in names.into_iter().filter(|&name| name != "help") {
        assert!(page.contains(&format!("`{name}")), "docs/commands.md lacks {name}");
    }
}
