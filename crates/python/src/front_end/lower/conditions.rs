//! Classifies conditions, exception handlers and loops.

use greenrot_core::model::Catches;
use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::helpers::{any_over_body, any_over_expr};
use ruff_python_ast::{CmpOp, Expr, Stmt, UnaryOp};

use super::Lowering;
use crate::ast::{self, last_name, mentions};
use crate::front_end::scopes::{Binding, MODULE};

const CLOCKS: [&str; 9] = [
    "sleep",
    "time",
    "monotonic",
    "perf_counter",
    "now",
    "utcnow",
    "time_ns",
    "monotonic_ns",
    "wait",
];

const BLOCKING: [&str; 5] = ["wait", "sleep", "acquire", "accept", "recv"];

impl Lowering<'_, '_> {
    /// Whether the condition reads something, but no local, parameter or attribute of `self`.
    pub(super) fn reads_environment(&self, condition: &Expr) -> bool {
        // A module counts as global even if it is imported inside the function.
        let is_local = |expr: &Expr| {
            let name = expr.as_name_expr().filter(|name| !binds(condition, &name.id));
            name.and_then(|name| self.resolver.bindings(&name.id, self.at)).is_some_and(
                |(bindings, owner)| {
                    owner.scope != MODULE
                        && !bindings.iter().take(2).any(|it| matches!(it, Binding::Import(_)))
                },
            )
        };
        any_over_expr(condition, Expr::is_name_expr) && !any_over_expr(condition, is_local)
    }

    pub(super) fn note_expectation(&mut self, expr: &Expr) {
        let in_text =
            |expr: &Expr| ast::string(expr).is_some_and(|it| it.contains("AssertionError"));
        self.function.expects_failure |=
            any_over_expr(expr, |part| names_a_failure(part) || in_text(part));
    }

    /// Whether the statement may never resume: a `yield`, or a wait in a nested function, which may
    /// be a task or a thread. A test's own waits do not count, as the runner waits for the test.
    pub(super) fn suspends(&self, statement: &Stmt) -> bool {
        let may_be_left = self.function.parent.is_some() && !self.expects_exception;
        any_over_body(std::slice::from_ref(statement), |expr| match expr {
            Expr::Yield(_) | Expr::YieldFrom(_) => true,
            Expr::Await(_) => may_be_left,
            Expr::Call(call) => {
                may_be_left && last_name(&call.func).is_some_and(|it| BLOCKING.contains(&it))
            }
            _ => false,
        })
    }
}

/// Whether a comprehension in the expression has a variable of this name.
fn binds(expr: &Expr, name: &str) -> bool {
    any_over_expr(expr, |part| {
        part.as_name_expr().is_some_and(|it| it.id == name && it.ctx.is_store())
    }) && !any_over_expr(expr, Expr::is_named_expr)
}

/// Whether this is the type of a failed assertion, or of `pytest.fail`'s exception.
pub fn names_a_failure(expr: &Expr) -> bool {
    match expr {
        Expr::Attribute(it) if &it.attr == "Exception" => {
            matches!(last_name(&it.value), Some("fail" | "raises"))
        }
        Expr::Name(_) | Expr::Attribute(_) => {
            matches!(last_name(expr), Some("AssertionError" | "failureException" | "Failed"))
        }
        _ => false,
    }
}

pub fn catches(caught: Option<&Expr>) -> Catches {
    match caught {
        Some(it) if any_over_expr(it, names_a_failure) => Catches::FailureByName,
        Some(it) if mentions(it, &["ImportError", "ModuleNotFoundError"]) => Catches::FailedImport,
        Some(it) if !mentions(it, &["Exception", "BaseException"]) => Catches::Other,
        _ => Catches::Everything,
    }
}

/// Whether a loop sleeps or reads the clock.
pub fn waits(statement: &Stmt) -> bool {
    any_over_body(std::slice::from_ref(statement), |expr| {
        expr.as_call_expr().is_some_and(|call| {
            // `time(12, 30)` makes a time of day.
            last_name(&call.func).is_some_and(|name| {
                (CLOCKS.contains(&name) && (name != "time" || call.arguments.is_empty()))
                    || matches!(name, "Retrying" | "AsyncRetrying" | "retry_context")
            })
        })
    })
}

/// Whether the statement asserts the opposite of the condition, as in `if a != b: assert a == b`.
pub fn contradicts(statement: &Stmt, condition: &Expr) -> bool {
    let claim = match statement {
        Stmt::Assert(assertion) => Some(claim(&assertion.test)),
        Stmt::Expr(it) => it.value.as_call_expr().and_then(|call| {
            let (operator, holds) = match last_name(&call.func)? {
                "assertTrue" => return Some(claim(call.arguments.args.first()?)),
                "assertFalse" => return Some(negated(claim(call.arguments.args.first()?))),
                "assertEqual" | "assertEquals" | "assertMultiLineEqual" | "assertListEqual" => {
                    (CmpOp::Eq, true)
                }
                "assertNotEqual" => (CmpOp::Eq, false),
                "assertIn" => (CmpOp::In, true),
                "assertNotIn" => (CmpOp::In, false),
                "assertIs" => (CmpOp::Is, true),
                _ => return None,
            };
            let [left, right, ..] = &call.arguments.args[..] else { return None };
            Some(Claim {
                operator: Some(operator),
                operands: vec![left.into(), right.into()],
                holds,
            })
        }),
        _ => None,
    };
    claim.is_some_and(|claim| {
        let found = negated(self::claim(condition));
        let swapped = matches!(found.operator, Some(CmpOp::Eq | CmpOp::Is))
            && claim.operands.iter().rev().eq(&found.operands);
        (claim.operator, claim.holds) == (found.operator, found.holds)
            && (claim.operands == found.operands || swapped)
    })
}

/// A condition in normal form: `a != b` becomes `a == b` with `holds` false.
struct Claim<'a> {
    operator: Option<CmpOp>,
    operands: Vec<ComparableExpr<'a>>,
    holds: bool,
}

fn negated(claim: Claim) -> Claim {
    Claim { holds: !claim.holds, ..claim }
}

fn claim(expr: &Expr) -> Claim<'_> {
    match expr {
        Expr::UnaryOp(it) if it.op == UnaryOp::Not => negated(claim(&it.operand)),
        Expr::Compare(it) if it.ops.len() == 1 => {
            let holds = !matches!(
                it.ops[0],
                CmpOp::NotEq | CmpOp::IsNot | CmpOp::NotIn | CmpOp::GtE | CmpOp::LtE
            );
            let operator = Some(if holds { it.ops[0] } else { it.ops[0].negate() });
            Claim {
                operator,
                operands: vec![(&it.left).into(), (&it.comparators[0]).into()],
                holds,
            }
        }
        _ => Claim { operator: None, operands: vec![expr.into()], holds: true },
    }
}

/// Whether a loop over this must have a round: it is a literal with an item, or `range(3)`.
pub fn has_items(items: &Expr) -> bool {
    let any_fixed = |items: &[Expr]| items.iter().any(|it| !it.is_starred_expr());
    match items {
        Expr::List(it) => any_fixed(&it.elts),
        Expr::Tuple(it) => any_fixed(&it.elts),
        Expr::Set(it) => any_fixed(&it.elts),
        Expr::Call(it) if it.func.as_name_expr().is_some_and(|it| it.id == "range") => {
            let [Expr::NumberLiteral(count)] = &it.arguments.args[..] else { return false };
            count.value.as_int().is_some_and(|it| *it != 0)
        }
        _ => false,
    }
}
