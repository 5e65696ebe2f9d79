//! Classes in `--classes` that the JVM will ignore, refuse, or never get to.

use std::collections::{BTreeMap, HashMap};

use jimage_overlay::{Container, PREVIEW_PREFIX};
use previewgen_classfile::Version;
use rayon::prelude::*;

use crate::class_path::{ClassPath, MAJOR_OFFSET};
use crate::findings::Place;
use crate::unit::{Loaded, Unit};
use crate::{Code, Finding, Result, Severity, dotted};

pub(super) fn findings(path: &ClassPath) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let mut first_holders = HashMap::new();
    let has_entries = path.regular_units().any(|unit| !unit.is_jdk());
    for unit in path.regular_units().filter(|_| has_entries) {
        let names = unit.class_names()?;
        if !unit.is_jdk() {
            findings.extend(misplaced(unit)?);
            findings.extend(of_another_release(path, unit, &names)?);
            findings.extend(hidden(unit, &names, &first_holders)?);
        }
        for name in names {
            first_holders.entry(name).or_insert(unit);
        }
    }
    Ok(findings)
}

/// Such as "a.B" or "a.B and 2 more classes".
fn some_of(names: &[impl AsRef<str>]) -> String {
    let first = dotted(names[0].as_ref());
    match names.len() {
        1 => first,
        2 => format!("{first} and 1 more class"),
        count => format!("{first} and {} more classes", count - 1),
    }
}

fn preview_release(bytes: &[u8]) -> Option<u32> {
    let [minor, major] = *bytes.get(4..8)?.as_chunks().0 else { return None };
    let version = Version { major: u16::from_be_bytes(major), minor: u16::from_be_bytes(minor) };
    version.is_preview().then(|| u32::from(version.major) - MAJOR_OFFSET)
}

fn misplaced(unit: &Unit) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let container = Container::open(&unit.path)?;
    let overlay = container.overlay()?;
    let ignored: Vec<_> = overlay.names().filter_map(|name| name.strip_suffix(".class")).collect();
    if !ignored.is_empty() && unit.path.extension().is_none_or(|it| it != "jmod") {
        let reason = format!(
            "the JVM ignores {PREVIEW_PREFIX} outside a runtime image, so it runs the regular {}",
            some_of(&ignored)
        );
        let fix =
            "use the companion JAR of `previewgen run`, or make an image with `previewgen link`";
        let place =
            Place::entry(unit, &format!("{PREVIEW_PREFIX}{}.class", ignored[0]), ignored[0]);
        let mut finding = place.finding(Code::OverlayIgnored, reason, fix);
        if unit.descriptor()?.is_some() {
            // A module may be on its way into jlink, which honours the overlay.
            finding.severity = Severity::Warning;
        }
        findings.push(finding);
    }
    let mut versioned = Vec::new();
    for entry in container.names()? {
        if let Some((_, file)) =
            entry.strip_prefix("META-INF/versions/").and_then(|it| it.split_once('/'))
            && let Some(class) = file.strip_suffix(".class")
            && container.read(&entry)?.is_some_and(|bytes| preview_release(&bytes).is_some())
        {
            versioned.push((class.to_owned(), entry));
        }
    }
    if let Some((class, entry)) = versioned.first() {
        let classes = some_of(&versioned.iter().map(|(class, _)| class).collect::<Vec<_>>());
        let effect = match container.is_multi_release()? {
            true => "without --enable-preview the JVM throws UnsupportedClassVersionError",
            false => "the JVM ignores it here, and could not switch it off in a multi-release JAR",
        };
        let reason = format!("META-INF/versions holds a preview build of {classes}: {effect}");
        let fix = "take preview classes out, and use the companion JAR of `previewgen run`";
        findings.push(Place::entry(unit, entry, class).finding(
            Code::PreviewInVersions,
            reason,
            fix,
        ));
    }
    Ok(findings)
}

fn of_another_release(path: &ClassPath, unit: &Unit, names: &[String]) -> Result<Vec<Finding>> {
    let Some(own) = path.release else { return Ok(Vec::new()) };
    let releases = names.par_iter().map(|name| Ok(preview_release(&unit.listed(name)?.bytes)));
    let mut by_release = BTreeMap::<_, Vec<_>>::new();
    for (release, name) in releases.collect::<Result<Vec<_>>>()?.into_iter().zip(names) {
        if let Some(release) = release.filter(|&release| release != own) {
            by_release.entry(release).or_default().push(name);
        }
    }
    let findings = by_release.into_iter().map(|(release, classes)| {
        let reason = format!(
            "{} needs the preview features of Java {release}: JDK {own} throws UnsupportedClassVersionError",
            some_of(&classes)
        );
        let place = Place::entry(unit, &format!("{}.class", classes[0]), classes[0]);
        place.finding(Code::PreviewRelease, reason, format!("compile it with JDK {own}"))
    });
    Ok(findings.collect())
}

fn hidden(
    unit: &Unit,
    names: &[String],
    first_holders: &HashMap<String, &Unit>,
) -> Result<Vec<Finding>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for name in names.iter().filter(|name| !name.ends_with("package-info")) {
        let Some(earlier) = first_holders.get(name) else { continue };
        let (winner, loser) = (earlier.listed(name)?, unit.listed(name)?);
        let is_preview = |class: &Loaded| preview_release(&class.bytes).is_some();
        // A preview JAR in front of its regular one is how a class path is meant to be patched.
        let code = match (is_preview(&winner), is_preview(&loser)) {
            (false, true) => Code::PreviewHidden,
            (true, false) => continue,
            _ if winner.bytes == loser.bytes => continue,
            _ => Code::DuplicateClass,
        };
        let holder =
            if earlier.is_jdk() { earlier.name.clone() } else { Place::shortest(&earlier.path) };
        groups.entry((code, holder)).or_default().push(name);
    }
    let findings = groups.into_iter().map(|((code, earlier), classes)| {
        let (these, here) = (some_of(&classes), Place::shortest(&unit.path));
        let (reason, fix) = match code {
            Code::PreviewHidden => (
                format!("{earlier} comes first with a regular build of {these}, so the preview one never loads"),
                format!("put {here} before {earlier}"),
            ),
            _ => (
                format!("{earlier} comes first with other bytes for {these}, and hides this copy"),
                "keep one of the two".into(),
            ),
        };
        Place::entry(unit, &format!("{}.class", classes[0]), classes[0]).finding(code, reason, fix)
    });
    Ok(findings.collect())
}
