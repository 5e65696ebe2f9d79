//! What one class's code does that may rely on identity, or that changes a field.

use previewgen_classfile::{ClassFile, Flags, Invocation, Member, Op, Reference};

use super::trace::{THIS, UNRELATED};
use super::tracked::Source;
use super::{Graph, Trace, Tracked, UseKind};
use crate::Result;
use crate::index::{ClassId, FieldId};

/// A possible use, which depends on what fields turn out to hold.
pub(super) struct Suspect {
    /// Absent for a map's key, where it depends on the map.
    pub kind: Option<UseKind>,
    pub subject: Vec<Source>,
    /// The map, or the other side of a comparison.
    pub other: Vec<Source>,
    pub class: ClassId,
    pub method: (String, String),
    pub line: Option<u32>,
}

#[derive(Default)]
pub(super) struct Facts {
    pub suspects: Vec<Suspect>,
    pub stores: Vec<(FieldId, ClassId, Source)>,
    pub writes: Vec<(FieldId, (ClassId, Option<u32>))>,
}

/// What an instruction may do with an object's identity.
enum Role {
    /// To its first operand.
    First(UseKind),
    /// To its second operand.
    Second(UseKind),
    Compares,
    PutsKey,
    Stores(FieldId),
}

fn role(tracked: &Tracked, op: &Op) -> Option<Role> {
    match op {
        Op::Lock => Some(Role::First(UseKind::Lock)),
        Op::CompareReferences(_) => Some(Role::Compares),
        Op::PutField(field) | Op::PutStatic(field) => tracked.opaque_field(field).map(Role::Stores),
        Op::Invoke(kind, method) => role_of_call(*kind, method),
        _ => None,
    }
}

fn role_of_call(kind: Invocation, method: &Reference) -> Option<Role> {
    let takes_object = method.descriptor.starts_with("(Ljava/lang/Object;");
    Some(match (method.class, method.name) {
        (_, "wait" | "notify" | "notifyAll")
            if kind != Invocation::Static
                && ["()V", "(J)V", "(JI)V"].contains(&method.descriptor)
                && (method.name == "wait" || method.descriptor == "()V") =>
        {
            Role::First(UseKind::Wait)
        }
        ("java/lang/System", "identityHashCode") => Role::First(UseKind::Hash),
        ("java/util/Objects", "toIdentityString") => Role::First(UseKind::Hash),
        ("java/util/Objects", "requireIdentity") => Role::First(UseKind::RequireIdentity),
        ("java/lang/ref/Cleaner", "register") => Role::Second(UseKind::Cleaner),
        (
            "java/lang/ref/WeakReference"
            | "java/lang/ref/SoftReference"
            | "java/lang/ref/PhantomReference",
            "<init>",
        ) => Role::Second(UseKind::Reference),
        (_, "put" | "putIfAbsent" | "compute" | "computeIfAbsent" | "merge" | "add")
            if kind != Invocation::Static && takes_object =>
        {
            Role::PutsKey
        }
        _ => return None,
    })
}

pub(super) fn facts(tracked: &Tracked, id: ClassId, class: &ClassFile) -> Result<Facts> {
    let mut facts = Facts::default();
    for method in class.methods()? {
        let Some(code) = method.code()? else { continue };
        let graph = Graph::new(code)?;
        let mut roles = Vec::new();
        for (at, (_, op)) in graph.ops.iter().enumerate() {
            roles.extend(role(tracked, op).map(|role| (at, role)));
            if let Op::PutField(field) = op
                && !(method.is_constructor() && field.class == class.name())
            {
                facts
                    .writes
                    .extend(tracked.index.field(field).map(|it| (it, (id, graph.line(at)))));
            }
        }
        if !roles.is_empty() {
            facts.add(id, &method, &graph, &Trace::new(&graph, &method, tracked)?, roles);
        }
    }
    Ok(facts)
}

impl Facts {
    fn add(
        &mut self,
        class: ClassId,
        method: &Member,
        graph: &Graph,
        trace: &Trace,
        roles: Vec<(usize, Role)>,
    ) {
        let calls = |at: usize, names: &[&str]| matches!(graph.op(at), Op::Invoke(_, called) if names.contains(&called.name));
        let is_aware = (0..graph.ops.len()).any(|at| calls(at, &["hasIdentity", "isValue"]));
        for (at, role) in roles {
            let (first, second) = (trace.operands[at].first, trace.operands[at].second);
            let mut suspect = |kind, subject, other| {
                if subject & !UNRELATED != 0 && !is_aware {
                    let (subject, other) = (trace.sources(subject), trace.sources(other));
                    let method = (method.name.to_owned(), method.descriptor.to_owned());
                    self.suspects.push(Suspect {
                        kind,
                        subject,
                        other,
                        class,
                        method,
                        line: graph.line(at),
                    });
                }
            };
            match role {
                Role::First(kind) => suspect(Some(kind), first, 0),
                Role::Second(kind) => suspect(Some(kind), second, 0),
                Role::PutsKey if first & !UNRELATED != 0 => suspect(None, second, first),
                Role::PutsKey => {}
                Role::Compares => {
                    // As a shortcut before comparing contents, `==` means the same in both modes.
                    const BY_CONTENT: &[&str] = &["equals", "compareTo", "compare"];
                    let compares_again = |later: usize| {
                        let again = trace.operands[later];
                        calls(later, BY_CONTENT) && again.first | again.second == first | second
                    };
                    let is_own = BY_CONTENT.contains(&method.name) && !method.is(Flags::STATIC);
                    let is_shortcut = is_own && (first | second) & THIS != 0
                        || (at..graph.ops.len()).take(64).any(compares_again);
                    if !is_shortcut {
                        let (known, other) =
                            if first == 0 { (second, first) } else { (first, second) };
                        suspect(Some(UseKind::Compare), known, other);
                    }
                }
                Role::Stores(field) => {
                    let stored =
                        if matches!(graph.op(at), Op::PutStatic(_)) { first } else { second };
                    self.stores.extend(
                        trace.sources(stored & !UNRELATED).into_iter().map(|it| (field, class, it)),
                    );
                }
            }
        }
    }
}
