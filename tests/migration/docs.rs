//! The commands that docs/findings.md shows.

use test_support::{Run, Space, doc_commands};

#[test]
fn documented_commands_work() {
    let space = Space::new();
    let script = doc_commands("docs/findings.md").concat();
    let ran = space.command("sh").args(["-ec", &script]).succeeds();
    ran.says("error[serialization]").says("1 accepted").says("could be a value class");
    assert!(space.read("review.html").contains("java/util/UUID.java"));
}
