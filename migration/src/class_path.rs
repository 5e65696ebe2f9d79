//! All the places that hold classes, in the order in which preview mode searches them.

use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use jimage_overlay::{Container, PREVIEW_PREFIX};
use previewgen_classfile::ClassFile;
use rayon::prelude::*;

use crate::unit::{JdkImage, Loaded, Store, Unit};
use crate::{Module, Project, Result};

/// The difference between a class file's major version and its Java release.
pub(crate) const MAJOR_OFFSET: u32 = 44;

pub(crate) struct ClassPath<'p> {
    pub units: Vec<Unit<'p>>,
    /// The JDK's feature release.
    pub release: Option<u32>,
    jdk: Option<Arc<JdkImage>>,
}

impl<'p> ClassPath<'p> {
    pub fn open(project: &'p Project) -> Result<Self> {
        let jdk = project.jdk.as_deref().map(JdkImage::open).transpose()?;
        let mut path = Self { units: Vec::new(), release: None, jdk };
        let image = path.jdk.as_ref().map(|jdk| jdk.image.path().to_owned());
        let is_in_jdk =
            |module: &Module| image.as_ref().is_some_and(|it| is_same_file(it, &module.regular));
        for module in &project.modules {
            if module.preview_dir.is_dir() {
                let container = Container::open(&module.preview_dir)?;
                let store = Store::Files { container, patches_the_jdk: is_in_jdk(module) };
                let (name, place) = (module.name.clone(), module.preview_dir.clone());
                path.units.push(Unit {
                    name,
                    path: place,
                    is_overlay: true,
                    built: Some(module),
                    store,
                });
            }
        }
        if let Some(jdk) = path.jdk.clone() {
            if let Some(object) = jdk.image.read_stored("java.base", "java/lang/Object.class")? {
                path.release =
                    u32::from(ClassFile::parse(&object)?.version().major).checked_sub(MAJOR_OFFSET);
            }
            for name in jdk.image.modules()? {
                let built = project.modules.iter().find(|it| it.name == name && is_in_jdk(it));
                for is_overlay in [true, false].into_iter().skip(usize::from(built.is_some())) {
                    let (name, store) = (name.clone(), Store::Jdk(jdk.clone()));
                    path.units.push(Unit {
                        name,
                        path: jdk.image.path().into(),
                        is_overlay,
                        built,
                        store,
                    });
                }
            }
        }
        let regular = project.modules.iter().filter(|it| !is_in_jdk(it)).map(|it| &it.regular);
        let mut seen = HashSet::new();
        for place in project.classes.iter().chain(regular) {
            if seen.insert(place.canonicalize().unwrap_or_else(|_| place.clone())) {
                path.add_entry(
                    place,
                    project.modules.iter().find(|it| is_same_file(&it.regular, place)),
                )?;
            }
        }
        Ok(path)
    }

    fn add_entry(&mut self, place: &Path, built: Option<&'p Module>) -> Result<()> {
        let container = Container::open(place)?.for_release(self.release.unwrap_or(u32::MAX))?;
        let file_name = || place.file_name().unwrap_or(place.as_os_str()).to_string_lossy().into();
        let name = built.map_or_else(file_name, |module| module.name.clone());
        let store = Store::Files { container, patches_the_jdk: false };
        self.units.push(Unit { name, path: place.into(), is_overlay: false, built, store });
        Ok(())
    }

    pub fn regular_units(&self) -> impl Iterator<Item = &Unit<'p>> {
        self.units.iter().filter(|unit| !unit.is_overlay)
    }

    /// The classes of the overlays that were built.
    pub fn overlay_classes(&self) -> Result<Vec<Loaded<'_>>> {
        let mut listed = Vec::new();
        for unit in self.units.iter().filter(|unit| unit.is_overlay && unit.built.is_some()) {
            listed.extend(unit.class_names()?.into_iter().map(|name| (unit, name)));
        }
        listed.into_par_iter().map(|(unit, name)| unit.listed(&name)).collect()
    }

    /// The class that preview mode loads.
    pub fn find(&self, name: &str) -> Result<Option<Loaded<'_>>> {
        self.units.iter().find_map(|unit| unit.class(name).transpose()).transpose()
    }

    /// Whether preview mode loads this very class, and not another of its name.
    pub fn is_loaded(&self, class: &Loaded) -> Result<bool> {
        Ok(self.find(&class.name)?.is_some_and(|found| found.is_in(class.unit)))
    }

    /// The regular class that an overlay's class stands in for.
    pub fn twin(&self, preview: &Loaded) -> Result<Option<Loaded<'_>>> {
        let regular = self.regular_units().find(|unit| match preview.unit.built {
            Some(module) => unit.built.is_some_and(|it| it.name == module.name),
            None => unit.is_jdk() && unit.name == preview.unit.name,
        });
        let regular = regular.filter(|_| preview.unit.is_overlay);
        regular.map_or(Ok(None), |unit| unit.class(&preview.name))
    }

    /// The class of this name in the overlay that the input JDK came with.
    pub fn stock_preview(&self, class: &Loaded) -> Result<Option<Cow<'_, [u8]>>> {
        let Some(jdk) = self.jdk.as_ref().filter(|_| class.unit.is_jdk()) else { return Ok(None) };
        let file = format!("{PREVIEW_PREFIX}{}.class", class.name);
        Ok(jdk.image.read_stored(&class.unit.name, &file)?)
    }

    /// The first answer that `ask` gives for a superclass, from the nearest up, or else for an
    /// interface. Supertypes that are not on the path are passed over.
    pub fn search_supertypes<T>(
        &self,
        class: &ClassFile,
        ask: impl Fn(&ClassFile) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let (mut waiting, mut seen) = (VecDeque::new(), HashSet::new());
        let enqueue = |waiting: &mut VecDeque<String>, class: &ClassFile| {
            if let Some(name) = class.super_name() {
                waiting.push_front(name.into());
            }
            waiting.extend(class.interfaces()?.into_iter().map(Into::into));
            Result::Ok(())
        };
        enqueue(&mut waiting, class)?;
        while let Some(name) = waiting.pop_front() {
            if seen.insert(name.clone())
                && let Some(above) = self.find(&name)?
                && let Some(answer) =
                    above.inspect(|it| enqueue(&mut waiting, it).and_then(|()| ask(it)))?
            {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other
        || one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|it| it == one))
}
