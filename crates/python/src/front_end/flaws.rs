//! What the source alone shows to be wrong with an assertion.

use greenrot_core::model::Flaw;
use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprCall, Number, UnaryOp};

use super::calls::Callee;
use super::resolve::{At, Resolver, Value};
use super::scopes::Binding;
use crate::library::{CONTEXT_CHECKS, MOCK_CHECKS, MOCK_SLIPS};

pub struct Flaws<'a> {
    pub resolver: &'a Resolver<'a>,
    pub at: At,
}

impl Flaws<'_> {
    /// The flaw of asserting that this is true.
    pub fn of_condition(&self, condition: &Expr) -> Option<Flaw> {
        match self.truth(condition)? {
            false => Some(Flaw::ConstantFalse),
            // `x or True` has a suspicion, whose evidence says more.
            true if condition
                .as_bool_op_expr()
                .is_some_and(|it| it.values.iter().any(Expr::is_boolean_literal_expr)) =>
            {
                None
            }
            true if is_plain_constant(condition) => Some(Flaw::ConstantTrue),
            true => Some(Flaw::AlwaysTrue),
        }
    }

    /// The flaw of a call to the named assertion. `discarded` means that its result is unused.
    pub fn of_call(&self, name: &str, call: &ExprCall, discarded: bool) -> Option<Flaw> {
        if discarded && self.is_unfinished(name, call) {
            return Some(Flaw::Unfinished);
        }
        let constant = |holds: bool| if holds { Flaw::ConstantTrue } else { Flaw::ConstantFalse };
        match (name, &call.arguments.args[..]) {
            ("assertTrue" | "assert_" | "failUnless" | "assert_true" | "ok_", [condition, ..]) => {
                self.of_condition(condition)
            }
            ("assertFalse" | "failIf" | "assert_false", [condition, ..]) => {
                self.truth(condition).map(|truth| constant(!truth))
            }
            ("assertIsNone", [value, ..]) if self.is_caught_exception(value) => {
                Some(Flaw::ConstantFalse)
            }
            ("assertEqual" | "assertEquals" | "assertIs", [left, right, ..]) => {
                equal_literals(left, right).map(constant)
            }
            _ => None,
        }
    }

    /// The flaw of an expression that is a whole statement, and was meant as a mock's assertion.
    pub fn of_statement(&self, expr: &Expr) -> Option<Flaw> {
        match expr {
            Expr::Attribute(it) if is_a_mocks_check(&it.attr) => Some(Flaw::Unfinished),
            Expr::Call(call)
                if self.resolver.resolve(&call.func, self.at)
                    == [Value::Library("pytest.approx".into())] =>
            {
                Some(Flaw::Unfinished)
            }
            Expr::Call(_) if self.is_mock_slip(expr) => Some(Flaw::AlwaysTrue),
            _ => None,
        }
    }

    fn is_unfinished(&self, name: &str, call: &ExprCall) -> bool {
        let arguments = &call.arguments;
        let is_open = arguments.args.iter().any(Expr::is_starred_expr)
            || arguments
                .keywords
                .iter()
                .any(|it| !matches!(it.arg.as_deref(), Some("match" | "msg" | "level")));
        if name == "assert_that" {
            let values = self.resolver.resolve(&call.func, self.at);
            return values == [Value::Library("assertpy.assert_that".into())];
        }
        !is_open
            && CONTEXT_CHECKS
                .iter()
                .any(|(check, most)| *check == name && arguments.args.len() <= *most)
    }

    /// The truth of an expression, if no run can change it.
    fn truth(&self, expr: &Expr) -> Option<bool> {
        let any_fixed =
            |items: &[Expr]| items.iter().any(|it| !it.is_starred_expr()).then_some(true);
        match expr {
            Expr::BooleanLiteral(it) => Some(it.value),
            Expr::NoneLiteral(_) => Some(false),
            Expr::NumberLiteral(it) => it.value.as_int().map(|int| *int != 0),
            Expr::StringLiteral(it) => Some(!it.value.is_empty()),
            Expr::FString(it) => it.value.elements().any(|part| part.is_literal()).then_some(true),
            Expr::Lambda(_) | Expr::Generator(_) => Some(true),
            Expr::Tuple(it) => any_fixed(&it.elts),
            Expr::List(it) => any_fixed(&it.elts),
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => {
                self.truth(&it.operand).map(|truth| !truth)
            }
            Expr::BoolOp(it) => {
                let decisive = it.op == BoolOp::Or;
                let mut truths = it.values.iter().map(|value| self.truth(value));
                truths.any(|truth| truth == Some(decisive)).then_some(decisive)
            }
            Expr::Compare(it) => match (&*it.ops, &*it.comparators) {
                ([CmpOp::Is], [Expr::NoneLiteral(_)]) if self.is_caught_exception(&it.left) => {
                    Some(false)
                }
                ([CmpOp::Eq | CmpOp::Is], [right]) => equal_literals(&it.left, right),
                _ => None,
            },
            Expr::Call(call) if self.is_context_check(call) => Some(true),
            Expr::Attribute(it) if is_a_mocks_check(&it.attr) => Some(true),
            _ => self.is_mock_slip(expr).then_some(true),
        }
    }

    fn is_context_check(&self, call: &ExprCall) -> bool {
        matches!(self.resolver.callee(&call.func, self.at), Callee::Assertion(name) if self.is_unfinished(&name, call))
    }

    /// Whether this is a typo such as `mock.called_once()`. Spies and fakes may really have these.
    fn is_mock_slip(&self, expr: &Expr) -> bool {
        let method = expr.as_call_expr().map_or(expr, |call| &call.func);
        let Some(name) = method.as_attribute_expr().map(|it| it.attr.as_str()) else {
            return false;
        };
        let layout = self.resolver.layout;
        let text = &layout.sources[self.at.file as usize].text;
        let anywhere = |word: &str| self.resolver.is_mentioned(word);
        MOCK_SLIPS.contains(&name)
            && ["mock", "Mock"].iter().any(|word| text.contains(word))
            && !layout.production_names.contains(name)
            && !["kgb", "sinon", &format!("def {name}("), &format!(".{name} =")]
                .into_iter()
                .any(anywhere)
            && !(name == "called_once" && !expr.is_call_expr() && anywhere("requests_mock"))
    }

    fn is_caught_exception(&self, expr: &Expr) -> bool {
        let bindings =
            expr.as_name_expr().and_then(|name| self.resolver.bindings(&name.id, self.at));
        bindings.is_some_and(|(all, _)| all.iter().all(|it| matches!(it, Binding::CaughtException)))
    }
}

/// Whether the condition is constant on purpose, like `True`, not by mistake, like `(x, "why")`.
fn is_plain_constant(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::BooleanLiteral(_) | Expr::NumberLiteral(_) | Expr::Compare(_) | Expr::UnaryOp(_)
    )
}

/// Whether two literals of one simple type are equal.
fn equal_literals(left: &Expr, right: &Expr) -> Option<bool> {
    let is_int = |number: &Number| number.is_int();
    let comparable = match (left, right) {
        (Expr::NumberLiteral(left), Expr::NumberLiteral(right)) => {
            is_int(&left.value) && is_int(&right.value)
        }
        (Expr::BooleanLiteral(_), Expr::BooleanLiteral(_))
        | (Expr::StringLiteral(_), Expr::StringLiteral(_)) => true,
        _ => false,
    };
    comparable.then(|| ComparableExpr::from(left) == ComparableExpr::from(right))
}

fn is_a_mocks_check(name: &str) -> bool {
    MOCK_CHECKS.contains(&name)
        || name.strip_prefix("assert_").is_some_and(|it| MOCK_SLIPS.contains(&it))
}
