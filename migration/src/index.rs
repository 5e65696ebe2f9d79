//! The classes that the JVM would load in preview mode, each with its place in the hierarchy.

use foldhash::{HashMap, HashSet};
use previewgen_classfile::{Flags, Reference};
use rayon::prelude::*;

use crate::Result;
use crate::class_path::ClassPath;
use crate::unit::Loaded;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClassId(u32);

/// An instance field or a static field, by its class and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FieldId {
    pub class: ClassId,
    position: u32,
}

pub(crate) struct Class<'p> {
    pub loaded: Loaded<'p>,
    pub flags: Flags,
    pub is_value: bool,
    pub is_sealed: bool,
    pub superclass: Option<ClassId>,
    /// Those of its interfaces that are on the path.
    pub interfaces: Vec<ClassId>,
    /// The instance fields.
    pub fields: Vec<Field>,
    static_fields: Vec<Field>,
}

pub(crate) struct Field {
    pub name: Box<str>,
    pub descriptor: Box<str>,
}

#[derive(Default)]
pub(crate) struct Index<'p> {
    classes: Vec<Class<'p>>,
    ids: HashMap<String, ClassId>,
}

impl<'p> Index<'p> {
    /// Without `whole_jdk`, it holds only those of the JDK's classes that the others depend on.
    pub fn new(path: &'p ClassPath<'p>, whole_jdk: bool) -> Result<Self> {
        let (mut ids, mut places) = (HashMap::default(), Vec::new());
        let needed = (!whole_jdk).then(|| needed_of_jdk(path)).transpose()?;
        for unit in &path.units {
            let mut names = unit.class_names()?;
            if let Some(needed) = needed.as_ref().filter(|_| unit.is_jdk() && !unit.is_overlay) {
                names.retain(|name| needed.contains(name));
            }
            for name in names {
                ids.entry(name).or_insert_with_key(|name| {
                    places.push((unit, name.clone()));
                    ClassId(places.len() as u32 - 1)
                });
            }
        }
        let classes =
            places.into_par_iter().map(|(unit, name)| Class::read(unit.listed(&name)?, &ids));
        Ok(Self { classes: classes.collect::<Result<_>>()?, ids })
    }

    pub fn ids(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.classes.len() as u32).map(ClassId)
    }

    pub fn id(&self, name: &str) -> Option<ClassId> {
        self.ids.get(name).copied()
    }

    pub fn name(&self, class: ClassId) -> &str {
        &self[class].loaded.name
    }

    /// The class, then its superclasses. A damaged hierarchy may be a circle.
    pub fn superclasses(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        const DEEPEST: usize = 1000;
        std::iter::successors(Some(class), |&below| self[below].superclass).take(DEEPEST)
    }

    /// The class, then everything that it extends or implements.
    pub fn supertypes(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        let (mut waiting, mut seen) = (vec![class], HashSet::default());
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            let above = self[next].superclass.iter().chain(&self[next].interfaces);
            waiting.extend(above.filter(|&&it| seen.insert(it)));
            Some(next)
        })
    }

    pub fn is_subtype(&self, class: ClassId, of: ClassId) -> bool {
        self.supertypes(class).any(|above| above == of)
    }

    pub fn field_name(&self, field: FieldId) -> &str {
        let mut all = self[field.class].fields.iter().chain(&self[field.class].static_fields);
        all.nth(field.position as usize).map_or("", |field| &field.name)
    }

    /// The field that a reference resolves to.
    pub fn field(&self, reference: &Reference) -> Option<FieldId> {
        let named = self.id(reference.class)?;
        // Only constants lie in interfaces, so the cheap search nearly always ends it.
        let interfaces = std::iter::once_with(|| self.supertypes(named)).flatten();
        self.superclasses(named).chain(interfaces).find_map(|class| {
            let mut all = self[class].fields.iter().chain(&self[class].static_fields);
            let position = all.position(|it| {
                *it.name == *reference.name && *it.descriptor == *reference.descriptor
            })?;
            Some(FieldId { class, position: position as u32 })
        })
    }
}

/// The JDK's classes that the overlays and the classes outside the JDK mention or are, with all
/// their supertypes.
fn needed_of_jdk(path: &ClassPath) -> Result<HashSet<String>> {
    let mut homes = HashMap::default();
    let mut mentions = Vec::new();
    for unit in &path.units {
        let names = unit.class_names()?.into_iter();
        if unit.is_jdk() && !unit.is_overlay {
            homes.extend(names.map(|name| (name, unit)));
        } else {
            mentions.extend(names.map(|name| (name, unit)));
        }
    }
    let mut needed = HashSet::default();
    while !mentions.is_empty() {
        let found = mentions.par_iter().map(|(name, unit)| {
            unit.listed(name)?.inspect(|class| {
                let names = match unit.is_jdk() {
                    true => {
                        [class.interfaces()?, class.super_name().into_iter().collect()].concat()
                    }
                    false => class.mentioned_classes()?,
                };
                let names = names.into_iter().chain([class.name()]);
                Ok(Vec::from_iter(names.filter_map(|name| homes.get_key_value(name))))
            })
        });
        let found = found.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        let new =
            found.filter(|(name, _)| !needed.contains(*name) && needed.insert((*name).clone()));
        mentions = new.map(|(name, unit)| (name.clone(), *unit)).collect();
    }
    Ok(needed)
}

impl<'p> Class<'p> {
    fn read(loaded: Loaded<'p>, ids: &HashMap<String, ClassId>) -> Result<Self> {
        let id = |name: &str| ids.get(name).copied();
        let (mut fields, mut static_fields) = (Vec::new(), Vec::new());
        let mut is_sealed = false;
        let (flags, is_value, superclass, interfaces) = loaded.inspect(|class| {
            is_sealed = !class.permitted_subclasses()?.is_empty();
            for field in class.fields()? {
                let list = if field.is(Flags::STATIC) { &mut static_fields } else { &mut fields };
                list.push(Field { name: field.name.into(), descriptor: field.descriptor.into() });
            }
            let interfaces = class.interfaces()?.into_iter().filter_map(id).collect();
            Ok((class.flags(), class.is_value_class(), class.super_name().and_then(id), interfaces))
        })?;
        Ok(Self {
            loaded,
            flags,
            is_value,
            is_sealed,
            superclass,
            interfaces,
            fields,
            static_fields,
        })
    }

    pub fn is_concrete(&self) -> bool {
        !self.flags.intersects(Flags::ABSTRACT | Flags::INTERFACE)
    }
}

impl<'p> std::ops::Index<ClassId> for Index<'p> {
    type Output = Class<'p>;

    fn index(&self, id: ClassId) -> &Class<'p> {
        &self.classes[id.0 as usize]
    }
}
