//! Which classes could be value classes, and what marking them would gain.

mod blockers;
mod constructors;
mod offers;
mod score;
mod surroundings;

use foldhash::HashMap;
use previewgen_classfile::ClassFile;
use rayon::prelude::*;
use serde::Serialize;

pub use self::blockers::Blocker;
use self::blockers::Declarations;
pub(crate) use self::constructors::constructors;
pub use self::offers::{Offer, offers};
use self::score::Holders;
use self::surroundings::{add_from_code, add_from_superclasses};
use crate::class_path::ClassPath;
use crate::index::{ClassId, Index};
use crate::layout::Layouts;
use crate::rules::serialization;
use crate::{Finding, Prediction, Project, Result, dotted};

/// The verdict on the classes of some modules.
pub struct Survey {
    /// The names of all of them.
    pub classes: Vec<String>,
    /// The best first.
    pub candidates: Vec<Candidate>,
    /// Those of the classes to explain that are no candidates.
    pub blocked: Vec<Blocked>,
}

#[derive(Debug, Serialize)]
pub struct Candidate {
    pub class: String,
    pub module: String,
    /// Below its module.
    pub file: String,
    pub score: i64,
    /// The bytes that each instance saves where the class can be expected to be kept.
    pub saved: i64,
    /// An abstract class has no instances of its own.
    pub bytes: Option<Prediction>,
    /// Whether the JDK already has it as a value class.
    pub is_marked: bool,
    pub is_value_based: bool,
    pub has_equals_and_hash_code: bool,
    /// Whether it needs a `writeReplace` method to stay serializable.
    pub breaks_serialization: bool,
    /// Whether a constructor reads a field, which javac then accepts as `x` but not as `this.x`.
    pub constructor_reads_fields: bool,
    /// The superclasses that must be marked with it.
    pub needs: Vec<String>,
    /// The warnings that `check` would give.
    pub identity_uses: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub struct Blocked {
    pub class: String,
    pub module: String,
    pub file: String,
    pub blockers: Vec<Blocker>,
}

/// What stands against each class that has been examined.
type Blockers = HashMap<ClassId, Vec<Blocker>>;

/// Judges the regular classes of some of the project's offers. Blockers are collected only for
/// the classes that `explains` picks by name.
pub fn survey(
    project: &Project,
    wanted: &[Offer],
    explains: impl Fn(&str) -> bool + Sync,
) -> Result<Survey> {
    let path = ClassPath::open(project)?;
    let has_jdk_module = wanted.iter().any(|offer| offer.is_jdk);
    let index = Index::new(&path, has_jdk_module)?;
    let module_of = |id: ClassId| wanted.iter().find(|it| it.holds(index[id].loaded.unit));
    let surveyed = Vec::from_iter(index.ids())
        .into_par_iter()
        .filter_map(|id| Some((id, dotted(index.name(id)), &module_of(id)?.name)));
    let surveyed: Vec<_> = surveyed.collect();
    let declarations = Declarations::new(&path, &index)?;
    let blockers = surveyed
        .par_iter()
        .filter(|(id, name, _)| !declarations.is_ruled_out(*id) || explains(name))
        .map(|&(id, ..)| {
            Ok((id, declarations.inspect(id, |class| declarations.blockers(id, class))?))
        });
    let mut blockers: Blockers = blockers.collect::<Result<_>>()?;

    let examined: Vec<_> =
        index.ids().filter(|&id| has_jdk_module || !index[id].loaded.unit.is_jdk()).collect();
    let warnings = add_from_code(&index, &examined, &mut blockers)?;
    let needs = add_from_superclasses(&index, &mut blockers);
    let holders = Holders::new(&index, &examined, &blockers);

    let open = surveyed.par_iter().filter(|(id, ..)| blockers.get(id).is_some_and(Vec::is_empty));
    let candidates = open.map_init(
        || Layouts::new(&path),
        |layouts, &(id, ref class, module)| {
            declarations.inspect(id, |it| {
                let is_concrete = index[id].is_concrete();
                let candidate = Candidate {
                    class: class.clone(),
                    module: module.clone(),
                    file: it.source_path()?,
                    score: 0,
                    saved: 0,
                    bytes: is_concrete.then(|| layouts.predict(it)).transpose()?,
                    is_marked: index[id].is_value,
                    is_value_based: it
                        .annotations()?
                        .iter()
                        .any(|name| name.ends_with("/ValueBased;")),
                    has_equals_and_hash_code: has_equals_and_hash_code(it)?,
                    breaks_serialization: serialization::is_serializable(&index, id)
                        && (is_concrete || !index[id].fields.is_empty())
                        && !serialization::has_serial_form(&path, it)?,
                    constructor_reads_fields: constructors(it)?.read_fields,
                    needs: needs.get(&id).cloned().unwrap_or_default(),
                    identity_uses: warnings.get(&id).cloned().unwrap_or_default(),
                };
                Ok(candidate.scored(holders.of(&index, id)))
            })
        },
    );
    let mut candidates = candidates.collect::<Result<Vec<_>>>()?;
    candidates.sort_by(|a, b| (b.score, &a.class).cmp(&(a.score, &b.class)));

    let mut blocked = Vec::new();
    for (id, class, module) in surveyed.iter().filter(|(_, name, _)| explains(name)) {
        if let Some(blockers) = blockers.remove(id).filter(|found| !found.is_empty()) {
            let file = declarations.inspect(*id, |it| Ok(it.source_path()?))?;
            blocked.push(Blocked {
                class: class.clone(),
                module: (*module).clone(),
                file,
                blockers,
            });
        }
    }
    Ok(Survey {
        classes: surveyed.into_iter().map(|(_, name, _)| name).collect(),
        candidates,
        blocked,
    })
}

fn has_equals_and_hash_code(class: &ClassFile) -> Result<bool> {
    let methods = class.methods()?;
    let has =
        |name, descriptor| methods.iter().any(|it| it.name == name && it.descriptor == descriptor);
    Ok(has("equals", "(Ljava/lang/Object;)Z") && has("hashCode", "()I"))
}
