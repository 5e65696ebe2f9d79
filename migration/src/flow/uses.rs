//! Finds where code relies on the identity of tracked objects.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::Tracked;
use super::facts::{Suspect, facts};
use super::tracked::{Origin, Source};
use crate::Result;
use crate::index::{ClassId, FieldId, Index};

const WEAK_MAP: &str = "java/util/WeakHashMap";
const IDENTITY_MAP: &str = "java/util/IdentityHashMap";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UseKind {
    Lock,
    Wait,
    Reference,
    Cleaner,
    RequireIdentity,
    WeakKey,
    Compare,
    Hash,
    IdentityKey,
}

/// A place that relies on the identity of an object of the class `subject`.
pub(crate) struct Use {
    pub kind: UseKind,
    pub subject: ClassId,
    pub class: ClassId,
    pub method: String,
    pub line: Option<u32>,
}

/// What a pass over the code of many classes finds.
pub(crate) struct Scan {
    pub uses: Vec<Use>,
    /// A write to each instance field that is written outside its class's constructors.
    pub writes: BTreeMap<FieldId, (ClassId, Option<u32>)>,
}

impl Scan {
    /// Looks in the `examined` classes for uses of the `subjects`, which have no subclasses.
    pub fn new(index: &Index, examined: &[ClassId], subjects: &HashSet<ClassId>) -> Result<Self> {
        let map_kind = |class| {
            index.superclasses(class).find_map(|above| match index.name(above) {
                WEAK_MAP => Some(UseKind::WeakKey),
                IDENTITY_MAP => Some(UseKind::IdentityKey),
                _ => None,
            })
        };
        let maps: HashMap<_, _> = index.ids().filter_map(|id| Some((id, map_kind(id)?))).collect();
        let tracked = Tracked::new(index, subjects.iter().chain(maps.keys()).copied().collect());
        let facts =
            examined.par_iter().map(|&id| index[id].loaded.inspect(|it| facts(&tracked, id, it)));
        let facts = facts.collect::<Result<Vec<_>>>()?;

        let fields = Fields::new(&tracked, facts.iter().flat_map(|it| &it.stores).collect());
        let mut uses = Vec::new();
        for suspect in facts.iter().flat_map(|it| &it.suspects) {
            let others = fields.resolve(suspect.class, &suspect.other);
            let Some(kind) =
                suspect.kind.or_else(|| others.iter().find_map(|map| maps.get(map).copied()))
            else {
                continue;
            };
            let mut found = fields.resolve(suspect.class, &suspect.subject);
            // There are only two `Boolean` objects in either mode, short of a deprecated constructor.
            found.retain(|&it| kind != UseKind::Compare || index.name(it) != "java/lang/Boolean");
            if kind == UseKind::Compare && !suspect.other.is_empty() {
                found.retain(|class| others.contains(class));
            } else if !matches!(kind, UseKind::Compare | UseKind::Hash) {
                found.extend(heirs(&tracked, suspect)?);
            }
            let Suspect { class, line, ref method, .. } = *suspect;
            let found = found.into_iter().filter(|subject| subjects.contains(subject));
            uses.extend(found.map(|subject| Use {
                kind,
                subject,
                class,
                method: method.0.clone(),
                line,
            }));
        }
        Ok(Self { uses, writes: facts.into_iter().flat_map(|it| it.writes).collect() })
    }
}

/// The tracked classes that can be `this` in a method that they inherit.
fn heirs(tracked: &Tracked, suspect: &Suspect) -> Result<Vec<ClassId>> {
    let index = tracked.index;
    let uses_this = suspect.subject.iter().any(|source| source.origin == Origin::This);
    if !uses_this || index[suspect.class].is_concrete() {
        return Ok(Vec::new());
    }
    let (name, descriptor) = &suspect.method;
    let mut heirs = Vec::new();
    for &heir in tracked.below(suspect.class) {
        let overrides = index[heir].loaded.inspect(|class| {
            Ok(class.methods()?.iter().any(|it| it.name == name && it.descriptor == descriptor))
        })?;
        heirs.extend((!overrides || name == "<init>").then_some(heir));
    }
    Ok(heirs)
}

/// The tracked classes that each field may hold.
struct Fields<'t> {
    tracked: &'t Tracked<'t>,
    contents: HashMap<FieldId, BTreeSet<ClassId>>,
}

impl<'t> Fields<'t> {
    fn new(tracked: &'t Tracked<'t>, stores: Vec<&(FieldId, ClassId, Source)>) -> Self {
        let mut fields = Self { tracked, contents: HashMap::default() };
        let mut copies = HashMap::<FieldId, Vec<_>>::default();
        for store in &stores {
            if let Origin::Field(from) = store.2.origin {
                copies.entry(from).or_default().push(*store);
            }
        }
        let mut waiting = stores;
        while let Some(&(field, class, source)) = waiting.pop() {
            let stored = fields.resolve(class, &[source]);
            let contents = fields.contents.entry(field).or_default();
            if !stored.is_subset(contents) {
                contents.extend(stored);
                waiting.extend(copies.get(&field).into_iter().flatten());
            }
        }
        fields
    }

    fn resolve(&self, this: ClassId, sources: &[Source]) -> BTreeSet<ClassId> {
        let mut classes = BTreeSet::new();
        for source in sources {
            match source.origin {
                Origin::This if self.tracked.contains(this) => classes.extend([this]),
                Origin::Class(class, 0) => classes.extend([class]),
                Origin::Field(field) => {
                    let held = self.contents.get(&field).into_iter().flatten();
                    classes.extend(held.filter(|&&class| self.tracked.passes(class, source)));
                }
                _ => {}
            }
        }
        classes
    }
}
