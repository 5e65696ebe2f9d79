//! The manual's recipe for jtreg, with real jtreg and a derived JDK.

use test_support::{Run, Space, doc_commands};

const ANNOTATION: &str = "package jdk.test.lib.valueclass; public @interface AsValueClass {}";
const TEST: &str = r#"
/*
 * @test
 * @library /lib
 * @run main/othervm Identity
 */
import java.util.UUID;
import jdk.test.lib.valueclass.AsValueClass;

public class Identity {
    @AsValueClass
    record Point(int x) {}

    public static void main(String[] args) {
        boolean uuid = new UUID(1, 2) == new UUID(1, 2);
        System.out.println("UUID " + uuid + ", Point " + (new Point(1) == new Point(1)));
    }
}
"#;

#[test]
fn jtreg_runs_a_test_in_both_modes() {
    let space = Space::new();
    space.write("tests/TEST.ROOT", "").write("tests/Identity.java", TEST);
    space.write("tests/lib/jdk/test/lib/valueclass/AsValueClass.java", ANNOTATION);
    for commands in doc_commands("docs/make.md") {
        space.command("sh").args(["-ec", &commands]).succeeds();
    }
    assert!(space.read("build/jtreg/regular/Identity.jtr").contains("UUID false, Point false"));
    assert!(space.read("build/jtreg/preview/Identity.jtr").contains("UUID true, Point true"));
}
