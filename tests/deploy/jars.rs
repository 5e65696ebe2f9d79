//! Multi-release, signed and sealed JARs.

use test_support::{Run, Space};

use crate::geo::{self, ARGS, INPUTS, POINT, PREVIEW, REGULAR, java};

#[test]
fn a_multi_release_jar_keeps_the_versions_that_the_jdk_runs() {
    let space = geo::plain("");
    let version_17 = |class: &str, old, new| {
        let source = space.read(format!("src/com/ex/{class}.java")).replace(old, new);
        space.write(format!("src17/com/ex/{class}.java"), source);
        geo::compile(&space, "src17", "-cp classes -d classes/META-INF/versions/17");
        geo::jar(&space, "Multi-Release: true\n");
    };
    version_17("Line", " to ", " -> ");
    geo::run(&space);
    assert_eq!(java(&space, &format!("{ARGS} -jar geo.jar")), PREVIEW.replace(" to ", " -> "));

    version_17("Point", r#"")";"#, r#""]";"#);
    let refusal = space.previewgen(&format!("run {INPUTS}")).exits(2);
    refusal.says("geo.jar is a multi-release JAR").says("com.ex.Point");
    space.previewgen(&format!("run --source src17 {INPUTS}")).succeeds();
    let expected = geo::edited(&PREVIEW.replace(" to ", " -> "));
    assert_eq!(java(&space, &format!("{ARGS} -jar geo.jar")), expected);
}

/// The JAR runs in both modes, and is refused only where the JVM would fail later.
fn works_until_a_class_is_added(space: &Space, protection: &str) {
    geo::run(space);
    assert_eq!(java(space, &format!("{ARGS} -jar geo.jar")), PREVIEW);
    assert_eq!(java(space, "-jar geo.jar"), REGULAR);
    let refusal = format!("geo.jar is {protection}");

    crate::jboss::add_module_folder(space);
    let jboss = "jboss --module geo --source src --into module --output modules/geo/main";
    space.previewgen(jboss).exits(2).says(&refusal);

    space.edit(POINT, "private final short y;", "private final short y; static class Extra {}");
    space.previewgen(&format!("run {INPUTS}")).exits(2).says(&refusal).says("com.ex.Point$Extra");
}

fn sign(space: &Space) {
    let store = "-keystore keys -storepass secret";
    let key = format!("{store} -genkeypair -alias test -keyalg EC -dname CN=test");
    space.tool("keytool", &key).succeeds();
    space.tool("jarsigner", &format!("{store} geo.jar test")).succeeds();
}

#[test]
fn a_sealed_jar_works() {
    works_until_a_class_is_added(&geo::plain("Sealed: true\n"), "sealed");
}

#[test]
fn a_signed_jar_works() {
    let space = geo::plain("");
    sign(&space);
    works_until_a_class_is_added(&space, "signed");
}

#[test]
fn a_signed_module_works_and_links() {
    let space = geo::module();
    sign(&space);
    space.previewgen(&format!("link {INPUTS} --cds none --output image")).succeeds();
    assert_eq!(java(&space, &format!("{ARGS} -p geo.jar -m geo/com.ex.Main")), PREVIEW);
    assert_eq!(geo::start(&space, "image/bin/geo", true).succeeds().stdout, PREVIEW);
}
