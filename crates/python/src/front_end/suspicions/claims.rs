//! What an `assert` statement or a call such as `assertEqual` claims, in one form for both.

use ruff_python_ast::{CmpOp, Expr, Stmt};

use super::Inspector;
use crate::front_end::calls::Callee;

/// An expression, and the fields of Python's syntax tree that lead to it from its statement.
#[derive(Clone)]
pub struct Operand<'a> {
    pub expr: &'a Expr,
    pub path: Vec<&'static str>,
}

pub enum Claim<'a> {
    /// The value is true. The second part is the message, if it is given by position.
    True(Operand<'a>, Option<&'a Expr>),
    Compares(Operand<'a>, CmpOp, Operand<'a>),
    NotNone(Operand<'a>, Option<&'a Expr>),
}

impl<'a> Operand<'a> {
    /// The condition of an `assert`, or the value of any other simple statement.
    pub fn root(expr: &'a Expr) -> Self {
        Self { expr, path: Vec::new() }
    }

    pub fn part(&self, field: &'static str, expr: &'a Expr) -> Self {
        Self { expr, path: [&self.path[..], &[field]].concat() }
    }

    pub fn argument(&self, position: usize) -> Option<Self> {
        let arguments = &self.expr.as_call_expr()?.arguments.args;
        let is_plain = !arguments.iter().any(Expr::is_starred_expr);
        Some(
            self.part(
                ["args.0", "args.1"][position],
                arguments.get(position).filter(|_| is_plain)?,
            ),
        )
    }

    pub fn callee(&self) -> Option<Self> {
        Some(self.part("func", &self.expr.as_call_expr()?.func))
    }

    /// `a` for `a.b`, `a.b()` and `a[b]`.
    pub fn holder(&self) -> Option<Self> {
        match self.expr {
            Expr::Attribute(it) => Some(self.part("value", &it.value)),
            Expr::Subscript(it) => Some(self.part("value", &it.value)),
            Expr::Call(it) if it.func.is_attribute_expr() => self.callee()?.holder(),
            _ => None,
        }
    }

    /// The expression under an `await`, or else the same one.
    pub fn awaited(self) -> Self {
        self.expr.as_await_expr().map_or(self.clone(), |it| self.part("value", &it.value))
    }
}

impl<'a> Inspector<'a, '_> {
    pub(super) fn claim(&self, statement: &'a Stmt) -> Option<Claim<'a>> {
        let claim = match statement {
            Stmt::Assert(it) => of_condition(Operand::root(&it.test), it.msg.as_deref()),
            Stmt::Expr(it) => self.of_call(Operand::root(&it.value))?,
            _ => return None,
        };
        (!self.is_flawed(statement)).then_some(claim)
    }

    fn of_call(&self, call: Operand<'a>) -> Option<Claim<'a>> {
        let Callee::Assertion(name) = self.callee(call.callee()?.expr) else { return None };
        let (first, second) = (call.argument(0)?, call.argument(1));
        let operator = match &*name {
            "assertTrue" | "assert_" | "failUnless" | "assert_true" | "ok_" => {
                return Some(of_condition(first, second.map(|it| it.expr)));
            }
            "assertIsNotNone" => return Some(Claim::NotNone(first, second.map(|it| it.expr))),
            "assertEqual" | "assertEquals" | "assertListEqual" | "assertDictEqual"
            | "assertCountEqual" => CmpOp::Eq,
            "assertNotEqual" => CmpOp::NotEq,
            "assertIs" => CmpOp::Is,
            "assertGreaterEqual" => CmpOp::GtE,
            "assertLessEqual" => CmpOp::LtE,
            _ => return None,
        };
        Some(Claim::Compares(first, operator, second?))
    }
}

fn of_condition<'a>(condition: Operand<'a>, message: Option<&'a Expr>) -> Claim<'a> {
    let Expr::Compare(compare) = condition.expr else { return Claim::True(condition, message) };
    let left = condition.part("left", &compare.left);
    match (&*compare.ops, &*compare.comparators) {
        ([CmpOp::IsNot], [Expr::NoneLiteral(_)]) => Claim::NotNone(left, None),
        ([operator], [right]) => {
            Claim::Compares(left, *operator, condition.part("comparators.0", right))
        }
        _ => Claim::True(condition, None),
    }
}
