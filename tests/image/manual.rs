//! The commands in docs/images.md.

use test_support::{Run, Space, doc_commands};

#[test]
fn the_commands_work_as_shown() {
    let script = doc_commands("docs/images.md").concat();
    let ran = Space::new().command("sh").args(["-ec", &script]).succeeds();
    ran.says("preview java.base/java/lang/Integer.class").says("new-modules is sound");
    ran.says("added   java.base/META-INF/preview/java/util/greeting.txt").says("hello");
}
