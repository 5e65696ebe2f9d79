//! The page of `diff --html`, in a real browser.

use serde_json::json;
use test_support::{Run, Space};

use crate::browser::Browser;
use crate::javac;

const COMMENT: &str = r#"// </td><script>document.title = "&amp;"</script><img src=x>"#;

/// The lowest contrast between any text and what lies behind it, as WCAG defines it.
const LOWEST_CONTRAST: &str = "{
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const linear = c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    const behind = element => {
        const own = channels(getComputedStyle(element).backgroundColor);
        return own[3] === 0 ? behind(element.parentElement) : own;
    };
    Math.min(...[...document.querySelectorAll('body *')].map(element => {
        const ratio = light(channels(getComputedStyle(element).color)) / light(behind(element));
        return Math.max(ratio, 1 / ratio);
    }))
}";

#[test]
fn the_page_shows_changes_as_text_and_works_by_keyboard() {
    let space = Space::new();
    let point = "public /*value*/ class Point implements java.io.Serializable { int x = 1; Integer y = 2; }";
    space.write("src/geo/Point.java", format!("package geo;\n{COMMENT}\n{point}\n"));
    javac(&space, "-d classes", "src");
    space
        .previewgen("diff --module geo --source src --classes classes --html review.html")
        .succeeds();

    let mut browser = Browser::start(&space);
    browser.open(&space.path("review.html"));
    let mut texts = |selector: &str| {
        browser.eval(&format!(
            "[...document.querySelectorAll('{selector}')].map(it => it.innerText.trim())"
        ))
    };
    assert_eq!(texts(".sides del"), json!(["/*value*/"]));
    assert_eq!(texts(".sides ins"), json!(["value"]));
    assert_eq!(texts(".sides tr:nth-child(2) td:nth-child(2)"), json!([COMMENT]));
    assert_eq!(texts("script, img, link"), json!([]));
    assert_eq!(texts(".summary tbody td:not(:nth-child(5))"), json!(["1", "1", "1", "1", "0"]));
    assert_eq!(texts(".classes ins"), json!(["value", "final", "preview"]));
    assert_eq!(texts(".classes td:is(:nth-child(3), :nth-child(4))"), json!(["x, y", "Integer"]));
    assert_eq!(texts(".findings code"), json!(["serialization", "src/geo/Point.java:3"]));

    let backgrounds = ["light", "dark"].map(|scheme| {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        browser.call("Emulation.setEmulatedMedia", features);
        let contrast = browser.eval(LOWEST_CONTRAST).as_f64().unwrap();
        assert!(contrast >= 4.5, "{scheme}: {contrast}");
        browser.eval("getComputedStyle(document.body).backgroundColor")
    });
    assert_ne!(backgrounds[0], backgrounds[1]);

    for _ in ["Findings", "Sources", "geo", "the findings", "the file"] {
        browser.press("Tab", 9);
    }
    let focused =
        "[document.activeElement.firstChild.innerText, document.activeElement.parentElement.open]";
    assert_eq!(browser.eval(focused), json!(["geo/Point.java", true]));
    browser.press("Enter", 13);
    assert_eq!(browser.eval(focused), json!(["geo/Point.java", false]));
}
