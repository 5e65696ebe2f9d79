//! Preview classes that differ from their regular twins by more than being value classes.

use std::collections::{BTreeMap, HashSet};

use previewgen_classfile::{ClassFile, Flags, Member};
use rayon::prelude::*;

use crate::class_path::ClassPath;
use crate::findings::{Place, describe};
use crate::unit::{Loaded, Unit};
use crate::{Code, Finding, Result, dotted};

const LISTED: usize = 5;

/// For each member by name and descriptor: how it is shown, and what is compared.
type Parts<'c, T> = BTreeMap<(&'c str, &'c str), (String, T)>;

pub(super) fn findings(path: &ClassPath) -> Result<Vec<Finding>> {
    let classes = path.overlay_classes()?;
    let inlined = inlined_fields(&classes)?;
    let findings = classes.into_par_iter().map(|preview| {
        let Some(twin) = path.twin(&preview)?.filter(|twin| twin.bytes != preview.bytes) else {
            return Ok(None);
        };
        twin.inspect(|old| preview.inspect(|new| compare(preview.unit, old, new, &inlined)))
    });
    findings.filter_map(Result::transpose).collect()
}

/// A value class's fields are final, so one with a constant initializer becomes a constant, and
/// code that reads it is compiled differently.
fn inlined_fields(classes: &[Loaded]) -> Result<HashSet<String>> {
    let mut names = HashSet::new();
    for class in classes {
        class.inspect(|class| {
            for field in class.fields()?.iter().filter(|it| it.is(Flags::STRICT)) {
                names.extend(field.constant()?.map(|_| field.name.to_owned()));
            }
            Ok(())
        })?;
    }
    Ok(names)
}

fn compare(
    overlay: &Unit,
    old: &ClassFile,
    new: &ClassFile,
    inlined: &HashSet<String>,
) -> Result<Option<Finding>> {
    let (name, is_value) = (dotted(new.name()), new.is_value_class());
    let api = differences(&api(old, is_value)?, &api(new, is_value)?, |old, new| old != new);
    if let Some(api) = api.filter(|_| !matches!(new.is_local_or_anonymous(), Ok(true))) {
        let reason = format!("the API of {name} differs between the two modes: preview {api}");
        let fix = "build the regular classes from the same sources, with the same processors";
        return Ok(Some(Place::declaration(overlay, new)?.finding(Code::ApiDrift, reason, fix)));
    }
    let path = new.source_path()?;
    let mut sources = overlay.built.iter().flat_map(|module| &module.sources);
    if sources.any(|source| source.is_edit && source.path == path) {
        return Ok(None);
    }
    let (mut old, new_bodies) = (bodies(old)?, bodies(new)?);
    for (_, body) in old.values_mut() {
        body.gist.take_if(|gist| gist.iter().any(|name| inlined.contains(name)));
    }
    let Some(changes) = differences(&old, &new_bodies, Body::computes_otherwise)
        .map(|changes| format!("preview {changes}"))
        .or_else(|| {
            differences(&old, &new_bodies, Body::has_moved).map(|_| "lines have moved".into())
        })
    else {
        return Ok(None);
    };
    let reason = format!("{name} was built from other sources than its regular twin: {changes}");
    let fix = "rebuild the regular classes; until then an edit reaches preview mode only";
    Ok(Some(Place::declaration(overlay, new)?.finding(Code::SourceDrift, reason, fix)))
}

/// Such as "adds a(), changes b".
fn differences<T>(
    old: &Parts<T>,
    new: &Parts<T>,
    differ: impl Fn(&T, &T) -> bool,
) -> Option<String> {
    let gone = old.iter().filter(|(key, _)| !new.contains_key(key));
    let mut changes: Vec<_> = gone.map(|(_, (text, _))| format!("lacks {text}")).collect();
    changes.extend(new.iter().filter_map(|(key, (text, now))| match old.get(key) {
        None => Some(format!("adds {text}")),
        Some((_, before)) => differ(before, now).then(|| format!("changes {text}")),
    }));
    if changes.len() > LISTED {
        let more = changes.drain(LISTED..).count();
        changes.push(format!("and {more} more"));
    }
    (!changes.is_empty()).then(|| changes.join(", "))
}

fn declared<'c>(class: &'c ClassFile) -> Result<impl Iterator<Item = Member<'c>>> {
    let all = class.fields()?.into_iter().chain(class.methods()?);
    Ok(all.filter(|member| !member.is(Flags::SYNTHETIC)))
}

fn api<'c>(class: &'c ClassFile, becomes_value: bool) -> Result<Parts<'c, String>> {
    let implied = if becomes_value { Flags::FINAL } else { Flags::empty() };
    let mut parts = Parts::new();
    let flags = class.flags() - implied - Flags::SUPER;
    parts.insert(("", "modifiers"), ("the modifiers".into(), format!("{flags:?}")));
    let supertypes = (class.super_name(), class.interfaces()?, class.signature()?);
    parts.insert(("", "supertypes"), ("the supertypes".into(), format!("{supertypes:?}")));
    let mut permitted = class.permitted_subclasses()?;
    permitted.sort_unstable();
    parts.insert(("", "permits"), ("the permitted subclasses".into(), permitted.join(" ")));
    for member in declared(class)?.filter(|it| !it.is(Flags::PRIVATE) && it.name != "<clinit>") {
        let is_instance_field = !member.descriptor.starts_with('(') && !member.is(Flags::STATIC);
        // The strict bit is new on fields, and was dropped from methods in Java 17.
        let flags =
            member.flags - Flags::STRICT - if is_instance_field { implied } else { Flags::empty() };
        let constant = member.constant()?.filter(|_| !is_instance_field);
        let details = format!("{:?}", (flags, member.signature()?, member.exceptions()?, constant));
        parts.insert((member.name, member.descriptor), (describe(class.name(), &member), details));
    }
    Ok(parts)
}

struct Body {
    gist: Option<Vec<String>>,
    lines: Option<(u32, u32)>,
}

impl Body {
    fn computes_otherwise(&self, other: &Self) -> bool {
        self.gist.as_ref().zip(other.gist.as_ref()).is_some_and(|(one, other)| one != other)
    }

    /// Compilers disagree about single lines, but do not shift a whole method.
    fn has_moved(&self, other: &Self) -> bool {
        self.lines.zip(other.lines).is_some_and(|((first, last), (other_first, other_last))| {
            first != other_first && last - first == other_last - other_first
        })
    }
}

fn bodies<'c>(class: &'c ClassFile) -> Result<Parts<'c, Body>> {
    let mut parts = Parts::new();
    // Compilers differ in what they put into an enum's initializer and a local class's constructor.
    let is_generated = |member: &Member| match member.name {
        "<clinit>" => class.flags().intersects(Flags::ENUM | Flags::SYNTHETIC),
        "<init>" => matches!(class.is_local_or_anonymous(), Ok(true)),
        _ => false,
    };
    for member in declared(class)?.filter(|member| !is_generated(member)) {
        let body = match member.code()? {
            Some(code) => Body {
                gist: code.gist(member.is_constructor())?,
                lines: code.lines().filter(|_| !member.is_constructor()),
            },
            None => {
                let constant = member.constant()?.filter(|_| member.is(Flags::STATIC));
                Body { gist: Some(Vec::from_iter(constant)), lines: None }
            }
        };
        let text = match member.name {
            "<clinit>" => "the static initializer".into(),
            _ => describe(class.name(), &member),
        };
        parts.insert((member.name, member.descriptor), (text, body));
    }
    // Compilers number lambdas differently, so they count as one body.
    let mut lambdas = Some(Vec::new());
    for method in class.methods()?.iter().filter(|method| method.name.starts_with("lambda$")) {
        let gist = method.code()?.map(|code| code.gist(false)).transpose()?.flatten();
        lambdas = lambdas.zip(gist).map(|(all, one)| [all, one].concat());
    }
    lambdas.iter_mut().for_each(|gist| gist.sort());
    parts.insert(("lambda$", ""), ("a lambda".into(), Body { gist: lambdas, lines: None }));
    Ok(parts)
}
