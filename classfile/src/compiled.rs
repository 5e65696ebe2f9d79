//! Which javac options a class shows.

use noak::reader::cpool::Item;

use crate::{ClassFile, Flags, Member, Op, Result, descriptor};

/// The values of `-XDstringConcat`, from the weakest evidence to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concatenation {
    /// A chain of `StringBuilder` calls, which a person could also have written.
    Inline,
    Indy,
    IndyWithConstants,
}

/// How classes were compiled. `None` means that they hold nothing from which to tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CompiledWith {
    /// `-g:source`
    pub source_file: Option<bool>,
    /// `-g:lines`
    pub lines: Option<bool>,
    /// `-g:vars`
    pub variables: Option<bool>,
    /// `-parameters`
    pub parameters: Option<bool>,
    pub concatenation: Option<Concatenation>,
}

impl CompiledWith {
    pub fn of(class: &ClassFile) -> Result<Self> {
        let mut seen = Self {
            source_file: Some(class.source_file()?.is_some()),
            concatenation: dynamic_concatenation(class)?,
            ..Self::default()
        };
        for method in class.methods()?.iter().filter(|method| !method.is(Flags::SYNTHETIC)) {
            let has_parameters = descriptor::parameters(method.descriptor).next().is_some();
            if has_parameters && !is_named_without_the_option(class, method) {
                seen.parameters = seen.parameters.max(Some(!method.parameter_names()?.is_empty()));
            }
            let Some(code) = method.code()? else { continue };
            seen.lines = seen.lines.max(Some(code.has("LineNumberTable")));
            let has_variables = code.has("LocalVariableTable");
            if has_variables || has_parameters || !method.is(Flags::STATIC) {
                seen.variables = seen.variables.max(Some(has_variables));
            }
            if seen.concatenation.is_none() && has_builder_chain(&code.ops()?) {
                seen.concatenation = Some(Concatenation::Inline);
            }
        }
        Ok(seen)
    }

    /// Adds the evidence of other classes from the same compilation.
    pub fn merge(self, other: Self) -> Self {
        Self {
            source_file: self.source_file.max(other.source_file),
            lines: self.lines.max(other.lines),
            variables: self.variables.max(other.variables),
            parameters: self.parameters.max(other.parameters),
            concatenation: self.concatenation.max(other.concatenation),
        }
    }
}

fn is_named_without_the_option(class: &ClassFile, method: &Member) -> bool {
    class.is_record() && method.is_constructor()
        || class.flags().contains(Flags::ENUM) && method.name == "valueOf"
}

fn dynamic_concatenation(class: &ClassFile) -> Result<Option<Concatenation>> {
    for item in class.parsed.pool().iter() {
        if let Item::InvokeDynamic(call) = item {
            match class.name_and_type(call.name_and_type.as_u16())?.0 {
                "makeConcatWithConstants" => return Ok(Some(Concatenation::IndyWithConstants)),
                "makeConcat" => return Ok(Some(Concatenation::Indy)),
                _ => {}
            }
        }
    }
    Ok(None)
}

/// Whether a new, empty builder is never stored, and its last `append` feeds `toString`.
fn has_builder_chain(ops: &[(u32, Op)]) -> bool {
    let calls = |op: &Op, name: &str| {
        matches!(op, Op::Invoke(_, to) if to.class == "java/lang/StringBuilder" && to.name == name
            && (name != "<init>" || to.descriptor == "()V"))
    };
    let mut is_open = false;
    ops.array_windows().any(|[(_, op), (_, next)]| {
        if calls(op, "<init>") || calls(op, "append") {
            let is_kept = matches!(next, Op::Store(_) | Op::PutField(_) | Op::PutStatic(_));
            is_open = (is_open || calls(op, "<init>")) && !is_kept;
        }
        is_open && calls(op, "append") && calls(next, "toString")
    })
}
