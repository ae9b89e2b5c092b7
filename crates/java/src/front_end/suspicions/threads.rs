//! Functions that run in a thread or task whose outcome nothing reads.

use greenrot_jvm::parser::{NodeExt, simple_name};
use tree_sitter::Node;

use crate::front_end::declarations::created_class;
use crate::front_end::scope::Scope;

/// `function` is a lambda, a method reference, or the `run` of an anonymous class.
pub fn is_detached(scope: &Scope, function: Node) -> bool {
    let source = scope.source;
    let given = match function.kind() {
        "method_declaration" if function.name(source) == "run" => {
            function.parent().and_then(|it| it.parent())
        }
        "method_declaration" => None,
        _ => Some(function),
    };
    let is_a_thread = |it: Node| {
        it.kind() == "object_creation_expression" && created_class(it, source) == Some("Thread")
    };
    let is_dropped_task = |call: Node| {
        let receiver = call.field("object");
        let class = receiver
            .map(|it| scope.written_type(it).unwrap_or_else(|| it.text(source).to_owned()))
            .unwrap_or_default();
        let starts_a_task = match call.name(source) {
            "submit" | "execute" => ["ExecutorService", "PoolExecutor"]
                .iter()
                .any(|it| simple_name(&class).ends_with(it)),
            "runAsync" => class == "CompletableFuture" && call.arguments().len() == 1,
            _ => false,
        };
        starts_a_task && call.parent().is_some_and(|it| it.kind() == "expression_statement")
    };
    let taker = given
        .and_then(|it| it.parent())
        .filter(|it| it.kind() == "argument_list")
        .and_then(|it| it.parent());
    let is_handed_on = given.is_some_and(is_a_thread)
        || taker.is_some_and(|it| is_a_thread(it) || is_dropped_task(it));
    // Awaitility hands the failures of other threads to the test.
    is_handed_on
        && !["UncaughtExceptionHandler", "waitility", "ThreadGroup"]
            .iter()
            .any(|it| source.contains(it))
}
