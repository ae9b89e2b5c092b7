//! Finds the statements of a test that behave the same in all its cases.
//!
//! Cases differ in the test's parameters and in its instance. Once a statement passes either to
//! other code, any state may differ, so the search stops there.

use greenrot_core::model::Span;
use greenrot_jvm::parser::{NodeExt, chain};
use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::declarations::{declarators, parameters};
use super::scope::Scope;
use crate::library;

pub fn same_in_all(scope: &Scope, test: Node) -> Vec<Span> {
    let list = test.field("parameters").map(|list| parameters(list, scope.source));
    let mut tainted: FxHashSet<_> = list.into_iter().flatten().map(|(name, _)| name).collect();
    // With no parameters, the source does not show what differs between the cases.
    if tainted.is_empty() {
        return Vec::new();
    }
    let mut spans = Vec::new();
    for statement in test.field("body").map(NodeExt::parts).unwrap_or_default() {
        if !reads_any(scope, statement, &tainted) {
            spans.push(statement.span());
        } else if only_checks(scope, statement) {
            tainted.extend(declarators(statement).iter().map(|it| it.name(scope.source)));
        } else {
            spans.extend(head_of_loop(statement).filter(|_| {
                statement.field("value").is_some_and(|it| !reads_any(scope, it, &tainted))
            }));
            break;
        }
    }
    spans
}

fn head_of_loop(statement: Node) -> Option<Span> {
    let body = statement.field("body").filter(|_| statement.kind() == "enhanced_for_statement")?;
    Some(Span::new(statement.start_byte(), body.start_byte()))
}

fn reads_any(scope: &Scope, node: Node, tainted: &FxHashSet<&str>) -> bool {
    let hierarchy = scope.context.hierarchy;
    let is_of_the_instance = |call: Node| {
        let mut classes = hierarchy.enclosing(scope.class);
        let name = call.name(scope.source);
        classes.any(|class| hierarchy.methods(class, name).iter().any(|(_, it)| !it.is_static))
    };
    let mut reads = false;
    node.descend(|part| {
        let text = part.text(scope.source);
        reads |= match part.kind() {
            "this" | "super" => true,
            "identifier" => {
                tainted.contains(text) || scope.field(text).is_some_and(|(_, it)| !it.is_static)
            }
            "method_invocation" => part.field("object").is_none() && is_of_the_instance(part),
            _ => false,
        };
        !reads
    });
    reads
}

/// Whether a statement changes nothing but the variables that it declares. It may call only
/// assertions, assumptions and methods with no arguments.
fn only_checks(scope: &Scope, statement: Node) -> bool {
    let mut is_harmless =
        matches!(statement.kind(), "expression_statement" | "local_variable_declaration");
    statement.descend(|part| {
        is_harmless &= match part.kind() {
            "method_invocation" => {
                let first = chain(part)[0].name(scope.source);
                library::is_classic_assertion(first)
                    || first == "assertThat"
                    || first.starts_with("assume")
                    || part.arguments().is_empty()
            }
            kind => !matches!(
                kind,
                "object_creation_expression" | "assignment_expression" | "update_expression"
            ),
        };
        is_harmless
    });
    is_harmless
}
