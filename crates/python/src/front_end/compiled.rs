//! Finds the functions that must not be instrumented, because a tool such as a JIT compiler reads
//! their bytecode or source. A probe would break that tool, or be dropped by it.

use super::calls::Callee;
use super::resolve::{At, Resolver};
use super::scopes::ScopeKind;
use crate::ast::decorator;
use crate::library::COMPILERS;

pub fn functions(resolver: &Resolver, file: u32) -> Vec<u32> {
    let scopes = resolver.scopes(file);
    let decorated = scopes.all.iter().filter(
        |scope| matches!(scope.kind, ScopeKind::Function(it) if decorator(it, COMPILERS).is_some()),
    );
    let mut functions: Vec<u32> = decorated.filter_map(|scope| scope.function).collect();
    for &(expr, scope) in &scopes.inspected {
        if let Callee::Functions(targets) = resolver.callee(expr, At { file, scope }) {
            functions.extend(targets.iter().filter(|it| it.file == file).map(|it| it.index));
        }
    }
    functions
}
