//! Recognises control flow, which Smalltalk writes as messages with blocks, such as `ifTrue:`.

use greenrot_core::model::Span;

use crate::ast::{Block, Expr, ExprKind, Send, is_global};
use crate::sunit;

/// Selectors that evaluate their blocks once per element or iteration. Conditional keywords such as
/// `ifNone:` are removed before a selector is looked up here.
const LOOPS: &str = "do: do:separatedBy: do:without: do:displayingProgress: doWithIndex: \
    withIndexDo: reverseDo: reverseWithIndexDo: reverseWith:do: with:do: keysDo: valuesDo: \
    associationsDo: bindingsDo: keysAndValuesDo: doWithOccurrences: pairsDo: overlappingPairsDo: \
    groupsOf:atATimeDo: combinations:atATimeDo: permutationsDo: allButFirstDo: allButLastDo: \
    from:to:do: to:do: to:by:do: timesRepeat: linesDo: methodsDo: selectorsDo: subclassesDo: \
    allSubclassesDo: withAllSubclassesDo: allInstancesDo: collect: collect:as: withIndexCollect: \
    collectWithIndex: with:collect: flatCollect: select: reject: detect: count: inject:into: \
    allSatisfy: anySatisfy: noneSatisfy: contains: sum: detectMax: detectMin: groupedBy: \
    select:thenDo: reject:thenDo: collect:thenDo: select:thenCollect: reject:thenCollect: \
    collect:thenSelect: whileTrue: whileFalse:";

const WAITS: [&str; 7] = [
    "wait",
    "waitTimeoutMSecs:",
    "waitTimeoutSeconds:",
    "yield",
    "now",
    "millisecondClockValue",
    "microsecondClockValue",
];

/// A literal block that a message may or may not evaluate.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    /// The part of the message that a report underlines.
    pub head: Span,
    pub block: &'a Block,
}

pub struct Catch<'a> {
    pub head: Span,
    /// The exception classes after `on:`, or `None` for a message such as `ifError:`.
    pub classes: Option<&'a Expr>,
    pub block: Option<&'a Block>,
}

/// The parts of a message, in the order in which they run. A message has either handlers and a
/// `finally`, or loops and arms.
#[derive(Default)]
pub struct Control<'a> {
    /// The receiver and arguments that belong in none of the fields below.
    pub operands: Vec<&'a Expr>,
    /// A receiver block that is evaluated at once, as in `[ ... ] ensure: [ ... ]`.
    pub first: Option<&'a Block>,
    pub loops: Vec<Branch<'a>>,
    pub arms: Vec<Branch<'a>>,
    pub handlers: Vec<Catch<'a>>,
    pub finally: Option<&'a Block>,
}

impl<'a> Control<'a> {
    /// Splits a message into its parts. An unknown message has only operands.
    pub fn of(send: &'a Send) -> Self {
        let mut control = Self::default();
        let selector = send.selector.as_str();
        let loops_itself = matches!(
            selector,
            "whileTrue"
                | "whileFalse"
                | "repeat"
                | "doWhileTrue:"
                | "doWhileFalse:"
                | "valueWithExit"
        );
        let runs_itself =
            is_try(send) || matches!(selector, "value" | "whileTrue:" | "whileFalse:");
        match send.receiver.block() {
            Some(block) if loops_itself => {
                control.loops.push(Branch { head: opening(block), block })
            }
            Some(block) if runs_itself => control.first = Some(block),
            _ => control.operands.push(&send.receiver),
        }
        if is_try(send) {
            control.add_handlers(send);
        } else {
            control.add_branches(send);
        }
        control
    }

    /// Whether the condition reads a global, but no local, parameter or instance variable.
    pub fn depends_on_environment(&self) -> bool {
        let mut reads = Reads::default();
        self.operands.iter().for_each(|operand| reads.note(operand));
        reads.environment && !reads.own_state
    }

    fn add_handlers(&mut self, send: &'a Send) {
        let mut classes = None;
        for (position, (keyword, argument)) in send.parts().enumerate() {
            let block = argument.block().filter(|_| keyword != "on:");
            self.operands.extend(block.is_none().then_some(argument));
            let from = send.keywords[position - usize::from(classes.is_some())].start;
            let head = Span { start: from, end: send.keywords[position].end };
            match keyword {
                "on:" => classes = Some(argument),
                "ensure:" => self.finally = block,
                _ => self.handlers.push(Catch { head, classes: classes.take(), block }),
            }
        }
    }

    fn add_branches(&mut self, send: &'a Send) {
        let plain: String = send.parts().map(|it| it.0).filter(|it| !is_conditional(it)).collect();
        let is_loop = LOOPS.split(' ').any(|selector| selector == plain);
        for ((keyword, argument), span) in send.parts().zip(&send.keywords) {
            let is_first = self.arms.is_empty() && self.loops.is_empty();
            let head =
                if is_first { Span { start: send.receiver.span.start, ..*span } } else { *span };
            match (argument.block(), cases(keyword, argument)) {
                (Some(block), _) if is_conditional(keyword) || keyword == "separatedBy:" => {
                    self.arms.push(Branch { head, block });
                }
                (Some(block), _) if send.selector == "caseOf:otherwise:" => {
                    self.arms.push(Branch { head, block });
                }
                (Some(block), _) if is_loop && !matches!(keyword, "inject:" | "without:") => {
                    self.loops.push(Branch { head, block });
                }
                (_, Some(cases)) => self.arms.extend(cases),
                _ => self.operands.push(argument),
            }
        }
    }
}

#[derive(Default)]
struct Reads<'a> {
    environment: bool,
    own_state: bool,
    /// The parameters of blocks in the condition itself.
    bound: Vec<&'a str>,
}

impl<'a> Reads<'a> {
    fn note(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Variable(name) if is_global(name) => self.environment = true,
            ExprKind::Variable(name) if matches!(&**name, "true" | "false" | "nil") => {}
            ExprKind::Variable(name) => self.own_state |= !self.bound.contains(&name.as_str()),
            ExprKind::Cascaded => self.own_state = true,
            // `self class environment` is the usual way to say `Smalltalk globals`.
            ExprKind::Send(send)
                if send.selector == "onPharoCITestingEnvironment"
                    || (send.selector == "environment" && send.receiver.is_own_class()) =>
            {
                self.environment = true;
            }
            _ => {
                let parameters = expr.block().into_iter().flat_map(|block| &block.parameters);
                self.bound.extend(parameters.map(String::as_str));
                expr.children().for_each(|child| self.note(child));
            }
        }
    }
}

/// Whether the expression reads a local, a parameter or an instance variable.
pub fn reads_own_state(expr: &Expr) -> bool {
    let mut reads = Reads::default();
    reads.note(expr);
    reads.own_state
}

/// Whether the loop sleeps or reads the clock.
pub fn waits(expr: &Expr) -> bool {
    expr.any(&|expr| expr.send().is_some_and(|send| WAITS.contains(&send.selector.as_str())))
}

pub fn opening(block: &Block) -> Span {
    Span { end: block.span.start + 1, ..block.span }
}

fn is_conditional(keyword: &str) -> bool {
    keyword.strip_prefix("if").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        || matches!(keyword, "and:" | "or:")
}

fn is_try(send: &Send) -> bool {
    let selector = send.selector.as_str();
    let pairs = selector.strip_suffix("ensure:").unwrap_or(selector);
    if pairs.is_empty() {
        return true;
    }
    // Widgets and promises have an `on:do:` too, for events.
    let is_block = send.receiver.block().is_some();
    match pairs.trim_start_matches("on:do:") {
        "" => is_block || sunit::names_classes(&send.arguments[0]),
        _ => is_block && matches!(selector, "ifCurtailed:" | "ifError:" | "onErrorDo:"),
    }
}

/// The arms of `caseOf: { [ key ] -> [ value ]. ... }`.
fn cases<'a>(keyword: &str, argument: &'a Expr) -> Option<Vec<Branch<'a>>> {
    let (ExprKind::Brace(items), "caseOf:") = (&argument.kind, keyword) else {
        return None;
    };
    let arm = |item: &'a Expr| {
        let pair = item.send().filter(|pair| pair.selector == "->")?;
        Some(Branch { head: pair.receiver.block()?.span, block: pair.arguments[0].block()? })
    };
    items.iter().map(arm).collect()
}
