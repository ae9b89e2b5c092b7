//! Classifies each message in a method: assertion, failure, skip, helper call or loop exit.

use std::collections::BTreeSet;

use greenrot_core::model::{Assertion, FunctionId, Helpers};
use rustc_hash::FxHashMap;

use super::classes::{Classes, Targets};
use crate::ast::{Body, Expr, ExprKind, Send};
use crate::control::Control;
use crate::sunit;

#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    Assertion(Assertion),
    /// A message that the project's configuration lists as an assertion.
    Configured,
    Fail,
    Skip,
    HelperCall(Vec<FunctionId>),
    /// `exit value` inside `[ :exit | ... ] valueWithExit`, with the parameter's name.
    Break(String),
}

/// What is needed to classify the messages of one method.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub classes: &'a Classes<'a>,
    /// `None` on the first pass, which finds out which methods are helpers.
    pub helpers: Option<&'a Helpers>,
    pub configured: &'a [String],
    pub method: FunctionId,
    pub class_side: bool,
    /// Whether `self` understands SUnit's assertions.
    pub asserts: bool,
}

#[derive(Default)]
pub struct Meanings {
    /// The meanings, keyed by the offset of the message's first keyword.
    sends: FxHashMap<u32, Meaning>,
    /// The targets of the method's calls to methods that are not helpers.
    pub calls: BTreeSet<Vec<FunctionId>>,
    pub may_check: bool,
    pub expects_failure: bool,
    pub checks_exception: bool,
}

impl Meanings {
    pub fn of(body: &Body, context: Context) -> Self {
        let meanings = Self::default();
        let mut reader = Reader { context, meanings, caught: Vec::new(), exits: Vec::new() };
        body.statements.iter().for_each(|statement| reader.read(statement, None));
        reader.meanings
    }

    pub fn get(&self, expr: &Expr) -> Option<&Meaning> {
        self.sends.get(&expr.send()?.keywords[0].start)
    }

    pub fn checks_something(&self) -> bool {
        self.sends.values().any(|meaning| !matches!(meaning, Meaning::Skip | Meaning::Break(_)))
    }

    /// Whether anything in the expression needs a probe. Other code is left exactly as it is.
    pub fn matters(&self, expr: &Expr) -> bool {
        expr.any(&|expr| matches!(expr.kind, ExprKind::Return(_)) || self.get(expr).is_some())
    }
}

struct Reader<'a> {
    context: Context<'a>,
    meanings: Meanings,
    /// The exception parameters of the enclosing handlers.
    caught: Vec<String>,
    /// The parameters of the enclosing `valueWithExit` blocks.
    exits: Vec<String>,
}

impl Reader<'_> {
    /// If `expr` is part of a cascade, `cascade` is that cascade's receiver.
    fn read(&mut self, expr: &Expr, cascade: Option<&Expr>) {
        self.meanings.expects_failure |= sunit::names_failure(expr);
        match &expr.kind {
            _ if sunit::excludes_failures(expr) => {}
            ExprKind::Cascade(receiver, parts) => {
                self.read(receiver, None);
                parts.iter().for_each(|part| self.read(part, Some(receiver)));
            }
            ExprKind::Send(send) => self.read_send(send, cascade),
            _ => expr.children().for_each(|child| self.read(child, None)),
        }
    }

    fn read_send(&mut self, send: &Send, cascade: Option<&Expr>) {
        let is_cascaded = matches!(send.receiver.kind, ExprKind::Cascaded);
        let receiver = cascade.filter(|_| is_cascaded).unwrap_or(&send.receiver);
        // Probing a cascade repeats its receiver, which is only safe for a variable.
        let can_probe = cascade.is_none_or(|receiver| receiver.variable().is_some());
        match self.meaning(send, receiver) {
            Some(meaning) if can_probe => {
                self.meanings.sends.insert(send.keywords[0].start, meaning);
            }
            Some(_) => self.meanings.may_check = true,
            None => {}
        }
        self.meanings.expects_failure |= sunit::may_expect_failure(send);
        self.meanings.checks_exception |= send.selector.starts_with("should:raise:");
        self.meanings.may_check |= send.arguments.iter().any(|it| it.variable() == Some("self"));

        let exits = self.exits.len();
        let exit = send.receiver.block().filter(|_| send.selector == "valueWithExit");
        self.exits.extend(exit.and_then(|block| block.parameters.first()).cloned());
        self.read(&send.receiver, cascade);
        self.exits.truncate(exits);

        let is_handler = !Control::of(send).handlers.is_empty();
        for (keyword, argument) in send.selector.split_inclusive(':').zip(&send.arguments) {
            let caught = self.caught.len();
            let handler = argument.block().filter(|_| is_handler && keyword == "do:");
            self.caught.extend(handler.and_then(|block| block.parameters.first()).cloned());
            self.read(argument, None);
            self.caught.truncate(caught);
        }
    }

    fn meaning(&mut self, send: &Send, receiver: &Expr) -> Option<Meaning> {
        let Context { classes, method, class_side, .. } = self.context;
        let (selector, name) = (send.selector.as_str(), receiver.variable());
        let asserts = match name {
            Some("self" | "super") => self.context.asserts,
            _ => name.is_some_and(sunit::holds_a_test),
        };
        if asserts && sunit::is_assertion(selector) {
            let flaw = sunit::flaw(send, &self.caught);
            return Some(Meaning::Assertion(Assertion::with_flaw(flaw)));
        } else if asserts && sunit::is_fail(selector) || signals_failure(send) {
            return Some(Meaning::Fail);
        } else if asserts && sunit::is_skip(selector) {
            return Some(Meaning::Skip);
        } else if self.context.configured.iter().any(|it| is_configured(it, selector, name)) {
            return Some(Meaning::Configured);
        } else if selector == "value" && self.exits.iter().any(|exit| name == Some(exit)) {
            return name.map(|name| Meaning::Break(name.to_owned()));
        }
        let targets = match name {
            Some("self") => classes.send_to_self(method, class_side, selector),
            Some("super") => classes.send_to_super(method, selector),
            _ if receiver.is_own_class() && !class_side => {
                classes.send_to_self(method, true, selector)
            }
            _ => Targets::Elsewhere,
        };
        match targets {
            Targets::Certain(targets) => {
                let is_helper =
                    |id: &FunctionId| self.context.helpers.is_some_and(|it| it.contains(*id));
                if targets.iter().all(is_helper) {
                    return Some(Meaning::HelperCall(targets));
                }
                self.meanings.calls.insert(targets);
            }
            Targets::Unclear => self.meanings.may_check = true,
            Targets::Elsewhere => self.meanings.may_check |= sunit::sounds_like_a_check(selector),
        }
        None
    }
}

/// Whether the send is `TestFailure signal: 'why'` or `TestFailure new signal: 'why'`.
pub fn signals_failure(send: &Send) -> bool {
    let instance = send.receiver.send().filter(|it| it.selector == "new");
    matches!(send.selector.as_str(), "signal" | "signal:")
        && sunit::names_failure(instance.map_or(&send.receiver, |it| &it.receiver))
}

/// A configured `verify:` matches any receiver. `Checker>>verify:` needs `Checker` or `self`.
fn is_configured(configured: &str, selector: &str, receiver: Option<&str>) -> bool {
    let (class, name) = match configured.split_once(">>") {
        Some((class, name)) => (class.split_whitespace().next(), name),
        None => (None, configured),
    };
    name.trim().trim_start_matches('#') == selector
        && (class.is_none() || receiver == class || matches!(receiver, Some("self" | "super")))
}
