//! Real libraries, as Debian builds them.

use std::collections::BTreeSet;
use std::path::Path;

use test_support::{Run, Space, zip_entries};

use crate::{each, javac, json};

/// A class path of Debian's JARs.
fn jars(names: &str) -> String {
    names.split(' ').map(|name| format!("/usr/share/java/{name}.jar")).collect::<Vec<_>>().join(":")
}

#[test]
fn well_known_libraries_have_no_finding() {
    let path =
        jars("guava jackson-databind jackson-core joda-time commons-lang3 commons-collections4");
    let space = Space::new();
    let report = json(&mut space.previewgen(&format!("check --deny warnings --classes {path}")), 0);
    assert!(report["classes"].as_u64().unwrap() > 3000);
}

#[test]
fn a_real_weak_map_with_integer_keys_is_found() {
    let space = Space::new();
    let report =
        json(&mut space.previewgen(&format!("check --classes {}", jars("javafx-controls"))), 1);
    let files = BTreeSet::from_iter(each(&report["findings"], "file"));
    assert_eq!(files, ["javafx-controls.jar/javafx/scene/control/SplitPane.java"].into());
}

const STYLING: &str = r#"
    import java.util.*;
    import javafx.css.*;
    import javafx.geometry.Side;
    import javafx.scene.layout.*;

    public class Main {
        public static void main(String[] args) {
            var sizes = new LinkedHashSet<Size>();
            for (int i = 0; i < 40; i++) sizes.add(new Size(i % 7, SizeUnits.values()[i % 5]));
            for (Size size : sizes) System.out.println(size + " " + size.pixels(2, null));
            var widths = new BorderWidths(1, 2, 3, 4);
            var position = new BackgroundPosition(Side.LEFT, 1, true, Side.TOP, 2, false);
            System.out.println(widths.getRight() + " " + widths.hashCode() + " " + widths.equals(BorderWidths.FULL));
            System.out.println(position.getVerticalPosition() + " " + position.equals(BackgroundPosition.CENTER));
            System.out.println(new CssParser().parse(".a { -fx-padding: 1px 2em; -fx-border-width: 3 }").getRules());
            System.err.println("values: " + (new Size(1, SizeUnits.EM) == new Size(1, SizeUnits.EM)));
        }
    }"#;

#[test]
fn openjfx_gives_the_same_results_in_both_modes() {
    let space = Space::new();
    let path = jars("javafx-graphics javafx-base");
    let listed = format!("candidates --module javafx.graphics --classes {path}");
    let listed = json(&mut space.previewgen(&listed), 0);
    let mut chosen = listed["candidates"].as_array().unwrap().clone();
    chosen.retain(|it| {
        it["has_equals_and_hash_code"] == true
            && it["breaks_serialization"] == false
            && it["constructor_reads_fields"] == false
            && it["needs"].as_array().unwrap().is_empty()
            && !it["bytes"].is_null()
    });
    let chosen = chosen.into();
    assert!(each(&chosen, "class").len() >= 10, "{chosen}");

    let sources = zip_entries(Path::new("/usr/share/openjfx/lib/src.zip"), "javafx.graphics/");
    for file in each(&chosen, "file").into_iter().chain(["module-info.java"]) {
        space.write(format!("src/{file}"), &sources[file]);
    }
    let options = format!("--source src --classes {path}");
    space.previewgen(&format!("mark {options}")).args(each(&chosen, "class")).succeeds();
    let report = json(&mut space.previewgen(&format!("check {options}")), 0);
    assert!(
        each(&report["findings"], "code").iter().all(|code| *code == "identity-compare"),
        "{report:#}"
    );
    space.previewgen(&format!("run {options}")).succeeds();

    space.write("main/Main.java", STYLING);
    let modules = format!("-p {path} --add-modules javafx.graphics");
    javac(&space, &format!("{modules} -d classes"), "main");
    let java = |switch: &str| {
        space.tool("java", &format!("{switch} {modules} -cp classes Main")).succeeds()
    };
    let (regular, preview) = (java(""), java("@build/previewgen/preview.args"));
    regular.says("values: false").says("-fx-padding");
    preview.says("values: true");
    assert_eq!(regular.stdout, preview.stdout);
}
