//! What each action prints, as text or JSON.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use jimage_overlay::{ByteOrder, Change, Entry, Error, Image, Mode};
use previewgen_pipeline::names::closest;
use previewgen_pipeline::report::counted;
use serde_json::json;

use super::Filter;
use crate::console::{Console, Format};

pub fn print(console: &Console, value: serde_json::Value, text: &str) -> Result<()> {
    if console.format() == Format::Json {
        return console.json(&value);
    }
    let mut out = console.out();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

pub fn info(image: &Image, preview: bool, console: &Console) -> Result<()> {
    let entries = Filter::default().select(image, preview)?;
    let mut modules: BTreeMap<&str, [u64; 3]> = BTreeMap::new();
    for entry in &entries {
        let [files, preview_files, bytes] = modules.entry(&entry.module).or_default();
        *files += 1;
        *preview_files += u64::from(entry.is_preview());
        *bytes += entry.size();
    }
    let count = |test: fn(&Entry) -> bool| entries.iter().filter(|entry| test(entry)).count();
    let (compressed, previews) = (count(|it| it.is_compressed()), count(|it| it.is_preview()));
    let (path, (major, minor)) = (image.path().display(), image.version());
    let order = if image.byte_order() == ByteOrder::Big { "big-endian" } else { "little-endian" };
    let (size, index, files) = (image.size(), image.index_size(), entries.len());

    let mut text = format!(
        "{path}\njimage {major}.{minor}, {order}, {size} bytes, {index} of them index\n\
         {} modules, {files} files: {previews} preview, {compressed} compressed\n\n   \
         files  preview       bytes  module\n",
        modules.len()
    );
    for (name, [files, previews, bytes]) in &modules {
        text += &format!("{files:8} {previews:8} {bytes:11}  {name}\n");
    }
    let modules = modules.iter().map(|(name, [files, previews, bytes])| {
        json!({"name": name, "files": files, "preview_files": previews, "bytes": bytes})
    });
    let value = json!({
        "path": path.to_string(), "version": format!("{major}.{minor}"), "byte_order": order,
        "bytes": size, "index_bytes": index, "files": files, "preview_files": previews,
        "compressed_files": compressed, "modules": modules.collect::<Vec<_>>(),
    });
    print(console, value, &text)
}

pub fn list(entries: &[Entry], long: bool, console: &Console) -> Result<()> {
    #[derive(serde::Serialize)]
    struct Row<'a> {
        module: &'a str,
        name: &'a str,
        bytes: u64,
        stored_bytes: u64,
        preview: bool,
    }
    let rows = entries.iter().map(|entry| Row {
        module: &entry.module,
        name: &entry.name,
        bytes: entry.size(),
        stored_bytes: entry.stored_size(),
        preview: entry.is_preview(),
    });
    if console.format() == Format::Json {
        return console.json(&rows.collect::<Vec<_>>());
    }
    let mut out = console.raw_out();
    for Row { module, name, bytes, stored_bytes, preview } in rows {
        if long {
            write!(out, "{bytes:9} {stored_bytes:9} {:7} ", if preview { "preview" } else { "" })?;
        }
        write_name(&mut out, module, name)?;
    }
    Ok(out.flush()?)
}

/// Writes one line, whatever the name holds.
fn write_name(out: &mut impl Write, module: &str, name: &str) -> std::io::Result<()> {
    let has_control = |text: &str| text.bytes().fold(false, |any, byte| any | (byte < b' '));
    if has_control(module) || has_control(name) {
        return writeln!(out, "{}/{}", module.escape_debug(), name.escape_debug());
    }
    [module, "/", name, "\n"].iter().try_for_each(|part| out.write_all(part.as_bytes()))
}

pub fn cat(image: &Image, full_name: &str, preview: bool, console: &Console) -> Result<()> {
    let split = full_name.trim_start_matches('/').split_once('/');
    let (module, name) = split.context("name a file as MODULE/FILE")?;
    let content = match preview {
        true => image.read(module, name, Mode::Preview)?,
        false => image.read_stored(module, name)?,
    };
    let Some(content) = content else {
        image.require_module(module)?;
        let is_preview_only = image.read(module, name, Mode::Preview)?.is_some();
        ensure!(!is_preview_only, "{full_name} exists only with --enable-preview");
        let entries = image.module_entries(module)?;
        let others = entries.iter().map(|entry| entry.name.as_str()).filter(|it| *it != name);
        let hint = closest(name, others).map(|name| format!("; did you mean {module}/{name}?"));
        bail!("{} has no {full_name}{}", image.path().display(), hint.unwrap_or_default());
    };
    let mut out = console.raw_out();
    out.write_all(&content)?;
    Ok(out.flush()?)
}

pub fn verify(path: &Path, console: &Console) -> Result<ExitCode> {
    match Image::open(path).and_then(|image| image.verify()) {
        Ok(files) => {
            let text = format!("{} is sound: {}\n", path.display(), counted(files, "file"));
            print(console, json!({"sound": true, "files": files}), &text)?;
            Ok(ExitCode::SUCCESS)
        }
        Err(error) if matches!(error, Error::Io { .. }) || is_no_jdk(path) => Err(error.into()),
        Err(fault) => {
            let value = json!({"sound": false, "fault": fault.to_string()});
            print(console, value, &format!("{fault}\n"))?;
            Ok(ExitCode::FAILURE)
        }
    }
}

fn is_no_jdk(path: &Path) -> bool {
    path.is_dir() && Image::path_in_jdk(path).is_none()
}

pub fn diff(
    old: &Image,
    new: &Image,
    filter: &Filter,
    preview: bool,
    console: &Console,
) -> Result<ExitCode> {
    let (before, after) = (filter.select(old, preview)?, filter.select(new, preview)?);
    filter.ensure_matched(before.len() + after.len() > 0, old)?;
    let (mut rows, mut text) = (Vec::new(), Vec::new());
    for difference in old.diff(&before, new, &after)? {
        let change = match difference.change {
            Change::Added => "added",
            Change::Removed => "removed",
            Change::Changed => "changed",
        };
        write!(text, "{change:8}")?;
        write_name(&mut text, &difference.module, &difference.name)?;
        rows.push(json!({"change": change, "module": difference.module, "name": difference.name}));
    }
    print(console, rows.into(), str::from_utf8(&text)?)?;
    Ok(if text.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
