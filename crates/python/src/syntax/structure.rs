//! Describes the statements around a place, for the recipes.

use greenrot_core::model::{Catches, Span, Step};
use greenrot_repair::{
    Callable, Ending, Handler, Loop, Node, NodeKind, Places, Signal, Try, TryForm, messages,
    one_line,
};
use itertools::Itertools;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{AnyNodeRef, ExceptHandler, Expr, Stmt, StmtTry, StmtWith, UnaryOp};
use ruff_text_size::Ranged;

use super::callbacks::yields;
use super::handlers::{fails_through_pytest, only_suppresses};
use super::idiom::Idiom;
use super::loops::{is_asserted_empty, variable_of};
use super::module::Module;
use super::place::{Place, Reach, catching_call};
use super::raising::never_bound;
use crate::ast::{blocks, span, statements_of_scope};

impl Places for Module<'_> {
    fn enclosing(&self, at: Span, signal: Signal) -> Vec<Node> {
        let Ok(place) = self.at(at) else { return Vec::new() };
        let needed = match signal {
            Signal::Skip if Idiom::at(&place) == Idiom::Pytest => Reach::Everything,
            Signal::Skip => Reach::Exception,
            Signal::FailureOf(site) if fails_through_pytest(self, site) => Reach::Everything,
            Signal::Failure | Signal::FailureOf(_) => Reach::Assertion,
        };
        let lambda = place.lambda_at(at).map(|_| {
            let never_ran = messages::never_called("callback");
            Node::new(at, NodeKind::Function(Callable { never_ran, ..Callable::default() }))
        });
        let mut first = node(&place, None, needed);
        // A comprehension in a loop's header is part of an expression, and not that loop.
        if first.is_loop() && first.span.start != at.start {
            first.kind = NodeKind::Plain;
        }
        let around = place
            .outwards()
            .tuple_windows()
            .map(|(inner, outer)| node(&outer, Some(&inner), needed));
        lambda.into_iter().chain([first]).chain(around).collect()
    }

    fn following(&self, statement: Span) -> Vec<Span> {
        let Ok(place) = self.at(statement) else { return Vec::new() };
        place.block()[place.index() + 1..]
            .iter()
            .take_while(|it| !place.never_completes(it))
            .map(span)
            .collect()
    }

    fn last_statement(&self, function: Span) -> Result<Span, String> {
        let function =
            self.at(function)?.statement().as_function_def_stmt().ok_or("it is no function")?;
        let returns = |it: &&Stmt| it.as_return_stmt().is_some_and(|it| it.value.is_some());
        let hands_on = yields(function) || statements_of_scope(&function.body).iter().any(returns);
        let last = function.body.iter().rfind(|it| !it.is_return_stmt()).filter(|_| !hands_on);
        last.map(span).ok_or("the test hands on a result, so the call may come later".into())
    }

    fn unbound(&self, raising: Span, later: &[Span]) -> Option<String> {
        let later =
            later.iter().filter_map(|it| Some(self.at(*it).ok()?.statement())).collect_vec();
        never_bound(&self.at(raising).ok()?, &later).map(String::from)
    }

    fn is_in_a_literal(&self, at: Span) -> bool {
        self.at(at).is_ok_and(|place| {
            place.nodes_at(at).first().is_some_and(|it| {
                matches!(
                    it,
                    AnyNodeRef::StringLiteral(_)
                        | AnyNodeRef::BytesLiteral(_)
                        | AnyNodeRef::InterpolatedStringLiteralElement(_)
                )
            })
        })
    }

    fn comment_place(&self, offset: usize) -> usize {
        let Some(place) = Place::of(self, offset) else { return offset };
        // A clause such as `except` or `elif` starts a line of its own within its statement.
        let is_clause = |at: usize| {
            let word = self.text.0[at..].split(|c: char| !c.is_alphabetic()).next();
            !blocks(place.statement()).is_empty()
                && matches!(word, Some("except" | "elif" | "else" | "case"))
        };
        let clause = Some(offset).filter(|at| is_clause(*at));
        let statements = place.outwards().map(|it| it.statement().start().into());
        let mut starts = clause.into_iter().chain(statements);
        starts.find(|at| self.starts_logical_line(*at)).unwrap_or(0)
    }
}

/// Describes the statement at `place`. `inner` is its child that leads to the queried span.
fn node(place: &Place, inner: Option<&Place>, needed: Reach) -> Node {
    let (module, statement) = (place.module, place.statement());
    let kind = match statement {
        Stmt::Return(it) => NodeKind::Return {
            has_value: it.value.as_deref().is_some_and(|it| !it.is_literal_expr()),
        },
        Stmt::If(it) => {
            NodeKind::Choice { is_bare: it.elif_else_clauses.is_empty() && it.body.len() == 1 }
        }
        Stmt::Match(_) => NodeKind::Choice { is_bare: false },
        Stmt::While(_) => NodeKind::Loop(Loop::default()),
        Stmt::For(it) => NodeKind::Loop(Loop {
            variable: variable_of(it).map(String::from),
            items: Some(one_line(module.code(&*it.iter))),
            is_asserted_empty: is_asserted_empty(place, it),
        }),
        Stmt::Try(it) => NodeKind::Try(attempt(place, it, inner, needed)),
        Stmt::With(it) => NodeKind::Try(scope(it, inner, needed)),
        Stmt::FunctionDef(it) => NodeKind::Function(Callable {
            name: it.name.to_string(),
            never_ran: messages::never_called(&it.name),
            is_wrapped: !it.decorator_list.is_empty(),
            catcher: None,
        }),
        _ => NodeKind::Plain,
    };
    let own = || statement.as_if_stmt().map(|it| one_line(module.code(&*it.test)));
    Node {
        span: span(statement),
        kind,
        condition: inner.map_or_else(own, |it| condition(place, it)),
    }
}

fn attempt(place: &Place, attempt: &StmtTry, inner: Option<&Place>, needed: Reach) -> Try {
    let handler = |clause @ ExceptHandler::ExceptHandler(it): &ExceptHandler| Handler {
        span: span(it),
        types: it.type_.iter().map(|it| one_line(place.module.code(&**it))).collect(),
        catches: match Reach::of_handler(clause) {
            reach if reach < needed => Catches::Other,
            // A plain `except` clause cannot stand beside an `except*`.
            reach if reach == Reach::Assertion || attempt.is_star => Catches::FailureByName,
            _ => Catches::Everything,
        },
        ending: match it.body.last() {
            Some(Stmt::Return(_) | Stmt::Continue(_) | Stmt::Break(_)) => Ending::Leaves,
            Some(last) if last.is_raise_stmt() || place.has_step(last, Step::always_fails) => {
                Ending::Fails
            }
            _ => Ending::GoesOn,
        },
    };
    let mut ends = [&attempt.body, &attempt.orelse].into_iter().filter_map(|block| block.last());
    Try {
        form: TryForm::Statement,
        handlers: attempt.handlers.iter().map(handler).collect(),
        guards_place: inner.is_some_and(|inner| inner.is_guarded_by(place.statement())),
        last: attempt.body[1..].last().filter(|_| attempt.orelse.is_empty()).map(span),
        leaves: ends.any(|last| place.never_completes(last)),
        has_finally: !attempt.finalbody.is_empty(),
        can_fail_safely: true,
    }
}

fn scope(with: &StmtWith, inner: Option<&Place>, needed: Reach) -> Try {
    let calls =
        with.items.iter().filter_map(|item| catching_call(&item.context_expr)).collect_vec();
    let takes_it =
        calls.iter().flat_map(|call| &call.arguments.args).any(|it| Reach::of(it) >= needed);
    let catches = if takes_it { Catches::Everything } else { Catches::Other };
    let handler = Handler { span: span(with), types: Vec::new(), catches, ending: Ending::GoesOn };
    let expects = !calls.is_empty() && !inner.is_some_and(|inner| only_suppresses(with, inner));
    Try {
        form: if expects { TryForm::Expectation } else { TryForm::Scope },
        handlers: calls.first().map(|_| handler).into_iter().collect(),
        guards_place: inner.is_some(),
        ..Try::default()
    }
}

/// The condition under which `outer` runs `inner`, in words for the user.
fn condition(outer: &Place, inner: &Place) -> Option<String> {
    let module = outer.module;
    let leads_here = |block: &[Stmt]| std::ptr::eq(block, inner.block());
    let words = match outer.statement() {
        Stmt::If(it) => {
            let clauses = it.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &it.body));
            let arms: Vec<_> = [(Some(&*it.test), &it.body)].into_iter().chain(clauses).collect();
            let position = arms.iter().position(|(_, body)| leads_here(body))?;
            match arms[position].0.filter(|test| !is_constant(test)) {
                Some(test) => module.code(test).to_owned(),
                None => {
                    let earlier = arms[..position].iter().filter_map(|(test, _)| *test);
                    let denials =
                        earlier.filter(|it| !is_constant(it)).map(|it| denial(module, it));
                    denials.reduce(|all, next| format!("{all} and {next}"))?
                }
            }
        }
        Stmt::Match(it) if is_constant(&it.subject) || it.cases[0].pattern.is_irrefutable() => {
            return Some(one_line(module.code(it.cases[0].guard.as_deref()?)));
        }
        Stmt::Match(it) => {
            let case = it.cases.iter().find(|case| leads_here(&case.body))?;
            format!("{} matches {}", module.code(&*it.subject), module.code(&case.pattern))
        }
        Stmt::Try(it) => {
            let mut handlers = it.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
            let caught = handlers.find(|handler| leads_here(&handler.body))?.type_.as_deref();
            let caught = caught.map_or("an exception", |caught| module.code(caught));
            match &it.body[..] {
                [only] => format!("{} raised {caught}", module.code(only)),
                _ => format!("{caught} was raised"),
            }
        }
        _ => return None,
    };
    Some(one_line(&words))
}

/// Whether the condition reads no variable, like `not False` or `1 == 1`.
fn is_constant(condition: &Expr) -> bool {
    !any_over_expr(condition, |part| part.is_name_expr())
}

fn denial(module: &Module, condition: &Expr) -> String {
    match condition {
        Expr::UnaryOp(it) if it.op == UnaryOp::Not => module.code(&*it.operand).to_owned(),
        Expr::Name(_) | Expr::Attribute(_) | Expr::Call(_) => {
            format!("not {}", module.code(condition))
        }
        _ => format!("not ({})", module.code(condition)),
    }
}
