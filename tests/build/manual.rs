//! The commands that the README and docs/building.md show.

use test_support::{Run, Space, doc_commands};

#[test]
fn the_first_experiment_and_the_edit_loop_work_as_written() {
    let space = Space::new();
    let run = |script: &String| space.command("bash").args(["-ec", script]).succeeds();
    let experiment: String = doc_commands("README.md").iter().map(|it| run(it).stdout).collect();
    assert!(experiment.ends_with("true\nfalse\n"), "{experiment}");
    let explained: String =
        doc_commands("docs/building.md").iter().map(|it| run(it).stderr).collect();
    assert!(
        explained.contains("compile java.base (1 file): java/util/UUID.java changed"),
        "{explained}"
    );
}
