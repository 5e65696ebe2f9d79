//! Field and method descriptors, such as `[I` and `(Ljava/lang/String;)V`.

/// The descriptors of a method's parameters.
pub fn parameters(method: &str) -> impl Iterator<Item = &str> {
    let mut rest = method.strip_prefix('(').unwrap_or_default();
    std::iter::from_fn(move || {
        let element = rest.trim_start_matches('[');
        let length = match element.bytes().next()? {
            b')' => return None,
            b'L' => element.find(';')? + 1,
            _ => 1,
        };
        let (first, later) = rest.split_at_checked(rest.len() - element.len() + length)?;
        rest = later;
        Some(first)
    })
}

/// The descriptor of a method's result. That of a field is returned as it is.
pub fn result(member: &str) -> &str {
    member.rsplit_once(')').map_or(member, |(_, result)| result)
}

/// The class that a descriptor names, unless it is a primitive or an array.
pub fn class(descriptor: &str) -> Option<&str> {
    descriptor.strip_prefix('L')?.strip_suffix(';')
}

/// How many stack slots or local variables a value takes.
pub fn slots(descriptor: &str) -> usize {
    match descriptor {
        "V" => 0,
        "J" | "D" => 2,
        _ => 1,
    }
}

/// The type as Java source spells it, without its package.
pub fn simple_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match element {
        "B" => "byte",
        "C" => "char",
        "D" => "double",
        "F" => "float",
        "I" => "int",
        "J" => "long",
        "S" => "short",
        "V" => "void",
        "Z" => "boolean",
        _ => class(element).and_then(|name| name.rsplit('/').next()).unwrap_or(element),
    };
    format!("{name}{}", "[]".repeat(descriptor.len() - element.len()))
}
