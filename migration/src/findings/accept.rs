//! Findings that the user has looked at and accepts.

use globset::Glob;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Code, Finding};

/// An `[[accept]]` table of `previewgen.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accept {
    pub code: Code,
    /// The classes in which the findings lie.
    pub class: Option<Glob>,
    /// The preview classes that cause them.
    pub about: Option<Glob>,
    #[serde(deserialize_with = "reason")]
    pub reason: String,
}

fn reason<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let reason = String::deserialize(input)?;
    if reason.trim().is_empty() {
        return Err(Error::custom("say in `reason` why the finding is acceptable"));
    }
    Ok(reason)
}

impl Accept {
    /// Marks the findings that this accepts, and tells whether there were any.
    pub(super) fn apply(&self, findings: &mut [Finding]) -> bool {
        let [class, about] = [&self.class, &self.about].map(|glob| {
            let matcher = glob.as_ref().map(Glob::compile_matcher);
            // A nested class may be spelled with a dot.
            move |name: &str| {
                matcher
                    .as_ref()
                    .is_none_or(|it| it.is_match(name) || it.is_match(name.replace('$', ".")))
            }
        });
        let mut is_used = false;
        for finding in findings {
            if finding.code == self.code && class(&finding.class) && about(&finding.about) {
                finding.accepted.get_or_insert_with(|| self.reason.clone());
                is_used = true;
            }
        }
        is_used
    }
}
