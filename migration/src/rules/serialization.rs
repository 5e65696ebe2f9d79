//! `Serializable` classes that the JVM refuses to write or read in preview mode, because it
//! cannot set their fields after construction.

use previewgen_classfile::{ClassFile, Flags, Member, Op};

use crate::class_path::ClassPath;
use crate::findings::Place;
use crate::index::{ClassId, Index};
use crate::{Code, Finding, Result, dotted, package_of};

pub(super) fn findings(
    path: &ClassPath,
    index: &Index,
    examined: &[ClassId],
) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for &id in examined {
        let class = &index[id];
        let is_cause = |&above: &ClassId| {
            let it = &index[above];
            it.is_value && (above == id || !it.fields.is_empty()) && is_serializable(index, above)
        };
        let Some(cause) = index.superclasses(id).find(is_cause) else { continue };
        class.loaded.inspect(|file| {
            if file.flags().contains(Flags::ABSTRACT) || has_serial_form(path, file)? {
                return Ok(());
            }
            let (name, cause_name) = (dotted(file.name()), index.name(cause));
            let what = if cause == id {
                format!("{name} is a Serializable value class")
            } else {
                format!(
                    "{name} extends {}, a Serializable value class with fields",
                    dotted(cause_name)
                )
            };
            let reason = format!("{what}: writing or reading it throws InvalidClassException");
            let fix = "add a writeReplace method that returns a proxy, or make it a record";
            let place = Place::declaration(class.loaded.unit, file)?;
            findings.push(place.finding(Code::Serialization, reason, fix).about(cause_name));
            Ok(())
        })?;
    }
    Ok(findings)
}

pub(crate) fn is_serializable(index: &Index, class: ClassId) -> bool {
    let marks = ["java/io/Serializable", "java/io/Externalizable"];
    marks.iter().filter_map(|name| index.id(name)).any(|mark| index.is_subtype(class, mark))
}

/// Whether a class can be serialized without setting its fields from outside.
pub(crate) fn has_serial_form(path: &ClassPath, class: &ClassFile) -> Result<bool> {
    if class.is_record() {
        return Ok(true);
    }
    for method in class.methods()? {
        if method.annotations()?.contains(&"Ljdk/internal/value/Deserializer;") {
            return Ok(true);
        }
    }
    // As in the JVM, the nearest `writeReplace` decides, even if it is out of reach.
    let replaces = |owner: &ClassFile| {
        let is_hook = |it: &Member| it.name == "writeReplace" && it.descriptor.starts_with("()");
        let methods = owner.methods()?;
        if owner.flags().contains(Flags::INTERFACE) || !methods.iter().any(is_hook) {
            return Ok(None);
        }
        // Of a method and its bridge, reflection finds the one with the narrower result.
        let Some(hook) = methods.iter().find(|it| is_hook(it) && !it.is(Flags::BRIDGE)) else {
            return Ok(None);
        };
        let is_in_reach = owner.name() == class.name()
            || hook.is(Flags::PUBLIC | Flags::PROTECTED)
            || !hook.is(Flags::PRIVATE) && package_of(owner.name()) == package_of(class.name());
        let is_usable = hook.descriptor == "()Ljava/lang/Object;" && !hook.is(Flags::STATIC);
        Ok(Some(is_in_reach && is_usable && !returns_this(hook)?))
    };
    match replaces(class)? {
        Some(verdict) => Ok(verdict),
        None => Ok(path.search_supertypes(class, replaces)?.unwrap_or(false)),
    }
}

fn returns_this(method: &Member) -> Result<bool> {
    let ops = method.code()?.map(|code| code.ops()).transpose()?.unwrap_or_default();
    Ok(matches!(ops[..], [(_, Op::Load(0)), (_, Op::ReturnReference)]))
}
