//! What one pass over a function learns about its variables, so that no check searches it again.

use std::cell::RefCell;

use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{CmpOp, Expr, StmtFunctionDef, UnaryOp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::{last_name, span};

#[derive(Default)]
pub struct Usage<'a> {
    /// How often each name is read or written.
    mentions: FxHashMap<&'a str, usize>,
    /// The code of each value that the function compares with an empty one.
    called_empty: FxHashSet<&'a str>,
}

impl<'a> Usage<'a> {
    pub fn of(text: &'a str, function: &StmtFunctionDef) -> Self {
        let usage = RefCell::new(Self::default());
        any_over_body(&function.body, |expr| {
            usage.borrow_mut().add(text, expr);
            false
        });
        usage.into_inner()
    }

    fn add(&mut self, text: &'a str, expr: &Expr) {
        let code = |expr: &Expr| &text[span(expr).range()];
        let (value, other) = match expr {
            Expr::Name(_) => return *self.mentions.entry(code(expr)).or_default() += 1,
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => (&*it.operand, "[]"),
            Expr::Compare(it) if *it.ops == [CmpOp::Eq] => (&*it.left, code(&it.comparators[0])),
            Expr::Call(it) if it.arguments.args.len() == 2 => {
                (&it.arguments.args[0], code(&it.arguments.args[1]))
            }
            _ => return,
        };
        let measured = value
            .as_call_expr()
            .filter(|_| last_name(value) == Some("len"))
            .and_then(|it| it.arguments.args.first());
        match (other, measured) {
            ("[]", _) => self.called_empty.insert(code(value)),
            ("0", Some(items)) => self.called_empty.insert(code(items)),
            _ => false,
        };
    }

    pub fn mentions(&self, name: &str) -> usize {
        self.mentions.get(name).copied().unwrap_or_default()
    }

    pub fn calls_empty(&self, code: &str) -> bool {
        self.called_empty.contains(code)
    }
}
