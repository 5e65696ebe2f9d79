//! Finds the source of a class by its name.

use std::collections::BTreeSet;

use crate::{Error, Outline, SourceFile, Sources, Type};

const MOST_SUGGESTIONS: usize = 3;

/// Where a class is declared.
#[derive(Clone, Debug)]
pub struct ClassSource {
    /// The file.
    pub file: SourceFile,
    /// The class's position among the [types](Outline::types) of that file.
    pub index: usize,
}

/// Finds a class such as `java.util.Map.Entry`, `java.util.Map$Entry` or `java.base/java.util.Map`
/// in some of `modules`.
///
/// # Errors
/// If there is no such class, with the nearest names; or if there are several.
pub fn find_class(sources: &Sources, modules: &[&str], name: &str) -> Result<ClassSource, Error> {
    let (modules, class) = match name.split_once('/') {
        Some((module, class)) if modules.contains(&module) => (&[module][..], class),
        _ => (modules, name),
    };
    let class = class.trim_end_matches(".java").replace('/', ".");
    let mut search = Search { class: &class, found: Vec::new(), seen: BTreeSet::new() };

    let flat = class.replace('$', ".");
    let ends = flat.match_indices('.').map(|(dot, _)| dot).chain([class.len()]);
    let files: Vec<_> = ends.map(|end| class[..end].replace('.', "/") + ".java").collect();
    for module in modules {
        for file in &files {
            sources.find(module, file)?.map_or(Ok(()), |file| search.look_in(&file))?;
        }
    }
    if search.found.is_empty() {
        // A class that is not public can be in any file of its package.
        for module in modules {
            for file in sources.list(module)?.files {
                let package = package_prefix(&file);
                let rest = class.strip_prefix(&package);
                if rest.is_some_and(|it| !it.contains('.') || it.starts_with(char::is_uppercase)) {
                    search.look_in(&file)?;
                }
                search.seen.insert(file.name().trim_end_matches(".java").replace('/', "."));
            }
        }
    }
    search.finish(name)
}

struct Search<'a> {
    class: &'a str,
    found: Vec<(ClassSource, Type)>,
    /// The names to draw suggestions from.
    seen: BTreeSet<String>,
}

impl Search<'_> {
    fn look_in(&mut self, file: &SourceFile) -> Result<(), Error> {
        let source = file.read_to_vec()?;
        for (index, declared) in Outline::new(&source).types().iter().enumerate() {
            let name = package_prefix(file) + &declared.name;
            if name.replace('$', ".") == self.class.replace('$', ".") {
                self.found.push((ClassSource { file: file.clone(), index }, declared.clone()));
            }
            self.seen.insert(name);
        }
        Ok(())
    }

    fn finish(mut self, name: &str) -> Result<ClassSource, Error> {
        if self.found.iter().any(|(_, declared)| !declared.is_local) {
            self.found.retain(|(_, declared)| !declared.is_local);
        }
        match &self.found[..] {
            [] => Err(Error::UnknownClass { name: name.into(), nearest: self.nearest() }),
            [(only, _)] => Ok(only.clone()),
            several => {
                let place = |(ClassSource { file, .. }, declared): &(_, Type)| {
                    format!("{}/{} ({file}:{})", file.module(), self.class, declared.line)
                };
                let choices = several.iter().map(place).collect();
                Err(Error::AmbiguousClass { name: name.into(), choices })
            }
        }
    }

    /// Names with a slip of the keys, or with the right simple name in another package.
    fn nearest(&self) -> Vec<String> {
        let wanted = self.class.replace('$', ".").to_lowercase();
        let simple = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
        let distance = |name: &String| {
            let name = name.to_lowercase();
            let slips = |a: &str, b: &str| {
                (a.len().abs_diff(b.len()) <= 2).then(|| strsim::osa_distance(a, b))
            };
            let whole = slips(&wanted, &name).filter(|&slips| slips <= 2);
            whole.or(slips(&simple(&wanted), &simple(&name)).filter(|&it| it <= 1).map(|it| it + 3))
        };
        let near: Vec<_> = self.seen.iter().filter_map(|it| Some((distance(it)?, it))).collect();
        let least = near.iter().map(|&(distance, _)| distance).min();
        let nearest = near.iter().filter(|&&(distance, _)| Some(distance) == least);
        nearest.map(|&(_, name)| name.clone()).take(MOST_SUGGESTIONS).collect()
    }
}

/// `java.util.` for `java/util/UUID.java`.
fn package_prefix(file: &SourceFile) -> String {
    file.name()[..file.name().rfind('/').map_or(0, |slash| slash + 1)].replace('/', ".")
}
