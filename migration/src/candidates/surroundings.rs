//! What other classes' code, and a class's superclasses, add to its blockers.

use foldhash::{HashMap, HashMapExt};
use previewgen_classfile::Flags;
use rayon::prelude::*;

use super::{Blocker, Blockers};
use crate::flow::Scan;
use crate::index::{ClassId, Index};
use crate::rules::identity;
use crate::{Finding, Result, Severity, dotted};

/// Blocks classes whose fields are written or whose identity is needed, and gives the warnings.
pub(super) fn add_from_code(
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
pub(super) fn add_from_superclasses(
    index: &Index,
    blockers: &mut Blockers,
) -> HashMap<ClassId, Vec<String>> {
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
