//! Sources that differ from the JDK do not mislead.

use test_support::{Run, Space, jdk_source};

use crate::fixtures::*;

#[test]
fn edits_that_stay_out_or_reach_only_preview_mode_are_named() {
    let space = Space::new();
    for name in ["module-info.java", "jdk/net/Sockets.java", "jdk/net/UnixDomainPrincipal.java"] {
        let source = jdk_source(&format!("jdk.net/{name}"));
        space.write(format!("mine/jdk.net/{name}"), source.replace('\n', "\r\n"));
    }
    space.edit(PRINCIPAL, "public record", "public /*value*/ record");
    space.previewgen("compile --source mine").succeeds().omits("note");

    space.edit("mine/jdk.net/jdk/net/Sockets.java", "class Sockets {", "class Sockets { int more;");
    space.edit(PRINCIPAL, "Objects.requireNonNull(user);", "");
    for _unchanged_since in 0..2 {
        let ran = space.previewgen("compile --source mine").succeeds();
        ran.says("left out: jdk.net/jdk/net/Sockets.java").says("patch root");
        ran.says("preview mode only: jdk.net/jdk/net/UnixDomainPrincipal.java");
        assert_eq!(ran.stderr.lines().filter(|line| line.starts_with("note")).count(), 2);
    }
}

#[test]
fn sources_of_another_feature_release_are_refused() {
    let space = Space::new();
    space.write("checkout/src/java.base/share/classes/module-info.java", "module java.base {}");
    space.write("checkout/make/conf/version-numbers.conf", "DEFAULT_VERSION_FEATURE=25\n");
    space.previewgen("run --source checkout").exits(2).says("sources of JDK 25").says("is JDK 28");

    let version = "java.base/java/lang/VersionProps.java";
    space.write("unzipped/java.base/module-info.java", "module java.base {}");
    space.write(format!("unzipped/{version}"), jdk_source(version).replace("\"28", "\"21"));
    space.previewgen("run --source unzipped").exits(2).says("sources of JDK 21");
}
