//! The syntax around a finding.

use greenrot_core::model::{Catches, Span};
use greenrot_repair::{Edit, FileContext, Text, one_line};

use crate::ast::tonel::{Method, Outline};
use crate::ast::{Block, Body, Expr, ExprKind, Send};
use crate::control::Control;
use crate::sunit;

#[derive(Clone)]
pub struct Place<'a> {
    pub context: FileContext<'a>,
    outline: &'a Outline,
    pub method: &'a Method,
    /// The method's index in its file.
    pub index: usize,
    pub body: &'a Body,
    /// The expressions from a top-level statement down to this one. The path is never empty.
    path: Vec<&'a Expr>,
}

impl<'a> Place<'a> {
    /// The innermost expression that holds the span.
    pub fn find(
        context: FileContext<'a>,
        outline: &'a Outline,
        index: usize,
        body: &'a Body,
        span: Span,
    ) -> Option<Self> {
        let holds = |expr: &&Expr| expr.span.contains(span);
        let top = body.statements.iter().find(holds)?;
        let path = std::iter::successors(Some(top), |expr| expr.children().find(holds)).collect();
        Some(Self { context, outline, method: &outline.methods[index], index, body, path })
    }

    pub fn expr(&self) -> &'a Expr {
        self.path[self.path.len() - 1]
    }

    pub fn text(&self) -> Text<'a> {
        self.context.text
    }

    pub fn source(&self, span: Span) -> &'a str {
        &self.text().0[span.range()]
    }

    /// Code on one line and without its comments, for a message.
    pub fn words(&self, span: Span) -> String {
        let mut code = self.source(span).to_owned();
        for comment in self.comments_in(span).rev() {
            let start = (comment.start - span.start) as usize;
            code.replace_range(start..start + comment.range().len(), "");
        }
        one_line(&code)
    }

    pub fn comments_in(&self, span: Span) -> impl DoubleEndedIterator<Item = Span> {
        let comments = &self.context.file.comments;
        let rest = &comments[comments.partition_point(|it| it.start < span.start)..];
        rest[..rest.partition_point(|it| it.end <= span.end)].iter().copied()
    }

    pub fn parent(&self) -> Option<Self> {
        let path = self.path[..self.path.len() - 1].to_vec();
        (!path.is_empty()).then_some(Self { path, ..*self })
    }

    /// This place, then those around it.
    pub fn outwards(&self) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    /// The innermost statement that is, or contains, this expression.
    pub fn statement(&self) -> Self {
        let is_statement =
            |it: &Self| it.parent().is_none_or(|parent| parent.expr().block().is_some());
        self.outwards().find(is_statement).unwrap_or_else(|| self.clone())
    }

    /// The method's top-level statement that contains this expression.
    pub fn outermost(&self) -> &'a Expr {
        self.path[0]
    }

    /// The body of the method or block that the place's statement is in.
    pub fn neighbours(&self) -> &'a Body {
        self.statement().blocks().next().map_or(self.body, |(block, _)| &block.body)
    }

    /// The enclosing blocks, innermost first, each with the message that it is a part of.
    pub fn blocks(&self) -> impl Iterator<Item = (&'a Block, Option<Self>)> + use<'a> {
        self.outwards().skip(1).filter_map(|place| {
            Some((place.expr().block()?, place.parent().filter(|it| it.expr().send().is_some())))
        })
    }

    /// Whether adding a statement after this one would change a block's value, or be dead code.
    pub fn gives_a_value(&self) -> bool {
        if matches!(self.expr().kind, ExprKind::Return(_)) {
            return true;
        }
        let Some((block, owner)) = self.blocks().next() else { return false };
        if block.body.statements.last().is_none_or(|last| last.span != self.expr().span) {
            return false;
        }
        let Some((owner, send)) = owner.and_then(|it| Some((it.clone(), it.expr().send()?))) else {
            return true;
        };
        let control = Control::of(send);
        let is = |other: &Block| other.span == block.span;
        if control.loops.iter().any(|it| is(it.block)) {
            let ignores = ["do:", "Do:", "timesRepeat:", "whileTrue:", "whileFalse:", "repeat"];
            return !ignores.iter().any(|ending| send.selector.ends_with(ending));
        }
        let is_operand = control.operands.iter().any(|it| it.block().is_some_and(is));
        let keeps_it = send.selector.starts_with("while") || send.selector.ends_with("Put:");
        let statement = owner.statement();
        is_operand
            || keeps_it
            || statement.expr().span != owner.expr().span
            || statement.gives_a_value()
    }

    /// The exception classes of each handler that would see what is raised here, innermost first.
    pub fn handled_classes(&self) -> Vec<&'a Expr> {
        let guards =
            self.blocks().filter_map(|(block, owner)| Some((block, owner?.expr().send()?)));
        guards.flat_map(|(block, send)| classes_guarding(send, block)).collect()
    }

    pub fn catches_failures(&self) -> bool {
        self.handled_classes().iter().any(|classes| sunit::catches(classes) != Catches::Other)
    }

    /// Whether the place is in a block that is passed to code which may run it anywhere.
    pub fn is_in_a_callback(&self) -> bool {
        self.blocks().any(|(block, owner)| {
            owner.and_then(|it| it.expr().send()).is_none_or(|send| {
                let mut operands = Control::of(send).operands.into_iter().filter_map(Expr::block);
                !sunit::is_assertion(&send.selector) && operands.any(|it| it.span == block.span)
            })
        })
    }

    /// Whether the project has its own method of this name, which need not do what SUnit's does.
    pub fn is_redefined(&self, selector: &str) -> bool {
        self.context.overview.has_function(selector)
    }

    /// The receiver for new assertions: `self`, or a test case that the method was given.
    pub fn asserter(&self) -> &'a str {
        let mut receivers = Vec::new();
        self.body.visit(&mut |expr| match &expr.kind {
            ExprKind::Send(send) if sunit::is_assertion(&send.selector) => {
                receivers.extend(send.receiver.variable());
            }
            ExprKind::Cascade(receiver, _) => receivers.extend(receiver.variable()),
            _ => {}
        });
        receivers.into_iter().find(|name| sunit::holds_a_test(name)).unwrap_or("self")
    }

    pub fn is_an_instance_variable(&self, name: &str) -> bool {
        self.outline.variables.split_whitespace().any(|variable| variable == name)
    }

    /// Inserts code before a statement.
    pub fn insert_before(&self, statement: Span, code: &str) -> Edit {
        let start = statement.start as usize;
        Edit::insert(start, format!("{code}.{}", self.separator(start)))
    }

    /// Inserts code after a statement and its trailing comments. Several such edits at one place
    /// still give valid code.
    pub fn insert_after(&self, statement: Span, code: &str) -> Edit {
        let separator = self.separator(statement.start as usize);
        match self.end_of(statement) {
            (end, true) => Edit::insert(end, format!("{separator}{code}.")),
            (end, false) => Edit::insert(end, format!(".{separator}{code}")),
        }
    }

    /// Returns the end of a statement's trailing period and comments, and whether it has a period.
    pub fn end_of(&self, statement: Span) -> (usize, bool) {
        let Text(text) = self.text();
        let (mut end, mut has_period) = (statement.end as usize, false);
        loop {
            let next = text.len() - text[end..].trim_start_matches([' ', '\t']).len();
            match self
                .comments_in(Span::new(next, text.len()))
                .next()
                .filter(|it| it.start as usize == next)
            {
                Some(comment) => end = comment.end as usize,
                None if text[next..].starts_with('.') => (end, has_period) = (next + 1, true),
                None => return (end, has_period),
            }
        }
    }

    /// The whitespace to put between the statement that starts here and a new statement.
    pub fn separator(&self, start: usize) -> String {
        let text = self.text();
        if text.starts_line(start) { format!("\n{}", text.indent(start)) } else { " ".to_owned() }
    }
}

/// The exception classes that the message catches while it evaluates `block`.
pub fn classes_guarding<'a>(send: &'a Send, block: &Block) -> Vec<&'a Expr> {
    let is = |expr: &Expr| expr.block().is_some_and(|it| it.span == block.span);
    if sunit::is_assertion(&send.selector) && is(&send.arguments[0]) {
        return send.parts().filter(|(keyword, _)| *keyword == "raise:").map(|it| it.1).collect();
    }
    let handlers = Control::of(send).handlers.into_iter().filter(|_| is(&send.receiver));
    handlers.filter_map(|handler| handler.classes).collect()
}
