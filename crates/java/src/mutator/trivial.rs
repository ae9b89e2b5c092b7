//! Recognises the methods that nobody would write an assertion for.

use greenrot_jvm::parser::{NodeExt, simple_name};
use tree_sitter::Node;

use crate::front_end::parameters;

const DESCRIBERS: [&str; 2] = ["toString", "hashCode"];
const LOG_LEVELS: [&str; 13] = [
    "trace", "debug", "info", "warn", "warning", "error", "fatal", "severe", "fine", "finer",
    "finest", "config", "log",
];

pub fn is_trivial(method: Node, body: Node, text: &str) -> bool {
    let parameters = method.field("parameters").map(|it| parameters(it, text)).unwrap_or_default();
    let is_setter = |assignment: Node| {
        let (target, value) = (assignment.field("left")?, assignment.field("right")?);
        let is_field =
            target.field("object").map_or(target.kind() == "identifier", |it| it.kind() == "this");
        let is_parameter = parameters.iter().any(|(name, _)| *name == value.text(text));
        Some(is_field && is_parameter && assignment.field("operator")?.kind() == "=")
    };
    let is_slight = |statement: Node| match (statement.kind(), statement.parts().pop()) {
        ("return_statement", value) => value.is_none_or(|it| is_plain(it.bare())),
        ("throw_statement", Some(thrown)) => thrown
            .field("type")
            .is_some_and(|it| simple_name(it.text(text)) == "UnsupportedOperationException"),
        ("expression_statement", Some(it)) if it.kind() == "assignment_expression" => {
            is_setter(it) == Some(true)
        }
        _ => only_logs(statement, text),
    };
    (DESCRIBERS.contains(&method.name(text)) && parameters.is_empty())
        || body.parts().into_iter().all(is_slight)
}

/// A constant, a variable or a field.
fn is_plain(value: Node) -> bool {
    match value.kind() {
        "identifier" | "this" | "true" | "false" => true,
        "field_access" => {
            value.field("object").is_some_and(|it| ["this", "identifier"].contains(&it.kind()))
        }
        "unary_expression" => {
            value.field("operand").is_some_and(|it| it.kind().ends_with("_literal"))
        }
        kind => kind.ends_with("_literal"),
    }
}

fn only_logs(statement: Node, text: &str) -> bool {
    let is_logging = |call: Node| {
        let logger =
            simple_name(call.field("object")?.text(text)).trim_end_matches("()").to_lowercase();
        let is_logger =
            ["log", "logger", "getlog", "getlogger"].contains(&logger.rsplit('_').next()?);
        Some(is_logger && LOG_LEVELS.contains(&call.name(text)))
    };
    match statement.kind() {
        "block" => statement.parts().into_iter().all(|it| only_logs(it, text)),
        "if_statement" => ["consequence", "alternative"]
            .iter()
            .filter_map(|it| statement.field(it))
            .all(|it| only_logs(it, text)),
        "expression_statement" => statement.parts().pop().and_then(is_logging) == Some(true),
        _ => false,
    }
}
