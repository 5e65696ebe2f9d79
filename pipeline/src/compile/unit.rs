//! Compiling a set of sources again, as few of them as give the bytes of compiling them all.

use std::collections::BTreeMap;

use jimage_overlay::Overlay;
use previewgen_classfile::ClassFile;
use serde::{Deserialize, Serialize};

use super::javac::{Javac, Output};
use crate::fingerprint::{Digest, Fingerprint};
use crate::hashes::api_of;
use crate::report::{counted, some_of};
use crate::sources::PreviewSource;
use crate::{Error, Result};

/// What each source of a unit compiled to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Compiled {
    files: BTreeMap<String, CompiledFile>,
    /// Whether some source gives other bytes against classes than against sources.
    is_entangled: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct CompiledFile {
    source: Digest,
    classes: BTreeMap<String, Digest>,
    api: Digest,
}

/// Sources of one module that are compiled together.
pub(super) struct Unit<'a> {
    pub name: String,
    pub javac: &'a Javac<'a>,
    pub sources: Vec<&'a PreviewSource>,
    /// Classes that hide the module's regular ones, except where `sources` replace them.
    pub beside: Overlay,
    /// Everything but the sources' text on which the classes depend.
    pub inputs: Fingerprint,
}

impl Unit<'_> {
    /// Adds the unit's classes to `overlay`. Those that are intact and up to date in
    /// `support/preview` are taken from there.
    pub fn build_into(&self, overlay: &mut Overlay) -> Result<()> {
        if self.sources.is_empty() {
            return Ok(());
        }
        let on_disk = Overlay::from_dir(self.javac.context.layout.preview(self.javac.module));
        let names: Vec<_> = self.sources.iter().map(|source| &source.name).collect();
        let inputs = self.inputs.clone().with("the set of preview sources", &names);
        let records = &self.javac.context.cache.compiles;
        let attempt = match records.find(&self.name, &inputs) {
            Ok(earlier) => self.update(earlier, &on_disk.unwrap_or_default())?,
            Err(reasons) => Err(reasons),
        };
        let (compiled, classes) = match attempt {
            Ok(updated) => updated,
            Err(reasons) => {
                let output = self.compile(&self.sources, &Overlay::new(), reasons)?;
                self.accept(&self.sources, output, Compiled::default(), Overlay::new())?
            }
        };
        records.keep(&self.name, inputs, compiled);
        Ok(classes.iter().try_for_each(|(name, bytes)| overlay.insert(name, bytes))?)
    }

    /// Compiles only what is stale, or gives the reasons why everything has to be compiled.
    fn update(
        &self,
        mut earlier: Compiled,
        on_disk: &Overlay,
    ) -> Result<Result<(Compiled, Overlay), Vec<String>>> {
        let (mut stale, mut kept) = (Vec::new(), Overlay::new());
        let (mut edited, mut damaged, mut apis) = (Vec::new(), Vec::new(), Vec::new());
        for &source in &self.sources {
            let file = &earlier.files[&source.name];
            let is_intact = |(name, digest): (&String, &Digest)| {
                on_disk.get(name).is_some_and(|bytes| Digest::of(bytes) == *digest)
            };
            if file.source != Digest::of(&source.preview) {
                edited.push(&source.name);
            } else if !file.classes.iter().all(is_intact) {
                damaged.push(&source.name);
            } else {
                for name in file.classes.keys() {
                    kept.insert(name, on_disk.get(name).unwrap_or_default())?;
                }
                continue;
            }
            stale.push(source);
            apis.extend(earlier.files.remove(&source.name).map(|file| file.api));
        }
        if stale.is_empty() {
            return Ok(Ok((earlier, kept)));
        }
        let mut reasons = Vec::new();
        reasons.extend((!edited.is_empty()).then(|| format!("{} changed", some_of(&edited))));
        if !damaged.is_empty() {
            reasons.push(format!("classes of {} are missing or damaged", some_of(&damaged)));
        }
        if earlier.files.is_empty() {
            return Ok(Err(reasons));
        }
        if earlier.is_entangled {
            reasons.push("these sources cannot be compiled one by one".into());
            return Ok(Err(reasons));
        }

        let output = match self.compile(&stale, &kept, reasons) {
            Err(Error::Compile { .. }) => {
                return Ok(Err(vec!["the errors may come from an old class".into()]));
            }
            output => output?,
        };
        if output.classes.keys().any(|name| kept.get(name).is_some()) {
            return Ok(Err(vec!["a class moved between files".into()]));
        }
        let (compiled, classes) = self.accept(&stale, output, earlier, kept)?;
        let changed =
            stale.iter().zip(apis).filter(|(it, api)| compiled.files[&it.name].api != *api);
        let changed: Vec<_> = changed.map(|(source, _)| &source.name).collect();
        Ok(match (changed.is_empty(), compiled.is_entangled) {
            (false, _) => Err(vec![format!("the API of {} changed", some_of(&changed))]),
            (true, true) => Err(vec!["these sources cannot be compiled one by one".into()]),
            (true, false) => Ok((compiled, classes)),
        })
    }

    fn compile(
        &self,
        sources: &[&PreviewSource],
        kept: &Overlay,
        why: Vec<String>,
    ) -> Result<Output> {
        let mut beside = kept.clone();
        let owners = Owners::new(&self.sources);
        for (name, bytes) in self.beside.iter().filter(|(name, _)| owners.by_name(name).is_none()) {
            if kept.get(name).is_none() {
                beside.insert(name, bytes)?;
            }
        }
        let step = format!("compile {} ({})", self.name, counted(sources.len(), "file"));
        self.javac.context.reporter.step(&step, why, || self.javac.run(sources, &beside))
    }

    /// Adds what `sources` compiled to, to the record and the classes of the unit's other sources.
    fn accept(
        &self,
        sources: &[&PreviewSource],
        output: Output,
        mut compiled: Compiled,
        mut classes: Overlay,
    ) -> Result<(Compiled, Overlay)> {
        if !output.warnings.is_empty() {
            self.javac.context.reporter.warned(&output.warnings);
        }
        let has_plugins = self.javac.arguments.may_run_plugins();
        compiled.is_entangled |= has_plugins;
        for source in sources {
            let (digest, api) = (Digest::of(&source.preview), Digest::default());
            let file = CompiledFile { source: digest, classes: BTreeMap::new(), api };
            compiled.files.insert(source.name.clone(), file);
        }
        let (owners, mut anonymous) = (Owners::new(sources), Vec::new());
        for (name, bytes) in output.classes {
            let in_output = || Error::in_class(self.javac.module.as_ref(), &name);
            let class = ClassFile::parse(&bytes).map_err(in_output())?;
            let path = class.source_path().map_err(in_output())?;
            let owner = match owners.by_path(&path) {
                Some(owner) => owner,
                // A processor generated its source, so the regular classes have it too.
                None if has_plugins && !owners.may_own(&path) => continue,
                None => {
                    compiled.is_entangled = true;
                    &sources[0].name
                }
            };
            if class.is_local_or_anonymous().map_err(in_output())? {
                anonymous.extend(class.super_name().map(|it| (owner, format!("{it}.class"))));
            }
            if let Some(file) = compiled.files.get_mut(owner) {
                file.classes.insert(name.clone(), Digest::of(&bytes[..]));
                if let api = api_of(&name, &bytes)
                    && api != Digest::default()
                {
                    file.api = Digest::of(&(file.api, api));
                }
            }
            classes.insert(name, bytes)?;
        }
        // An anonymous class names its constructor's parameters after its superclass's, which
        // javac knows only from a source.
        compiled.is_entangled |= anonymous.iter().any(|(owner, parent)| {
            classes.get(parent).is_some() && !compiled.files[*owner].classes.contains_key(parent)
        });
        Ok((compiled, classes))
    }
}

/// Finds the source that a class came from.
struct Owners<'a>(BTreeMap<&'a str, &'a String>);

impl<'a> Owners<'a> {
    fn new(sources: &[&'a PreviewSource]) -> Self {
        Self(sources.iter().map(|it| (it.name.trim_end_matches(".java"), &it.name)).collect())
    }

    fn by_path(&self, path: &str) -> Option<&'a String> {
        self.0.get(path.trim_end_matches(".java")).copied()
    }

    fn by_name(&self, class: &str) -> Option<&'a String> {
        let name = class.strip_suffix(".class")?;
        let outer = name.rmatch_indices('$').map(|(end, _)| &name[..end]);
        [name].into_iter().chain(outer).find_map(|stem| self.0.get(stem).copied())
    }

    /// Whether a source in a folder other than its package's could be the one.
    fn may_own(&self, path: &str) -> bool {
        self.0.values().any(|source| source.rsplit('/').next() == path.rsplit('/').next())
    }
}
