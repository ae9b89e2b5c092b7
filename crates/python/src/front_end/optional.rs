//! Finds loops over a helper's optional argument that no call passes. Such a loop is an unused
//! feature of the helper, and does not make any test rotten.

use greenrot_core::model::{FunctionId, Model, Point, StepKind};
use ruff_python_ast::{AnyParameterRef, BoolOp, Expr, ExprCall, Parameters};
use rustc_hash::{FxHashMap, FxHashSet};

use super::resolve::{At, Resolver};
use super::scopes::{Binding, ScopeKind};
use crate::ast::{decorator, last_name};

/// Functions whose result is empty if their first argument is.
const WRAPPERS: [&str; 12] = [
    "enumerate",
    "sorted",
    "reversed",
    "list",
    "tuple",
    "set",
    "dict",
    "iter",
    "range",
    "len",
    "iteritems",
    "zip",
];
const VIEWS: [&str; 7] = ["items", "keys", "values", "copy", "split", "splitlines", "iteritems"];
const MOST_HOPS: u8 = 3;
const MOST_BINDINGS: usize = 4;

/// A function, and the position of one of its parameters.
type Parameter = (FunctionId, usize);

/// One file's loops over optional parameters, and the arguments that its calls pass.
#[derive(Default)]
pub struct Arguments {
    /// For each loop: its function, the entry of its body, and the parameter that it iterates over.
    loops: Vec<(u32, Point, Parameter)>,
    /// Each parameter that a call fills, with the caller's own optional one if that is forwarded.
    passed: Vec<(Parameter, Option<Parameter>)>,
}

impl Arguments {
    pub fn note_loop(&mut self, resolver: &Resolver, at: At, items: &Expr, entry: Option<Point>) {
        if let (Some(function), Some(entry), Some(parameter)) =
            (resolver.scope(at).function, entry, source_of(resolver, at, items, 0))
        {
            self.loops.push((function, entry, parameter));
        }
    }

    pub fn note_call(&mut self, resolver: &Resolver, at: At, call: &ExprCall, target: FunctionId) {
        let scopes = resolver.scopes(target.file);
        let scope = scopes.get(scopes.functions[target.index as usize]);
        let ScopeKind::Function(function) = scope.kind else { return };
        let names_self = call.arguments.args.first().and_then(Expr::as_name_expr);
        let is_bound = scopes.get(scope.parent).is_class()
            && decorator(function, &["staticmethod"]).is_none()
            && names_self.is_none_or(|it| it.id != "self");
        for (position, parameter) in function.parameters.iter().enumerate() {
            if is_optional(parameter) {
                let values = values_for(call, &function.parameters, position, is_bound);
                let values = values.into_iter().filter(|it| !it.is_none_literal_expr());
                self.passed
                    .extend(values.map(|it| ((target, position), source_of(resolver, at, it, 0))));
            }
        }
    }
}

/// Sets `optional` on the loops. `files` are in the order of the model's.
pub fn mark_loops(model: &mut Model, files: &[&Arguments]) {
    let mut handed_on: FxHashMap<Parameter, Vec<Parameter>> = FxHashMap::default();
    let (mut pending, mut passed) = (Vec::new(), FxHashSet::default());
    for (parameter, source) in files.iter().flat_map(|file| &file.passed) {
        source.map_or(&mut pending, |it| handed_on.entry(it).or_default()).push(*parameter);
    }
    while let Some(parameter) = pending.pop() {
        passed.insert(parameter);
        pending.extend(handed_on.remove(&parameter).into_iter().flatten());
    }
    for (file, arguments) in model.files.iter_mut().zip(files) {
        let unused = arguments.loops.iter().filter(|(.., parameter)| !passed.contains(parameter));
        let (functions, entries): (FxHashSet<_>, FxHashSet<_>) =
            unused.map(|(function, entry, _)| (*function, Some(*entry))).unzip();
        for function in functions {
            file.functions[function as usize].body.visit_mut(&mut |step| {
                if let StepKind::Loop { body, optional, .. } = &mut step.kind {
                    *optional = entries.contains(&body.entry);
                }
            });
        }
    }
}

/// The arguments of a call that may end up in the parameter at this position.
fn values_for<'a>(
    call: &'a ExprCall,
    parameters: &Parameters,
    position: usize,
    is_bound: bool,
) -> Vec<&'a Expr> {
    let parameter = parameters.iter().nth(position).map(|it| it.name().as_str());
    let is = |it: &Option<Box<ruff_python_ast::Parameter>>| {
        it.as_ref().map(|it| it.name.as_str()) == parameter
    };
    let (takes_rest, takes_keywords) = (is(&parameters.vararg), is(&parameters.kwarg));
    let is_positional =
        takes_rest || position < parameters.posonlyargs.len() + parameters.args.len();
    let positional = (usize::from(is_bound)..).zip(&call.arguments.args).filter(|(at, it)| {
        let fits = *at == position || (takes_rest && *at > position);
        is_positional && (fits || (it.is_starred_expr() && *at < position))
    });
    let named = call.arguments.keywords.iter().filter(|it| match &it.arg {
        Some(name) if takes_keywords => !parameters.includes(name),
        Some(name) => Some(name.as_str()) == parameter,
        None => !takes_rest,
    });
    positional.map(|(_, it)| it).chain(named.map(|it| &it.value)).collect()
}

/// The optional parameter that this value comes from, so that the value is empty by default.
fn source_of(resolver: &Resolver, at: At, expr: &Expr, hops: u8) -> Option<Parameter> {
    let name = unwrapped(expr)?;
    let (bindings, owner) = resolver.bindings(name, at)?;
    let scope = resolver.scope(owner);
    let ScopeKind::Function(function) = scope.kind else { return None };
    if hops > MOST_HOPS || bindings.len() > MOST_BINDINGS || resolver.is_test(owner) {
        return None;
    }
    let mut source = None;
    for binding in bindings {
        source = match *binding {
            Binding::Parameter(position) => {
                function.parameters.iter().nth(position).filter(|it| is_optional(*it))?;
                Some((FunctionId { file: owner.file, index: scope.function? }, position))
            }
            Binding::Value(value, _) if is_empty(value) || unwrapped(value) == Some(name) => source,
            Binding::Value(value, scope) => {
                Some(source_of(resolver, At { scope, ..owner }, value, hops + 1)?)
            }
            _ => return None,
        };
    }
    source
}

/// The variable behind `sorted((it or {}).items())` and the like.
fn unwrapped(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Starred(it) => unwrapped(&it.value),
        Expr::BoolOp(it) if it.op == BoolOp::Or && it.values[1..].iter().all(is_empty) => {
            unwrapped(&it.values[0])
        }
        Expr::If(it) if is_empty(&it.orelse) => unwrapped(&it.body),
        Expr::If(it) if is_empty(&it.body) => unwrapped(&it.orelse),
        Expr::Call(call) => match (&*call.func, last_name(&call.func)?, &call.arguments.args[..]) {
            (Expr::Attribute(it), name, []) if VIEWS.contains(&name) => unwrapped(&it.value),
            (Expr::Attribute(it), "get" | "pop", [_, rest @ ..]) if rest.iter().all(is_empty) => {
                unwrapped(&it.value)
            }
            (_, name, [first, ..]) if WRAPPERS.contains(&name) => unwrapped(first),
            _ => None,
        },
        _ => None,
    }
}

fn is_optional(parameter: AnyParameterRef) -> bool {
    parameter.is_variadic() || parameter.default().is_some_and(is_empty)
}

fn is_empty(expr: &Expr) -> bool {
    match expr {
        Expr::NoneLiteral(_) => true,
        Expr::Tuple(it) => it.is_empty(),
        Expr::List(it) => it.is_empty(),
        Expr::Dict(it) => it.is_empty(),
        Expr::StringLiteral(it) => it.value.is_empty(),
        Expr::NumberLiteral(it) => it.value.as_int().is_some_and(|it| *it == 0),
        Expr::Call(it) => {
            let types = ["dict", "list", "tuple", "set", "frozenset"];
            it.arguments.is_empty() && last_name(&it.func).is_some_and(|it| types.contains(&it))
        }
        _ => false,
    }
}
