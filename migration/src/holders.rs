//! Regular classes whose fields the JVM would flatten if they were compiled into the overlay.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use previewgen_classfile::{ClassFile, Flags, descriptor};
use rayon::prelude::*;

use crate::candidates::constructors;
use crate::class_path::ClassPath;
use crate::layout::{Build, Layouts};
use crate::unit::{Loaded, Needles, Unit};
use crate::{Project, Result};

/// The source files, as a module and a path within it, that are worth adding to the overlays:
/// each has a class with a field of one of the overlays' value classes, which flattening makes
/// smaller. Only the project's own modules are searched.
pub fn holders(project: &Project) -> Result<Vec<(String, String)>> {
    let path = ClassPath::open(project)?;
    let mut values = HashSet::new();
    for class in path.overlay_classes()? {
        if class.inspect(|it| Ok(it.is_value_class()))? {
            values.insert(class.name);
        }
    }
    let mut holders = Vec::new();
    for unit in path.regular_units().filter(|unit| unit.built.is_some() && !values.is_empty()) {
        let mut files = BTreeSet::new();
        let mut layouts = Layouts::new(&path);
        for class in mentioning(unit, &values)? {
            if path.is_loaded(&class)? && class.inspect(|it| gains(it, &values, &mut layouts))? {
                files.insert(class.inspect(|it| Ok(it.source_path()?))?);
            }
        }
        let refused = with_refused_records(unit, &files)?;
        holders.extend(files.difference(&refused).map(|file| (unit.name.clone(), file.clone())));
    }
    Ok(holders)
}

fn mentioning<'p>(unit: &'p Unit<'p>, values: &HashSet<String>) -> Result<Vec<Loaded<'p>>> {
    let needles = Needles::new(values.iter().map(|name| format!("L{name};")));
    let classes = unit.class_names()?.into_par_iter().map(|name| unit.listed(&name));
    classes.filter(|class| class.as_ref().map_or(true, |it| needles.may_occur_in(it))).collect()
}

fn gains(class: &ClassFile, values: &HashSet<String>, layouts: &mut Layouts) -> Result<bool> {
    let mut fields = class.fields()?;
    fields.retain(|it| {
        !it.is(Flags::STATIC)
            && descriptor::class(it.descriptor).is_some_and(|held| values.contains(held))
    });
    if fields.is_empty() || class.version().is_preview() {
        return Ok(false);
    }
    let (before, after) = (layouts.of(class, Build::Regular)?, layouts.of(class, Build::Preview)?);
    let is_own =
        |held: &str| fields.iter().any(|it| descriptor::class(it.descriptor) == Some(held));
    Ok(after.flattened.iter().any(|(held, _)| is_own(held))
        && after.size() < before.size() + after.spared)
}

/// With `--enable-preview`, javac holds a record's constructor to the rules of a value class.
fn with_refused_records(unit: &Unit, files: &BTreeSet<String>) -> Result<BTreeSet<String>> {
    let by_top: BTreeMap<_, _> =
        files.iter().map(|file| (file.trim_end_matches(".java"), file)).collect();
    let mut refused = BTreeSet::new();
    for name in unit.class_names()? {
        if let Some(&file) = name.split('$').next().and_then(|top| by_top.get(top))
            && unit.listed(&name)?.inspect(|it| {
                Ok(it.is_record()
                    && constructors(it).map(|it| it.blocker.is_some() || it.read_fields)?)
            })?
        {
            refused.insert(file.clone());
        }
    }
    Ok(refused)
}
