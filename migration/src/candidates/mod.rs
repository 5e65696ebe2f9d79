//! Which classes could be value classes, and what marking them would gain.

mod blockers;
mod constructors;

use std::collections::{HashMap, HashSet};

use previewgen_classfile::{ClassFile, Flags, descriptor};
use rayon::prelude::*;
use serde::Serialize;

pub use self::blockers::Blocker;
use self::blockers::Declarations;
pub(crate) use self::constructors::constructor_blocker;
use crate::class_path::ClassPath;
use crate::flow::Scan;
use crate::index::{ClassId, Index};
use crate::layout::Layouts;
use crate::rules::{identity, serialization};
use crate::unit::Unit;
use crate::{Error, Finding, Prediction, Project, Result, Severity, dotted};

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

/// Surveys the modules that `is_wanted` picks by name, among the JDK's and the project's
/// `classes`. An entry without a module descriptor goes by its file's name.
pub fn survey(project: &Project, is_wanted: impl Fn(&Offer) -> bool) -> Result<Survey> {
    let path = ClassPath::open(project)?;
    let index = Index::new(&path)?;
    let mut modules = HashMap::new();
    let mut known = Vec::new();
    for unit in path.regular_units() {
        let name = unit.descriptor()?.map_or_else(|| unit.name.clone(), |module| module.name);
        if is_wanted(&Offer { name: &name, is_jdk: unit.is_jdk() }) {
            modules.insert(key(unit), name.clone());
        }
        known.push(name);
    }
    if modules.is_empty() {
        return Err(Error::NoModule { known });
    }
    let module_of = |id: ClassId| modules.get(&key(index[id].loaded.unit));
    let surveyed: Vec<_> = index.ids().filter(|&id| module_of(id).is_some()).collect();
    let declarations = Declarations::new(&path, &index)?;
    let blockers = surveyed
        .par_iter()
        .map(|&id| Ok((id, declarations.inspect(id, |class| declarations.blockers(id, class))?)));
    let mut blockers: HashMap<_, _> = blockers.collect::<Result<_>>()?;

    let has_jdk_module = modules.keys().any(|(is_jdk, _)| *is_jdk);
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

/// A module that could be surveyed.
pub struct Offer<'a> {
    pub name: &'a str,
    pub is_jdk: bool,
}

/// The same for a module of the JDK and its overlay.
fn key<'u>(unit: &'u Unit) -> (bool, &'u std::ffi::OsStr) {
    (unit.is_jdk(), if unit.is_jdk() { unit.name.as_ref() } else { unit.path.as_os_str() })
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

/// The classes that instance fields hold, directly or in arrays.
struct Holders<'i> {
    anywhere: HashSet<&'i str>,
    /// By a record, or a class that is or could be a value class.
    strictly: HashSet<&'i str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Held {
    /// It has no state, so there is hardly more than one instance.
    Stateless,
    Nowhere,
    Somewhere,
    Strictly,
}

impl<'i> Holders<'i> {
    fn new(index: &'i Index, examined: &[ClassId], blockers: &Blockers) -> Self {
        let mut holders = Self { anywhere: HashSet::new(), strictly: HashSet::new() };
        for &id in examined {
            let is_strict = index[id].is_value || blockers.get(&id).is_some_and(Vec::is_empty);
            for field in index[id].fields.iter().filter(|field| !field.name.starts_with("this$")) {
                holders
                    .anywhere
                    .extend(descriptor::class(field.descriptor.trim_start_matches('[')));
                holders.strictly.extend(descriptor::class(&field.descriptor).filter(|_| is_strict));
            }
        }
        holders
    }

    fn of(&self, index: &Index, id: ClassId) -> Held {
        match index.name(id) {
            _ if index.superclasses(id).all(|it| index[it].fields.is_empty()) => Held::Stateless,
            name if self.strictly.contains(name) => Held::Strictly,
            name if self.anywhere.contains(name) => Held::Somewhere,
            _ => Held::Nowhere,
        }
    }
}

impl Candidate {
    /// The score counts in bytes: the other merits are given a weight against those saved.
    fn scored(self, held: Held) -> Self {
        let is_data = self.has_equals_and_hash_code || self.is_value_based;
        let saved = self.bytes.map_or(0, |bytes| match held {
            Held::Stateless => 0,
            Held::Nowhere if !is_data => bytes.element.saved().min(0),
            Held::Nowhere | Held::Somewhere => bytes.element.saved(),
            Held::Strictly => bytes.element.saved().max(bytes.strict_field.saved()),
        });
        let score = saved.min(32)
            + 16 * i64::from(self.is_value_based)
            + 12 * i64::from(self.has_equals_and_hash_code)
            - 8 * i64::from(self.breaks_serialization)
            - 2 * self.identity_uses.len() as i64;
        Self { saved, score, ..self }
    }
}
