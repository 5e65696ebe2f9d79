//! What the JVM refuses to link in preview mode. Every build runs this, so it starts from what
//! changed between twins, and reads only classes that could be affected.

mod uses;

use std::collections::BTreeSet;

use previewgen_classfile::{ClassFile, Flags, Member};
use rayon::prelude::*;

use self::uses::broken_uses;
use crate::class_path::ClassPath;
use crate::findings::{Place, describe};
use crate::unit::{Needles, Unit};
use crate::{Code, Finding, Result, dotted, package_of};

const OUTSIDE_THE_PACKAGE: Flags = Flags::PUBLIC.union(Flags::PROTECTED);

/// A change that breaks those regular classes that depend on the old form.
struct Hazard<'p> {
    overlay: &'p Unit<'p>,
    class: String,
    kind: Kind,
    is_for_package_only: bool,
}

enum Kind {
    FinalClass,
    FinalField(Named),
    Lost(Named),
}

struct Named {
    name: String,
    descriptor: String,
    text: String,
}

pub(super) fn findings(path: &ClassPath) -> Result<Vec<Finding>> {
    let changes = path.overlay_classes()?.into_par_iter().map(|preview| {
        let Some(twin) = path.twin(&preview)? else { return Ok(Default::default()) };
        twin.inspect(|old| preview.inspect(|new| compare(path, preview.unit, old, new)))
    });
    let (mut findings, mut hazards) = (Vec::new(), Vec::new());
    for (certain, possible) in changes.collect::<Result<Vec<_>>>()? {
        findings.extend(certain);
        hazards.extend(possible);
    }
    if hazards.is_empty() {
        return Ok(findings);
    }
    let needles = Needles::new(hazards.iter().map(Hazard::needle));
    for unit in path.regular_units() {
        let reach = Reach::of(&hazards, unit)?;
        if !reach.is_whole && reach.packages.is_empty() {
            continue;
        }
        let mut names = unit.class_names()?;
        names.retain(|name| reach.is_whole || reach.packages.contains(package_of(name)));
        let found = names.into_par_iter().map(|name| {
            let user = unit.listed(&name)?;
            if !needles.may_occur_in(&user) {
                return Ok(Vec::new());
            }
            let found = broken_uses(path, &user, &hazards)?;
            Ok(if found.is_empty() || path.is_loaded(&user)? { found } else { Vec::new() })
        });
        findings.extend(found.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    }
    Ok(findings)
}

/// The part of a unit that can see any of the hazards.
struct Reach<'h> {
    is_whole: bool,
    packages: BTreeSet<&'h str>,
}

impl<'h> Reach<'h> {
    fn of(hazards: &'h [Hazard], unit: &Unit) -> Result<Self> {
        let (mut is_whole, mut packages, mut asked) = (false, BTreeSet::new(), BTreeSet::new());
        for hazard in hazards {
            let package = package_of(&hazard.class);
            if hazard.is_for_package_only {
                packages.extend(
                    (!unit.is_jdk() || unit.name == hazard.overlay.name).then_some(package),
                );
            } else if !is_whole && asked.insert(package) {
                is_whole = unit.can_see(hazard.overlay, package)?;
            }
        }
        Ok(Self { is_whole, packages })
    }
}

impl Hazard<'_> {
    /// A constant that every affected class holds. A member may be named through a subclass.
    fn needle(&self) -> &str {
        match &self.kind {
            Kind::FinalField(member) | Kind::Lost(member) if member.name != "<init>" => {
                &member.name
            }
            _ => &self.class,
        }
    }
}

fn compare<'p>(
    path: &ClassPath,
    overlay: &'p Unit<'p>,
    old: &ClassFile,
    new: &ClassFile,
) -> Result<(Vec<Finding>, Vec<Hazard<'p>>)> {
    let (mut hazards, mut lost) = (Vec::new(), Vec::new());
    let mut add = |kind, is_for_package_only| {
        hazards.push(Hazard { overlay, class: old.name().to_owned(), kind, is_for_package_only });
    };
    let is_public = old.flags().contains(Flags::PUBLIC);
    if new.flags().difference(old.flags()).contains(Flags::FINAL) {
        let methods = old.methods()?;
        let is_open = methods.iter().any(|it| it.is_constructor() && it.is(OUTSIDE_THE_PACKAGE));
        add(Kind::FinalClass, !(is_public && is_open));
    }
    let kept = members(new)?;
    for member in members(old)?.iter().filter(|it| !it.is(Flags::PRIVATE) && it.name != "<clinit>")
    {
        let named = || Named {
            name: member.name.to_owned(),
            descriptor: member.descriptor.to_owned(),
            text: describe(old.name(), member),
        };
        // The subclasses of a final class, which could use a protected member, fail anyway.
        let is_final = new.flags().contains(Flags::FINAL);
        let is_for_package_only =
            !member.is(if is_final { Flags::PUBLIC } else { OUTSIDE_THE_PACKAGE });
        let flags = match kept.iter().find(|it| is_same(it, member.name, member.descriptor)) {
            Some(same) => Some(same.flags),
            None if member.is_constructor() => None,
            None => inherited(path, new, member.name, member.descriptor)?.map(|(_, flags)| flags),
        };
        match flags.filter(|&flags| serves_as(flags, member.flags)) {
            // Callers of a public API may be anywhere, so none has to be found.
            None if is_public && !is_for_package_only && !member.is(Flags::SYNTHETIC) => {
                lost.push(named().text);
            }
            None => add(Kind::Lost(named()), is_for_package_only),
            Some(flags) => {
                let is_field = !member.descriptor.starts_with('(');
                if is_field && flags.difference(member.flags).contains(Flags::FINAL) {
                    add(Kind::FinalField(named()), is_for_package_only);
                }
            }
        }
    }
    if lost.is_empty() {
        return Ok((Vec::new(), hazards));
    }
    let reason = format!(
        "the preview class {} lacks {}, which its regular twin has: callers get a LinkageError",
        dotted(new.name()),
        lost.join(", ")
    );
    let finding = Place::declaration(overlay, new)?.finding(Code::MemberLost, reason, LOST_FIX);
    Ok((vec![finding], hazards))
}

const LOST_FIX: &str = "build both from the same sources, and pass the regular build's \
    annotation processors with --javac-arg";

fn members<'c>(class: &'c ClassFile) -> Result<Vec<Member<'c>>> {
    Ok([class.fields()?, class.methods()?].concat())
}

fn is_same(member: &Member, name: &str, descriptor: &str) -> bool {
    member.name == name && member.descriptor == descriptor
}

/// Whether code that was compiled against a member with the `old` flags still links.
fn serves_as(new: Flags, old: Flags) -> bool {
    let openness = |flags: Flags| {
        (
            flags.contains(Flags::PUBLIC),
            flags.contains(Flags::PROTECTED),
            !flags.contains(Flags::PRIVATE),
        )
    };
    !(new ^ old).contains(Flags::STATIC) && openness(new) >= openness(old)
}

/// The supertype that declares a member in preview mode, and the member's flags there.
fn inherited(
    path: &ClassPath,
    class: &ClassFile,
    name: &str,
    descriptor: &str,
) -> Result<Option<(String, Flags)>> {
    path.search_supertypes(class, |above| {
        let found = members(above)?.into_iter().find(|it| is_same(it, name, descriptor));
        Ok(found.map(|member| (above.name().to_owned(), member.flags)))
    })
}
