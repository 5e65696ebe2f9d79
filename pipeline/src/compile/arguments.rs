//! The user's javac arguments, taken apart where previewgen has to add to them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

const CLASS_PATH: &[&str] = &["--class-path", "-classpath", "-cp"];
const MODULE_PATH: &[&str] = &["--module-path", "-p"];
const TOOL_PATHS: &[&str] =
    &["--processor-path", "-processorpath", "--processor-module-path", "--upgrade-module-path"];

#[derive(Clone, Default, Hash)]
pub(super) struct Arguments {
    /// The words that are passed on as they are.
    pub words: Vec<String>,
    pub release: Option<u32>,
    pub class_path: Vec<PathBuf>,
    pub module_path: Vec<PathBuf>,
    pub patches: BTreeMap<String, Vec<PathBuf>>,
}

impl Arguments {
    /// In a host's command, the words up to javac's main class are the JVM's, and stay untouched.
    pub fn parse(words: &[String]) -> Self {
        let main = words.iter().position(|it| it.ends_with(".Main") && it.contains("javac"));
        let (launcher, flags) = words.split_at(main.map_or(0, |main| main + 1));
        let mut flags = flags.to_vec();
        let releases = take(&mut flags, &["--release", "--source", "-source"]);
        take(&mut flags, &["--target", "-target", "-d"]);
        let [class_path, module_path] = [CLASS_PATH, MODULE_PATH]
            .map(|names| take(&mut flags, names).pop().map(|it| split(&it)).unwrap_or_default());
        let patches = take(&mut flags, &["--patch-module"]).into_iter().map(|patch| {
            let (module, path) = patch.split_once('=').unwrap_or((&patch, ""));
            (module.to_owned(), split(path))
        });
        Self {
            release: releases.last().and_then(|release| release.parse().ok()),
            patches: patches.collect(),
            words: [launcher, &flags].concat(),
            class_path,
            module_path,
        }
    }

    /// Whether code other than javac's own may run, and read anything.
    pub fn may_run_plugins(&self) -> bool {
        let is_plugin = |word: &str| {
            word.starts_with('@')
                || word.starts_with('-') && word.contains("-proc") && word != "-proc:none"
        };
        self.words.iter().any(|word| is_plugin(word))
    }

    pub fn has_module_source_path(&self) -> bool {
        self.words.iter().any(|word| word.starts_with("--module-source-path"))
    }

    /// The folders and archives of classes that javac reads.
    pub fn class_inputs(&self, folder: &Path) -> Vec<PathBuf> {
        let all = self.class_path.iter().chain(&self.module_path);
        all.chain(self.patches.values().flatten()).map(|path| folder.join(path)).collect()
    }

    /// What the compiler, its processors and its argument files consist of.
    pub fn tool_inputs(&self, folder: &Path) -> Vec<PathBuf> {
        let paths = take(&mut self.words.clone(), TOOL_PATHS);
        let paths = paths.iter().flat_map(|list| split(list)).map(|path| folder.join(path));
        let files = self.words.iter().map(|word| folder.join(word.trim_start_matches('@')));
        paths.chain(files.filter(|file| file.is_file())).collect()
    }

    /// The search paths, as javac's arguments.
    pub fn path_options(&self) -> Result<Vec<String>> {
        let mut options = Vec::new();
        for (names, path) in [(CLASS_PATH, &self.class_path), (MODULE_PATH, &self.module_path)] {
            if !path.is_empty() {
                options.extend([names[0].into(), join(path)?]);
            }
        }
        for (module, path) in &self.patches {
            options.extend(["--patch-module".into(), format!("{module}={}", join(path)?)]);
        }
        Ok(options)
    }
}

/// Removes every use of an option that has one value, and returns the values.
fn take(words: &mut Vec<String>, names: &[&str]) -> Vec<String> {
    let (mut values, mut rest) = (Vec::new(), std::mem::take(words).into_iter());
    while let Some(word) = rest.next() {
        match word.split_once('=') {
            Some((name, value)) if names.contains(&name) => values.push(value.into()),
            None if names.contains(&word.as_str()) => values.extend(rest.next()),
            _ => words.push(word),
        }
    }
    values
}

fn split(list: &str) -> Vec<PathBuf> {
    std::env::split_paths(list).filter(|path| !path.as_os_str().is_empty()).collect()
}

fn join(paths: &[PathBuf]) -> Result<String> {
    let joined = |paths: &[PathBuf]| std::env::join_paths(paths).ok()?.into_string().ok();
    joined(paths).ok_or_else(|| {
        let unfit = paths.iter().find(|path| joined(std::slice::from_ref(path)).is_none());
        Error::UnfitPath(unfit.cloned().unwrap_or_default())
    })
}

/// The text of an `@` file in which each argument stays one, whatever it holds.
pub fn argument_file(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = |argument: &str| {
        let escaped = argument.replace('\\', r"\\").replace('"', "\\\"");
        format!("\"{}\"\n", escaped.replace('\n', r"\n").replace('\r', r"\r"))
    };
    arguments.into_iter().map(|argument| quote(argument.as_ref())).collect()
}
