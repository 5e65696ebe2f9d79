//! The OpenJDK checkout, Maven project or Gradle project around a folder, in its usual layout.

use std::path::{Path, PathBuf};

use quick_xml::Reader;
use quick_xml::events::Event;
use regex::Regex;
use walkdir::WalkDir;

const POM: &str = "pom.xml";
const GRADLE_BUILDS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const JAVA_SOURCES: &str = "src/main/java";
const DEEPEST_SUBPROJECT: usize = 3;

/// What builds a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProjectKind {
    /// OpenJDK's makefiles.
    OpenJdk,
    /// Maven.
    Maven,
    /// Gradle.
    Gradle,
}

/// A project whose folders are known by convention.
#[derive(Clone, Debug)]
pub struct Project {
    /// What builds it.
    pub kind: ProjectKind,
    /// Its top folder.
    pub folder: PathBuf,
    /// The folders that have sources: its own, and those of its subprojects.
    parts: Vec<PathBuf>,
}

impl Project {
    /// The nearest project with Java sources at or above `start`, an absolute path.
    pub fn around(start: &Path) -> Option<Self> {
        let (kind, folder) =
            start.ancestors().find_map(|it| Some((kind_of(it)?, it.to_owned())))?;
        let parts =
            if kind == ProjectKind::OpenJdk { vec![folder.clone()] } else { parts(&folder) };
        (!parts.is_empty()).then_some(Self { kind, folder, parts })
    }

    /// Its source roots.
    pub fn sources(&self) -> Vec<PathBuf> {
        match self.kind {
            ProjectKind::OpenJdk => self.parts.clone(),
            _ => self.parts.iter().map(|part| part.join(JAVA_SOURCES)).collect(),
        }
    }

    /// Where Maven or Gradle puts its classes. The folders need not exist yet.
    pub fn classes(&self) -> Vec<PathBuf> {
        self.outputs("target/classes", "build/classes/java/main")
    }

    /// Where Maven or Gradle puts its JARs.
    pub fn jar_folders(&self) -> Vec<PathBuf> {
        self.outputs("target", "build/libs")
    }

    /// The JDK images that an OpenJDK checkout has built, sorted.
    pub fn jdks(&self) -> Vec<PathBuf> {
        let builds = self.folder.join("build").read_dir().into_iter().flatten().flatten();
        // previewgen's output has the shape of a configuration, and is never an input.
        let is_derived = |build: &PathBuf| {
            build.join("support/previewgen").is_dir() && !build.join("spec.gmk").exists()
        };
        let builds = builds.map(|entry| entry.path()).filter(|build| !is_derived(build));
        let mut jdks: Vec<_> = builds.map(|build| build.join("images/jdk")).collect();
        jdks.retain(|jdk| self.kind == ProjectKind::OpenJdk && jdk.is_dir());
        jdks.sort();
        jdks
    }

    /// Maven's `artifactId`, Gradle's `rootProject.name`, or else the folder's name. A project
    /// that only holds one subproject goes by that one's name.
    pub fn name(&self) -> Option<String> {
        let folder = if let [only] = &self.parts[..] { only } else { &self.folder };
        let read = |name: &str| {
            std::fs::read(folder.join(name))
                .map(|it| String::from_utf8_lossy(&it).into_owned())
                .ok()
        };
        let declared = match self.kind {
            ProjectKind::OpenJdk => return None,
            ProjectKind::Maven => read(POM).and_then(|pom| artifact_id(&pom)),
            ProjectKind::Gradle => {
                GRADLE_SETTINGS.into_iter().find_map(read).and_then(|it| root_project_name(&it))
            }
        };
        let is_plain =
            |name: &String| name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
        declared.filter(is_plain).or(Some(folder.file_name()?.to_string_lossy().into_owned()))
    }

    fn outputs(&self, maven: &str, gradle: &str) -> Vec<PathBuf> {
        let folder = match self.kind {
            ProjectKind::OpenJdk => return Vec::new(),
            ProjectKind::Maven => maven,
            ProjectKind::Gradle => gradle,
        };
        self.parts.iter().map(|part| part.join(folder)).collect()
    }
}

fn kind_of(folder: &Path) -> Option<ProjectKind> {
    let has = |name: &str| folder.join(name).is_file();
    if folder.join("src/java.base/share/classes").is_dir() {
        Some(ProjectKind::OpenJdk)
    } else if has(POM) {
        Some(ProjectKind::Maven)
    } else {
        GRADLE_BUILDS.into_iter().chain(GRADLE_SETTINGS).any(has).then_some(ProjectKind::Gradle)
    }
}

fn parts(top: &Path) -> Vec<PathBuf> {
    let may_be_subproject = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_own = matches!(&*name, "src" | "target" | "build" | "buildSrc" | "node_modules");
        entry.depth() == 0 || entry.file_type().is_dir() && !is_own && !name.starts_with('.')
    };
    let has_sources = |folder: &PathBuf| folder.join(JAVA_SOURCES).is_dir();
    let depth = if has_sources(&top.to_owned()) { 0 } else { DEEPEST_SUBPROJECT };
    let folders = WalkDir::new(top).max_depth(depth).sort_by_file_name().into_iter();
    let folders = folders.filter_entry(may_be_subproject).flatten();
    folders.map(walkdir::DirEntry::into_path).filter(has_sources).collect()
}

/// The project's own, and not that of its parent or of a dependency.
fn artifact_id(pom: &str) -> Option<String> {
    let mut reader = Reader::from_str(pom);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) if element.name().0 != "project" => {
                let text = reader.read_text(element.name()).ok()?;
                if element.name().0 == "artifactId" {
                    return Some(text.trim().to_owned());
                }
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn root_project_name(settings: &str) -> Option<String> {
    let assignment = Regex::new(r#"(?m)^[ \t]*rootProject\.name *= *["']([^"']+)["']"#);
    Some(assignment.expect("a valid pattern").captures(settings)?[1].to_owned())
}
