//! `previewgen candidates`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::bail;
use globset::Glob;
use previewgen_migration::{Blocked, Bytes, Candidate, Offer, Survey, offers, survey};
use previewgen_pipeline::Options;
use previewgen_pipeline::names::hint;
use serde_json::json;

use crate::console::{Console, Format};
use crate::options::BuildOptions;

/// List the classes that could be value classes, best first
///
/// Reads the regular classes of each --module, or else of --classes, or else of java.base.
#[derive(clap::Args)]
pub struct Args {
    /// Say what blocks this class, or what marking it would gain
    #[arg(long, value_name = "CLASS")]
    why: Option<String>,
    /// List at most this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    options: BuildOptions,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitCode> {
    let options = args.options.resolve(console)?;
    let project = super::check::unbuilt_project(&options)?;
    let wanted = pick(offers(&project)?, &options, args.why.is_some())?;
    let mut survey =
        survey(&project, &wanted, |name| args.why.iter().any(|it| is_named(name, it)))?;
    if let Some(class) = &args.why {
        explain(&survey, class, console)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (found, all) = (survey.candidates.len(), survey.classes.len());
    survey.candidates.truncate(args.limit.unwrap_or(found));
    if console.format() == Format::Json {
        console.json(&json!({ "classes": all, "candidates": survey.candidates }))?;
    } else {
        list(&survey.candidates, console)?;
        console.note(format!(
            "{found} of {all} classes could be value classes; --why CLASS explains one"
        ));
    }
    Ok(ExitCode::SUCCESS)
}

fn pick(
    offers: Vec<Offer>,
    options: &Options,
    is_for_one_class: bool,
) -> anyhow::Result<Vec<Offer>> {
    let mut entries = offers.iter().filter(|offer| !offer.is_jdk).cloned().peekable();
    if options.modules.is_empty() {
        return Ok(match entries.peek() {
            // A project's own classes come before its dependencies.
            Some(_) if options.project_name.is_some() && !is_for_one_class => {
                entries.take(1).collect()
            }
            Some(_) => entries.collect(),
            None => {
                offers.into_iter().filter(|it| is_for_one_class || it.name == "java.base").collect()
            }
        });
    }
    let mut picked = Vec::new();
    for pattern in &options.modules {
        let glob = Glob::new(pattern)?.compile_matcher();
        let matches = |it: &&Offer| {
            glob.is_match(&it.name) || glob.is_match(it.name.trim_end_matches(".jar"))
        };
        let named: Vec<_> = offers.iter().filter(matches).cloned().collect();
        match entries.peek().filter(|first| !first.has_descriptor) {
            _ if !named.is_empty() => picked.extend(named),
            // A class-path application has whatever name it is given.
            Some(first) => picked.push(first.clone()),
            None => bail!(
                "there is no module `{pattern}` in the JDK or in --classes{}",
                hint(pattern, offers.iter().map(|offer| offer.name.as_str()))
            ),
        }
    }
    Ok(picked)
}

fn list(candidates: &[Candidate], console: &Console) -> std::io::Result<()> {
    let mut out = console.out();
    if !candidates.is_empty() {
        writeln!(out, "score  object  field  strict  element  class (bytes saved, then notes)")?;
    }
    for candidate in candidates {
        let saved = candidate.bytes.map(|it| [it.object, it.field, it.strict_field, it.element]);
        let [object, field, strict, element] =
            saved.map_or(["-"; 4].map(String::from), |all| all.map(|it| it.saved().to_string()));
        let (score, class, notes) =
            (candidate.score, &candidate.class, notes(candidate).join(", "));
        let row = format!(
            "{score:5}  {object:>6}  {field:>5}  {strict:>6}  {element:>7}  {class}  {notes}"
        );
        writeln!(out, "{}", row.trim_end())?;
    }
    out.flush()
}

fn notes(candidate: &Candidate) -> Vec<String> {
    let uses = candidate.identity_uses.len();
    let notes = [
        (candidate.is_marked, "already marked".into()),
        (candidate.bytes.is_none(), "abstract".into()),
        (candidate.is_value_based, "value-based".into()),
        (candidate.has_equals_and_hash_code, "equals and hashCode".into()),
        (uses > 0, format!("identity uses: {uses}")),
        (candidate.breaks_serialization, "needs writeReplace".into()),
        (candidate.constructor_reads_fields, "constructor must read x, not this.x".into()),
        (!candidate.needs.is_empty(), format!("with {}", candidate.needs.join(" and "))),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}

/// A nested class may be spelled with a dot.
fn is_named(class: &str, name: &str) -> bool {
    class.replace('$', ".") == name.replace('$', ".")
}

fn explain(survey: &Survey, class: &str, console: &Console) -> anyhow::Result<()> {
    let candidate = survey.candidates.iter().find(|it| is_named(&it.class, class));
    let blocked = survey.blocked.first();
    let mut out = console.out();
    match (candidate, blocked) {
        (None, None) => {
            let names = survey.classes.iter().map(String::as_str);
            bail!("there is no class `{class}`{}", hint(class, names));
        }
        _ if console.format() == Format::Json => {
            return console.json(&json!({ "candidate": candidate, "blocked": blocked }));
        }
        (Some(candidate), _) => write_gains(&mut out, candidate)?,
        (_, Some(blocked)) => write_blockers(&mut out, blocked)?,
    }
    Ok(out.flush()?)
}

fn write_gains(out: &mut impl Write, candidate: &Candidate) -> std::io::Result<()> {
    writeln!(out, "{} could be a value class", candidate.class)?;
    for note in notes(candidate) {
        writeln!(out, "  {note}")?;
    }
    if let Some(bytes) = candidate.bytes {
        for (place, Bytes { regular, value }) in [
            ("an object", bytes.object),
            ("in a field", bytes.field),
            ("in a record or value class", bytes.strict_field),
            ("in an array", bytes.element),
        ] {
            writeln!(out, "  {place}: {regular} bytes now, {value} when marked")?;
        }
    }
    candidate
        .identity_uses
        .iter()
        .try_for_each(|it| writeln!(out, "  {}: {}", it.position(), it.reason))
}

fn write_blockers(out: &mut impl Write, blocked: &Blocked) -> std::io::Result<()> {
    writeln!(out, "{} cannot be a value class", blocked.class)?;
    for blocker in &blocked.blockers {
        let line = blocker.line.map(|line| format!(":{line}")).unwrap_or_default();
        writeln!(
            out,
            "  {}{line}: {}",
            blocker.file.as_ref().unwrap_or(&blocked.file),
            blocker.reason
        )?;
    }
    Ok(())
}
