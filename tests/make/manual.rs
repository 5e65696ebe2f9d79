//! The example project.

use test_support::{Run, Space};

use crate::tools::copy_folder;

#[test]
fn the_example_runs_in_both_modes() {
    let space = Space::new();
    copy_folder(&space, "examples/make", ".");
    let ran = space.command("make").args(["-s", "demo"]).succeeds();
    assert_eq!(
        ran.stdout.lines().rev().take(2).collect::<Vec<_>>(),
        ["Point has identity: false", "Point has identity: true"]
    );
    space.command("make").arg("-q").succeeds();
    space.command("make").arg("preview-check").succeeds();
}
