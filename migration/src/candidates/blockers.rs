//! What keeps a class from being a value class.

use foldhash::HashMap;
use previewgen_classfile::{ClassFile, Flags};
use serde::Serialize;

use super::constructors;
use crate::class_path::ClassPath;
use crate::findings::describe;
use crate::index::{ClassId, Index};
use crate::{Result, dotted, package_of};

#[derive(Clone, Debug, Serialize)]
pub struct Blocker {
    pub reason: String,
    /// The source file, if it is not the class's own.
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Blocker {
    pub(super) fn on_line(reason: String, line: Option<u32>) -> Self {
        Self { reason, file: None, line }
    }
}

impl From<String> for Blocker {
    fn from(reason: String) -> Self {
        Self::on_line(reason, None)
    }
}

/// What a class and its neighbours in the hierarchy show, without other classes' code.
pub(super) struct Declarations<'d> {
    path: &'d ClassPath<'d>,
    index: &'d Index<'d>,
    subclasses: HashMap<ClassId, ClassId>,
    /// The packages that code which is not on the path can use. `None` means all of them.
    exported: HashMap<&'d str, Option<Vec<String>>>,
}

impl<'d> Declarations<'d> {
    pub fn new(path: &'d ClassPath<'d>, index: &'d Index<'d>) -> Result<Self> {
        let subclasses = index.ids().filter_map(|id| Some((index[id].superclass?, id))).collect();
        let mut exported = HashMap::default();
        for unit in path.regular_units() {
            let packages = unit.descriptor()?.map(|module| {
                module
                    .exports
                    .into_iter()
                    .filter(|it| it.to.is_empty())
                    .map(|it| it.package)
                    .collect()
            });
            exported.insert(unit.name.as_str(), packages);
        }
        Ok(Self { path, index, subclasses, exported })
    }

    pub fn blockers(&self, id: ClassId, class: &ClassFile) -> Result<Vec<Blocker>> {
        if let Some(kind) = wrong_kind(class)? {
            return Ok(vec![format!("it is {kind}").into()]);
        }
        let mut reasons = Vec::new();
        if let (Some(name), None) = (class.super_name(), self.index[id].superclass) {
            reasons.push(format!("its superclass {} is not in --classes", dotted(name)));
        }
        if !class.flags().contains(Flags::ABSTRACT) {
            if let Some(&subclass) = self.subclasses.get(&id) {
                reasons.push(format!("{} extends it", dotted(self.index.name(subclass))));
            } else if self.is_non_sealed(id, class) {
                reasons.push("it is non-sealed".into());
            }
        }
        let is_api = class.flags().contains(Flags::PUBLIC) && self.is_exported(id);
        for field in class.fields()?.iter().filter(|it| !it.is(Flags::STATIC | Flags::FINAL)) {
            if field.is(Flags::VOLATILE) {
                reasons.push(format!("the field {} is volatile", field.name));
            } else if is_api && field.is(Flags::PUBLIC | Flags::PROTECTED) {
                reasons.push(format!("any code may write the field {}", field.name));
            }
        }
        for method in class.methods()?.iter().filter(|it| !it.is(Flags::STATIC)) {
            if method.is(Flags::SYNCHRONIZED) {
                reasons.push(format!("{} is synchronized", describe(class.name(), method)));
            } else if (method.name, method.descriptor) == ("finalize", "()V") {
                reasons.push("its finalize() would never run".into());
            }
        }
        Ok(reasons.into_iter().map(Blocker::from).chain(constructors(class)?.blocker).collect())
    }

    fn is_exported(&self, id: ClassId) -> bool {
        let class = &self.index[id].loaded;
        let packages = self.exported.get(class.unit.name.as_str()).and_then(Option::as_ref);
        packages.is_none_or(|packages| packages.contains(&dotted(package_of(&class.name))))
    }

    fn is_non_sealed(&self, id: ClassId, class: &ClassFile) -> bool {
        let mut above = self.index[id].superclass.iter().chain(&self.index[id].interfaces);
        !class.flags().contains(Flags::FINAL) && above.any(|&it| self.index[it].is_sealed)
    }

    /// Whether the hierarchy alone shows that there are blockers, which spares reading the class.
    pub fn is_ruled_out(&self, id: ClassId) -> bool {
        let class = &self.index[id];
        let is_identity = |above: ClassId| {
            self.index[above].is_concrete() && self.index[above].superclass.is_some()
        };
        class.flags.intersects(Flags::INTERFACE | Flags::ENUM | Flags::SYNTHETIC)
            || class.is_concrete() && self.subclasses.contains_key(&id)
            || self.index.superclasses(id).skip(1).any(is_identity)
    }

    /// Examines the regular class, also where an overlay has one of its name.
    pub fn inspect<T>(
        &self,
        id: ClassId,
        examine: impl FnOnce(&ClassFile) -> Result<T>,
    ) -> Result<T> {
        let loaded = &self.index[id].loaded;
        self.path.twin(loaded)?.as_ref().unwrap_or(loaded).inspect(examine)
    }
}

fn wrong_kind(class: &ClassFile) -> Result<Option<&'static str>> {
    Ok(Some(match class.flags() {
        flags if flags.contains(Flags::INTERFACE) => "an interface",
        flags if flags.contains(Flags::ENUM) => "an enum",
        flags if flags.contains(Flags::SYNTHETIC) => "made by the compiler",
        _ if class.super_name().is_none() => "the root of all classes",
        _ if is_generated(class)? => "generated, without a source",
        _ if class.is_local_or_anonymous()? => "a local or anonymous class",
        _ if class.source_file()?.is_some_and(|file| !file.ends_with(".java")) => {
            "not written in Java"
        }
        _ => return Ok(None),
    }))
}

/// Such as the classes that jlink adds.
fn is_generated(class: &ClassFile) -> Result<bool> {
    Ok(class.name().contains('$') && class.source_file()?.is_none() && class.nesting()?.is_none())
}
