//! Where a module's regular classes are, and those that it is compiled against.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use jimage_overlay::Container;
use previewgen_classfile::ModuleDescriptor;

use crate::context::Context;
use crate::jdk::FIRST_WITH_VALUE_CLASSES;
use crate::sources::{ModuleSources, PreviewSource};
use crate::{Error, ModuleKind, Result, names};

const MODULE_INFO: &str = "module-info.class";

pub(crate) struct Regular {
    pub kind: ModuleKind,
    pub classes: Container,
    /// The names in `classes`, sorted.
    pub names: Vec<String>,
    /// Every folder and archive that `--classes` stands for.
    pub search_path: Vec<PathBuf>,
    /// The modules that it requires, directly or not, each with its place if outside the JDK.
    pub required: BTreeMap<String, Option<PathBuf>>,
}

impl Regular {
    /// Nothing for a module outside the JDK that has neither preview sources nor known classes.
    pub fn find(context: &Context, module: &ModuleSources) -> Result<Option<Self>> {
        let mut finder = Finder { context, search_path: Vec::new(), siblings: None };
        if context.jdk_with(&module.name).is_none() {
            finder.open_all(&module.recipe.classes)?;
        }
        let found = match (&module.recipe.host, context.jdk_with(&module.name)) {
            (Some(_), _) if module.files.is_empty() => None,
            (Some(host), _) => {
                context.inputs.note(&host.into);
                fs_err::read_dir(&host.into)?;
                finder.siblings = host.into.parent();
                Some(Container::open(&host.into)?)
            }
            (None, Some(base)) => Some(Container::in_image(&base.image, &module.name)?),
            (None, None) => finder.own_classes(module)?,
        };
        let Some(classes) = found else {
            return if module.files.is_empty() { Ok(None) } else { Err(missing(context, module)) };
        };
        let descriptor = classes.descriptor()?;
        let kind = match (context.jdk_with(&module.name), &descriptor) {
            (Some(_), _) => ModuleKind::Jdk,
            (None, Some(_)) => ModuleKind::Named,
            (None, None) => ModuleKind::Plain,
        };
        let required = finder.all_required_by(descriptor)?;
        let search_path = finder.search_path.iter().map(|(it, _)| it.path().into()).collect();
        Ok(Some(Self { kind, names: classes.names()?, classes, search_path, required }))
    }

    /// The regular classes that bear a source's name: `Point.class`, `Point$1.class` and so on.
    pub fn twins<'a>(&'a self, source: &'a PreviewSource) -> impl Iterator<Item = &'a String> {
        let stem = source.name.strip_suffix(".java").unwrap_or(&source.name);
        let rest = &self.names[self.names.partition_point(|name| name.as_str() < stem)..];
        let alike = rest.iter().take_while(move |name| name.starts_with(stem));
        alike.filter(move |it| it.ends_with(".class") && it[stem.len()..].starts_with(['.', '$']))
    }
}

fn missing(context: &Context, module: &ModuleSources) -> Error {
    let of_jdk = context.base.iter().flat_map(|base| &base.modules).map(String::as_str);
    let (hint, name) = (names::hint(&module.name, of_jdk), module.name.clone());
    // Only a JDK module's patch has a dotted name and no descriptor.
    let is_described = matches!(module.roots.find(&name, "module-info.java"), Ok(Some(_)));
    match hint.is_empty() || is_described || !name.contains('.') {
        true => Error::NoRegularClasses { module: name },
        false => Error::MisspeltModule { module: name, hint },
    }
}

struct Finder<'a> {
    context: &'a Context<'a>,
    search_path: Vec<(Container, Option<ModuleDescriptor>)>,
    /// In a host build, the folder that holds its exploded modules.
    siblings: Option<&'a Path>,
}

impl Finder<'_> {
    fn open_all(&mut self, paths: &[PathBuf]) -> Result<()> {
        let release = self.context.base.map_or(FIRST_WITH_VALUE_CLASSES, |base| base.jdk.release);
        for path in paths {
            self.context.inputs.note(path);
            for path in expand_classes(path)? {
                self.context.inputs.note(&path);
                let classes = Container::open(path)?.for_release(release)?;
                let descriptor = classes.descriptor()?;
                self.search_path.push((classes, descriptor));
            }
        }
        Ok(())
    }

    /// The module of that name, or else the first entry that has a twin of one of its sources.
    fn own_classes(&self, module: &ModuleSources) -> Result<Option<Container>> {
        if let Some((classes, _)) = self.named(&module.name) {
            return Ok(Some(classes.clone()));
        }
        let stems = module.files.iter().filter_map(|file| file.name.strip_suffix(".java"));
        let twins: Vec<_> = stems.map(|stem| format!("{stem}.class")).collect();
        for (classes, descriptor) in &self.search_path {
            if twins.iter().any(|twin| matches!(classes.read(twin), Ok(Some(_)))) {
                return match descriptor {
                    None => Ok(Some(classes.clone())),
                    Some(other) => Err(Error::OtherModule {
                        module: module.name.clone(),
                        classes: classes.path().into(),
                        found: other.name.clone(),
                    }),
                };
            }
        }
        let is_plain = matches!(module.roots.find(&module.name, "module-info.java"), Ok(None));
        let first_plain = self.search_path.iter().find(|(_, descriptor)| descriptor.is_none());
        Ok(first_plain.filter(|_| is_plain).map(|(classes, _)| classes.clone()))
    }

    fn named(&self, module: &str) -> Option<&(Container, Option<ModuleDescriptor>)> {
        self.search_path.iter().find(|(_, it)| it.as_ref().is_some_and(|it| it.name == module))
    }

    fn all_required_by(
        &self,
        descriptor: Option<ModuleDescriptor>,
    ) -> Result<BTreeMap<String, Option<PathBuf>>> {
        let (mut required, mut pending) = (BTreeMap::new(), Vec::from_iter(descriptor));
        while let Some(descriptor) = pending.pop() {
            let names: BTreeSet<_> = descriptor.requires.into_iter().map(|it| it.module).collect();
            for name in names {
                if required.contains_key(&name) {
                    continue;
                }
                let sibling = self.siblings.map(|all| all.join(&name)).filter(|it| it.is_dir());
                let (classes, place) = match (self.context.jdk_with(&name), self.named(&name)) {
                    (Some(base), _) => (Some(Container::in_image(&base.image, &name)?), None),
                    (None, Some((it, _))) => (Some(it.clone()), Some(it.path().into())),
                    (None, None) => (sibling.as_ref().map(Container::open).transpose()?, sibling),
                };
                pending.extend(classes.as_ref().map(Container::descriptor).transpose()?.flatten());
                required.insert(name, place);
            }
        }
        Ok(required)
    }
}

/// What one `--classes` stands for: itself, or if it is a folder of modules or JARs, those.
pub fn expand_classes(path: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |source| Error::UnreadableClasses { path: path.into(), source };
    if !path.metadata().map_err(unreadable)?.is_dir() || path.join(MODULE_INFO).is_file() {
        return Ok(vec![path.into()]);
    }
    let children = fs_err::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let (mut inside, rest): (Vec<_>, Vec<_>) =
        children.collect::<Result<Vec<_>>>()?.into_iter().partition(|child| {
            child.extension().is_some_and(|it| it == "jar" || it == "jmod")
                || child.join(MODULE_INFO).is_file()
        });
    inside.sort();
    let is_class =
        |file: &walkdir::DirEntry| file.path().extension().is_some_and(|it| it == "class");
    let has_classes =
        |top| walkdir::WalkDir::new(top).into_iter().flatten().any(|it| is_class(&it));
    if inside.is_empty() || rest.iter().any(has_classes) {
        inside.insert(0, path.into());
    }
    Ok(inside)
}
