//! Depfiles, which tell Make and Ninja when previewgen must run again.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Error;
use crate::escape::{Position, word};
use crate::files::{replace_file, require_own, unless_absent};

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
        require_own(stamp, "stamp", |_| false)?;
        require_own(path, "depfile", |line| line.ends_with(b": \\\n") || line.ends_with(b":\n"))?;
        // Made after the start, a folder inside a source root would look like an edit.
        for folder in [path, stamp].into_iter().filter_map(Path::parent) {
            fs_err::create_dir_all(folder)?;
        }
        unless_absent(fs_err::remove_file(stamp))?;
        Ok(Self { path: path.into(), stamp: stamp.into(), started: SystemTime::now() })
    }

    /// Lists `inputs`, which are files and folders, as prerequisites of the stamp, and makes it.
    /// `jdk` is the home of the JDK whose files are among the inputs.
    pub fn finish(
        self,
        inputs: &[PathBuf],
        outputs: &[PathBuf],
        jdk: Option<&Path>,
    ) -> Result<(), Error> {
        let here = std::env::current_dir()?;
        let mut names = BTreeSet::new();
        let mut has_later_edit = false;
        for input in inputs {
            // An input that has just gone is watched through the folder that held it.
            let existing = input.ancestors().find_map(|path| Some((path, path.metadata().ok()?)));
            let Some((path, metadata)) = existing else { continue };
            has_later_edit |= metadata.modified()? > self.started;
            // As `src/.`, a folder is no phony target's namesake, and one rule can match all.
            let name = as_make_knows_it(path, &here);
            names.insert(
                if metadata.is_dir() { name.join(".") } else { name.into() }.into_os_string(),
            );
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
            if let Some(home) = jdk {
                // An empty pattern keeps Make from trying its built-in rules on each of them.
                text.extend(word(&as_make_knows_it(home, &here).join(""), Position::Target)?);
                text.extend(b"%:\n");
            }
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

/// Make tells files apart by their spelling, and users' own rules use relative names.
fn as_make_knows_it<'a>(path: &'a Path, here: &Path) -> &'a Path {
    let is_misread =
        |rest: &&Path| matches!(rest.as_os_str().as_encoded_bytes(), [b'~' | b'-', ..]);
    path.strip_prefix(here).ok().filter(|rest| !is_misread(rest)).unwrap_or(path)
}
