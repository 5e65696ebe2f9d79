//! What every command-line tool is expected to do.

use std::process::Stdio;

use test_support::{Run, Space};

const POINT: &str = "/*value*/ record Point() {}\n";

#[test]
fn version_completions_and_man_pages() {
    let space = Space::new();
    space.previewgen("--version").succeeds().says(env!("CARGO_PKG_VERSION"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        space.previewgen("completions").arg(shell).succeeds().says("preview-source");
    }
    let check_syntax = "previewgen completions bash | bash -n";
    space.command("sh").args(["-c", check_syntax]).succeeds();
    space.previewgen("man").succeeds().says(".TH previewgen 1");
    space.previewgen("man --output man1").succeeds();
    assert!(space.read("man1/previewgen-mark.1").contains(r"\-\-undo"));
}

#[test]
fn the_exit_status_tells_code_from_usage() {
    let space = Space::new();
    space.write("src/A.java", "\n/*value*/ enum A {}");
    space.previewgen("diff --source src").exits(1).says("src/A.java:2: ");
    space.previewgen("mark A --source src").exits(1).says("src/A.java:2: ");
    space.previewgen("diff --source nowhere").exits(2).says("nowhere");
    space.previewgen("diff --format sarif").exits(2).says("only `check`");
    space.previewgen("diff --annotation a/B").exits(2).says("a/B");
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_commands_own_status() {
    let space = Space::new();
    space.write("src/Point.java", POINT);
    for (arguments, status) in
        [("man", 0), ("diff --source src", 0), ("diff --source src --exit-code", 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = space.previewgen(arguments).stdout(Stdio::from(writer)).exits(status);
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn colour_and_notes_can_be_turned_off() {
    let space = Space::new();
    space.write("src/Point.java", POINT);
    let mut diff = space.previewgen("diff --source src");
    diff.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").succeeds().omits("\x1b[");
    diff.env("CLICOLOR_FORCE", "1").succeeds().says("\x1b[32m+value record");
    diff.env("NO_COLOR", "1").succeeds().omits("\x1b[");
    space.previewgen("mark Point --source src").succeeds().says("already");
    assert_eq!(space.previewgen("mark Point --source src --quiet").succeeds().stderr, "");
}

#[test]
fn odd_paths_simply_work_under_the_c_locale() {
    let space = Space::new();
    for folder in ["with space", "é", "$HOME", "#1", "it's \"so\"", "-dash", "a:b"] {
        space.write(format!("{folder}/Point.java"), POINT);
        let (source, build) = (format!("{folder}/"), format!("{folder}/out"));
        let mut gensrc = space.previewgen("gensrc --module app");
        gensrc.args(["--source", &source, "--build", &build]).env("LC_ALL", "C").succeeds();
        let twin = space.read(format!("{build}/support/gensrc-valueclasses/app/Point.java"));
        assert_eq!(twin, "value record Point() {}\n");
    }
}
