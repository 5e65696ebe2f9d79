//! SARIF 2.1.0, which code-scanning services read.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Finding, Report};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'$');

impl Report {
    pub fn sarif(&self) -> Value {
        let findings = || self.findings.iter().chain(&self.accepted);
        let codes: BTreeSet<_> = findings().map(|finding| finding.code).collect();
        let rules = codes.iter().map(|code| {
            json!({
                "id": code,
                "shortDescription": { "text": code.summary() },
                "defaultConfiguration": { "level": code.severity() },
            })
        });
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": {
                    "name": "previewgen",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": rules.collect::<Value>(),
                }},
                "results": findings().map(result).collect::<Value>(),
            }],
        })
    }
}

fn result(finding: &Finding) -> Value {
    let scheme = if Path::new(&finding.file).is_absolute() { "file://" } else { "" };
    let path = finding.file.replace(std::path::MAIN_SEPARATOR, "/");
    let uri = format!("{scheme}{}", utf8_percent_encode(&path, ESCAPED));
    let mut location = json!({ "artifactLocation": { "uri": uri } });
    if let Some(line) = finding.line.filter(|&line| line > 0) {
        location["region"] = json!({ "startLine": line });
    }
    let suppressions = finding
        .accepted
        .iter()
        .map(|reason| json!({ "kind": "external", "justification": reason }));
    json!({
        "ruleId": finding.code,
        "level": finding.severity,
        "message": { "text": format!("{}. Fix: {}.", finding.reason, finding.fix) },
        "locations": [{
            "physicalLocation": location,
            "logicalLocations": [{ "fullyQualifiedName": finding.class, "kind": "type" }],
        }],
        "suppressions": suppressions.collect::<Value>(),
    })
}
