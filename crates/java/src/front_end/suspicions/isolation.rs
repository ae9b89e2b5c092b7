//! Tests that name nothing of the project, and so cannot notice any change to it.

use greenrot_jvm::parser::{NodeExt, annotations, simple_name};
use rustc_hash::FxHashSet;
use tree_sitter::Node;

use crate::front_end::scope::{Callee, Scope};

/// Classes of the JDK into which a project cannot hook its own code.
#[rustfmt::skip]
const CLOSED: [&str; 32] = [
    "String", "StringBuilder", "Math", "Integer", "Long", "Double", "Boolean", "Character", "Object", "Objects", "List", "ArrayList",
    "Map", "HashMap", "Set", "HashSet", "Arrays", "Collections", "Optional", "Stream", "IntStream", "Collectors", "Comparator",
    "BigDecimal", "BigInteger", "RoundingMode", "Function", "Predicate", "Pattern", "ArithmeticException", "NumberFormatException",
    "var",
];

/// Whether the test uses only its own variables, assertions, and plain classes of the JDK.
pub fn is_isolated(scope: &Scope, test: Node) -> bool {
    let source = scope.source;
    let is_plain = |it: &Node| ["Test", "DisplayName"].contains(&simple_name(it.name(source)));
    let Some(body) = test.field("body").filter(|_| annotations(test).iter().all(is_plain)) else {
        return false;
    };
    let imports = &scope.context.hierarchy.file(scope.class.file).imports;
    let is_the_jdks = |name: &str| {
        let mut named = imports.iter().filter(|it| simple_name(&it.path) == name);
        CLOSED.contains(&name) && named.all(|it| it.path.starts_with("java."))
    };
    let (mut own, mut is_closed) =
        (FxHashSet::default(), test.field("parameters").is_some_and(|it| it.parts().is_empty()));
    body.descend(|node| {
        let text = node.text(source);
        is_closed &= match node.kind() {
            _ if !is_closed => false,
            "identifier" => {
                let Some(holder) = node.parent() else { return false };
                let is_a_member = holder.field("field") == Some(node)
                    || (holder.kind() == "method_reference" && node.prev_sibling().is_some());
                let is_named = holder.field("name") == Some(node);
                let declares = holder.kind() == "inferred_parameters"
                    || holder.field("parameters") == Some(node)
                    || (is_named && holder.kind() != "method_invocation");
                own.extend(declares.then_some(text));
                is_a_member
                    || is_named
                    || own.contains(text)
                    || is_the_jdks(text)
                    || ["Assertions", "Assert"].contains(&text)
            }
            "type_identifier" => is_the_jdks(text),
            "method_invocation" if node.field("object").is_none() => {
                matches!(scope.callee(node), Callee::Library { certain: true, .. })
            }
            kind => !matches!(kind, "this" | "super" | "class_body"),
        };
        is_closed
    });
    is_closed
}
