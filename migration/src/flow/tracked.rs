//! Which classes are followed, and where a value may have come from.

use foldhash::{HashMap, HashSet};
use previewgen_classfile::{Reference, descriptor};

use crate::index::{ClassId, FieldId, Index};

pub(crate) struct Tracked<'i> {
    pub index: &'i Index<'i>,
    classes: HashSet<ClassId>,
    /// The declared types through which they can pass unseen, each with those that can.
    supertypes: HashMap<ClassId, Vec<ClassId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    This,
    /// `null`, or an object whose type rules the tracked classes out.
    Unrelated,
    /// An object of a tracked class, or an array of them with this many dimensions.
    Class(ClassId, u8),
    /// Whatever any code stores in this field.
    Field(FieldId),
}

/// An origin, and what casts and `instanceof` tests have shown on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    pub origin: Origin,
    pub is_a: Option<ClassId>,
    pub is_no: Option<ClassId>,
}

impl From<Origin> for Source {
    fn from(origin: Origin) -> Self {
        Self { origin, is_a: None, is_no: None }
    }
}

impl<'i> Tracked<'i> {
    pub fn new(index: &'i Index<'i>, classes: HashSet<ClassId>) -> Self {
        let mut supertypes = HashMap::<_, Vec<_>>::default();
        for &class in &classes {
            index
                .supertypes(class)
                .for_each(|above| supertypes.entry(above).or_default().push(class));
        }
        Self { index, classes, supertypes }
    }

    pub fn contains(&self, class: ClassId) -> bool {
        self.classes.contains(&class)
    }

    /// The tracked classes that are subtypes of this one.
    pub fn below(&self, class: ClassId) -> &[ClassId] {
        self.supertypes.get(&class).map_or(&[], Vec::as_slice)
    }

    /// A value whose class or array type is named as instructions name it.
    pub fn of_class(&self, name: &str) -> Option<Origin> {
        if name.starts_with('[') {
            return self.of_type(name);
        }
        self.index
            .id(name)
            .filter(|&class| self.contains(class))
            .map(|class| Origin::Class(class, 0))
    }

    fn of_type(&self, descriptor: &str) -> Option<Origin> {
        let element = descriptor.trim_start_matches('[');
        let class = self.index.id(descriptor::class(element)?).filter(|&it| self.contains(it))?;
        Some(Origin::Class(class, (descriptor.len() - element.len()).try_into().ok()?))
    }

    /// A parameter or a method's result. There is no origin for one that could be anything.
    pub fn of_declared(&self, descriptor: &str) -> Option<Origin> {
        let class = descriptor::class(descriptor).and_then(|name| self.index.id(name));
        match class {
            Some(class) if !self.supertypes.contains_key(&class) => Some(Origin::Unrelated),
            _ => self.of_type(descriptor),
        }
    }

    pub fn of_field(&self, field: &Reference) -> Option<Origin> {
        self.of_declared(field.descriptor).or_else(|| self.opaque_field(field).map(Origin::Field))
    }

    /// The field, if it can hold a tracked object without its type saying so.
    pub fn opaque_field(&self, field: &Reference) -> Option<FieldId> {
        let declared = self.index.id(descriptor::class(field.descriptor)?)?;
        let is_opaque = self.supertypes.contains_key(&declared) && !self.contains(declared);
        is_opaque.then(|| self.index.field(field))?
    }

    /// Whether an object of this class passes the source's casts and tests.
    pub fn passes(&self, class: ClassId, source: &Source) -> bool {
        source.is_a.is_none_or(|bound| self.index.is_subtype(class, bound))
            && !source.is_no.is_some_and(|bound| self.index.is_subtype(class, bound))
    }
}
