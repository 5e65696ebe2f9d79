//! The javac flags with which a module's regular classes were compiled.

use memchr::memmem::Finder;
use previewgen_classfile::{ClassFile, CompiledWith, Concatenation};
use rayon::prelude::*;

use crate::regular::Regular;
use crate::sources::PreviewSource;
use crate::{Error, Result};

/// The twins decide. Where they hold nothing from which to tell, the rest of the module does,
/// since an edit may add a file's first parameter or concatenation.
pub(super) fn of_regular_classes(
    regular: &Regular,
    sources: &[&PreviewSource],
) -> Result<Vec<String>> {
    let evidence = |name: &String, is_wanted: &dyn Fn(&[u8]) -> bool| {
        let Some(bytes) = regular.classes.read(name)?.filter(|bytes| is_wanted(bytes)) else {
            return Ok(CompiledWith::default());
        };
        let seen = ClassFile::parse(&bytes).and_then(|class| CompiledWith::of(&class));
        seen.map_err(Error::in_class(regular.classes.path(), name))
    };
    let mut seen = CompiledWith::default();
    for twin in sources.iter().flat_map(|source| regular.twins(source)) {
        seen = seen.merge(evidence(twin, &|_| true)?);
    }
    let is_class = |name: &&String| name.ends_with(".class") && !name.ends_with("-info.class");
    let classes: Vec<&String> = regular.names.iter().filter(is_class).collect();

    // A chain of `StringBuilder` calls proves little while some other class may use indy.
    if seen.concatenation <= Some(Concatenation::Inline) {
        let indy = Finder::new("makeConcat");
        let concatenation = classes.par_iter().find_map_first(|name| {
            let found = evidence(name, &|bytes| indy.find(bytes).is_some()).ok()?.concatenation;
            found.filter(|found| *found != Concatenation::Inline)
        });
        seen.concatenation = concatenation.or(seen.concatenation);
    }
    for name in classes {
        let CompiledWith { source_file, lines, variables, parameters, concatenation } = seen;
        if concatenation.is_some() && ![source_file, lines, variables, parameters].contains(&None) {
            break;
        }
        let more = evidence(name, &|_| true).unwrap_or_default();
        seen = CompiledWith {
            source_file: source_file.or(more.source_file),
            lines: lines.or(more.lines),
            variables: variables.or(more.variables),
            parameters: parameters.or(more.parameters),
            concatenation: concatenation.or(more.concatenation),
        };
    }
    Ok(spelled(seen))
}

/// What is unknown is left at javac's default.
fn spelled(seen: CompiledWith) -> Vec<String> {
    let debug = [
        seen.source_file.unwrap_or(true).then_some("source"),
        seen.lines.unwrap_or(true).then_some("lines"),
        seen.variables.unwrap_or(false).then_some("vars"),
    ];
    let debug: Vec<_> = debug.into_iter().flatten().collect();
    let debug = format!("-g:{}", if debug.is_empty() { "none".into() } else { debug.join(",") });
    let parameters = (seen.parameters == Some(true)).then_some("-parameters");
    let concatenation = match seen.concatenation {
        Some(Concatenation::Inline) => Some("-XDstringConcat=inline"),
        Some(Concatenation::Indy) => Some("-XDstringConcat=indy"),
        Some(Concatenation::IndyWithConstants) | None => None,
    };
    [debug].into_iter().chain(parameters.into_iter().chain(concatenation).map(Into::into)).collect()
}
