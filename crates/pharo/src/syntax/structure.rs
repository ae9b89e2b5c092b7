//! Describes the statements around a place, for the recipes.

use greenrot_core::model::{Catches, Span, Step, StepKind};
use greenrot_repair::{Callable, Ending, Handler, Loop, Node, NodeKind, Places, Signal, Try};

use super::place::{Place, classes_guarding};
use super::tonel_file::{TonelFile, method_at};
use crate::ast::{Block, Expr, ExprKind, Send};
use crate::control::Control;
use crate::sunit;

impl Places for TonelFile<'_> {
    fn enclosing(&self, at: Span, signal: Signal) -> Vec<Node> {
        let Ok(place) = self.at(at) else { return Vec::new() };
        let callback = place.expr().block().map(|block| Node::new(block.span, anonymous()));
        let around = place.outwards().skip(1).filter_map(|it| of_block(&it, signal));
        let name = place.method.selector.split(':').next().unwrap_or_default().to_owned();
        let method = Node::new(
            place.method.span,
            NodeKind::Function(Callable { name, ..Callable::default() }),
        );
        callback
            .into_iter()
            .chain([own(&place, at, signal)])
            .chain(around)
            .chain([method])
            .collect()
    }

    fn following(&self, statement: Span) -> Vec<Span> {
        let Ok(place) = self.at(statement) else { return Vec::new() };
        let goes_on = |it: &&Expr| {
            let fails = |step: &Step| step.span == it.span && step.always_fails();
            !matches!(it.kind, ExprKind::Return(_)) && !self.context.index.has_step(it.span, fails)
        };
        let later =
            place.neighbours().statements.iter().filter(|it| it.span.start >= statement.end);
        let mut later: Vec<_> = later.take_while(goes_on).map(|it| it.span).collect();
        // What follows the last check may be how the block tells that nothing was raised.
        let checks =
            |step: &Step| matches!(step.kind, StepKind::Assertion(_) | StepKind::Call { .. });
        let last = later.iter().rposition(|it| self.context.index.steps_in(it.range()).any(checks));
        later.truncate(last.map_or(0, |last| last + 1));
        later
    }

    fn last_statement(&self, function: Span) -> Result<Span, String> {
        let is_a_plain_return = |it: &&Expr| matches!(&it.kind, ExprKind::Return(value) if value.children().next().is_none());
        let last =
            self.method(function.start)?.1.statements.iter().rfind(|it| !is_a_plain_return(it));
        let last = last.filter(|it| !matches!(it.kind, ExprKind::Return(_))).map(|it| it.span);
        last.ok_or("the test ends in a `^`, whose value may run the block".into())
    }

    fn unbound(&self, raising: Span, later: &[Span]) -> Option<String> {
        let is_read = |name: &str| {
            later.iter().any(|it| self.at(*it).is_ok_and(|it| it.expr().mentions(name)))
        };
        let mut unbound = None;
        self.at(raising).ok()?.expr().visit(&mut |expr| match &expr.kind {
            ExprKind::Assignment(name, _) if unbound.is_none() && is_read(name) => {
                unbound = Some(name)
            }
            _ => {}
        });
        unbound.cloned()
    }

    /// Tonel allows no comment above a method, so a comment about a method goes inside it.
    fn is_in_a_literal(&self, at: Span) -> bool {
        self.at(at).is_ok_and(|it| matches!(it.expr().kind, ExprKind::Literal | ExprKind::Array(_)))
    }

    fn comment_place(&self, offset: usize) -> usize {
        let Some(index) = method_at(&self.outline, offset as u32) else { return offset };
        let mut statements: Vec<Span> = Vec::new();
        if let Ok((_, body)) = self.method(offset as u32) {
            statements.extend(body.statements.iter().map(|it| it.span));
            body.visit(&mut |expr| {
                let inner = expr.block().into_iter().flat_map(|block| &block.body.statements);
                statements.extend(inner.map(|statement| statement.span));
            });
        }
        statements.retain(|span| self.context.text.starts_line(span.start as usize));
        let around = statements.iter().filter(|span| span.range().contains(&offset)).max();
        let start = around.or(statements.iter().min()).map(|span| span.start);
        start.unwrap_or(self.outline.methods[index].body.end) as usize
    }
}

fn anonymous() -> NodeKind {
    NodeKind::Function(Callable { never_ran: "the block never ran".into(), ..Callable::default() })
}

/// The statement that the place is in. `at` may be the head of one of its loops, arms or handlers.
fn own(place: &Place, at: Span, signal: Signal) -> Node {
    let mut node = Node::new(place.statement().expr().span, NodeKind::Plain);
    match &place.expr().kind {
        // The edit keeps any expression after the `^`, so a value does not prevent a skip.
        ExprKind::Return(_) => node.kind = NodeKind::Return { has_value: false },
        ExprKind::Send(send) => {
            let control = Control::of(send);
            if control.loops.iter().any(|it| it.head == at) {
                node.kind = NodeKind::Loop(Loop::default());
            } else if control.handlers.iter().any(|it| it.head == at) {
                node.kind = NodeKind::Try(attempt(place, send, None, signal));
            }
            node.condition =
                send.parts().last().map(|(keyword, _)| condition(place, send, keyword));
        }
        _ => {}
    }
    node
}

/// If the place is a block, describes its statement by how it uses the block, such as a loop.
fn of_block(place: &Place, signal: Signal) -> Option<Node> {
    let block = place.expr().block()?;
    let mut node = Node::new(place.statement().expr().span, NodeKind::Plain);
    let Some(send) = place.parent().and_then(|owner| owner.expr().send()) else {
        return Some(node);
    };
    let (control, is_it) = (Control::of(send), |other: &Block| other.span == block.span);
    if let Some(handler) = control.handlers.iter().find(|it| it.block.is_some_and(is_it)) {
        let classes = handler.classes.map_or("an error".to_owned(), |it| place.words(it.span));
        node.condition = Some(format!("{classes} was raised"));
    } else if control.arms.iter().any(|arm| is_it(arm.block)) {
        let (keyword, _) = send.parts().find(|(_, argument)| argument.span.contains(block.span))?;
        node.condition = Some(condition(place, send, keyword)).filter(|it| it != "true");
        let is_bare = send.selector == "ifTrue:" && block.body.statements.len() == 1;
        node.kind = NodeKind::Choice { is_bare };
    } else if control.loops.iter().any(|it| is_it(it.block)) {
        node.kind = NodeKind::Loop(Loop::default());
    } else if !classes_guarding(send, block).is_empty() {
        node.kind = NodeKind::Try(attempt(place, send, Some(block), signal));
    } else if send.selector.starts_with("fork") && matches!(signal, Signal::FailureOf(_)) {
        node.kind = anonymous();
    }
    Some(node)
}

/// Describes a message as a `try`. `guarded` is its protected block, if the place is inside it.
fn attempt(place: &Place, send: &Send, guarded: Option<&Block>, signal: Signal) -> Try {
    let control = Control::of(send);
    let handler = |span: Span, classes: Option<&Expr>, block: Option<&Block>| Handler {
        span,
        types: classes.iter().map(|it| place.words(it.span)).collect(),
        catches: match (classes, signal) {
            (Some(it), Signal::Skip) if sunit::may_catch_a_skip(it) => Catches::Everything,
            (None, _) | (_, Signal::Skip) => Catches::Other,
            (Some(it), _) => sunit::catches(it),
        },
        ending: match block.and_then(|it| it.body.statements.last()) {
            Some(Expr { kind: ExprKind::Return(_), .. }) => Ending::Leaves,
            _ => Ending::GoesOn,
        },
    };
    let own = control.handlers.iter().map(|it| handler(it.head, it.classes, it.block));
    let expected = send.parts().filter(|(keyword, _)| *keyword == "raise:");
    let comes_back = |it: &Expr| {
        it.send()
            .is_some_and(|it| it.selector.starts_with("resume") || it.selector.starts_with("retry"))
    };
    let lets_fail_through = control.handlers.iter().all(|handler| {
        handler
            .classes
            .is_none_or(|it| sunit::names_classes(it) && sunit::catches(it) == Catches::Other)
            && handler.block.is_some_and(|block| !block.body.any(&comes_back))
    });
    let last = control.first.and_then(|body| body.body.statements.last());
    Try {
        handlers: own.chain(expected.map(|(_, it)| handler(it.span, Some(it), None))).collect(),
        guards_place: guarded.is_some(),
        has_finally: control.finally.is_some(),
        can_fail_safely: lets_fail_through
            && last.is_some_and(|it| !matches!(it.kind, ExprKind::Return(_))),
        ..Try::default()
    }
}

/// The condition under which the block after `keyword` runs, in Smalltalk where possible.
fn condition(place: &Place, send: &Send, keyword: &str) -> String {
    let receiver = place.words(send.receiver.span);
    let is_binary = send.receiver.send().is_some_and(|it| !it.arguments.is_empty());
    let is_bare = is_binary && !is_parenthesised(place, send);
    let operand = if is_bare { format!("({receiver})") } else { receiver.clone() };
    match (keyword, send.parts().next()) {
        ("ifTrue:" | "and:", _) => receiver,
        ("ifFalse:" | "or:", _) => format!("{operand} not"),
        ("ifNil:" | "ifNotNil:" | "ifEmpty:" | "ifNotEmpty:", _) => {
            format!("{operand} is{}", keyword["if".len()..].trim_end_matches(':'))
        }
        ("ifPresent:", Some(("at:", key))) => {
            format!("{receiver} includesKey: {}", place.words(key.span))
        }
        ("ifAbsent:", Some(("at:", key))) => {
            format!("({receiver} includesKey: {}) not", place.words(key.span))
        }
        _ => format!("{receiver} took the branch {keyword}"),
    }
}

fn is_parenthesised(place: &Place, send: &Send) -> bool {
    let inner = send.receiver.children().next().map(|first| first.span.start);
    place.source(send.receiver.span).starts_with('(') && inner != Some(send.receiver.span.start)
}
