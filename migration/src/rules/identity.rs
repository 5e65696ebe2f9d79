//! Code that relies on the identity of what are value objects in preview mode.

use foldhash::HashSet;
use previewgen_classfile::ClassFile;

use crate::class_path::ClassPath;
use crate::findings::Place;
use crate::flow::{Scan, Use, UseKind};
use crate::index::{ClassId, Index};
use crate::{Code, Finding, Result, Severity, dotted};

pub(super) fn findings(
    path: &ClassPath,
    index: &Index,
    examined: &[ClassId],
) -> Result<Vec<Finding>> {
    let values: HashSet<_> =
        index.ids().filter(|&id| index[id].is_value && index[id].is_concrete()).collect();
    let mut stock = HashSet::default();
    for &id in &values {
        if let Some(bytes) = path.stock_preview(&index[id].loaded)?
            && ClassFile::parse(&bytes)?.is_value_class()
        {
            stock.insert(id);
        }
    }
    // The JDK's warnings about its own value classes would drown those about the user's.
    let is_only_the_jdk =
        stock == values && examined.iter().all(|&id| index[id].loaded.unit.is_jdk());
    let mut findings = Vec::new();
    for found in Scan::new(index, examined, &values)?.uses {
        let finding = finding(index, &found)?;
        let user = &index[found.class].loaded;
        let is_the_jdks_own = finding.severity == Severity::Warning
            && stock.contains(&found.subject)
            && user.unit.is_jdk()
            && (!user.unit.is_overlay || path.stock_preview(user)?.is_some());
        if is_only_the_jdk || !is_the_jdks_own {
            findings.push(finding);
        }
    }
    Ok(findings)
}

pub(crate) fn finding(index: &Index, found: &Use) -> Result<Finding> {
    const THROWS: &str = "it throws IdentityException";
    const STRONGLY: &str = "hold it strongly, or refer to an identity object that holds it";
    const BY_CONTENT: &str = "use equals and hashCode, or an identity object as the token";
    let (code, action, effect, fix) = match found.kind {
        UseKind::Lock => (Code::IdentityLock, "synchronizes on", THROWS, "lock a separate object"),
        UseKind::Wait => (
            Code::IdentityWait,
            "calls wait or notify on",
            "it throws IllegalMonitorStateException",
            "wait on a separate lock object",
        ),
        UseKind::Reference => (
            Code::IdentityReference,
            "makes a weak, soft or phantom reference to",
            THROWS,
            STRONGLY,
        ),
        UseKind::Cleaner => (Code::IdentityReference, "registers a Cleaner for", THROWS, STRONGLY),
        UseKind::WeakKey => (Code::IdentityReference, "keys a WeakHashMap by", THROWS, STRONGLY),
        UseKind::RequireIdentity => {
            (Code::IdentityReference, "requires identity of", THROWS, "pass an identity object")
        }
        UseKind::Compare => {
            (Code::IdentityCompare, "uses == on", "objects with the same fields are ==", BY_CONTENT)
        }
        UseKind::Hash => (
            Code::IdentityHash,
            "takes the identity hash of",
            "objects with the same fields have the same one",
            BY_CONTENT,
        ),
        UseKind::IdentityKey => (
            Code::IdentityHash,
            "keys an IdentityHashMap by",
            "objects with the same fields are one key",
            BY_CONTENT,
        ),
    };
    let (user, subject) = (&index[found.class].loaded, dotted(index.name(found.subject)));
    let reason = format!(
        "{}.{} {action} the value class {subject}: {effect}",
        dotted(&user.name),
        found.method
    );
    let place = user.inspect(|class| Place::line(user.unit, class, found.line))?;
    Ok(place.finding(code, reason, fix).about(&subject))
}
