//! Which modules' overlays each module is compiled against.

use std::collections::BTreeSet;

use memchr::memmem;

use super::Module;
use crate::ModuleKind;

/// The modules in rounds: each needs only modules of earlier rounds. A module comes with the
/// indexes of all that it needs, directly or not.
pub(super) fn rounds(modules: &[Module]) -> Vec<Vec<(usize, BTreeSet<usize>)>> {
    let direct = |user: usize| {
        let others = (0..modules.len()).filter(|other| *other != user);
        others.filter(|other| needs(&modules[user], &modules[*other])).collect()
    };
    let mut needed: Vec<BTreeSet<usize>> = (0..modules.len()).map(direct).collect();
    let (mut rounds, mut waiting) = (Vec::new(), BTreeSet::from_iter(0..modules.len()));
    while let Some(&first) = waiting.first() {
        let is_ready = |module: &usize| needed[*module].is_disjoint(&waiting);
        let mut ready: Vec<usize> = waiting.iter().copied().filter(is_ready).collect();
        if ready.is_empty() {
            // Class-path libraries may use each other. One sees the others' regular classes.
            needed[first].retain(|other| !waiting.contains(other));
            ready.push(first);
        }
        for module in &ready {
            let indirect: Vec<_> =
                needed[*module].iter().flat_map(|it| needed[*it].clone()).collect();
            needed[*module].extend(indirect);
            waiting.remove(module);
        }
        rounds.push(ready.into_iter().map(|module| (module, needed[module].clone())).collect());
    }
    rounds
}

fn needs(user: &Module, other: &Module) -> bool {
    let (Some(regular), Some(others)) = (&user.regular, &other.regular) else { return false };
    match (regular.kind, others.kind) {
        (ModuleKind::Plain, ModuleKind::Jdk) => true,
        (ModuleKind::Plain, _) => mentions(user, other),
        _ => regular.required.contains_key(&other.sources.name),
    }
}

/// Without a descriptor, a module needs those whose preview classes its own name.
fn mentions(user: &Module, other: &Module) -> bool {
    let stems = other.sources.files.iter().filter_map(|file| file.name.strip_suffix(".java"));
    let names: Vec<_> = stems.flat_map(|stem| [stem.into(), stem.replace('/', ".")]).collect();
    let has_name =
        |bytes: &[u8]| names.iter().any(|it| memmem::find(bytes, it.as_bytes()).is_some());
    let Some(regular) = &user.regular else { return false };
    user.sources.files.iter().any(|source| {
        let twins = regular.twins(source).filter_map(|twin| regular.classes.read(twin).ok()?);
        has_name(&source.preview) || twins.into_iter().any(|twin| has_name(&twin))
    })
}
