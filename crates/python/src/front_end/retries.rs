//! Finds the functions that a library retries until they pass.

use greenrot_core::model::FunctionId;

use super::calls::Callee;
use super::resolve::{At, Resolver};
use super::scopes::ScopeKind;
use crate::ast::decorator;
use crate::library::RETRIERS;

/// The functions that this file decorates for retrying or passes to a retrier, from any file.
pub fn functions(resolver: &Resolver, file: u32) -> Vec<FunctionId> {
    let scopes = resolver.scopes(file);
    let decorated = scopes.all.iter().filter(
        |scope| matches!(scope.kind, ScopeKind::Function(it) if decorator(it, RETRIERS).is_some()),
    );
    let mut functions: Vec<_> =
        decorated.filter_map(|it| Some(FunctionId { file, index: it.function? })).collect();
    for &(call, scope) in &scopes.retries {
        let at = At { file, scope };
        // A retrier in the test code is in the model, so its handling of failures is already known.
        if matches!(resolver.callee(&call.func, at), Callee::Functions(_)) {
            continue;
        }
        let keywords = call.arguments.keywords.iter().map(|it| &it.value);
        for argument in call.arguments.args.iter().chain(keywords) {
            if let Callee::Functions(targets) = resolver.callee(argument, at) {
                functions.extend(targets);
            }
        }
    }
    functions
}
