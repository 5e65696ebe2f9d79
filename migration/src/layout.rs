//! Predicts how HotSpot lays objects out with its default flags: compact headers and compressed
//! references. The rules were found by measuring, and a test compares them with the JVM.

use std::collections::HashMap;
use std::ops::Range;

use previewgen_classfile::{ClassFile, Flags, descriptor};
use serde::Serialize;

use crate::Result;
use crate::class_path::ClassPath;

const HEADER: u32 = 8;
const OBJECT_ALIGNMENT: u32 = 8;
const REFERENCE: Slot = Slot { size: 4, alignment: 4 };
const BYTE: Slot = Slot { size: 1, alignment: 1 };
/// A field that can change is flattened only if one instruction can write it.
const WIDEST_ATOMIC: u32 = 8;
/// The most bytes of flattened fields in one class.
const FLATTENING_BUDGET: u32 = 1024;
/// The JVM gives these no null marker, and so no flat form.
const NEVER_FLAT: [&str; 2] = ["java/lang/Long", "java/lang/Double"];
const DEEPEST_NESTING: usize = 100;

/// Heap bytes without and with the marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Bytes {
    pub regular: u32,
    pub value: u32,
}

impl Bytes {
    pub fn saved(self) -> i64 {
        i64::from(self.regular) - i64::from(self.value)
    }
}

/// What one instance costs, by where it is kept. A field or element includes the object that it
/// points to, and the regular figures include the objects that flatten into the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Prediction {
    pub object: Bytes,
    /// A field of an ordinary class in the overlay.
    pub field: Bytes,
    /// A field of a record or value class in the overlay.
    pub strict_field: Bytes,
    pub element: Bytes,
}

#[derive(Clone, Copy)]
struct Slot {
    size: u32,
    alignment: u32,
}

/// How a class is compiled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Build {
    Regular,
    /// With `--enable-preview`, so that it knows which of its fields hold value classes.
    Preview,
    Value,
}

#[derive(Clone, Default)]
pub(crate) struct Layout {
    /// The bytes in use after the header, in order.
    taken: Vec<Range<u32>>,
    alignment: u32,
    has_flat_form: bool,
    /// Each flattened field's class, and the bytes that the field's object took without preview.
    pub flattened: Vec<(String, u32)>,
    /// What the flattened fields' objects would take in preview mode.
    pub spared: u32,
}

impl Layout {
    fn end(&self) -> u32 {
        self.taken.last().map_or(HEADER, |last| last.end)
    }

    pub fn size(&self) -> u32 {
        self.end().next_multiple_of(OBJECT_ALIGNMENT)
    }

    /// Puts a field into the smallest gap that fits, or else at the end.
    fn place(&mut self, slot: Slot) {
        let starts = std::iter::once(HEADER).chain(self.taken.iter().map(|it| it.end));
        let gaps = starts.zip(&self.taken).map(|(start, next)| start..next.start);
        let fitting =
            gaps.filter(|gap| gap.start.next_multiple_of(slot.alignment) + slot.size <= gap.end);
        let best = fitting.min_by_key(|gap| (gap.len(), std::cmp::Reverse(gap.start)));
        let start = best.map_or(self.end(), |gap| gap.start).next_multiple_of(slot.alignment);
        let at = self.taken.partition_point(|it| it.start < start);
        self.taken.insert(at, start..start + slot.size);
        self.alignment = self.alignment.max(slot.alignment);
    }

    /// The room that an object of this class takes inside another, if it can lie there.
    fn flat(&self, is_strict: bool) -> Option<Slot> {
        let size = self.end() - HEADER;
        let atomic = size.next_power_of_two();
        match is_strict {
            _ if !self.has_flat_form => None,
            true => Some(Slot { size, alignment: self.alignment }),
            false => (atomic <= WIDEST_ATOMIC).then_some(Slot { size: atomic, alignment: atomic }),
        }
    }

    fn absorbed(&self) -> u32 {
        self.flattened.iter().fold(0, |sum, (_, bytes)| sum.saturating_add(*bytes))
    }
}

pub(crate) struct Layouts<'p> {
    path: &'p ClassPath<'p>,
    known: HashMap<(String, Build), Layout>,
    /// The classes that are being laid out, the outermost first.
    open: Vec<String>,
}

impl<'p> Layouts<'p> {
    pub fn new(path: &'p ClassPath<'p>) -> Self {
        Self { path, known: HashMap::new(), open: Vec::new() }
    }

    pub fn predict(&mut self, class: &ClassFile) -> Result<Prediction> {
        let value = self.of(class, Build::Value)?;
        let regular = self.of(class, Build::Regular)?.size().saturating_add(value.absorbed());
        let held = |is_strict| Bytes {
            regular: regular.saturating_add(REFERENCE.size),
            value: value.flat(is_strict).map_or(REFERENCE.size + value.size(), |slot| slot.size),
        };
        let object = Bytes { regular, value: value.size() };
        Ok(Prediction {
            object,
            field: held(false),
            strict_field: held(true),
            element: held(false),
        })
    }

    /// The layout that a class would have if it were compiled this way.
    pub fn of(&mut self, class: &ClassFile, build: Build) -> Result<Layout> {
        if self.open.len() == DEEPEST_NESTING {
            return Ok(Layout::default());
        }
        self.open.push(class.name().to_owned());
        let layout = self.arrange(class, build);
        self.open.pop();
        layout
    }

    fn arrange(&mut self, class: &ClassFile, build: Build) -> Result<Layout> {
        let above = class.super_name().map(|name| self.named(name, build)).transpose()?;
        let mut layout = Layout { has_flat_form: false, ..above.flatten().unwrap_or_default() };
        let is_strict = build == Build::Value || class.is_record();
        let (mut slots, mut references, mut budget) = (Vec::new(), 0, FLATTENING_BUDGET);
        for field in class.fields()?.iter().filter(|field| !field.is(Flags::STATIC)) {
            let primitive = |size| Some(Slot { size, alignment: size });
            let slot = match (field.descriptor, descriptor::class(field.descriptor)) {
                ("J" | "D", _) => primitive(8),
                ("I" | "F", _) => primitive(4),
                ("S" | "C", _) => primitive(2),
                ("B" | "Z", _) => primitive(1),
                (_, Some(held)) if build != Build::Regular && !field.is(Flags::VOLATILE) => {
                    self.flatten(held, is_strict, &mut budget, &mut layout)?
                }
                _ => None,
            };
            references += usize::from(slot.is_none());
            slots.extend(slot);
        }
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.size));
        // In a value class, references come before the small fields.
        let is_before = |slot: &Slot| build != Build::Value || slot.size >= REFERENCE.size;
        let at = slots.partition_point(is_before);
        slots.splice(at..at, std::iter::repeat_n(REFERENCE, references));
        slots.into_iter().for_each(|slot| layout.place(slot));

        let is_concrete_value = build == Build::Value && !class.flags().contains(Flags::ABSTRACT);
        if is_concrete_value && !NEVER_FLAT.contains(&class.name()) {
            layout.place(BYTE);
            layout.has_flat_form = true;
        }
        Ok(layout)
    }

    fn flatten(
        &mut self,
        held: &str,
        is_strict: bool,
        budget: &mut u32,
        holder: &mut Layout,
    ) -> Result<Option<Slot>> {
        if !self.is_value(held)? {
            return Ok(None);
        }
        let Some(value) = self.named(held, Build::Value)? else { return Ok(None) };
        let Some(slot) = value.flat(is_strict).filter(|slot| slot.size <= *budget) else {
            return Ok(None);
        };
        *budget -= slot.size;
        let regular = self.named(held, Build::Regular)?.map_or(0, |layout| layout.size());
        holder.flattened.push((held.into(), regular.saturating_add(value.absorbed())));
        holder.spared += value.size();
        Ok(Some(slot))
    }

    fn is_value(&self, name: &str) -> Result<bool> {
        let class =
            self.path.find(name)?.filter(|class| class.unit.is_overlay || !class.unit.is_jdk());
        class.map_or(Ok(false), |class| class.inspect(|it| Ok(it.is_value_class())))
    }

    /// The layout of a class on the path, as a part of one that is built this way. There is none
    /// for a class that would lie inside itself.
    fn named(&mut self, name: &str, whole: Build) -> Result<Option<Layout>> {
        let key = (name.to_owned(), whole);
        if name == "java/lang/Object" || self.open.contains(&key.0) {
            return Ok(None);
        }
        if let Some(known) = self.known.get(&key) {
            return Ok(Some(known.clone()));
        }
        let Some(class) = self.path.find(name)? else { return Ok(None) };
        let layout = class.inspect(|class| {
            let build = match whole {
                Build::Preview if class.is_value_class() => Build::Value,
                Build::Preview if !class.version().is_preview() => Build::Regular,
                _ => whole,
            };
            self.of(class, build)
        })?;
        self.known.insert(key, layout.clone());
        Ok(Some(layout))
    }
}
