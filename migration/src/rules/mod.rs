//! The rules of `previewgen check`, a file for each family.

mod drift;
pub(crate) mod identity;
mod linkage;
mod reach;
pub(crate) mod serialization;

use crate::class_path::ClassPath;
use crate::index::Index;
use crate::{Finding, Project, Report, Result};

/// The findings with which the JVM would fail to link, other than accepted ones. This is fast
/// enough for every build.
pub fn linkage(project: &Project) -> Result<Vec<Finding>> {
    let findings = linkage::findings(&ClassPath::open(project)?)?;
    Ok(Report::new(0, findings, &project.accepted).findings)
}

/// Applies every rule. The JDK's classes are examined when one of its modules has been built.
pub fn check(project: &Project) -> Result<Report> {
    let path = ClassPath::open(project)?;
    let examines_jdk = path.units.iter().any(|unit| unit.is_jdk() && unit.built.is_some());
    let index = Index::new(&path, examines_jdk)?;
    let examined: Vec<_> =
        index.ids().filter(|&id| examines_jdk || !index[id].loaded.unit.is_jdk()).collect();
    let findings = [
        linkage::findings(&path)?,
        serialization::findings(&path, &index, &examined)?,
        drift::findings(&path)?,
        identity::findings(&path, &index, &examined)?,
        reach::findings(&path)?,
    ];
    Ok(Report::new(examined.len(), findings.concat(), &project.accepted))
}
