//! Code that expects or swallows an exception, and may get another than its author meant.

use greenrot_jvm::parser::{NodeExt, chain, simple_name};
use tree_sitter::Node;

use super::{call_of, method_around, parts_where};
use crate::library;

const BROAD: [&str; 3] = ["Exception", "RuntimeException", "Throwable"];

/// The JVM throws these itself, when the test's own code makes a slip.
const SLIPS: [&str; 3] =
    ["NullPointerException", "ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException"];

#[rustfmt::skip]
const LOGGING: [&str; 11] = ["print", "println", "printf", "printStackTrace", "trace", "debug", "info", "warn", "warning", "error", "log"];

/// After the line that throws, these mark the place, clean up, or force a result that may be lazy.
#[rustfmt::skip]
const AFTERTHOUGHTS: [&str; 12] = ["close", "flush", "set", "add", "sleep", "join", "get", "await", "shutdown", "countDown", "toString", "verify"];

/// Whether a handler does no more than log the exception or leave.
pub fn ignores_exception(source: &str, handler: Node) -> bool {
    handler.parts().into_iter().all(|statement| match statement.kind() {
        "return_statement" => statement.parts().is_empty(),
        "continue_statement" | "break_statement" => true,
        _ => call_of(statement).is_some_and(|call| {
            LOGGING.contains(&call.name(source)) && !call.text(source).contains("ollector")
        }),
    })
}

/// The lambda that an assertion expects to throw.
pub fn thrower<'t>(source: &str, links: &[Node<'t>]) -> Option<Node<'t>> {
    let expects = |name: &str| {
        library::expects_a_throw(name) && (name.contains("Throws") || name.ends_with("ThrownBy"))
    };
    let call = links.iter().find(|it| expects(it.name(source)))?;
    call.arguments().into_iter().find(|it| it.kind() == "lambda_expression")
}

/// The types that an assertion expects, unless it also checks the exception in another way.
pub fn expected_types<'s>(source: &'s str, links: &[Node]) -> Option<Vec<&'s str>> {
    let is_about_type = |name: &str| {
        library::expects_a_throw(name)
            || library::only_describes(name) && name != "withMessage"
            || ["isInstanceOf", "assertThatExceptionOfType"].contains(&name)
    };
    let types = links
        .iter()
        .flat_map(|it| it.arguments())
        .filter(|it| it.kind() != "lambda_expression" && it.kind() != "string_literal");
    let types = types.map(|it| it.text(source).strip_suffix(".class").map(simple_name));
    links.iter().all(|it| is_about_type(it.name(source))).then(|| types.collect()).flatten()
}

/// `None` unless a slip in `code` would satisfy these types. Otherwise, whether that is certainly a
/// mistake: a test may name `NullPointerException` because it expects a null.
pub fn accepts_a_slip(source: &str, types: &[&str], code: Node) -> Option<bool> {
    let is_broad = types.iter().all(|it| BROAD.contains(it));
    // The null, or the short array, may be what the code under test returned.
    let uses_a_result = |it: Node| {
        it.kind() == "throw_statement"
            || ["object", "array"].iter().any(|field| {
                it.field(field).is_some_and(|it| {
                    matches!(it.bare().kind(), "method_invocation" | "cast_expression")
                })
            })
            || (it.kind() == "method_invocation"
                && it.parent().is_some_and(|it| {
                    matches!(
                        it.kind(),
                        "binary_expression"
                            | "cast_expression"
                            | "enhanced_for_statement"
                            | "argument_list"
                            | "assignment_expression"
                    )
                }))
            || (it.kind() == "local_variable_declaration"
                && it
                    .field("declarator")
                    .and_then(|it| it.field("value"))
                    .is_some_and(|it| it.kind() == "method_invocation"))
    };
    let makes_one = || {
        method_around(code).is_some_and(|it| {
            SLIPS.iter().any(|slip| it.text(source).contains(&format!("new {slip}")))
        })
    };
    let applies = is_broad || types.iter().all(|it| SLIPS.contains(it));
    (applies && parts_where(code, uses_a_result).is_empty() && !makes_one()).then_some(is_broad)
}

/// Each statement that tries something right after another one, with that other one. The flag says
/// that both call the same method with other arguments, so that each was surely meant to throw.
pub fn second_tries<'t>(source: &str, statements: &[Node<'t>]) -> Vec<(Node<'t>, Node<'t>, bool)> {
    let action = |statement: Node<'t>| {
        let value = statement
            .field("declarator")
            .map_or_else(|| statement.parts().pop(), |it| it.field("value"))?;
        let value = value
            .field("right")
            .filter(|_| value.kind() == "assignment_expression")
            .unwrap_or(value);
        let is_simple =
            matches!(statement.kind(), "expression_statement" | "local_variable_declaration");
        let is_a_check =
            value.kind() == "method_invocation" && library::may_know(chain(value)[0].name(source));
        let arguments = value.field("arguments").filter(|_| is_simple && !is_a_check)?;
        Some((&source[value.start_byte()..arguments.start_byte()], value.name(source)))
    };
    let pair = |pair: &[Node<'t>]| {
        let ((before, _), (callee, name)) = (action(pair[0])?, action(pair[1])?);
        let is_twin = before == callee && pair.iter().all(|it| it.kind() == "expression_statement");
        (is_twin || !(AFTERTHOUGHTS.contains(&name) || LOGGING.contains(&name))).then_some((
            pair[0],
            pair[1],
            is_twin && pair[0].text(source) != pair[1].text(source),
        ))
    };
    statements.windows(2).filter_map(pair).collect()
}
