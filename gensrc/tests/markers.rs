//! What is a marker, what is a near miss, and what is neither.

use previewgen_gensrc::{Markers, Outline, declared_module};

fn rewritten(markers: &Markers, source: &str) -> Option<String> {
    let twin = markers.rewrite(source.as_bytes()).unwrap_or_else(|miss| panic!("{miss}"));
    twin.map(|twin| String::from_utf8(twin).unwrap())
}

#[test]
fn only_the_marker_changes() {
    for (source, twin) in [
        ("/*value*/ class A {}", "value class A {}"),
        ("final/*value*/class A{}", "final value class A{}"),
        ("@A/*value*/\n\trecord R<T>(T t) {}", "@A value\n\trecord R<T>(T t) {}"),
        ("@A(1)/*value*/ record R() {}", "@A(1)value record R() {}"),
        ("non-sealed /*value*/\r\nclass A {}\r", "non-sealed value\r\nclass A {}\r"),
        ("\u{feff}/*value*/ class É {}", "\u{feff}value class É {}"),
        (
            "/*value*/ class A { void f() {/*value*/record R() {} } }",
            "value class A { void f() {value record R() {} } }",
        ),
        ("// x\r/*value*/ class A {}", "// x\rvalue class A {}"),
        ("char c = '\"'; /*value*/ class A {}", "char c = '\"'; value class A {}"),
        (r#"String s = "\\"; /*value*/ class A {}"#, r#"String s = "\\"; value class A {}"#),
        ("/*/ */ /*value*/ class A {}", "/*/ */ value class A {}"),
        (r"// \u000a /*value*/ \uu0063lass \u00c9 {}", r"// \u000a value \uu0063lass \u00c9 {}"),
        (r"/*\u0076alue*/ class A {}", "value class A {}"),
        (r#"String s = "\u0022; /*value*/ class A {}"#, r#"String s = "\u0022; value class A {}"#),
        ("@A(unclosed /*value*/ class A {}", "@A(unclosed value class A {}"),
    ] {
        assert_eq!(rewritten(&Markers::default(), source).as_deref(), Some(twin));
    }
}

#[test]
fn look_alikes_stay() {
    for source in [
        r#"String s = "/*value*/ class A {}";"#,
        r#"String s = "\" /*value*/ class A {}";"#,
        r#"String s = "\u005c" /*value*/ class A {}";"#,
        "String s = \"\"\"\n \" \\\"\"\" /*value*/ class A {}\n\"\"\";",
        "// /*value*/ class A {}",
        r"// \\u000a /*value*/ class A {}",
        "/** {@code /*value*/ void f() {}",
        "f(/*value*/ 1, /*value*/ record, /* value */ A.class /*value*/);",
        "void f(/*value*/ final int x, /*value*/ @A Record record) {}",
        "b = f(/*value*/ record instanceof R(int x));",
        "@A(/*value*/ 1) class A {}",
        "/** Value */ class Value {}",
        "/* value class for points */ class A {}",
        "int v; /* value */\n class A {}",
        "value class A {}",
    ] {
        assert_eq!(rewritten(&Markers::default(), source), None, "{source}");
    }
}

#[test]
fn near_misses_name_the_line_and_the_fix() {
    for (line, fix) in [
        ("/*value */ class A {}", "write exactly"),
        ("final /* value */ record A() {}", "write exactly"),
        ("/*VALUE*/ class A {}", "write exactly"),
        ("/**value*/ class A {}", "write exactly"),
        ("public /** value */ class A {}", "write exactly"),
        ("/*value:why*/ class A {}", "write exactly"),
        ("/*value*/ final class A {}", "move it"),
        ("/*value*/ @A(x = {1}) class A {}", "move it"),
        ("/*value*/ /* why */ class A {}", "move it"),
        ("class /*value*/ A {}", "move it"),
        ("/*value*/\u{a0}class\u{a0}A {}", "move it"),
        ("/*value*/ /*value*/ class A {}", "already has"),
        ("/*value*/ enum A {}", "an enum cannot"),
        ("/*value*/ interface A {}", "an interface cannot"),
        ("/*value*/ @interface A {}", "an interface cannot"),
    ] {
        let source = format!("package p;\r\n\r// \\u000a\n  {line}\r\n");
        let misses = Markers::default().rewrite(source.as_bytes()).expect_err(line);
        let text = misses.in_file("p/A.java").to_string();
        assert!(text.starts_with("p/A.java:4: "), "{text}");
        assert!(text.contains(&format!("\n    {line}\n")) && text.contains(fix), "{text}");
    }
}

#[test]
fn an_annotation_counts_only_if_its_name_resolves() {
    let markers = Markers::new(["a.b.V", "a.b.Outer.Inner"]);
    for (head, counts) in [
        ("@a.b.V", true),
        ("import a.b.V; @V", true),
        ("import a.b.*; @Other @V() final", true),
        ("package a.b; @V", true),
        ("import a.b.Outer; @Outer.Inner", true),
        ("import static a.b.Outer.Inner; @Inner", true),
        ("import static a.b.Outer.*; @Inner", true),
        ("package a.b; @interface V {} @V", true),
        ("@V", false),
        ("@x.V", false),
        ("@xa.b.V", false),
        ("package a; import a.*; @V", false),
        ("import a.b.*; import x.V; @V", false),
        ("package a.b; import x.V; @V", false),
        ("import a.b.*; @interface V {} @V", false),
        ("import a.b.V; class O { @interface V {} @V", false),
        ("import a.b.V; @V int field;", false),
    ] {
        let twin = rewritten(&markers, &format!("{head} class A {{}}"));
        assert_eq!(twin, counts.then(|| format!("{head} value class A {{}}")), "{head}");
    }
    let once = Some("@a.b.V value class A {}".to_owned());
    assert_eq!(rewritten(&markers, "@a.b.V /*value*/ class A {}"), once);
    assert_eq!(rewritten(&markers, "@a.b.V value class A {}"), once);
    assert!(markers.rewrite(b"@a.b.V enum A {}").is_err());
    assert!(rewritten(&Markers::new(["V"]), "import x.V; @V record A() {}").is_some());
}

#[test]
fn an_outline_knows_nesting() {
    let source =
        b"class A {\n @B({1}) record R(@C({2}) int x) { enum E {} }\n void f() { class L {} } }";
    let outline = Outline::new(source);
    let types: Vec<_> =
        outline.types().iter().map(|it| (&*it.name, it.line, it.is_local)).collect();
    assert_eq!(types, [("A", 1, false), ("A.R", 2, false), ("A.R.E", 2, false), ("A.L", 3, true)]);
}

#[test]
fn a_module_is_named_by_its_declaration() {
    let source = b"/* module no {} */ import module java.se; @A open module a . module.b {}";
    assert_eq!(declared_module(source).as_deref(), Some("a.module.b"));
}

#[test]
fn any_text_keeps_its_lines_and_its_other_bytes() {
    let pieces: Vec<&[u8]> = b"/*value*/|/*value*/ class A|class|record R(|enum|A| |\n|\r|\"|\"\"\"|'|\\|\\u0022|\\u000a|\\ud800|\\u00|/*|*/ |//|@|@V|(|)|{|}|.|;|final|non-|import|module|\xe9|\xef\xbb\xbf"
        .split(|&byte| byte == b'|')
        .collect();
    let mut random = fastrand::Rng::with_seed(401);
    let (markers, mut twins) = (Markers::new(["V"]), 0);
    let essence = |text: &[u8]| {
        String::from_utf8_lossy(text).replace("/*value*/", "").replace("value", "").replace(' ', "")
    };
    for _ in 0..20_000 {
        let length = random.usize(..16);
        let source: Vec<u8> =
            (0..length).flat_map(|_| *random.choice(&pieces).unwrap()).copied().collect();
        declared_module(&source);
        if let Ok(Some(twin)) = markers.rewrite(&source) {
            assert_eq!(essence(&twin), essence(&source));
            twins += 1;
        }
        let outline = Outline::new(&source);
        for (index, class) in outline.types().iter().enumerate() {
            if class.kind.can_be_value() && !class.is_marked() {
                let marked = outline.marked(class);
                let again = Outline::new(&marked);
                assert!(again.types()[index].is_marked(), "{}", marked.escape_ascii());
                assert_eq!(essence(&again.unmarked(&again.types()[index])), essence(&source));
            }
        }
    }
    assert!(twins > 500, "only {twins} sources had a marker");
}

#[test]
fn repetitive_text_takes_linear_time() {
    for piece in
        ["/*value */ class A {", "@V class A {", "/*", "/* ", "@A(", "a.", "\\u", "/*value*/"]
    {
        let source = format!("{} /*value*/ class Z {{}}", piece.repeat(20_000));
        declared_module(source.as_bytes());
        let result = Markers::new(["p.V"]).rewrite(source.as_bytes());
        assert!(result.err().is_none_or(|misses| misses.misses.len() <= 100));
    }
}
