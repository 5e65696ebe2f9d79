//! The commands of `docs/applications.md`, which take the example through every target.

use test_support::{Run, Space, doc_commands, jdk, repository};

use crate::geo::{self, PREVIEW, REGULAR};

const PAGE: &str = "docs/applications.md";
/// Puts the JDK first. Bundles unpack into the scratch folder, while builds share the tests' cache.
const PREAMBLE: &str = r#"PATH="$0/bin:$PATH" shared=$XDG_CACHE_HOME XDG_CACHE_HOME=$PWD/cache
previewgen() { env XDG_CACHE_HOME="$shared" previewgen "$@"; }
"#;

fn example() -> Space {
    let space = Space::new();
    geo::copy(&space, "examples/geo", "");
    space
}

/// Runs the page's Maven commands or all its others. Each that starts the example says in a
/// comment what it prints.
fn follow_page(space: &Space, maven: bool) -> String {
    let mut output = String::new();
    for block in doc_commands(PAGE).iter().filter(|block| block.contains("mvn ") == maven) {
        let script = format!("{PREAMBLE}{block}");
        let mut shell = space.command("sh");
        let ran = shell
            .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
            .args(["-ec", &script])
            .arg(jdk())
            .succeeds();
        let promised = block.lines().filter_map(|line| Some(line.split_once("# Point is")?.1));
        let printed = ran.stdout.lines().filter_map(|line| line.strip_prefix("Point is"));
        assert_eq!(Vec::from_iter(printed), Vec::from_iter(promised), "{block}");
        output += &ran.stdout;
    }
    output
}

#[test]
fn the_page_takes_the_example_through_every_target() {
    let space = example();
    let output = follow_page(&space, false);
    assert_eq!((output.matches(REGULAR).count(), output.matches(PREVIEW).count()), (3, 7));
    crate::jboss::assert_prints(&space, REGULAR, PREVIEW);
}

#[test]
fn the_maven_recipe_works_with_a_dependency() {
    let space = example();
    space.write(".mvn/maven.config", "--offline\n-Dmaven.repo.local=/usr/share/maven-repo\n");
    let dependency = "<dependencies><dependency><groupId>org.apache.commons</groupId>\
        <artifactId>commons-lang3</artifactId><version>debian</version></dependency></dependencies>";
    space.edit("pom.xml", "<build>", &format!("{dependency}<build>"));
    space.edit(
        "src/main/java/module-info.java",
        "exports",
        "requires org.apache.commons.lang3; exports",
    );
    let library_call = r#"org.apache.commons.lang3.StringUtils.trim(" ( ")"#;
    space.edit("src/main/java/com/ex/Point.java", r#""(""#, library_call);
    assert!(follow_page(&space, true).ends_with(PREVIEW));

    let libraries = space.read("target/dependencies");
    let link = space.previewgen("link --output image --classes").arg(libraries).exits(2);
    link.says("org.apache.commons.lang3").says("has no module descriptor");
}

#[test]
fn the_gradle_recipe_is_the_examples_and_its_layout_needs_no_options() {
    let space = example();
    let page = std::fs::read_to_string(repository().join(PAGE)).unwrap();
    let task = page.split("```groovy\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(space.read("build.gradle").ends_with(task));

    std::fs::remove_file(space.path("pom.xml")).unwrap();
    geo::compile(&space, "src/main/java", "-d build/classes/java/main");
    let report = space.previewgen("run --classes").arg("").succeeds();
    assert_eq!(crate::companion::outputs_of_lines(&space, &report), [PREVIEW]);
}
