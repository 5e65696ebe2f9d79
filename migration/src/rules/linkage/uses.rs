//! Where a regular class depends on what a preview class has changed.

use previewgen_classfile::{ClassFile, Op, Reference};

use super::{Hazard, Kind, LOST_FIX, Named, is_same, members};
use crate::class_path::ClassPath;
use crate::findings::Place;
use crate::unit::Loaded;
use crate::{Code, Finding, Result, dotted};

pub(super) fn broken_uses(
    path: &ClassPath,
    user: &Loaded,
    hazards: &[Hazard],
) -> Result<Vec<Finding>> {
    user.inspect(|class| {
        let (name, mut findings) = (dotted(class.name()), Vec::new());
        let references = class.references().collect::<std::result::Result<Vec<_>, _>>()?;
        for hazard in hazards {
            let changed = dotted(&hazard.class);
            let (Kind::FinalField(member) | Kind::Lost(member)) = &hazard.kind else {
                if class.super_name() == Some(&hazard.class) {
                    let reason = format!(
                        "{name} extends {changed}, which is final in preview mode: \
                         loading it throws IncompatibleClassChangeError"
                    );
                    let fix = format!("take the marker off {changed}, or stop extending it");
                    let place = Place::declaration(user.unit, class)?;
                    findings.push(place.finding(Code::FinalSubclass, reason, fix).about(&changed));
                }
                continue;
            };
            for reference in &references {
                if !names(path, reference, &hazard.class, member)? {
                    continue;
                }
                let is_lost = matches!(hazard.kind, Kind::Lost(_));
                let mut lines = lines_of(class, reference, !is_lost)?;
                if is_lost && lines.is_empty() {
                    // It is named by a method handle only.
                    lines.push(Place::declaration(user.unit, class)?.line);
                }
                for line in lines {
                    let place = Place::line(user.unit, class, line)?;
                    findings
                        .push(broken_use(place, &name, &changed, member, is_lost).about(&changed));
                }
            }
        }
        Ok(findings)
    })
}

fn broken_use(place: Place, user: &str, changed: &str, member: &Named, is_lost: bool) -> Finding {
    let text = &member.text;
    if is_lost {
        let reason = format!(
            "{user} uses {text}, which the preview class {changed} lacks: it gets a LinkageError"
        );
        return place.finding(Code::MemberLost, reason, LOST_FIX);
    }
    let reason = format!(
        "{user} writes {changed}.{text}, which is final in preview mode: it gets an IllegalAccessError"
    );
    let fix = format!("make a new object instead, or take the marker off {changed}");
    place.finding(Code::FinalFieldWrite, reason, fix)
}

/// Whether a reference means this member of `owner`, named directly or through a subclass.
fn names(path: &ClassPath, reference: &Reference, owner: &str, member: &Named) -> Result<bool> {
    if reference.name != member.name || reference.descriptor != member.descriptor {
        return Ok(false);
    }
    if reference.class == owner || member.name == "<init>" {
        return Ok(reference.class == owner);
    }
    let Some(named) = path.find(reference.class)? else { return Ok(false) };
    let meets = |class: &ClassFile| {
        let declares =
            members(class)?.iter().any(|it| is_same(it, &member.name, &member.descriptor));
        Ok((declares || class.name() == owner).then(|| class.name() == owner))
    };
    named.inspect(|class| match meets(class)? {
        Some(is_owner) => Ok(is_owner),
        None => Ok(path.search_supertypes(class, meets)?.unwrap_or(false)),
    })
}

fn lines_of(class: &ClassFile, target: &Reference, writes_only: bool) -> Result<Vec<Option<u32>>> {
    let mut lines = Vec::new();
    for method in class.methods()? {
        let Some(code) = method.code()? else { continue };
        for (offset, op) in code.ops()? {
            let used = match op {
                Op::PutField(used) | Op::PutStatic(used) => used,
                Op::GetField(used) | Op::GetStatic(used) | Op::Invoke(_, used) if !writes_only => {
                    used
                }
                _ => continue,
            };
            lines.extend((used == *target).then(|| code.line(offset)));
        }
    }
    Ok(lines)
}
