//! What differs between a preview class file and its regular twin.

use std::collections::HashMap;

use maud::{Markup, html};
use previewgen_classfile::{ClassFile, Flags, descriptor};

use crate::Result;
use crate::class_path::ClassPath;

pub(super) struct ClassChange {
    pub simple_name: String,
    pub is_value: bool,
    /// Absent if there is no regular twin.
    old: Option<Facts>,
    new: Facts,
}

struct Facts {
    flags: Vec<&'static str>,
    strict_fields: Vec<String>,
    loadable: Vec<String>,
    size: usize,
}

impl ClassChange {
    pub fn growth(&self) -> i64 {
        self.new.size as i64 - self.old.as_ref().map_or(0, |old| old.size as i64)
    }
}

impl Facts {
    fn of(class: &ClassFile, size: usize) -> Result<Self> {
        let is_class = !class.flags().contains(Flags::INTERFACE);
        let flags = [
            (is_class && !class.is_value_class(), "identity"),
            (class.is_value_class(), "value"),
            (class.flags().contains(Flags::FINAL), "final"),
            (is_class && class.flags().contains(Flags::ABSTRACT), "abstract"),
            (class.version().is_preview(), "preview"),
        ];
        let strict = class.fields()?.into_iter().filter(|field| field.is(Flags::STRICT));
        Ok(Self {
            flags: flags.into_iter().filter_map(|(is_set, name)| is_set.then_some(name)).collect(),
            strict_fields: strict.map(|field| field.name.to_owned()).collect(),
            loadable: class
                .loadable_descriptors()?
                .into_iter()
                .map(descriptor::simple_name)
                .collect(),
            size,
        })
    }
}

/// The overlays' classes, by module and source file.
pub(super) fn by_source(path: &ClassPath) -> Result<HashMap<(String, String), Vec<ClassChange>>> {
    let mut changes = HashMap::<_, Vec<_>>::new();
    for preview in path.overlay_classes()? {
        let old =
            path.twin(&preview)?.map(|twin| twin.inspect(|it| Facts::of(it, twin.bytes.len())));
        let old = old.transpose()?;
        preview.inspect(|class| {
            let simple_name = class.name().rsplit('/').next().unwrap_or_default().to_owned();
            let new = Facts::of(class, preview.bytes.len())?;
            let of_file =
                changes.entry((preview.unit.name.clone(), class.source_path()?)).or_default();
            of_file.push(ClassChange { simple_name, is_value: class.is_value_class(), old, new });
            of_file.sort_by(|a, b| a.simple_name.cmp(&b.simple_name));
            Ok(())
        })?;
    }
    Ok(changes)
}

pub(super) fn table(classes: &[ClassChange]) -> Markup {
    html! {
        @if !classes.is_empty() {
            table.classes {
                thead { tr {
                    @for title in ["Class file", "Flags", "Strict fields", "LoadableDescriptors", "Size"] {
                        th scope="col" { (title) }
                    }
                } }
                tbody { @for class in classes { (row(class)) } }
            }
        }
    }
}

fn row(class: &ClassChange) -> Markup {
    let ClassChange { simple_name, old, new, .. } = class;
    let old_flags = old.as_ref().map_or(&[][..], |old| &old.flags);
    html! {
        tr {
            th scope="row" { (simple_name) }
            td {
                @for flag in old_flags.iter().filter(|it| !new.flags.contains(it)) { del { (flag) } " " }
                @for flag in &new.flags {
                    @if old_flags.contains(flag) { (flag) } @else { ins { (flag) } } " "
                }
            }
            td { (new.strict_fields.join(", ")) }
            td { (new.loadable.join(", ")) }
            td {
                @match old {
                    Some(old) => { (old.size) " → " (new.size) " B" }
                    None => { (new.size) " B, preview only" }
                }
            }
        }
    }
}
