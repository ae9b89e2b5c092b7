//! Lowers a method's syntax tree to the model's steps, and places the probes that watch them.

use greenrot_core::model::{
    Arm, Assertion, Block, Catches, Exit, File, Function, Handler, Point, Span, Step, StepKind,
};

use super::meaning::{Meaning, Meanings, signals_failure};
use super::probes::{Probe, Probes};
use super::suspicions::ignores_exception;
use crate::ast::{self, Body, Expr, ExprKind, Send};
use crate::control::{self, Branch, Catch, Control};
use crate::sunit;

/// Lowers the method at this index. Callback blocks that need probes become functions of the file.
pub fn lower(file: &mut File, index: u32, body: &Body, meanings: &Meanings) -> (Block, Probes) {
    let scope = Scope { function: index, ..Scope::default() };
    let mut lowering = Lowering { file, meanings, probes: Probes::default(), scope };
    let mut block = lowering.block(body);
    if block.entry.is_none() {
        block.entry = Some(lowering.hit_at(body.start));
    }
    (block, lowering.probes)
}

struct Lowering<'a> {
    file: &'a mut File,
    meanings: &'a Meanings,
    probes: Probes,
    scope: Scope,
}

/// The function that is being lowered, and the loops and handlers around the current position.
#[derive(Default)]
struct Scope {
    function: u32,
    is_block: bool,
    /// The first block parameter of each enclosing loop, outermost first.
    loops: Vec<Option<String>>,
    /// The exception parameters of the enclosing handlers.
    caught: Vec<String>,
}

impl Lowering<'_> {
    fn hit_at(&mut self, offset: u32) -> Point {
        let point = self.file.new_point();
        self.probes.insert(offset, Probe::Hit(point));
        point
    }

    fn block(&mut self, body: &Body) -> Block {
        let mut steps = Vec::new();
        self.statements(body, &mut steps);
        Block { entry: steps.first().and_then(|step| step.point), steps }
    }

    fn statements(&mut self, body: &Body, steps: &mut Vec<Step>) {
        body.statements.iter().for_each(|statement| self.statement(statement, steps));
    }

    fn statement(&mut self, statement: &Expr, steps: &mut Vec<Step>) {
        let span = statement.span;
        let meaning = self.meanings.get(statement).filter(|_| !returns_from_an_argument(statement));
        if statement.send().is_some_and(signals_failure) {
            self.file.functions[self.scope.function as usize].raised_failures.push(span);
        }
        // An assertion's own probe is enough.
        if meaning.is_some_and(can_fail) {
            return self.expression(statement, steps);
        }
        let point = Some(self.hit_at(span.start));
        let kind = match (&statement.kind, meaning) {
            (ExprKind::Return(value), _) if value.children().next().is_none() => {
                return steps.push(Step { span, point, kind: self.exit() });
            }
            (_, Some(meaning)) => self.kind_of(meaning),
            _ if self.raises(statement) => StepKind::Exit(Exit::Raise),
            _ => StepKind::Plain,
        };
        steps.push(Step { span, point, kind });
        match (statement.send(), meaning) {
            (Some(send), Some(meaning)) => self.operands(send, meaning, steps),
            _ => self.expression(statement, steps),
        }
    }

    fn expression(&mut self, expr: &Expr, steps: &mut Vec<Step>) {
        if !self.meanings.matters(expr) {
            return;
        }
        match (&expr.kind, self.meanings.get(expr)) {
            (ExprKind::Send(send), Some(meaning)) if returns_from_an_argument(expr) => {
                self.site_after_arguments(expr.span, send, meaning, steps);
            }
            (ExprKind::Send(send), Some(meaning)) => {
                let point = self.file.new_point();
                let (open, close) = match can_fail(meaning) {
                    true => (Probe::Check(point), " ]) "),
                    false => (Probe::Before(point), ")) "),
                };
                self.probes.insert(expr.span.start, open);
                steps.push(Step {
                    span: expr.span,
                    point: Some(point),
                    kind: self.kind_of(meaning),
                });
                self.operands(send, meaning, steps);
                self.probes.insert(expr.span.end, Probe::Text(close));
            }
            (ExprKind::Send(send), None) => self.control(expr, &Control::of(send), steps),
            (ExprKind::Return(value), _) => {
                self.probes.insert(value.span.start, Probe::Through);
                self.expression(value, steps);
                let point = self.file.new_point();
                self.probes.insert(value.span.end, Probe::After(point));
                steps.push(Step { span: expr.span, point: Some(point), kind: self.exit() });
            }
            (ExprKind::Cascade(receiver, parts), _) if receiver.variable().is_some() => {
                self.cascade(receiver, parts, steps);
            }
            (ExprKind::Block(block), _) => self.define(block, steps),
            _ => expr.children().for_each(|child| self.expression(child, steps)),
        }
    }

    /// Records the site as hit only after its last argument is evaluated, since an argument such as
    /// `(list indexOf: 1 ifAbsent: [ ^ false ])` can return with nothing checked.
    fn site_after_arguments(
        &mut self,
        span: Span,
        send: &Send,
        meaning: &Meaning,
        steps: &mut Vec<Step>,
    ) {
        let point = self.file.new_point();
        let last = send.arguments[send.arguments.len() - 1].span;
        let (open, close) = match can_fail(meaning) {
            true => (Probe::Watch(point), " ]) "),
            false => (Probe::Text(""), ""),
        };
        self.probes.insert(span.start, open);
        self.probes.insert(last.start, Probe::Through);
        self.operands(send, meaning, steps);
        self.probes.insert(last.end, Probe::After(point));
        self.probes.insert(span.end, Probe::Text(close));
        steps.push(Step { span, point: Some(point), kind: self.kind_of(meaning) });
    }

    /// Lowers the receiver and arguments of a message that has a step of its own.
    fn operands(&mut self, send: &Send, meaning: &Meaning, steps: &mut Vec<Step>) {
        let is_sunit = matches!(meaning, Meaning::Assertion(_));
        self.expression(&send.receiver, steps);
        let mut evaluated = Vec::new();
        for (position, (keyword, argument)) in send.parts().enumerate() {
            match argument.block().filter(|_| is_sunit && self.meanings.matters(argument)) {
                Some(block) if sunit::evaluates(&send.selector, position) => evaluated.push(block),
                // A description block runs only when the assertion fails.
                Some(_) if keyword == "description:" => {}
                _ => self.expression(argument, steps),
            }
        }
        evaluated.into_iter().for_each(|block| self.statements(&block.body, steps));
    }

    /// Turns `self a; b` into `[ self a. self b ] value`, so that a probe can go around each part.
    fn cascade(&mut self, receiver: &Expr, parts: &[Expr], steps: &mut Vec<Step>) {
        let name = receiver.variable().unwrap_or_default();
        let has_site = |part: &Expr| {
            let mut chain = std::iter::successors(Some(part), |it| Some(&*it.send()?.receiver));
            chain.any(|message| self.meanings.get(message).is_some())
        };
        if !parts.iter().any(has_site) {
            return parts.iter().for_each(|part| self.expression(part, steps));
        }
        let (mut from, mut separator) = (receiver.span.start, " [ ");
        for part in parts {
            self.probes.replace(Span { start: from, end: part.span.start }, separator);
            self.probes.insert(part.span.start, Probe::Receiver(name.to_owned()));
            self.statement(part, steps);
            (from, separator) = (part.span.end, " . ");
        }
        self.probes.insert(from, Probe::Text(" ] value "));
    }

    fn control(&mut self, expr: &Expr, control: &Control, steps: &mut Vec<Step>) {
        control.operands.iter().for_each(|operand| self.expression(operand, steps));
        let step = |span: Span, kind: StepKind| Step { span, point: None, kind };
        if !control.handlers.is_empty() || control.finally.is_some() {
            let body = control.first.map(|block| self.block(&block.body)).unwrap_or_default();
            let handlers = control.handlers.iter().map(|catch| self.handler(catch)).collect();
            let finally = control.finally.map(|block| self.block(&block.body));
            let kind = StepKind::Try { body, handlers, otherwise: None, finally };
            return steps.push(step(expr.span, kind));
        }
        if let Some(block) = control.first {
            self.statements(&block.body, steps);
        }
        for Branch { head, block } in &control.loops {
            if block.body.statements.iter().any(|statement| self.meanings.matters(statement)) {
                self.scope.loops.push(block.parameters.first().cloned());
                let body = self.block(&block.body);
                self.scope.loops.pop();
                let kind = StepKind::Loop {
                    never_empty: false,
                    body,
                    otherwise: None,
                    waits: control::waits(expr),
                    optional: false,
                };
                steps.push(step(*head, kind));
            }
        }
        let matters =
            |arm: &Branch| arm.block.body.statements.iter().any(|it| self.meanings.matters(it));
        if control.arms.iter().any(matters) {
            let environment = control.depends_on_environment();
            let arm = |arm: &Branch| Arm {
                span: arm.head,
                environment,
                block: self.block(&arm.block.body),
            };
            let arms = control.arms.iter().map(arm).collect();
            steps.push(step(control.arms[0].head, StepKind::Choice { arms }));
        }
    }

    fn handler(&mut self, catch: &Catch) -> Handler {
        let mut block = Block::default();
        if let Some(source) = catch.block {
            let caught = self.scope.caught.len();
            self.scope.caught.extend(source.parameters.first().cloned());
            block = self.block(&source.body);
            self.scope.caught.truncate(caught);
            // Probe an empty handler too, as it is the usual way to swallow a failure.
            if block.entry.is_none() {
                let start = source.body.start;
                let has_bar = self.file.text[..start as usize].ends_with('|');
                if !has_bar && !source.parameters.is_empty() {
                    self.probes.insert(start, Probe::Text(" |"));
                }
                block.entry = Some(self.hit_at(start));
                self.probes.insert(start, Probe::Text("nil "));
            }
        }
        let catches = catch.classes.map_or(Catches::Other, sunit::catches);
        Handler {
            span: catch.head,
            catches,
            ignores: catch.block.is_some_and(ignores_exception),
            block,
        }
    }

    fn define(&mut self, block: &ast::Block, steps: &mut Vec<Step>) {
        let (parent, index) = (self.scope.function, self.file.functions.len() as u32);
        let name_span = control::opening(block);
        self.file.functions.push(Function {
            name: format!("[] in {}", self.file.functions[parent as usize].name),
            name_span,
            span: block.span,
            parent: Some(parent),
            ..Function::default()
        });
        let inner = Scope { function: index, is_block: true, ..Scope::default() };
        let outer = std::mem::replace(&mut self.scope, inner);
        self.file.functions[index as usize].body = self.block(&block.body);
        self.scope = outer;
        steps.push(Step { span: name_span, point: None, kind: StepKind::Define(index) });
    }

    fn exit(&self) -> StepKind {
        StepKind::Exit(if self.scope.is_block { Exit::ReturnFromOutermost } else { Exit::Return })
    }

    fn kind_of(&self, meaning: &Meaning) -> StepKind {
        match meaning {
            Meaning::Assertion(assertion) => StepKind::Assertion(*assertion),
            Meaning::Configured => StepKind::Assertion(Assertion::default()),
            Meaning::Fail => StepKind::Fail,
            Meaning::Skip => StepKind::Skip,
            Meaning::HelperCall(targets) => StepKind::Call { targets: targets.clone() },
            Meaning::Break(exit) => {
                let inner = self.scope.loops.iter().rev().position(|it| it.as_ref() == Some(exit));
                inner.map_or(StepKind::Plain, |inner| StepKind::Exit(Exit::Break(inner as u8 + 1)))
            }
        }
    }

    /// Whether the statement is `self error: 'why'`, or re-raises a handler's exception.
    fn raises(&self, statement: &Expr) -> bool {
        let Some(send) = statement.send() else { return false };
        match (send.receiver.variable(), send.selector.as_str()) {
            (Some("self"), "error:") => true,
            (Some(name), "pass" | "signal" | "outer" | "resignalAs:") => {
                self.scope.caught.iter().any(|caught| caught == name)
            }
            _ => false,
        }
    }
}

/// Whether an argument holds a `^`. A literal block does not count, as it runs after the send.
fn returns_from_an_argument(expr: &Expr) -> bool {
    let returns = |argument: &Expr| argument.any(&|it| matches!(it.kind, ExprKind::Return(_)));
    expr.send()
        .is_some_and(|send| send.arguments.iter().any(|it| it.block().is_none() && returns(it)))
}

fn can_fail(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::Assertion(_) | Meaning::Configured | Meaning::Fail)
}
