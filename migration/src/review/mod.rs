//! One self-contained HTML page for reviewing an overlay. It has no script.

mod classes;
mod sides;

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use rayon::prelude::*;

use self::classes::ClassChange;
use crate::class_path::ClassPath;
use crate::{Finding, Project, Report, Result, Severity};

/// With more files than this they start folded, so that the browser has little to lay out.
const MOST_UNFOLDED: usize = 100;

/// A source file to show. `None` means that it does not exist on that side.
pub struct ReviewedFile<'a> {
    pub module: &'a str,
    /// Relative to the module.
    pub path: &'a str,
    pub old: Option<&'a [u8]>,
    pub new: Option<&'a [u8]>,
}

struct Section<'a> {
    file: &'a ReviewedFile<'a>,
    classes: Vec<ClassChange>,
}

/// The page for these files, with the classes built from them and the report's findings.
/// `old_label` names the left side.
pub fn review_page(
    project: &Project,
    files: &[ReviewedFile],
    old_label: &str,
    report: &Report,
) -> Result<String> {
    let mut changes = classes::by_source(&ClassPath::open(project)?)?;
    let mut modules = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        let classes =
            changes.remove(&(file.module.to_owned(), file.path.to_owned())).unwrap_or_default();
        modules.entry(file.module).or_default().push(Section { file, classes });
    }
    let is_open = files.len() <= MOST_UNFOLDED;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Preview overlay review" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { "Preview overlay review" }
                    nav { a href="#findings" { "Findings" } a href="#module-0" { "Sources" } }
                }
                main {
                    (summary(&modules, report))
                    (findings(report))
                    @for (number, (name, sections)) in modules.iter().enumerate() {
                        h2 id={ "module-" (number) } tabindex="-1" { (name) }
                        @let parts: Vec<_> = sections.par_iter().map(|it| section(it, old_label, is_open)).collect();
                        @for part in parts { (part) }
                    }
                    @if modules.is_empty() { p #module-0 { "No source differs." } }
                }
            }
        }
    };
    Ok(page.into_string())
}

fn summary(modules: &BTreeMap<&str, Vec<Section>>, report: &Report) -> Markup {
    html! {
        table.summary {
            thead { tr {
                @for title in ["Module", "Files", "Classes", "Value classes", "Size change", "Errors", "Warnings"] {
                    th scope="col" { (title) }
                }
            } }
            tbody { @for (number, (name, sections)) in modules.iter().enumerate() {
                @let classes = || sections.iter().flat_map(|section| &section.classes);
                @let found = |severity| report.findings.iter().filter(|it| it.module == *name && it.severity == severity).count();
                tr {
                    th scope="row" { a href={ "#module-" (number) } { (name) } }
                    td { (sections.len()) }
                    td { (classes().count()) }
                    td { (classes().filter(|class| class.is_value).count()) }
                    td { (format!("{:+} B", classes().map(ClassChange::growth).sum::<i64>())) }
                    td { (found(Severity::Error)) }
                    td { (found(Severity::Warning)) }
                }
            } }
        }
    }
}

fn findings(report: &Report) -> Markup {
    let list = |findings: &[Finding]| {
        html! {
            ul.findings { @for finding in findings {
                li {
                    span class={ "badge " (finding.severity) } { (finding.severity) } " "
                    code { (finding.code) } " " code.place { (finding.position()) }
                    p { (finding.reason) "." }
                    @match &finding.accepted {
                        Some(reason) => p.quiet { "Accepted: " (reason) },
                        None => p.quiet { "Fix: " (finding.fix) "." },
                    }
                }
            } }
        }
    };
    html! {
        h2 #findings tabindex="-1" { "Findings" }
        @if report.findings.is_empty() {
            p.quiet { "None, in " (report.classes) " classes." }
        } @else {
            details open[report.findings.len() <= MOST_UNFOLDED] {
                summary { "Errors: " (report.errors) ", warnings: " (report.warnings) }
                (list(&report.findings))
            }
        }
        @if !report.accepted.is_empty() {
            details { summary { "Accepted: " (report.accepted.len()) } (list(&report.accepted)) }
        }
    }
}

fn section(section: &Section, old_label: &str, is_open: bool) -> Markup {
    let values = section.classes.iter().filter(|class| class.is_value);
    html! {
        details.file open[is_open] {
            summary {
                code { (section.file.path) }
                @for class in values { " " span.badge { "value " (class.simple_name) } }
            }
            (sides::table(section.file, old_label))
            (classes::table(&section.classes))
        }
    }
}
