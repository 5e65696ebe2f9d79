//! The text that starts an application in preview mode: `preview.args` and the printed lines.

use std::path::Path;

use super::application::{Application, main_class};
use super::{CompanionError, Result};
use crate::ModuleKind;

const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// A file of options for the `java` launcher.
pub struct ArgumentFile(Vec<String>);

impl ArgumentFile {
    pub fn new() -> Self {
        Self(vec!["--enable-preview".into()])
    }

    /// The JVM ends an agent's path at the first `=`. Build servers put that sign into the names
    /// of workspaces, and there a path from the current folder still serves.
    pub fn add_agent(&mut self, jar: &Path) -> Result<()> {
        let here = dunce::canonicalize(".")?;
        let path = if has(jar, '=') { jar.strip_prefix(here).unwrap_or(jar) } else { jar };
        if has(path, '=') {
            return Err(CompanionError::UnusablePath { path: jar.into(), sign: '=' });
        }
        self.add_path("-javaagent:", path)
    }

    /// Adds an option that ends in a path.
    pub fn add_path(&mut self, option: &str, path: &Path) -> Result<()> {
        if has(path, PATH_SEPARATOR) {
            return Err(CompanionError::UnusablePath { path: path.into(), sign: PATH_SEPARATOR });
        }
        self.0.push(format!("{option}{}", path.display()));
        Ok(())
    }

    pub fn into_bytes(self) -> Vec<u8> {
        crate::argument_file(self.0).into()
    }
}

fn has(path: &Path, sign: char) -> bool {
    path.to_string_lossy().contains(sign)
}

/// A shell command for each way in which the application is made to be started.
pub fn lines(
    java: &Path,
    argument_file: &Path,
    companion: &Path,
    application: &Application,
) -> Result<Vec<String>> {
    let Application { module, regular, .. } = application;
    let text = |path: &Path| path.to_string_lossy().into_owned();
    // The JVM does not run jmods; `link` takes them.
    let runs = |path: &Path| path.extension().is_none_or(|it| it != "jmod");
    if !runs(&module.regular) {
        return Ok(Vec::new());
    }
    let others = module.classes.iter().filter(|path| **path != module.regular && runs(path));
    let path: Vec<_> = [&module.regular].into_iter().chain(others).map(|it| text(it)).collect();
    let path = path.join(&PATH_SEPARATOR.to_string());
    let main = main_class(regular)?.unwrap_or_else(|| "MAIN_CLASS".into());

    let mut lines = Vec::new();
    let mut line = |words: &[&str]| {
        let start = [text(java), format!("@{}", text(argument_file))];
        let words = start.iter().map(String::as_str).chain(words.iter().copied());
        lines.extend(shlex::try_join(words));
    };
    if module.kind == ModuleKind::Named {
        line(&["-p", &path, "-m", &format!("{}/{main}", module.name)]);
        return Ok(lines);
    }
    let declares = |attribute| regular.manifest_attribute(attribute);
    let stands_alone = module.classes.len() <= 1 || declares("Class-Path")?.is_some();
    if module.regular.is_file() && declares("Main-Class")?.is_some() && stands_alone {
        line(&["-jar", &text(&module.regular)]);
    } else {
        line(&["-cp", &path, &main]);
    }
    if let Some(name) = declares("Automatic-Module-Name")? {
        let patch = format!("--patch-module={name}={}", text(companion));
        let main = format!("{name}/{main}");
        let words = [&patch, "-p", &path, "-m", &main];
        line(&words[usize::from(!application.needs_patch())..]);
    }
    Ok(lines)
}
