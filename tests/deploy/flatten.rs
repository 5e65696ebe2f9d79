//! `--flatten` lets the JVM store a value inside the object that holds it.

use test_support::{Run, zip_entries};

use crate::geo::{self, ARGS, INPUTS, java};

#[test]
fn holders_join_the_overlay_and_shrink() {
    let space = geo::module();
    let bytes_per_street = |flags: &str| -> u32 {
        let output =
            java(&space, &format!("{flags} -Xmx256m -p geo.jar -m geo/com.ex.Main 500000"));
        assert!(output.starts_with("length 370043963,"), "{output}");
        output
            .lines()
            .find_map(|it| it.strip_prefix("bytes per street: "))
            .unwrap()
            .parse()
            .unwrap()
    };
    let overlay = || {
        let jar = space.path("build/previewgen/lib/geo-preview.jar");
        Vec::from_iter(zip_entries(&jar, "com/ex/").into_keys())
    };

    let regular = bytes_per_street("");
    space.previewgen(&format!("run {INPUTS} --flatten")).succeeds();
    assert_eq!(overlay(), ["Line.class", "Point.class"]);
    let flattened = bytes_per_street(ARGS);
    assert!(flattened * 3 < regular * 2, "{flattened} bytes against {regular}");

    geo::run(&space);
    assert_eq!(overlay(), ["Point.class"]);
    assert!(bytes_per_street(ARGS) > flattened);
}
