//! The options that building commands share, from the command line, `previewgen.toml` and the
//! project around the current folder, in that order.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::builder::{OsStringValueParser, TypedValueParser};
use previewgen_gensrc::{Project, ProjectKind};
use previewgen_migration::Accept;
use previewgen_pipeline::{self as pipeline, HostBuild, Options};
use serde::Deserialize;

use crate::config::{self, one_or_many};
use crate::console::{Console, Format};

const DEFAULT_BUILD: &str = "build/previewgen";

#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cds {
    /// For the default VM flags, with and without preview
    Default,
    /// Every variant that the JDK has
    All,
    /// No archives, which is quickest to build
    None,
}

// Each field is both an option and a key of `previewgen.toml`.
#[derive(Clone, Default, clap::Args, Deserialize)]
#[command(next_help_heading = "Build options")]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct BuildOptions {
    /// A module to build; repeatable, globs allowed [default: those with markers or preview
    /// sources]
    #[arg(long, value_name = "M")]
    #[serde(deserialize_with = "one_or_many")]
    pub module: Vec<String>,

    /// The JDK that compiles, and the base of the derived JDK [default: the OpenJDK checkout's
    /// image, JAVA_HOME, javac on PATH]
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    pub jdk: Option<PathBuf>,

    /// A source root; repeatable, the first that has a file wins [default: the project you stand
    /// in, or the JDK's src.zip]
    #[arg(long, value_name = "DIR|ZIP", allow_hyphen_values = true)]
    #[serde(deserialize_with = "one_or_many")]
    pub source: Vec<PathBuf>,

    /// Hand-written preview sources and resources, under DIR/M/; repeatable
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    #[serde(deserialize_with = "one_or_many")]
    pub preview_source: Vec<PathBuf>,

    /// Regular builds of modules outside the JDK, and what they require; repeatable, or a class
    /// path. Adds to the Maven or Gradle project's own classes
    #[arg(long, value_name = "DIR|JAR|JMOD", allow_hyphen_values = true)]
    #[arg(value_parser = OsStringValueParser::new().map(|path: OsString| PathBuf::from(path)))]
    #[serde(deserialize_with = "one_or_many")]
    pub classes: Vec<PathBuf>,

    /// One more argument for javac; repeatable
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    #[serde(deserialize_with = "one_or_many")]
    pub javac_arg: Vec<String>,

    /// Count only the source files that match; repeatable
    #[arg(long, value_name = "GLOB")]
    #[serde(deserialize_with = "one_or_many")]
    pub include: Vec<String>,

    /// Leave out the source files that match; repeatable
    #[arg(long, value_name = "GLOB")]
    #[serde(deserialize_with = "one_or_many")]
    pub exclude: Vec<String>,

    /// An annotation that counts as a marker, by its qualified name; repeatable
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "one_or_many")]
    pub annotation: Vec<String>,

    /// The folder for all output [default: build/previewgen]
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    pub build: Option<PathBuf>,

    /// Which CDS archives the derived JDK gets [default: default]
    #[arg(long, value_enum, value_name = "WHICH")]
    pub cds: Option<Cds>,

    /// Also put classes into the overlay whose fields the JVM can then flatten
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    pub flatten: Option<bool>,

    #[arg(skip)]
    #[serde(rename = "format")]
    pub configured_format: Option<Format>,

    #[arg(skip)]
    pub accept: Vec<Accept>,
}

impl BuildOptions {
    /// The settings of a build with a JDK's own compiler.
    pub fn resolve(self, console: &Console) -> anyhow::Result<Options> {
        let here = current_folder()?;
        let project = Project::around(&here);
        let mut options = self.merged(&here, project.as_ref())?;
        if let Some(project) = &project {
            add_project(&mut options, project, &here, console)?;
        }
        Ok(options)
    }

    /// The settings of a build inside another, which has no use for a project's conventions.
    pub fn resolve_for(self, host: HostBuild) -> anyhow::Result<Options> {
        Ok(Options { host: Some(host), ..self.merged(&current_folder()?, None)? })
    }

    fn merged(self, here: &Path, project: Option<&Project>) -> anyhow::Result<Options> {
        fn first<T>(given: Vec<T>, configured: Vec<T>) -> Vec<T> {
            if given.is_empty() { configured } else { given }
        }
        let config = config::current()?;
        let file = config.map(|config| config.options.clone()).unwrap_or_default();
        let top = config.map(|config| config.folder()).or(project.map(|it| it.folder.as_path()));
        let default_build = shorten(top.unwrap_or(here).join(DEFAULT_BUILD), here);
        let annotations = first(self.annotation, file.annotation);
        let is_name = |name: &str| {
            let mut parts = name.trim_start_matches('@').split('.');
            parts.all(|it| {
                !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
            })
        };
        if let Some(name) = annotations.iter().find(|name| !is_name(name)) {
            bail!("`{name}` is not the name of an annotation, such as com.example.AsValueClass");
        }
        Ok(Options {
            modules: first(self.module, file.module),
            jdk: self.jdk.or(file.jdk),
            sources: first(self.source, file.source),
            preview_sources: first(self.preview_source, file.preview_source),
            classes: first(self.classes, file.classes).into_iter().flat_map(class_path).collect(),
            javac_args: first(self.javac_arg, file.javac_arg),
            include: first(self.include, file.include),
            exclude: first(self.exclude, file.exclude),
            annotations,
            build: self.build.or(file.build).unwrap_or(default_build),
            cds: match self.cds.or(file.cds) {
                Some(Cds::Default) | None => pipeline::Cds::Default,
                Some(Cds::All) => pipeline::Cds::All,
                Some(Cds::None) => pipeline::Cds::None,
            },
            flatten: self.flatten.or(file.flatten).unwrap_or(false),
            accepted: file.accept,
            ..Options::default()
        })
    }
}

fn add_project(
    options: &mut Options,
    project: &Project,
    here: &Path,
    console: &Console,
) -> anyhow::Result<()> {
    let near = |paths: Vec<PathBuf>| paths.into_iter().map(|path| shorten(path, here)).collect();
    if options.jdk.is_none() {
        let mut jdks: Vec<_> = near(project.jdks());
        if jdks.len() > 1 {
            let lines: String = jdks.iter().map(|jdk| format!("\n  {}", jdk.display())).collect();
            bail!("this checkout has several JDK images; choose one with --jdk:{lines}");
        }
        options.jdk = jdks.pop();
    }
    if options.sources.is_empty() {
        options.sources = near(project.sources());
    }
    let real =
        |paths: &[PathBuf]| -> Vec<_> { paths.iter().flat_map(|it| it.canonicalize()).collect() };
    let own_sources = real(&project.sources());
    if project.kind == ProjectKind::OpenJdk
        || !real(&options.sources).iter().any(|source| own_sources.contains(source))
    {
        return Ok(());
    }
    options.project_name = project.name();

    let (own_classes, jar_folders) = (real(&project.classes()), real(&project.jar_folders()));
    let mut given = real(&options.classes).into_iter();
    let is_own_jar = |path: &Path| {
        let is_named = |name: &String| {
            path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(name))
        };
        jar_folders.iter().any(|folder| path.parent() == Some(folder))
            && options.project_name.iter().any(is_named)
    };
    if !given.any(|path| own_classes.contains(&path) || is_own_jar(&path)) {
        if own_classes.is_empty() {
            let command =
                if project.kind == ProjectKind::Maven { "mvn compile" } else { "gradle classes" };
            console.note(format!("note: this project has no classes yet; `{command}` makes them"));
        }
        options.classes.splice(..0, near(own_classes));
    }
    Ok(())
}

/// The entries of `a.jar:b.jar`, as Maven and Gradle print dependencies. There may be none.
fn class_path(path: PathBuf) -> Vec<PathBuf> {
    if path.exists() {
        return vec![path];
    }
    std::env::split_paths(&path).filter(|entry| !entry.as_os_str().is_empty()).collect()
}

pub fn current_folder() -> anyhow::Result<PathBuf> {
    std::env::current_dir().context("cannot find the current folder")
}

/// Makes a path relative if it is below `here`, which keeps messages short.
pub fn shorten(path: PathBuf, here: &Path) -> PathBuf {
    match path.strip_prefix(here) {
        Ok(rest) if rest.as_os_str().is_empty() => ".".into(),
        Ok(rest) => rest.into(),
        Err(_) => path,
    }
}
