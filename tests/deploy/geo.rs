//! The example application, in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use test_support::{Ran, Run, Space, repository};

pub const POINT: &str = "src/com/ex/Point.java";
pub const INPUTS: &str = "--module geo --source src --classes geo.jar";
pub const ARGS: &str = "@build/previewgen/preview.args";
pub const REGULAR: &str =
    "length 9023, last street (99, 1) to (8, 99)\nPoint is an identity class\n";
pub const PREVIEW: &str = "length 9023, last street (99, 1) to (8, 99)\nPoint is a value class\n";

const QUICK: &str = "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC";

/// Copies a folder of the repository.
pub fn copy(space: &Space, from: &str, to: &str) {
    let from = repository().join(from);
    let walk = walkdir::WalkDir::new(&from).into_iter();
    let is_output = |name: &std::ffi::OsStr| name == "build" || name == "target";
    for entry in walk.filter_entry(|entry| !is_output(entry.file_name())).map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = Path::new(to).join(entry.path().strip_prefix(&from).unwrap());
            space.write(name, fs::read(entry.path()).unwrap());
        }
    }
}

/// The example's sources in `src`, and nothing built.
pub fn sources() -> Space {
    let space = Space::new();
    copy(&space, "examples/geo/src/main/java", "src");
    space
}

/// `src`, and the module built for JDK 17 in `classes`.
fn compiled() -> Space {
    static CLASSES: OnceLock<Vec<(String, Vec<u8>)>> = OnceLock::new();
    let classes = CLASSES.get_or_init(|| {
        let space = sources();
        compile(&space, "src", "-d classes");
        files(&space, "classes")
    });
    let space = sources();
    for (name, bytes) in classes {
        space.write(format!("classes/{name}"), bytes);
    }
    space
}

/// `src`, `classes` and the modular `geo.jar`.
pub fn module() -> Space {
    let space = compiled();
    jar(&space, "");
    space
}

/// The same without a module descriptor. `attributes` are more lines for the manifest.
pub fn plain(attributes: &str) -> Space {
    let space = compiled();
    fs::remove_file(space.path("src/module-info.java")).unwrap();
    fs::remove_file(space.path("classes/module-info.class")).unwrap();
    jar(&space, attributes);
    space
}

/// Compiles every source in a folder for JDK 17.
pub fn compile(space: &Space, folder: &str, flags: &str) {
    let sources = files(space, folder).into_iter().filter(|(name, _)| name.ends_with(".java"));
    let sources = sources.map(|(name, _)| format!("{folder}/{name}"));
    space.tool("javac", &format!("{QUICK} --release 17 {flags}")).args(sources).succeeds();
}

/// Makes `geo.jar` of `classes`.
pub fn jar(space: &Space, attributes: &str) {
    let manifest = format!("Manifest-Version: 1.0\nMain-Class: com.ex.Main\n{attributes}\n");
    let manifest = ("META-INF/MANIFEST.MF".to_owned(), manifest.into_bytes());
    let entries = [manifest].into_iter().chain(files(space, "classes"));
    space.write("geo.jar", jimage_overlay::write_jar(entries, None).unwrap());
}

/// The regular build, again.
pub fn rebuild(space: &Space) {
    compile(space, "src", "-d classes");
    jar(space, "");
}

fn files(space: &Space, folder: &str) -> Vec<(String, Vec<u8>)> {
    let names = test_support::tree_digest(&space.path(folder)).into_keys();
    names.map(|name| (name.clone(), fs::read(space.path(folder).join(name)).unwrap())).collect()
}

/// An edit of `Point` that keeps the size of its class file.
pub fn edit_point(space: &Space) {
    space.edit(POINT, r#"")";"#, r#""]";"#);
}

/// What the example prints after [`edit_point`].
pub fn edited(output: &str) -> String {
    output.replace(')', "]")
}

pub fn run(space: &Space) -> Ran {
    space.previewgen(&format!("run {INPUTS}")).succeeds()
}

/// The standard output of the JDK's `java`.
#[track_caller]
pub fn java(space: &Space, arguments: &str) -> String {
    space.tool("java", arguments).succeeds().stdout
}

/// A launcher or bundle, with the switch on or off.
pub fn start(space: &Space, program: &str, preview: bool) -> Command {
    let mut command = space.launch(program, "");
    command.env_remove("ENABLE_PREVIEW").envs(preview.then_some(("ENABLE_PREVIEW", "1")));
    command
}

/// The steps that a `link` or `bundle` command took.
#[track_caller]
pub fn steps(space: &Space, command: &str) -> Vec<String> {
    let ran = space.previewgen(&format!("--format json {command}")).succeeds();
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    serde_json::from_value(report["steps"].clone()).unwrap()
}

/// The `java` of a JDK 17 that the system's packages installed.
pub fn java_17() -> PathBuf {
    let homes = fs::read_dir("/usr/lib/jvm").unwrap().map(|entry| entry.unwrap().path());
    let is_17 = |home: &PathBuf| {
        fs::read_to_string(home.join("release")).is_ok_and(|it| it.contains("JAVA_VERSION=\"17"))
    };
    homes.into_iter().find(is_17).expect("the tests need JDK 17 in /usr/lib/jvm").join("bin/java")
}
