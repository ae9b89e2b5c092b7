//! Blocks that expect or swallow an exception, and may get another than their author meant.

use greenrot_core::model::names::words;
use greenrot_core::model::{Catches, Sign, Span, Suspicion};
use ruff_python_ast::helpers::{any_over_body, any_over_expr};
use ruff_python_ast::{ExceptHandler, Expr, ExprCall, Stmt, StmtFor, StmtTry, StmtWith};
use ruff_text_size::Ranged;

use super::Inspector;
use super::claims::Operand;
use crate::ast::{blocks, does_nothing, head, keyword, last_name, mentions, span};
use crate::front_end::calls::Callee;
use crate::front_end::lower::catches;
use crate::front_end::plan::{Anchor, Question};

#[rustfmt::skip]
const LOGGING: [&str; 13] = [
    "print", "pprint", "print_exc", "format_exc", "debug", "info", "warn", "warning", "exception", "error", "log", "str", "repr",
];

/// After the line that raises, these mark the place, clean up, or force a result that may be lazy.
#[rustfmt::skip]
const AFTERTHOUGHTS: [&str; 20] = [
    "append", "add", "set", "close", "aclose", "sleep", "checkpoint", "join", "wait", "cancel", "stop", "flush", "result", "list",
    "tuple", "next", "len", "dict", "compute", "collect",
];

/// Whether a handler does no more than log the exception or leave. A skip does not pass.
pub fn ignores_exception(handler: &[Stmt]) -> bool {
    handler.iter().all(|statement| match statement {
        Stmt::Return(it) => it.value.is_none(),
        Stmt::Continue(_) | Stmt::Break(_) => true,
        Stmt::Expr(it) if it.value.is_call_expr() => {
            last_name(&it.value).is_some_and(|it| LOGGING.contains(&it))
        }
        _ => does_nothing(statement),
    })
}

impl<'a> Inspector<'a, '_> {
    /// Returns whether the statement watches what its first block raises, warns of or logs.
    pub(super) fn expectation(&mut self, statement: &'a Stmt) -> bool {
        match statement {
            Stmt::With(with) => {
                self.with_statement(statement, with);
                let observes = |name: &str| {
                    ["raise", "assert", "warn", "log", "suppress", "expect", "captur", "deprecat"]
                        .iter()
                        .any(|it| name.to_lowercase().contains(it))
                };
                with.items.iter().any(|item| last_name(&item.context_expr).is_some_and(observes))
            }
            Stmt::Try(attempt) => {
                self.try_statement(statement, attempt);
                !attempt.handlers.is_empty()
            }
            _ => false,
        }
    }

    fn with_statement(&mut self, statement: &Stmt, with: &'a StmtWith) {
        for item in &with.items {
            let Expr::Call(call) = &item.context_expr else { continue };
            let (name, expected) =
                (last_name(&call.func).unwrap_or_default(), call.arguments.args.first());
            let reads_it = item
                .optional_vars
                .as_ref()
                .is_some_and(|it| self.usage().mentions(self.code(&**it)) != 1);
            let is_broad =
                call.arguments.len() == 1 && !reads_it && catches(expected) == Catches::Everything;
            if name == "suppress"
                && call.arguments.args.iter().any(|it| {
                    matches!(catches(Some(it)), Catches::Everything | Catches::FailureByName)
                })
            {
                self.swallowed(&with.body, span(call));
            } else if name.to_lowercase().contains("raises")
                && expected.is_some()
                && matches!(self.callee(&call.func), Callee::Assertion(_))
            {
                self.unreached(&with.body);
                if is_broad {
                    self.own_error(statement, head(with, item), &with.body);
                    self.swallowed(&with.body[..with.body.len() - 1], span(call));
                }
            }
        }
    }

    fn try_statement(&mut self, statement: &Stmt, attempt: &'a StmtTry) {
        self.swallowed_fail(attempt);
        let is_fail = |it: &Stmt| {
            it.as_expr_stmt()
                .and_then(|it| it.value.as_call_expr())
                .is_some_and(|it| self.callee(&it.func) == Callee::Fail)
        };

        let body = match attempt.body.split_last() {
            Some((last, body)) if is_fail(last) => body,
            _ if attempt.orelse.first().is_some_and(is_fail) => &attempt.body,
            _ => return,
        };
        self.unreached(body);
        if let [ExceptHandler::ExceptHandler(handler)] = &attempt.handlers[..]
            && catches(handler.type_.as_deref()) == Catches::Everything
            && ignores_exception(&handler.body)
        {
            self.own_error(
                statement,
                handler
                    .type_
                    .as_ref()
                    .map_or(keyword(handler, "except"), |it| head(handler, &**it)),
                body,
            );
        }
    }

    /// In `try: f(); assert False` with `except Exception: pass`, the handler also takes the failure.
    fn swallowed_fail(&mut self, attempt: &StmtTry) {
        let ([first, .., last], None) = (&attempt.body[..], attempt.orelse.first()) else { return };
        let mut handlers = attempt.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
        let taker = handlers.find(|it| {
            matches!(catches(it.type_.as_deref()), Catches::Everything | Catches::FailureByName)
        });
        let Some(handler) = taker.filter(|it| {
            ignores_exception(&it.body)
                && it.body.iter().all(|it| it.is_pass_stmt() || it.is_expr_stmt())
        }) else {
            return;
        };
        // What `pytest.fail` raises is no `Exception`.
        let is_pytests = first_value(last)
            .and_then(Expr::as_call_expr)
            .and_then(|it| self.library_name(&it.func))
            .is_some();
        let fails = self.body().any(&|step| step.span == span(last) && step.always_fails());
        if let (Some(ran), true) =
            (self.point_of(first), fails && (!is_pytests || handler.type_.is_none()))
        {
            let catcher = handler
                .type_
                .as_ref()
                .map_or(keyword(handler, "except"), |it| head(handler, &**it));
            self.found.push(
                Suspicion::of_source(Sign::Handled, span(last), ran)
                    .about(catcher)
                    .certain_if(true),
            );
        }
    }

    /// The assertions with which a block ends, or that come before the line that is to raise.
    fn swallowed(&mut self, block: &'a [Stmt], catcher: Span) {
        let is_assertion = |it: &&'a Stmt| self.claim(it).is_some();
        let sites: Vec<_> = block.iter().skip_while(|it| !is_assertion(it)).collect();
        if let (Some(first), true) = (sites.first(), sites.iter().all(is_assertion)) {
            self.prove(Sign::Handled, first, catcher, false);
        }
    }

    /// Asks whether the exception is a slip of the test's own, such as a misspelt name.
    fn own_error(&mut self, statement: &Stmt, whole: Span, block: &'a [Stmt]) {
        let point = self.suspect(whole, whole, true);
        self.look(point, statement, &[], Question::Raised, "NameError UnboundLocalError");
        // A test may mean to show that an operator or an assignment is refused, or that a result is `None`.
        let calls: Option<Vec<_>> = block.iter().map(|it| Some((it, call_of(it)?))).collect();
        let uses_a_result = |it: &Expr| match it {
            Expr::Attribute(it) => {
                it.value.is_call_expr()
                    && !last_name(&it.value).is_some_and(|it| it.starts_with(char::is_uppercase))
            }
            Expr::Subscript(_) | Expr::BinOp(_) | Expr::Compare(_) | Expr::Starred(_) => true,
            _ => false,
        };
        let Some(calls) = calls.filter(|_| !any_over_body(block, uses_a_result)) else { return };
        let point = self.suspect(whole, whole, false);
        self.look(point, statement, &[], Question::Raised, "AttributeError TypeError");
        // Native code raises with no frame of its own, so its errors look like the test's.
        for (inner, call) in calls {
            call.callee()
                .iter()
                .for_each(|callee| self.look(point, inner, &callee.path, Question::Native, ""));
        }
    }

    /// `assertRaises(TypeError, f(1))` passes, because the result of `f` cannot be called.
    pub(super) fn deferred_call(&mut self, statement: &Stmt, expr: &'a Expr) {
        let call = Operand::root(expr);
        let (Some(expected), Some(function)) = (call.argument(0), call.argument(1)) else { return };
        if matches!(last_name(expr), Some("assertRaises" | "raises"))
            && function.expr.is_call_expr()
            && mentions(expected.expr, &["TypeError", "Exception", "BaseException"])
            && !self.definition.name.to_lowercase().contains("callable")
        {
            let point = self.suspect(span(statement), span(function.expr), true);
            self.look(point, statement, &function.path, Question::Callable, "");
        }
    }

    fn unreached(&mut self, block: &'a [Stmt]) {
        if let [.., Stmt::For(the_loop)] = block {
            self.first_round(the_loop);
        }
        for pair in block.windows(2) {
            let (Some(before), Some(action)) = (self.action(&pair[0]), self.action(&pair[1]))
            else {
                continue;
            };
            let is_afterthought = AFTERTHOUGHTS.contains(&action.1) || LOGGING.contains(&action.1);
            let is_twin = before.0 == action.0 && pair.iter().all(Stmt::is_expr_stmt);
            if let (Some(ran), Some(began), true) =
                (self.point_of(&pair[0]), self.point_of(&pair[1]), is_twin || !is_afterthought)
            {
                self.found.push(
                    Suspicion::of_a_gap(Sign::UnreachedCall, span(&pair[1]), ran, began)
                        .certain_if(is_twin && self.code(&pair[0]) != self.code(&pair[1])),
                );
            }
        }
    }

    /// What a simple statement tries: the code of its callee and that callee's own name.
    fn action(&self, statement: &'a Stmt) -> Option<(&'a str, &'a str)> {
        match (call_of(statement).and_then(|it| it.expr.as_call_expr()), statement) {
            (Some(ExprCall { func, .. }), _) => {
                matches!(self.callee(func), Callee::Other | Callee::Functions(_))
                    .then(|| (self.code(&**func), last_name(func).unwrap_or_default()))
            }
            (None, Stmt::Expr(it))
                if matches!(*it.value, Expr::Subscript(_) | Expr::BinOp(_) | Expr::Compare(_)) =>
            {
                Some(("", ""))
            }
            _ => None,
        }
    }

    /// A loop over a list of inputs, each of which was meant to raise.
    fn first_round(&mut self, the_loop: &'a StmtFor) {
        let inputs = match self.only_value(&the_loop.iter).unwrap_or(&the_loop.iter) {
            Expr::Tuple(it) => it.len(),
            Expr::List(it) => it.len(),
            _ => 0,
        };
        let (first, Some(last)) = (&the_loop.body[0], the_loop.body.last()) else { return };
        let variables: Vec<_> = words(self.code(&*the_loop.target)).map(|(_, word)| word).collect();
        let is_straight = the_loop.body.iter().all(|it| blocks(it).is_empty())
            && matches!(last, Stmt::Expr(_) | Stmt::Assign(_));
        let uses_input = first_value(last).is_some_and(|it| {
            any_over_expr(it, |it| it.is_name_expr() && variables.contains(&self.code(it)))
        });
        if let (Some(ran), true) = (self.point_of(first), inputs > 1 && is_straight && uses_input) {
            let ended = self.new_point(Anchor::After(last.start().into()));
            self.found.push(
                Suspicion::of_a_gap(Sign::FirstRound, head(the_loop, &*the_loop.iter), ran, ended)
                    .certain_if(true),
            );
        }
    }
}

/// The value of a simple statement.
fn first_value(statement: &Stmt) -> Option<&Expr> {
    match statement {
        Stmt::Expr(it) => Some(&it.value),
        Stmt::Assign(it) => Some(&it.value),
        _ => None,
    }
}

/// The call that a statement consists of, or whose result it puts into a variable.
fn call_of(statement: &Stmt) -> Option<Operand<'_>> {
    let is_plain =
        statement.as_assign_stmt().is_none_or(|it| it.targets.iter().all(Expr::is_name_expr));
    Some(Operand::root(first_value(statement)?).awaited())
        .filter(|it| is_plain && it.expr.is_call_expr())
}
