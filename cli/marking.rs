//! The edits that `mark` makes. All are worked out before any is written.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use previewgen_gensrc::{ClassSource, Markers, Outline, SourceFile, Sources, find_class};
use previewgen_pipeline::names::matching_modules;
use previewgen_pipeline::{Options, files, open_sources};

use crate::options::{current_folder, shorten};

pub struct Plan {
    pub classes: Vec<Class>,
    /// By the file to write.
    pub edits: BTreeMap<PathBuf, Edit>,
}

#[derive(serde::Serialize)]
pub struct Class {
    pub class: String,
    pub file: String,
    pub line: usize,
    pub marked: bool,
    pub changed: bool,
}

pub struct Edit {
    pub source: SourceFile,
    /// Whether the file to write is a new copy of `source`.
    pub is_copy: bool,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

impl Plan {
    /// Plans to put markers on the classes, or, unless `marked`, to take them out.
    pub fn new(mut options: Options, names: &[String], marked: bool) -> anyhow::Result<Self> {
        let is_new = options.sources.first().is_some_and(|root| root.symlink_metadata().is_err());
        let new_root = is_new.then(|| options.sources.remove(0));
        let sources = open_sources(&options)?;
        let modules = chosen_modules(&sources, &options.modules)?;
        let here = current_folder()?;

        let mut plan = Self { classes: Vec::new(), edits: BTreeMap::new() };
        for name in names {
            let found = find_class(&sources, &modules, name).map_err(|error| match &new_root {
                Some(root) => anyhow::anyhow!("{error} ({} does not exist)", root.display()),
                None => error.into(),
            })?;
            let target = shorten(target(&sources, &found.file, new_root.as_deref())?, &here);
            plan.add(name, found, target, marked)?;
        }
        plan.edits.retain(|_, edit| edit.old != edit.new);
        Ok(plan)
    }

    pub fn write(&self) -> anyhow::Result<()> {
        for (path, edit) in &self.edits {
            let name = path.display();
            let existing = path.metadata().ok();
            // It can exist unseen, if --exclude hides it.
            ensure!(!edit.is_copy || existing.is_none(), "{name} exists, but is excluded");
            ensure!(existing.is_none_or(|it| !it.permissions().readonly()), "{name} is read-only");
        }
        for (path, edit) in &self.edits {
            files::make_parent(path)
                .and_then(|()| previewgen_make::replace_file(path, &edit.new))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        name: &str,
        found: ClassSource,
        target: PathBuf,
        marked: bool,
    ) -> anyhow::Result<()> {
        let ClassSource { file: source, index } = found;
        let file = target.display().to_string();
        let is_copy = source.path() != Some(&std::path::absolute(&target)?);
        let edit = match self.edits.entry(target) {
            Entry::Occupied(edit) => edit.into_mut(),
            Entry::Vacant(place) => {
                let old = source.read_to_vec()?;
                Markers::default().rewrite(&old).map_err(|misses| misses.in_file(&file))?;
                place.insert(Edit { source, is_copy, new: old.clone(), old })
            }
        };
        let outline = Outline::new(&edit.new);
        let class = outline.types().get(index).with_context(|| format!("{file} just changed"))?;
        ensure!(
            class.kind.can_be_value(),
            "{name} is an {}; only a class or a record can be a value class",
            class.kind.keyword()
        );
        let (line, changed) = (class.line, class.is_marked() != marked);
        let file = if changed || !is_copy { file } else { edit.source.to_string() };
        edit.new = if marked { outline.marked(class) } else { outline.unmarked(class) };
        self.classes.push(Class { class: name.into(), file, line, marked, changed });
        Ok(())
    }
}

/// The modules of the roots and of the JDK that `patterns` select.
pub fn chosen_modules<'a>(
    sources: &'a Sources,
    patterns: &[String],
) -> anyhow::Result<Vec<&'a str>> {
    let mut modules = BTreeSet::from_iter(sources.modules());
    modules.extend(sources.jdk_modules().iter().map(String::as_str));
    if patterns.is_empty() {
        return Ok(modules.into_iter().collect());
    }
    // One that matches nothing here may name a module that has only hand-written sources.
    let matches = |pattern: &String| matching_modules(pattern, modules.iter().copied());
    let chosen: BTreeSet<_> = patterns.iter().flat_map(matches).flatten().collect();
    Ok(if chosen.is_empty() { matches(&patterns[0])? } else { chosen.into_iter().collect() })
}

/// The file to write. A JDK source from below the first root is copied up into it, as a patch.
fn target(
    sources: &Sources,
    file: &SourceFile,
    new_root: Option<&Path>,
) -> anyhow::Result<PathBuf> {
    let is_of_jdk = sources.jdk_modules().contains(file.module());
    let first_folder = match new_root {
        Some(root) => Some(root.join(file.module())),
        None => sources.first_folder(file.module()),
    };
    let is_below = new_root.is_some() || file.root() > 0;
    match (file.path(), first_folder.filter(|_| is_of_jdk)) {
        (Some(path), None) => Ok(path.into()),
        (Some(path), _) if file.is_patch() || !is_below => Ok(path.into()),
        (_, Some(folder)) => Ok(folder.join(file.name())),
        (None, None) if is_of_jdk => anyhow::bail!(
            "{file} cannot be edited where it is; name a folder for its copy, such as --source mine"
        ),
        (None, None) => anyhow::bail!("{file} cannot be edited where it is; unpack the archive"),
    }
}
