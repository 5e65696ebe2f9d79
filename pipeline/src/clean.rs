//! Removing what previewgen made, and nothing else.

use std::collections::BTreeSet;
use std::path::Path;

use crate::layout::Layout;
use crate::lock::Lock;
use crate::manifest::{Manifest, tidy};
use crate::names::matching_modules;
use crate::report::Reporter;
use crate::state::{LastRun, Stored};
use crate::{Result, derived, files};

/// Drops the modules that `patterns` match from BUILD, or all if there are none. Returns their
/// names. Outputs that the remaining modules shared with them are made again by the next run.
pub fn clean(build: &Path, patterns: &[String], reporter: &dyn Reporter) -> Result<Vec<String>> {
    let layout = Layout::new(tidy(build)?);
    if patterns.is_empty() && !layout.build.exists() {
        return Ok(Vec::new());
    }
    let lock = Lock::acquire(&layout, reporter)?;
    fs_err::create_dir_all(layout.scratch())?;
    let dropped = drop_modules(&layout, patterns, reporter);
    files::remove(&layout.scratch())?;
    if held_modules(&layout).is_empty() {
        files::remove(&layout.state)?;
        drop(lock);
        for folder in [layout.generated("M"), layout.preview("M"), layout.state.clone()] {
            files::remove_empty_parents(&folder, &layout.build);
        }
    }
    dropped
}

fn held_modules(layout: &Layout) -> BTreeSet<String> {
    let hosted = std::fs::read_dir(layout.hosted_states()).into_iter().flatten().flatten();
    let hosted = hosted.map(|entry| entry.file_name().to_string_lossy().into_owned());
    hosted.chain(Manifest::load(layout).claimed).collect()
}

fn drop_modules(
    layout: &Layout,
    patterns: &[String],
    reporter: &dyn Reporter,
) -> Result<Vec<String>> {
    let held = held_modules(layout);
    let mut dropped = if patterns.is_empty() { held.clone() } else { BTreeSet::new() };
    for pattern in patterns {
        let matches = matching_modules(pattern, held.iter().map(String::as_str))?;
        dropped.extend(matches.into_iter().map(String::from));
    }
    let mut manifest = Manifest::load(layout);
    files::remove(&LastRun::path(layout))?;
    // The shared outputs hold the dropped modules' classes, so they cannot stay.
    let is_in_derived_jdk = |module: &String| {
        let image = jimage_overlay::Image::open(layout.derived_jdk().join("lib/modules"));
        image.map_or(true, |image| image.require_module(module).is_ok())
    };
    if dropped == held || dropped.iter().any(is_in_derived_jdk) {
        derived::remove(layout)?;
    }
    manifest.keep_companions(layout, BTreeSet::new())?;
    for module in &dropped {
        let hosted = layout.for_hosted(module);
        let _lock = Lock::acquire(&hosted, reporter)?;
        for host in Manifest::load(&hosted).modules.into_values().filter_map(|it| it.host) {
            if host.into.is_dir() {
                jimage_overlay::pack_exploded(&host.into, &jimage_overlay::Overlay::new())?;
            }
        }
        let linked = layout.state.join("link").join(module);
        for folder in [layout.generated(module), layout.preview(module), linked, hosted.state] {
            files::discard(&folder, &layout.scratch())?;
        }
        manifest.modules.remove(module);
        manifest.claimed.remove(module);
    }
    manifest.save(layout)?;
    Ok(dropped.into_iter().collect())
}
