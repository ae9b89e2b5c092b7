//! Functions that run in a thread or task whose outcome nothing reads.

use greenrot_core::model::names::words;
use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use crate::ast::{last_name, span, statements_of_scope};
use crate::front_end::calls::Callee;
use crate::front_end::resolve::{At, Resolver, Value};

/// The indices of such functions that are written in this one.
pub fn detached_functions(resolver: &Resolver, at: At, definition: &StmtFunctionDef) -> Vec<u32> {
    let text = &resolver.layout.sources[at.file as usize].text;
    let code = &text[span(definition).range()];
    let mut targets = Vec::new();
    if code.contains("Thread(") && !sees_failures_of_threads(resolver, code) {
        any_over_body(&definition.body, |expr| {
            let is_a_thread = |callee| {
                resolver.resolve(callee, at) == [Value::Library("threading.Thread".into())]
            };
            let call = expr.as_call_expr().filter(|it| is_a_thread(&it.func));
            targets.extend(
                call.and_then(|it| it.arguments.find_keyword("target"))
                    .and_then(|it| only_use(resolver, at, code, &it.value)),
            );
            false
        });
    }
    if code.contains("PoolExecutor(") {
        let dropped =
            statements_of_scope(&definition.body).into_iter().filter_map(Stmt::as_expr_stmt);
        let calls = dropped
            .filter(|it| matches!(last_name(&it.value), Some("submit" | "map")))
            .filter_map(|it| it.value.as_call_expr());
        targets.extend(
            calls.filter_map(|call| only_use(resolver, at, code, call.arguments.args.first()?)),
        );
    }
    targets
}

/// pytest turns an exception in a thread into a warning, which a project may make an error.
fn sees_failures_of_threads(resolver: &Resolver, code: &str) -> bool {
    resolver.conventions.fails_on_warnings
        || ["filterwarnings", "recwarn", "warns("].iter().any(|it| code.contains(it))
        || ["excepthook", "UnhandledThreadException"].iter().any(|it| resolver.is_mentioned(it))
}

/// The inner function that the expression is, if the code has no other use for that function.
fn only_use(resolver: &Resolver, at: At, code: &str, expr: &Expr) -> Option<u32> {
    let Callee::Functions(targets) = resolver.callee(expr, at) else { return None };
    let [target] = targets[..] else { return None };
    let scopes = resolver.scopes(at.file);
    let is_inner = target.file == at.file
        && scopes.get(scopes.functions[target.index as usize]).parent == at.scope;
    let calls_it = |name: &str| {
        words(code)
            .filter(|(at, word)| *word == name && code[at + name.len()..].starts_with('('))
            .count()
            > 1
    };
    (is_inner && !last_name(expr).is_some_and(calls_it)).then_some(target.index)
}
