//! Tests that assert only what they stubbed or called themselves.

use std::ops::Range;

use greenrot_core::model::names::words;
use greenrot_core::model::{Sign, Span, StepKind};
use ruff_python_ast::helpers::{any_over_body, any_over_expr};
use ruff_python_ast::{Expr, ExprCall, Stmt};

use super::Inspector;
use super::values::is_a_constant;
use crate::ast::{blocks, last_name, span, statements_of_scope, string};
use crate::front_end::calls::Callee;
use crate::front_end::resolve::Value;
use crate::library::{self, MOCK_CLASSES};

/// Something that the test has replaced with a stub.
struct Stub<'a> {
    /// Its code, or the dotted name by which `patch` was given it.
    target: String,
    /// The variable that holds the mock, if that is not the target itself.
    alias: Option<&'a str>,
    /// The code that says what it gives.
    definition: &'a str,
    /// The part of the test in which it is in place.
    range: Range<usize>,
}

impl<'a> Inspector<'a, '_> {
    pub(super) fn own_mocks(&mut self) {
        if !self.resolver.mentions_mocks(self.at.file) && self.definition.parameters.is_empty() {
            return;
        }
        let statements = statements_of_scope(&self.definition.body);
        let mut assertions = statements.clone();
        assertions.retain(|it| self.asserted(it).is_some() && !self.is_flawed(it));
        let idle: Vec<_> = assertions
            .iter()
            .filter_map(|it| Some((*it, self.idle_mock(it, &statements)?)))
            .collect();
        if !idle.is_empty() {
            return idle
                .into_iter()
                .for_each(|(statement, mock)| self.prove(Sign::IdleMock, statement, mock, true));
        }
        let stubs = self.stubs(&statements);
        let own = |it: &&'a Stmt| {
            Some((*it, self.own_stub(it, &stubs).or_else(|| self.own_call(it, &stubs))?))
        };
        let own: Vec<_> = assertions.iter().map_while(own).collect();
        let can_fail = |kind: &StepKind| {
            matches!(
                kind,
                StepKind::Assertion(_)
                    | StepKind::Fail
                    | StepKind::Call { .. }
                    | StepKind::Define(_)
            )
        };
        let steps = self.body().all_steps().into_iter();
        let is_a_stub =
            |at: Span| stubs.iter().any(|it| it.definition.contains(&self.text()[at.range()]));
        if own.len() == steps.filter(|it| can_fail(&it.kind) && !is_a_stub(it.span)).count()
            && !self.function.may_check
        {
            own.into_iter().for_each(|(statement, (sign, subject))| {
                self.prove(sign, statement, subject, false)
            });
        }
    }

    /// The expressions that an assertion is about. For `m.assert_called()`, that is the whole call.
    fn asserted(&self, statement: &'a Stmt) -> Option<Vec<&'a Expr>> {
        let expr = match statement {
            Stmt::Assert(it) => return Some(vec![&it.test]),
            Stmt::Expr(it) => &*it.value,
            _ => return None,
        };
        let call = expr.as_call_expr()?;
        let Callee::Assertion(name) = self.callee(&call.func) else { return None };
        Some(if is_about_calls(&name) {
            vec![expr]
        } else {
            call.arguments.args.iter().take(2).collect()
        })
    }

    /// The mock that the assertion is about, if the test makes it and hands it to nothing.
    fn idle_mock(&self, assertion: &'a Stmt, statements: &[&'a Stmt]) -> Option<Span> {
        let (checked, _) = call_check(self.asserted(assertion)?.first()?)?;
        let mock = root(checked);
        let maker = self.only_value(mock)?.as_call_expr().filter(|it| self.makes_a_mock(it))?;
        let name = self.code(mock);
        let is_it = |it: &Expr| it.as_name_expr().is_some_and(|it| it.id == name);
        let is_inert = |call: &ExprCall| {
            call.arguments.keywords.iter().all(|it| {
                is_a_constant(&it.value)
                    || it.arg.as_deref().is_some_and(|it| it.starts_with("spec"))
            })
        };
        let keeps_it = |statement: &&'a Stmt| {
            let uses = words(self.code(*statement)).filter(|(_, word)| *word == name).count();
            match statement {
                Stmt::Assign(it) => {
                    uses == 0
                        || (uses == 1
                            && it.targets.len() == 1
                            && is_it(root(&it.targets[0]))
                            && (is_a_constant(&it.value) || it.targets[0].is_name_expr()))
                }
                Stmt::Expr(it) if is_it(root(&it.value)) && call_check(&it.value).is_some() => {
                    uses == 1
                }
                // A test may record with a mock where control went, or which values it got.
                Stmt::Expr(it) if is_it(root(&it.value)) => {
                    uses == 1
                        && !matches!(last_name(&it.value), Some("attach_mock" | "configure_mock"))
                        && self.definition.body.iter().any(|it| std::ptr::eq(it, *statement))
                        && self.passes_no_news(&it.value, assertion)
                }
                Stmt::Assert(it) => {
                    uses == 0
                        || (uses == 1
                            && call_check(&it.test).is_some_and(|(it, _)| is_it(root(it))))
                }
                _ => {
                    let inner = blocks(statement)
                        .into_iter()
                        .flatten()
                        .map(|it| words(self.code(it)).filter(|(_, word)| *word == name).count());
                    uses == inner.sum::<usize>()
                }
            }
        };
        (is_inert(maker) && statements.iter().all(keeps_it)).then(|| span(mock))
    }

    /// Whether the assertion learns nothing from the arguments of the test's own call.
    fn passes_no_news(&self, own: &Expr, assertion: &Stmt) -> bool {
        let Some(call) = own.as_await_expr().map_or(own, |it| &it.value).as_call_expr() else {
            return true;
        };
        let (check, arguments) = (self.code(assertion), &call.arguments);
        let reads_arguments =
            ["_with", "any_call", "has_calls"].iter().any(|it| check.contains(it));
        !reads_arguments
            || check.ends_with(self.code(arguments))
            || arguments
                .args
                .iter()
                .chain(arguments.keywords.iter().map(|it| &it.value))
                .all(is_a_constant)
    }

    fn makes_a_mock(&self, call: &ExprCall) -> bool {
        let of_the_fixture = self.code(&*call.func).strip_prefix("mocker.");
        of_the_fixture.is_some_and(|it| MOCK_CLASSES.contains(&it))
            || self.library_name(&call.func).is_some_and(|it| library::makes_a_mock(&it))
    }

    fn stubs(&self, statements: &[&'a Stmt]) -> Vec<Stub<'a>> {
        let whole = span(self.definition).range();
        let decorators = self.definition.decorator_list.iter();
        let mut stubs: Vec<_> =
            decorators.filter_map(|it| self.patched(&it.expression, None, whole.clone())).collect();
        for statement in statements {
            let rest = span(*statement).range().end..whole.end;
            match statement {
                Stmt::With(with) => stubs.extend(with.items.iter().filter_map(|item| {
                    self.patched(
                        &item.context_expr,
                        item.optional_vars.as_deref(),
                        span(with).range(),
                    )
                })),
                Stmt::Expr(it) if self.patches_at_once(&it.value) => {
                    stubs.extend(self.patched(&it.value, None, rest))
                }
                Stmt::Assign(it) if self.patches_at_once(&it.value) => {
                    stubs.extend(self.patched(&it.value, it.targets.first(), rest))
                }
                Stmt::Assign(it) => {
                    let target = match (&it.targets[0], it.value.as_call_expr()) {
                        (Expr::Attribute(to), _) if &to.attr == "return_value" => Some(&*to.value),
                        (target, Some(call))
                            if self.makes_a_mock(call) && self.is_canned(&it.value) =>
                        {
                            Some(target)
                        }
                        _ => None,
                    };
                    let stub = |target| Stub {
                        target: self.code(target).into(),
                        alias: None,
                        definition: self.code(it),
                        range: rest,
                    };
                    stubs.extend(target.map(stub));
                }
                _ => {}
            }
        }
        // Real code may stand behind a mock, and a patch may be taken off again.
        let code = self.code(self.definition);
        stubs.retain(|_| {
            ![".side_effect", ".stop", ".undo(", "wraps"].iter().any(|it| code.contains(it))
        });
        stubs
    }

    fn patches_at_once(&self, expr: &Expr) -> bool {
        ["mocker.patch", "monkeypatch.setattr"].iter().any(|it| self.code(expr).starts_with(it))
    }

    fn patched(
        &self,
        expr: &'a Expr,
        alias: Option<&'a Expr>,
        range: Range<usize>,
    ) -> Option<Stub<'a>> {
        let call = expr.as_call_expr().filter(|it| self.code(&*it.func).contains("patch"))?;
        let (target, replacements) = match (last_name(expr)?, &call.arguments.args[..]) {
            ("patch" | "setattr", [Expr::StringLiteral(dotted), rest @ ..]) => {
                (dotted.value.to_string(), rest)
            }
            ("object" | "setattr", [holder, name, rest @ ..]) => {
                (format!("{}.{}", self.code(holder), string(name)?), rest)
            }
            _ => return None,
        };
        let keywords =
            call.arguments.keywords.iter().filter(|it| it.arg.as_deref() != Some("return_value"));
        let is_canned =
            replacements.iter().chain(keywords.map(|it| &it.value)).all(|it| self.is_canned(it));
        is_canned.then(|| Stub {
            target,
            alias: alias.map(|it| self.code(it)),
            definition: self.code(call),
            range,
        })
    }

    /// Whether a replacement runs nothing but what the test wrote into it.
    fn is_canned(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Lambda(it) => {
                !any_over_expr(&it.body, |it| it.is_call_expr() || it.is_attribute_expr())
            }
            Expr::Call(call) => {
                self.makes_a_mock(call)
                    && call
                        .arguments
                        .find_keyword("side_effect")
                        .is_none_or(|it| self.is_canned(&it.value))
            }
            _ => is_a_constant(expr),
        }
    }

    /// Whether it is a method of a mock from a fixture or `setUp`, in a file that gives no mock real code.
    fn is_a_mocks_method(&self, callee: &Expr) -> bool {
        callee.as_attribute_expr().is_some_and(|it| {
            !it.attr.starts_with("assert")
                && self.resolver.resolve(&it.value, self.at) == [Value::Mock]
                && !["side_effect", "wraps", &format!(".{} =", it.attr), &format!("{}=", it.attr)]
                    .iter()
                    .any(|it| self.text().contains(it))
        })
    }

    fn stub_of<'s>(&self, expr: &Expr, stubs: &'s [Stub<'a>]) -> Option<&'s Stub<'a>> {
        let values = if expr.is_attribute_expr() {
            self.resolver.resolve(expr, self.at)
        } else {
            Vec::new()
        };
        // A name that was imported earlier still has the original, so only `module.name` is patched.
        let is_in_a_module = expr.as_attribute_expr().is_some_and(|it| {
            matches!(
                self.resolver.resolve(&it.value, self.at)[..],
                [Value::Module { .. } | Value::Library(_)]
            )
        });
        let dotted = values.first().and_then(Value::dotted).filter(|_| is_in_a_module);
        let names_it = |stub: &Stub| {
            [Some(self.code(expr)), dotted]
                .iter()
                .flatten()
                .any(|it| *it == stub.target || Some(*it) == stub.alias)
        };
        stubs.iter().find(|stub| stub.range.contains(&span(expr).range().start) && names_it(stub))
    }

    /// The stub's call, if the assertion has no other operand that the test did not write itself.
    fn own_stub(&self, assertion: &'a Stmt, stubs: &[Stub<'a>]) -> Option<(Sign, Span)> {
        let mut pending = self.asserted(assertion)?;
        let (mut found, mut budget) = (None, 0..100);
        while let Some(expr) = pending.pop() {
            budget.next()?;
            match expr {
                Expr::Call(call)
                    if self.stub_of(&call.func, stubs).is_some()
                        || self.is_a_mocks_method(&call.func) =>
                {
                    found = Some(span(&*call.func))
                }
                Expr::Call(call) if self.calls_built_in(expr, "len") => {
                    pending.extend(&call.arguments.args)
                }
                Expr::Compare(it) => pending.extend(it.comparators.iter().chain([&*it.left])),
                Expr::BoolOp(it) => pending.extend(&it.values),
                Expr::UnaryOp(it) => pending.push(&it.operand),
                Expr::Await(it) => pending.push(&it.value),
                Expr::Subscript(it) => pending.push(&it.value),
                Expr::Name(name)
                    if stubs.iter().any(|it| {
                        it.definition
                            .split_once("return_value")
                            .is_some_and(|(_, given)| words(given).any(|(_, it)| it == name.id))
                    }) => {}
                Expr::Name(_) => pending.push(self.only_value(expr)?),
                _ if is_a_constant(expr) => {}
                _ => return None,
            }
        }
        Some((Sign::OwnStub, found?))
    }

    /// The mock, if the assertion is that it was called, and the last call before was the test's own.
    fn own_call(&self, assertion: &'a Stmt, stubs: &[Stub<'a>]) -> Option<(Sign, Span)> {
        let (mock, _) = call_check(self.asserted(assertion)?.first()?)
            .filter(|(_, it)| !it.contains("not_") && *it != "call_count")?;
        let stub = self.stub_of(mock, stubs).map(|it| &it.target);
        let earlier = statements_of_scope(&self.definition.body)
            .into_iter()
            .take_while(|it| !std::ptr::eq(*it, assertion));
        let is_its_call = |it: &Expr| {
            it.as_call_expr().is_some_and(|call| {
                self.code(&*call.func) == self.code(mock)
                    || (stub.is_some()
                        && self.stub_of(&call.func, stubs).map(|it| &it.target) == stub)
            })
        };
        let is_a_step = |it: &&Stmt| {
            blocks(it).is_empty()
                && any_over_body(std::slice::from_ref(*it), |it| {
                    is_its_call(it) || (it.is_call_expr() && call_check(it).is_none())
                })
        };
        let last = earlier
            .filter(is_a_step)
            .filter(|it| {
                self.asserted(it).is_none() || any_over_body(std::slice::from_ref(*it), is_its_call)
            })
            .last()?;
        let is_own = |value: &Expr| {
            is_its_call(value.as_await_expr().map_or(value, |it| &it.value))
                && self.passes_no_news(value, assertion)
        };
        let is_own = match last {
            Stmt::Expr(it) if self.asserted(last).is_none() => is_own(&it.value),
            Stmt::Assign(it) => is_own(&it.value),
            _ => self.own_stub(last, stubs).is_some(),
        };
        let chooses = |it: &&Stmt| !blocks(it).is_empty() && !it.is_with_stmt();
        let is_own = is_own && !statements_of_scope(&self.definition.body).iter().any(chooses);
        is_own.then(|| (Sign::OwnCall, span(mock)))
    }
}

fn is_about_calls(name: &str) -> bool {
    [
        "assert_called",
        "assert_not_called",
        "assert_any_call",
        "assert_has_calls",
        "assert_awaited",
        "assert_not_awaited",
    ]
    .iter()
    .any(|it| name.starts_with(it))
}

/// The mock and the member in `m.assert_called()`, `m.called`, `not m.called` or `m.call_count == 1`.
fn call_check(expr: &Expr) -> Option<(&Expr, &str)> {
    match expr {
        Expr::Call(call) => call
            .func
            .as_attribute_expr()
            .filter(|it| is_about_calls(&it.attr))
            .map(|it| (&*it.value, it.attr.as_str())),
        Expr::Attribute(it) if matches!(it.attr.as_str(), "called" | "call_count") => {
            Some((&it.value, &it.attr))
        }
        Expr::UnaryOp(it) => call_check(&it.operand).map(|(mock, _)| (mock, "not_called")),
        Expr::Compare(it) if it.comparators.iter().all(Expr::is_literal_expr) => {
            call_check(&it.left)
        }
        _ => None,
    }
}

/// `a` for `a.b().c`.
fn root(expr: &Expr) -> &Expr {
    match expr {
        Expr::Attribute(it) => root(&it.value),
        Expr::Call(it) => root(&it.func),
        Expr::Await(it) => root(&it.value),
        _ => expr,
    }
}
