//! Which classes could be value classes, and what marking them would gain.

mod blockers;
mod constructors;
mod score;

use std::collections::HashMap;
use std::path::PathBuf;

use previewgen_classfile::{ClassFile, Flags};
use rayon::prelude::*;
use serde::Serialize;

pub use self::blockers::Blocker;
use self::blockers::Declarations;
pub(crate) use self::constructors::constructors;
use self::score::Holders;
use crate::class_path::ClassPath;
use crate::flow::Scan;
use crate::index::{ClassId, Index};
use crate::layout::Layouts;
use crate::rules::{identity, serialization};
use crate::unit::Unit;
use crate::{Finding, Prediction, Project, Result, Severity, dotted};

/// The verdict on every class of some modules.
pub struct Survey {
    /// The best first.
    pub candidates: Vec<Candidate>,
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

/// A module of the JDK, or an entry of the project's `classes`.
#[derive(Clone, PartialEq)]
pub struct Offer {
    /// An entry without a module descriptor goes by its file's name.
    pub name: String,
    pub is_jdk: bool,
    pub has_descriptor: bool,
    path: PathBuf,
}

impl Offer {
    fn of(unit: &Unit) -> Result<Self> {
        let declared = unit.descriptor()?.map(|module| module.name);
        let (is_jdk, has_descriptor) = (unit.is_jdk(), declared.is_some());
        let name = declared.unwrap_or_else(|| unit.name.clone());
        Ok(Self { name, is_jdk, has_descriptor, path: unit.path.clone() })
    }

    fn holds(&self, unit: &Unit) -> bool {
        (!self.is_jdk || unit.name == self.name) && unit.path.as_os_str() == self.path.as_os_str()
    }
}

/// What can be surveyed, in the order of the path.
pub fn offers(project: &Project) -> Result<Vec<Offer>> {
    ClassPath::open(project)?.regular_units().map(Offer::of).collect()
}

/// Judges the regular classes of some of the project's offers.
pub fn survey(project: &Project, wanted: &[Offer]) -> Result<Survey> {
    let path = ClassPath::open(project)?;
    let index = Index::new(&path)?;
    let module_of =
        |id: ClassId| wanted.iter().find(|it| it.holds(index[id].loaded.unit)).map(|it| &it.name);
    let surveyed: Vec<_> = index.ids().filter(|&id| module_of(id).is_some()).collect();
    let declarations = Declarations::new(&path, &index)?;
    let blockers = surveyed
        .par_iter()
        .map(|&id| Ok((id, declarations.inspect(id, |class| declarations.blockers(id, class))?)));
    let mut blockers: HashMap<_, _> = blockers.collect::<Result<_>>()?;

    let has_jdk_module = wanted.iter().any(|offer| offer.is_jdk);
    let examined: Vec<_> =
        index.ids().filter(|&id| has_jdk_module || !index[id].loaded.unit.is_jdk()).collect();
    let mut warnings = add_from_code(&index, &examined, &mut blockers)?;
    let needs = add_from_superclasses(&index, &mut blockers);
    let holders = Holders::new(&index, &examined, &blockers);

    let mut survey = Survey { candidates: Vec::new(), blocked: Vec::new() };
    let mut layouts = Layouts::new(&path);
    for id in surveyed {
        let (class, module) = (dotted(index.name(id)), module_of(id).cloned().unwrap_or_default());
        let blockers = blockers.remove(&id).unwrap_or_default();
        declarations.inspect(id, |it| {
            let file = it.source_path()?;
            if !blockers.is_empty() {
                survey.blocked.push(Blocked { class, module, file, blockers });
                return Ok(());
            }
            let is_concrete = index[id].is_concrete();
            let candidate = Candidate {
                class,
                module,
                file,
                score: 0,
                saved: 0,
                bytes: is_concrete.then(|| layouts.predict(it)).transpose()?,
                is_marked: index[id].is_value,
                is_value_based: it.annotations()?.iter().any(|name| name.ends_with("/ValueBased;")),
                has_equals_and_hash_code: has_equals_and_hash_code(it)?,
                breaks_serialization: serialization::is_serializable(&index, id)
                    && (is_concrete || !index[id].fields.is_empty())
                    && !serialization::has_serial_form(&path, it)?,
                constructor_reads_fields: constructors(it)?.read_fields,
                needs: needs.get(&id).cloned().unwrap_or_default(),
                identity_uses: warnings.remove(&id).unwrap_or_default(),
            };
            survey.candidates.push(candidate.scored(holders.of(&index, id)));
            Ok(())
        })?;
    }
    survey.candidates.sort_by(|a, b| (b.score, &a.class).cmp(&(a.score, &b.class)));
    Ok(survey)
}

type Blockers = HashMap<ClassId, Vec<Blocker>>;

/// Blocks classes whose fields are written or whose identity is needed, and gives the warnings.
fn add_from_code(
    index: &Index,
    examined: &[ClassId],
    blockers: &mut Blockers,
) -> Result<HashMap<ClassId, Vec<Finding>>> {
    let open = blockers.iter().filter(|(id, found)| found.is_empty() && index[**id].is_concrete());
    let scan = Scan::new(index, examined, &open.map(|(&id, _)| id).collect())?;
    for (field, (writer, line)) in scan.writes {
        if let Some(found) = blockers.get_mut(&field.class) {
            let reason = format!(
                "{} writes the field {}",
                dotted(index.name(writer)),
                index.field_name(field)
            );
            let is_own = writer == field.class;
            let file = (!is_own).then(|| index[writer].loaded.inspect(|it| Ok(it.source_path()?)));
            found.push(Blocker { reason, file: file.transpose()?, line });
        }
    }
    let mut warnings = HashMap::<_, Vec<_>>::new();
    let findings =
        scan.uses.par_iter().map(|found| Ok((found.subject, identity::finding(index, found)?)));
    for (subject, finding) in findings.collect::<Result<Vec<_>>>()? {
        let Finding { reason, file, line, .. } = finding.clone();
        match finding.severity {
            Severity::Error => blockers.entry(subject).or_default().push(Blocker {
                reason,
                file: Some(file),
                line,
            }),
            Severity::Warning => warnings.entry(subject).or_default().push(finding),
        }
    }
    warnings.values_mut().for_each(Vec::dedup);
    Ok(warnings)
}

/// Blocks classes below an identity class, and gives the superclasses that others need marked.
fn add_from_superclasses(index: &Index, blockers: &mut Blockers) -> HashMap<ClassId, Vec<String>> {
    let can_be_value =
        |id| !index[id].is_concrete() && blockers.get(&id).is_some_and(Vec::is_empty);
    let (mut needs, mut blocked) = (HashMap::new(), Vec::new());
    for &id in
        blockers.keys().filter(|&&id| !index[id].flags.intersects(Flags::ENUM | Flags::INTERFACE))
    {
        let identities = index.superclasses(id).skip(1);
        let identities: Vec<_> = identities
            .filter(|&it| !index[it].is_value && index.name(it) != "java/lang/Object")
            .collect();
        match identities.iter().find(|&&above| !can_be_value(above)) {
            Some(&above) => blocked.push((id, above)),
            None => drop(
                needs.insert(id, identities.iter().map(|&it| dotted(index.name(it))).collect()),
            ),
        }
    }
    for (id, above) in blocked {
        let reason = format!(
            "it extends {}, which cannot be an abstract value class",
            dotted(index.name(above))
        );
        blockers.entry(id).or_default().push(reason.into());
    }
    needs
}

fn has_equals_and_hash_code(class: &ClassFile) -> Result<bool> {
    let methods = class.methods()?;
    let has =
        |name, descriptor| methods.iter().any(|it| it.name == name && it.descriptor == descriptor);
    Ok(has("equals", "(Ljava/lang/Object;)Z") && has("hashCode", "()I"))
}
