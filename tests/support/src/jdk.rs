//! The JDK that tests compile with and take their right answers from.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::Run;

/// The root of previewgen's checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The home of a JDK with value classes, fetched on first use.
pub fn jdk() -> &'static Path {
    static HOME: OnceLock<PathBuf> = OnceLock::new();
    HOME.get_or_init(|| {
        Command::new(repository().join("scripts/get-jdk")).succeeds().stdout.trim_end().into()
    })
}

/// A command for one of the JDK's launchers, such as `javac`.
pub fn jdk_tool(name: &str) -> Command {
    Command::new(jdk().join("bin").join(name))
}

/// A file of the JDK's src.zip, such as `java.base/java/util/UUID.java`.
pub fn jdk_source(name: &str) -> String {
    let mut zip = zip::ZipArchive::new(File::open(jdk().join("lib/src.zip")).unwrap()).unwrap();
    std::io::read_to_string(zip.by_name(name).unwrap()).unwrap()
}

/// A JDK source whose top-level class has a marker put before `class`.
pub fn marked_jdk_source(name: &str) -> String {
    let class = Path::new(name).file_stem().unwrap().to_str().unwrap();
    let declaration = format!("final class {class}");
    let source = jdk_source(name);
    assert!(source.contains(&declaration), "{name} lacks `{declaration}`");
    source.replacen(&declaration, &format!("final /*value*/ class {class}"), 1)
}

/// The files of a zip, JAR or jmod below `prefix`, by the rest of their names.
pub fn zip_entries(archive: &Path, prefix: &str) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(File::open(archive).unwrap()).unwrap();
    let mut entries = BTreeMap::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        let name = entry.name().unwrap().to_string();
        if let Some(rest) = name.strip_prefix(prefix).filter(|_| entry.is_file()) {
            entry.read_to_end(entries.entry(rest.to_owned()).or_default()).unwrap();
        }
    }
    entries
}
