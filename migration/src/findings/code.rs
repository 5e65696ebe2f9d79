//! The stable codes of findings.

use serde::{Deserialize, Serialize};

use super::Severity;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    FinalSubclass,
    FinalFieldWrite,
    MemberLost,
    Serialization,
    ApiDrift,
    SourceDrift,
    IdentityLock,
    IdentityWait,
    IdentityReference,
    IdentityCompare,
    IdentityHash,
    OverlayIgnored,
    PreviewInVersions,
    PreviewRelease,
    DuplicateClass,
    PreviewHidden,
}

impl Code {
    pub(crate) fn severity(self) -> Severity {
        match self {
            Self::ApiDrift
            | Self::SourceDrift
            | Self::IdentityCompare
            | Self::IdentityHash
            | Self::DuplicateClass => Severity::Warning,
            _ => Severity::Error,
        }
    }

    pub(crate) fn summary(self) -> &'static str {
        match self {
            Self::FinalSubclass => "A class extends one that is final in preview mode",
            Self::FinalFieldWrite => "Code writes a field that is final in preview mode",
            Self::MemberLost => "A preview class lacks a member of its regular twin",
            Self::Serialization => "The JVM refuses to serialize a class in preview mode",
            Self::ApiDrift => "A preview class's API differs from its regular twin's",
            Self::SourceDrift => "A preview class and its regular twin have different sources",
            Self::IdentityLock => "Code synchronizes on a value object",
            Self::IdentityWait => "Code calls wait or notify on a value object",
            Self::IdentityReference => "Code refers weakly to a value object",
            Self::IdentityCompare => "Code compares value objects with ==",
            Self::IdentityHash => "Code hashes a value object by identity",
            Self::OverlayIgnored => "The JVM ignores META-INF/preview in a JAR or folder",
            Self::PreviewInVersions => "A multi-release JAR holds preview classes",
            Self::PreviewRelease => "A preview class is for another JDK release",
            Self::DuplicateClass => "A class is on the path twice, with different bytes",
            Self::PreviewHidden => "An earlier entry of the path hides a preview class",
        }
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}
