//! Assertions whose operands make them true, whatever the code under test does.

use greenrot_core::model::names::words;
use greenrot_core::model::{Sign, Suspicion};
use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{BoolOp, CmpOp, Expr, Stmt, UnaryOp};

use super::claims::{Claim, Operand};
use super::{Around, Inspector, is_named_like_a_predicate};
use crate::ast::{last_name, span, string};
use crate::front_end::plan::{Anchor, Question};

/// These always give a truth value, so the probe need not look at it.
#[rustfmt::skip]
const CONDITIONS: [&str; 12] = [
    "isinstance", "issubclass", "hasattr", "callable", "all", "any", "bool", "len", "startswith", "endswith", "allclose", "array_equal",
];

/// One of these alone is a message, and no expected value.
const MESSAGE_WORDS: [&str; 9] =
    ["fail", "failed", "error", "missing", "empty", "oops", "unexpected", "timeout", "invalid"];

impl<'a> Inspector<'a, '_> {
    pub(super) fn values(&mut self, statement: &'a Stmt, claim: &Claim<'a>, around: Around) {
        match claim {
            Claim::True(value, message) => {
                self.condition(statement, value);
                message.iter().for_each(|message| self.message(statement, value, message));
                if !around.is_observed {
                    self.all_items(statement, value);
                }
            }
            Claim::NotNone(value, _) if value.expr.is_compare_expr() => {
                self.prove(Sign::NeverNull, statement, span(value.expr), false)
            }
            Claim::Compares(left, CmpOp::Eq, right)
                if [left, right].iter().all(|it| {
                    it.expr.is_call_expr() && matches!(last_name(it.expr), Some("sort" | "reverse"))
                }) =>
            {
                let point = self.suspect(span(statement), span(left.expr), true);
                self.look(point, statement, &left.path, Question::Nothing, "");
            }
            Claim::NotNone(value, message) => {
                if self.origin(value.expr).is_call_expr() {
                    let point = self.suspect(span(statement), span(value.expr), true);
                    self.look(point, statement, &value.path, Question::Coroutine, "");
                }
                message.iter().for_each(|message| self.message(statement, value, message));
            }
            Claim::Compares(value, CmpOp::NotEq, other) if other.expr.is_literal_expr() => {
                self.truth(statement, value)
            }
            Claim::Compares(left, operator @ (CmpOp::Eq | CmpOp::Is), right) => {
                self.same_value(statement, left, *operator, right)
            }
            Claim::Compares(length, CmpOp::GtE, zero)
            | Claim::Compares(zero, CmpOp::LtE, length)
                if self.calls_built_in(length.expr, "len") && self.code(zero.expr) == "0" =>
            {
                self.prove(Sign::NeverNegative, statement, span(length.expr), true);
            }
            Claim::Compares(..) => {}
        }
    }

    fn condition(&mut self, statement: &Stmt, value: &Operand<'a>) {
        match value.expr {
            Expr::ListComp(it)
                if it.generators.iter().all(|it| it.ifs.is_empty()) && is_a_condition(&it.elt) =>
            {
                self.prove(Sign::ListOfConditions, statement, span(it), true);
            }
            Expr::BoolOp(it) if it.op == BoolOp::Or => {
                let is_true = |it: &&Expr| it.as_boolean_literal_expr().is_some_and(|it| it.value);
                it.values
                    .iter()
                    .find(is_true)
                    .into_iter()
                    .for_each(|it| self.prove(Sign::OrTrue, statement, span(it), false));
            }
            Expr::BoolOp(it) => {
                for (field, operand) in
                    ["values.0", "values.1", "values.2"].into_iter().zip(&it.values)
                {
                    self.truth(statement, &value.part(field, operand));
                }
            }
            _ => {
                self.truth(statement, value);
                self.made_up(statement, value);
            }
        }
    }

    /// What a variable that nothing else reads was assigned, or else the expression itself.
    fn origin(&self, expr: &'a Expr) -> &'a Expr {
        self.only_value(expr)
            .filter(|_| self.usage().mentions(self.code(expr)) == 2)
            .unwrap_or(expr)
    }

    fn truth(&mut self, statement: &Stmt, value: &Operand<'a>) {
        let name = match self.origin(value.expr) {
            Expr::Attribute(it) => it.attr.as_str(),
            call @ Expr::Call(_) if !last_name(call).is_some_and(|it| CONDITIONS.contains(&it)) => {
                ""
            }
            Expr::Generator(_) => "",
            _ => return,
        };
        // Other methods may be asserted only to show that they exist.
        let is_a_predicate = is_named_like_a_predicate(name);
        let point = self.suspect(span(statement), span(value.expr), is_a_predicate);
        self.look(
            point,
            statement,
            &value.path,
            if is_a_predicate { Question::Predicate } else { Question::Truth },
            name,
        );
    }

    /// An attribute that is not one of a mock's own, read from what may be a mock.
    pub(super) fn made_up(&mut self, statement: &Stmt, value: &Operand<'a>) {
        let (Some(holder), Some(name)) = (value.holder(), last_name(value.expr)) else { return };
        let is_a_slip = name.to_lowercase().contains("called");
        let is_real = name == "called" || name.starts_with("call_") || CONDITIONS.contains(&name);
        if !value.expr.is_subscript_expr()
            && !is_real
            && (is_a_slip || self.resolver.mentions_mocks(self.at.file))
        {
            let point = self.suspect(span(statement), span(value.expr), is_a_slip);
            self.look(point, statement, &holder.path, Question::Mock, "");
            self.look(point, statement, &value.path, Question::MadeUp, "");
        }
    }

    /// A value with an `__eq__` of its own, or a property, may be compared with itself on purpose.
    fn same_value(
        &mut self,
        statement: &Stmt,
        left: &Operand<'a>,
        operator: CmpOp,
        right: &Operand<'a>,
    ) {
        let is_alias = |one: &Expr, other: &Expr| {
            self.only_value(other).is_some()
                && self.only_value(one).is_some_and(|it| self.code(it) == self.code(other))
        };
        let is_same = is_a_path(left.expr)
            && ComparableExpr::from(left.expr) == ComparableExpr::from(right.expr);
        if !is_same && !is_alias(left.expr, right.expr) && !is_alias(right.expr, left.expr) {
            return;
        }
        match (operator, left.holder()) {
            (CmpOp::Is, Some(_)) => {}
            (_, holder) => {
                let point =
                    self.suspect(span(statement), span(left.expr), holder.is_none() && is_same);
                let name = left.expr.as_attribute_expr().map_or("", |it| it.attr.as_str());
                holder.iter().for_each(|holder| {
                    self.look(point, statement, &holder.path, Question::PlainHolder, name)
                });
                self.look(point, statement, &left.path, Question::BuiltIn, "");
            }
        }
    }

    /// `assertTrue(total, 3)`, and `assert total, 3`.
    fn message(&mut self, statement: &Stmt, value: &Operand<'a>, message: &'a Expr) {
        let (condition, code) = (self.code(value.expr), self.code(message));
        let is_in = |part: &str, whole: &str| whole.to_lowercase().contains(&part.to_lowercase());
        let is_a_label = words(condition).any(|(_, word)| word == code) || code.contains(condition);
        if is_a_condition(value.expr) || is_a_label || matches!(code, "None" | "True") {
            return;
        }
        let is_a_sentence = |it: &Expr| {
            (string(it).is_some() || it.is_bytes_literal_expr()) && self.code(it).contains(' ')
        };
        if is_a_sentence(message) || self.assigned(message).is_some_and(is_a_sentence) {
            return;
        }
        let is_data =
            is_a_constant(message) && string(message).is_none() && !message.is_bytes_literal_expr();
        let is_bytes = message.is_bytes_literal_expr();
        let is_a_word = string(message).is_some_and(|word| {
            !is_in(word, condition) && !MESSAGE_WORDS.iter().any(|it| is_in(it, word))
        });
        let is_named_so = is_a_path(message)
            && (is_in("expected", code) || code.starts_with("want"))
            && !["unexpected", "msg", "message", "reason"].iter().any(|it| is_in(it, code));
        let is_formatted = matches!(message, Expr::FString(_) | Expr::BinOp(_))
            || matches!(last_name(message), Some("format" | "repr" | "join"));
        let question = if is_data || is_bytes || is_a_word || is_named_so {
            Question::Expected
        } else {
            Question::Alike
        };
        // The message of an `assert` is evaluated only on failure, so the probe gets a copy of a constant.
        let (path, name) = match statement.is_assert_stmt() {
            true if is_a_constant(message) => (&value.path[..], "constant"),
            true if is_named_so => (&value.path[..], ""),
            false if !is_formatted => (&[][..], ""),
            _ => return,
        };
        let point = self.suspect(span(statement), span(message), is_data);
        self.look(point, statement, path, question, name);
    }

    /// "No error was logged" is often written as a claim about all the records.
    fn may_rightly_be_empty(&self, items: &Expr) -> bool {
        let (element, source) = match items {
            Expr::Generator(it) => (&*it.elt, &it.generators[0].iter),
            Expr::ListComp(it) => (&*it.elt, &it.generators[0].iter),
            _ => (items, items),
        };
        let is_a_denial = element.is_unary_op_expr()
            || element
                .as_compare_expr()
                .is_some_and(|it| matches!(it.ops[0], CmpOp::NotIn | CmpOp::NotEq));
        let code = self.code(source);
        is_a_denial
            || self.usage().calls_empty(code)
            || ["caplog", "warn", "error"].iter().any(|it| code.contains(it))
    }

    /// `all(...)` over a generator, a list or an array.
    fn all_items(&mut self, statement: &Stmt, value: &Operand<'a>) {
        if !value.expr.is_call_expr() || last_name(value.expr) != Some("all") {
            return;
        }
        let Some(items) = value.argument(0).or_else(|| value.holder()) else { return };
        if self.may_rightly_be_empty(items.expr) {
            return;
        }
        let element = match items.expr {
            Expr::Generator(it) => &it.elt,
            Expr::ListComp(it) => &it.elt,
            // Two arrays that are compared may both be meant to be empty.
            Expr::Compare(it) if !it.comparators.iter().all(Expr::is_literal_expr) => return,
            _ => {
                let point = self.suspect(span(statement), span(items.expr), false);
                return self.look(point, statement, &items.path, Question::Items, "");
            }
        };
        if let (Some(ran), true) = (
            self.point_of(statement),
            value.expr.as_call_expr().is_some_and(|it| it.func.is_name_expr()),
        ) {
            let looked = self.new_point(Anchor::Expression(span(&**element)));
            self.found.push(
                Suspicion::of_a_gap(Sign::NoItems, span(statement), ran, looked)
                    .about(span(items.expr)),
            );
        }
    }
}

pub fn is_a_condition(expr: &Expr) -> bool {
    match expr {
        Expr::Compare(_) => true,
        Expr::UnaryOp(it) => it.op == UnaryOp::Not,
        Expr::BoolOp(it) => it.values.iter().all(is_a_condition),
        Expr::Call(_) => last_name(expr).is_some_and(|it| {
            (CONDITIONS.contains(&it) && it != "len") || is_named_like_a_predicate(it)
        }),
        _ => false,
    }
}

/// A variable, or its attributes and items: reading it calls nothing that the source shows.
fn is_a_path(expr: &Expr) -> bool {
    match expr {
        Expr::Name(_) => true,
        Expr::Attribute(it) => is_a_path(&it.value),
        Expr::Subscript(it) => {
            is_a_path(&it.value) && (it.slice.is_literal_expr() || is_a_path(&it.slice))
        }
        _ => false,
    }
}

/// A literal, or a collection of literals.
pub fn is_a_constant(expr: &Expr) -> bool {
    match expr {
        Expr::List(it) => it.iter().all(is_a_constant),
        Expr::Tuple(it) => it.iter().all(is_a_constant),
        Expr::Set(it) => it.iter().all(Expr::is_literal_expr),
        Expr::Dict(it) => it.iter().all(|it| {
            it.key.as_ref().is_some_and(Expr::is_literal_expr) && is_a_constant(&it.value)
        }),
        Expr::UnaryOp(it) => it.operand.is_number_literal_expr() && it.op == UnaryOp::USub,
        _ => expr.is_literal_expr(),
    }
}
