//! Depfiles, which tell Make and Ninja when previewgen must run again.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Error;
use crate::escape::{Position, word};
use crate::files::{replace_file, unless_absent};

/// Through this variable `previewgen.mk` hands over its settings, to get them back next time.
const SETTINGS_VARIABLE: &str = "PREVIEWGEN_SETTINGS";

/// A depfile and its target, the stamp, while their build runs.
pub struct Depfile {
    path: PathBuf,
    stamp: PathBuf,
    started: SystemTime,
}

impl Depfile {
    /// Removes the stamp, so that a build that fails or is killed is never up to date.
    pub fn begin(path: &Path, stamp: &Path) -> Result<Self, Error> {
        if path == stamp {
            return Err(Error::StampIsDepfile(path.into()));
        }
        word(stamp, Position::Target)?;
        // Made after the start, a folder inside a source root would look like an edit.
        for folder in [path, stamp].into_iter().filter_map(Path::parent) {
            fs_err::create_dir_all(folder)?;
        }
        unless_absent(fs_err::remove_file(stamp))?;
        Ok(Self { path: path.into(), stamp: stamp.into(), started: SystemTime::now() })
    }

    /// Lists `inputs`, which are files and folders, as prerequisites of the stamp, and makes it.
    pub fn finish(self, inputs: &[PathBuf], outputs: &[PathBuf]) -> Result<(), Error> {
        let here = std::env::current_dir()?;
        let mut names = BTreeSet::new();
        let mut has_later_edit = false;
        for input in inputs {
            let (name, modified) = nearest_existing(input);
            has_later_edit |= modified > self.started;
            names.insert(as_make_knows_it(name, &here).as_os_str());
        }

        let mut text = word(&self.stamp, Position::Target)?;
        text.push(b':');
        for name in &names {
            text.extend(b" \\\n ");
            text.extend(word(name.as_ref(), Position::Prerequisite)?);
        }
        text.push(b'\n');
        // With a rule of its own, a deleted input causes a rebuild, and not an error.
        for name in &names {
            text.extend(word(name.as_ref(), Position::Target)?);
            text.extend(b":\n");
        }
        if let Some(settings) = std::env::var_os(SETTINGS_VARIABLE) {
            let outputs = outputs.iter().map(|output| as_make_knows_it(output, &here));
            text.extend(record(settings.as_encoded_bytes(), outputs)?);
        }
        replace_file(&self.path, &text)?;

        let stamp = fs_err::File::create(&self.stamp)?;
        if has_later_edit {
            stamp.file().set_modified(self.started)?;
        }
        Ok(())
    }
}

/// What `previewgen.mk` checks besides the times: that no setting changed and no output is gone.
fn record<'a>(settings: &[u8], outputs: impl Iterator<Item = &'a Path>) -> Result<Vec<u8>, Error> {
    let mut text = [b"previewgen.recorded := ", settings, b"\n"].concat();
    for output in outputs {
        text.write_all(b"previewgen.output := ")?;
        text.write_all(&word(output, Position::Wildcard)?)?;
        text.write_all(b"\npreviewgen.lost += $(if $(wildcard $(previewgen.output)),,yes)\n")?;
    }
    Ok(text)
}

/// An input that does not exist is watched through the folder in which it would appear.
fn nearest_existing(path: &Path) -> (&Path, SystemTime) {
    let existing = path.ancestors().find_map(|it| Some((it, it.metadata().ok()?.modified().ok()?)));
    existing.unwrap_or((path, SystemTime::UNIX_EPOCH))
}

/// Make tells files apart by their spelling, and users' own rules use relative names.
fn as_make_knows_it<'a>(path: &'a Path, here: &Path) -> &'a Path {
    let is_misread = |rest: &Path| {
        let name = rest.as_os_str().as_encoded_bytes();
        matches!(name, [b'~' | b'-', ..]) || !name.contains(&b'/') && !name.contains(&b'.')
    };
    match path.strip_prefix(here) {
        Ok(rest) if rest.as_os_str().is_empty() => Path::new("."),
        // A folder such as `classes` may share its name with a phony target.
        Ok(rest) if !is_misread(rest) => rest,
        _ => path,
    }
}
