//! Matching the names that users type, and suggesting one when there is no match.

use crate::{Error, Result};

pub fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?', '[', '{'])
}

pub(crate) fn require_module_name(name: &str) -> Result<&str> {
    let is_name = previewgen_classfile::is_module_name(name);
    is_name.then_some(name).ok_or_else(|| Error::NotAModuleName(name.into()))
}

/// The modules that a `--module` matches, which must be at least one.
pub fn matching_modules<'a>(
    pattern: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<Vec<&'a str>> {
    let glob = globset::Glob::new(pattern).map_err(previewgen_gensrc::Error::from)?;
    let glob = glob.compile_matcher();
    let matches: Vec<_> = known.clone().filter(|name| glob.is_match(name)).collect();
    if matches.is_empty() {
        return Err(Error::UnknownModule { name: pattern.into(), hint: hint(pattern, known) });
    }
    Ok(matches)
}

/// The choice that `word` is most likely a misspelling of, or else the last part of.
pub fn closest<'a>(word: &str, choices: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let distances = choices.map(|choice| {
        let whole = choice.to_lowercase();
        let last = whole.rsplit(['.', '$']).next().unwrap_or_default();
        let slips = |name: &str| strsim::osa_distance(&word, name);
        ((slips(&whole).min(slips(last)), slips(&whole)), choice)
    });
    let ((distance, _), choice) = distances.min()?;
    (distance <= (word.len() / 3).clamp(1, 4)).then_some(choice)
}

/// The end of a message about `word`, such as "; did you mean `java.base`?", or nothing.
pub fn hint<'a>(word: &str, choices: impl Iterator<Item = &'a str>) -> String {
    closest(word, choices).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
