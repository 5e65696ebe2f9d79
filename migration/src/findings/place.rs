//! Finds the source file and the line of a finding.

use std::path::{Path, PathBuf};

use previewgen_classfile::{ClassFile, Member, descriptor};
use previewgen_gensrc::Outline;

use super::{Code, Finding};
use crate::unit::Unit;
use crate::{Result, dotted};

/// Where a finding lies.
#[derive(Clone)]
pub(crate) struct Place {
    pub file: String,
    pub line: Option<u32>,
    module: String,
    class: String,
}

impl Place {
    pub fn line(unit: &Unit, class: &ClassFile, line: Option<u32>) -> Result<Self> {
        let path = class.source_path()?;
        let file = match origin(unit, &path) {
            Some(origin) => Self::shortest(&origin),
            None => format!("{}/{path}", unit.name),
        };
        Ok(Self { file, line, module: unit.name.clone(), class: dotted(class.name()) })
    }

    /// A class file does not record the line of its declaration. Without the source, that of the
    /// first constructor is the nearest.
    pub fn declaration(unit: &Unit, class: &ClassFile) -> Result<Self> {
        let path = class.source_path()?;
        let generated = unit.built.map(|module| module.generated_dir.join(&path));
        let source =
            generated.into_iter().chain(origin(unit, &path)).find_map(|it| std::fs::read(it).ok());
        let mut line = source.and_then(|source| declaration_line(&source, class.name()));
        for constructor in class.methods()?.iter().filter(|method| method.is_constructor()) {
            line = line.or(constructor.code()?.and_then(|code| Some(code.lines()?.0)));
        }
        Self::line(unit, class, line)
    }

    /// A file of a JAR or folder that is wrong as a whole.
    pub fn entry(unit: &Unit, entry: &str, class: &str) -> Self {
        let file = format!("{}/{entry}", Self::shortest(&unit.path));
        Self { file, line: None, module: unit.name.clone(), class: dotted(class) }
    }

    /// A path as the user would type it.
    pub fn shortest(path: &Path) -> String {
        let here = std::env::current_dir().unwrap_or_default();
        path.strip_prefix(here).unwrap_or(path).display().to_string()
    }

    pub fn finding(self, code: Code, reason: String, fix: impl Into<String>) -> Finding {
        let Self { file, line, module, class } = self;
        let (severity, about, fix) = (code.severity(), class.clone(), fix.into());
        Finding { severity, file, line, code, module, class, about, reason, fix, accepted: None }
    }
}

/// The user's own copy of a source: one of the overlay's, or one that lies in the same root.
fn origin(unit: &Unit, path: &str) -> Option<PathBuf> {
    let sources = &unit.built?.sources;
    if let Some(source) = sources.iter().find(|source| source.path == path) {
        return Some(source.origin.clone()).filter(|file| file.is_file());
    }
    let roots =
        sources.iter().filter_map(|it| it.origin.ancestors().nth(it.path.split('/').count()));
    let mut roots: Vec<_> = roots.collect();
    roots.dedup();
    roots.iter().map(|root| root.join(path)).find(|file| file.is_file())
}

fn declaration_line(source: &[u8], class: &str) -> Option<u32> {
    let wanted = class.rsplit('/').next()?.replace('$', ".");
    let outline = Outline::new(source);
    let declared = outline.types().iter().find(|it| it.name.replace('$', ".") == wanted)?;
    declared.line.try_into().ok()
}

/// A member as people write it: `x`, `Point(int, int)` or `getX()`.
pub(crate) fn describe(class: &str, member: &Member) -> String {
    if !member.descriptor.starts_with('(') {
        return member.name.to_owned();
    }
    let simple = class.rsplit(['/', '$']).next().unwrap_or(class);
    let name = if member.is_constructor() { simple } else { member.name };
    let parameters = descriptor::parameters(member.descriptor).map(descriptor::simple_name);
    format!("{name}({})", parameters.collect::<Vec<_>>().join(", "))
}
