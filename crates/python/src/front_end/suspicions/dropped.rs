//! Statements that compute a truth value, and do nothing with it.

use greenrot_core::model::names::first_word;
use greenrot_core::model::{Role, Sign, StepKind};
use ruff_python_ast::{CmpOp, Expr, Stmt, UnaryOp};

use super::Inspector;
use super::claims::Operand;
use super::values::{is_a_condition, is_a_constant};
use crate::ast::{last_name, span, statements_of_scope, string};
use crate::front_end::calls::Callee;
use crate::front_end::plan::Question;

/// These compare or inspect, and have no effect for which a test would call them.
#[rustfmt::skip]
const COMPARISONS: [&str; 23] = [
    "isinstance", "issubclass", "hasattr", "callable", "allclose", "isclose", "array_equal", "array_equiv", "equal", "equals",
    "identical", "startswith", "endswith", "issubset", "issuperset", "isdisjoint", "isfile", "isdir", "is_file", "is_dir", "all",
    "any", "exists",
];

/// Words of a comment by which an author says that only the statement's effect matters.
const ON_PURPOSE: [&str; 13] = [
    "b015",
    "b018",
    "pointless",
    "not-assigned",
    "raise",
    "throw",
    "crash",
    "error",
    "exception",
    "trigger",
    "smoke",
    "cache",
    "t care",
];

impl<'a> Inspector<'a, '_> {
    pub(super) fn dropped(&mut self, statement: &'a Stmt, expr: &'a Expr) {
        let is_a_check =
            expr.as_call_expr().is_some_and(|call| self.callee(&call.func) != Callee::Other);
        if is_a_check
            || self.function.parent.is_some()
            || self.function.role != Role::Ordinary
            || self.is_flawed(statement)
        {
            return;
        }
        let value = match expr {
            Expr::Tuple(it) if it.len() == 2 && string(&it.elts[1]).is_some() => {
                Operand::root(expr).part("elts.0", &it.elts[0])
            }
            _ => Operand::root(expr),
        };
        let name = last_name(value.expr).unwrap_or_default();
        let is_dropped = match value.expr {
            Expr::Compare(it) => {
                !self.is_examined_next(statement, &it.left)
                    && !self.is_examined_next(statement, &it.comparators[0])
            }
            Expr::UnaryOp(it) => it.op == UnaryOp::Not,
            Expr::BoolOp(it) => it.values.iter().all(Expr::is_compare_expr),
            Expr::Attribute(_) if name == "called" => true,
            Expr::Call(_) | Expr::Attribute(_) if name.to_lowercase().contains("called") => {
                return self.made_up(statement, &value);
            }
            Expr::Call(call)
                if COMPARISONS.contains(&name)
                    || matches!(
                        self.library_name(&call.func).as_deref(),
                        Some("re.match" | "re.search" | "re.fullmatch")
                    ) =>
            {
                !matches!(name, "exists" | "all" | "any" | "hasattr")
                    || self.is_last_word(statement)
                    || call
                        .arguments
                        .args
                        .first()
                        .and_then(Expr::as_generator_expr)
                        .is_some_and(|it| it.elt.is_compare_expr())
            }
            // Django's `is_valid` is called for the errors that it fills in.
            Expr::Call(_) => {
                ["is", "has"].contains(&first_word(name))
                    && name != "is_valid"
                    && self.is_last_word(statement)
            }
            _ => false,
        };
        if is_dropped && !self.is_on_purpose(statement) {
            let is_certain = self.calls_built_in(value.expr, "callable")
                || name.ends_with("close")
                || name.starts_with("array_");
            let point = self.suspect(span(statement), span(value.expr), is_certain);
            if self.is_a_truth_value(value.expr) && self.always_runs(statement) {
                self.found.last_mut().expect("it was just added").foreseen = Some(Sign::Dropped);
            }
            self.look(point, statement, &value.path, Question::Result, "");
        }
    }

    /// Whether the statement is in no other, and no `return` comes before it.
    fn always_runs(&self, statement: &Stmt) -> bool {
        let body = &self.definition.body;
        let position = body.iter().position(|it| std::ptr::eq(it, statement));
        position.is_some_and(|it| {
            !statements_of_scope(&body[..it]).into_iter().any(Stmt::is_return_stmt)
        })
    }

    /// Whether the expression must give a `bool`. A class may make `==` give anything.
    fn is_a_truth_value(&self, expr: &Expr) -> bool {
        let is_built_in = |it: &Expr| {
            is_a_constant(it)
                || ["len", "str", "int", "list", "sorted"]
                    .iter()
                    .any(|name| self.calls_built_in(it, name))
        };
        match expr {
            Expr::Compare(it) => {
                it.ops
                    .iter()
                    .all(|it| matches!(it, CmpOp::In | CmpOp::NotIn | CmpOp::Is | CmpOp::IsNot))
                    || (is_built_in(&it.left) && it.comparators.iter().all(is_built_in))
            }
            Expr::UnaryOp(it) => it.op == UnaryOp::Not,
            _ => ["isinstance", "issubclass", "hasattr", "callable", "all", "any"]
                .iter()
                .any(|name| self.calls_built_in(expr, name)),
        }
    }

    /// A runner does not look at what a test returns.
    pub(super) fn returned(&mut self, statement: &Stmt, value: &Expr) {
        if is_a_condition(value) && !self.resolver.is_named(self.at.file, &self.definition.name) {
            let point = self.suspect(span(statement), span(value), false);
            self.look(point, statement, &[], Question::Result, "");
        }
    }

    /// Whether the next line asserts something about the state that an operator may have changed.
    fn is_examined_next(&self, statement: &Stmt, operand: &Expr) -> bool {
        let next = self.text()[span(statement).range().end..].lines().nth(1).unwrap_or_default();
        operand.is_name_expr()
            && next.contains("assert")
            && next.contains(&format!("{}.", self.code(operand)))
    }

    /// Whether no check follows in a test, so that the call cannot be there for its effect.
    fn is_last_word(&self, statement: &Stmt) -> bool {
        let end = span(statement).end;
        let checks =
            |kind: &StepKind| matches!(kind, StepKind::Assertion(_) | StepKind::Call { .. });
        self.function.test && !self.body().any(&|step| step.span.start >= end && checks(&step.kind))
    }

    /// Whether a comment beside the statement or above it in its paragraph, or the test's name, says so.
    fn is_on_purpose(&self, statement: &Stmt) -> bool {
        let (text, own) = (self.text(), span(statement).range());
        let beside = text[own.end..].lines().next().unwrap_or_default();
        let paragraph = text[span(self.definition).range().start..own.start].lines().rev().skip(1);
        let above =
            paragraph.map(str::trim).take_while(|it| !it.is_empty()).find(|it| it.starts_with('#'));
        let says =
            |words: &str, marks: &[&str]| marks.iter().any(|it| words.to_lowercase().contains(it));
        says(beside, &ON_PURPOSE)
            || above.is_some_and(|it| says(it, &ON_PURPOSE))
            || says(
                &self.definition.name,
                &["not_raise", "t_raise", "no_error", "no_exception", "crash", "smoke"],
            )
    }
}
