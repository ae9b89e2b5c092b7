//! What a condition depends on.

use greenrot_jvm::parser::NodeExt;
use tree_sitter::Node;

use super::scope::Scope;
use crate::library;

/// Whether the condition reads something, but no local, parameter or instance field.
pub fn is_environment(scope: &Scope, condition: Node) -> bool {
    let (mut reads, mut reads_own) = (false, false);
    let mut pending = vec![condition];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "this" | "super" => reads_own = true,
            "identifier" => {
                reads = true;
                reads_own |= is_own_variable(scope, node.text(scope.source));
            }
            "method_invocation" | "field_access" => {
                reads = true;
                pending.extend(node.field("object").into_iter().chain(node.arguments()));
            }
            "method_reference" => pending.extend(node.parts().first()),
            _ => pending.extend(node.parts()),
        }
    }
    reads && !reads_own
}

fn is_own_variable(scope: &Scope, name: &str) -> bool {
    if scope.local(name).is_some() {
        return true;
    }
    if let Some((_, field)) = scope.field(name) {
        return !field.is_static;
    }
    // What is left is a class, a package, an import, or a field of a base class from a jar.
    let imports = &scope.context.hierarchy.file(scope.class.file).imports;
    name.starts_with(char::is_lowercase)
        && !["java", "javax", "jdk", "sun", "org", "com", "net", "io"].contains(&name)
        && !imports.iter().any(|import| import.path.rsplit('.').next() == Some(name))
}

/// Whether the compiler may know the condition's value, and so drop the code that it rules out.
pub fn may_be_constant(scope: &Scope, node: Node) -> bool {
    let parts = || node.parts().into_iter();
    let operator = || node.field("operator").map_or("", |operator| operator.kind());
    match node.kind() {
        "null_literal" | "class_literal" => false,
        "true" | "false" => true,
        "identifier" => match scope.local(node.text(scope.source)) {
            Some(local) => local.is_final,
            None => scope.field(node.text(scope.source)).is_none_or(|(_, field)| field.is_final),
        },
        "field_access" => true,
        "cast_expression" => node.field("value").is_some_and(|it| may_be_constant(scope, it)),
        "binary_expression" if !["&&", "||"].contains(&operator()) => {
            parts().all(|part| may_be_constant(scope, part))
        }
        "parenthesized_expression"
        | "unary_expression"
        | "binary_expression"
        | "ternary_expression" => parts().any(|part| may_be_constant(scope, part)),
        kind => kind.ends_with("_literal"),
    }
}

/// Whether a loop sleeps or reads the clock.
pub fn waits(repeat: Node, source: &str) -> bool {
    let mut waits = false;
    repeat.descend(|node| {
        waits |= node.kind() == "method_invocation" && library::reads_the_clock(node.name(source));
        !waits
    });
    waits
}
