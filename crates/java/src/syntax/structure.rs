//! Describes the statements around a place, for the recipes.

use greenrot_core::model::names::words;
use greenrot_core::model::{Catches, Span};
use greenrot_harness::display::one_line;
use greenrot_jvm::parser::NodeExt;
use greenrot_repair::{
    Callable, Ending, Handler, Loop, Node as Described, NodeKind, Places, Signal, Try, TryForm,
    messages,
};
use tree_sitter::Node;

use super::loops::is_asserted_empty;
use super::raising::never_bound;
use super::skips::is_bare_if;
use super::tree::{
    Ancestry, caught_types, following, handlers_of, is_function, is_jump, is_loop, is_statement,
    is_try, last_of, taker_of,
};
use super::unit::Unit;
use crate::library;

impl Places for Unit<'_> {
    fn enclosing(&self, at: Span, signal: Signal) -> Vec<Described> {
        let Ok(start) = self.at(at) else { return Vec::new() };
        let (mut nodes, mut inner, mut holds) = (Vec::new(), None, None);
        for node in start.outwards() {
            // Carry the condition of a `catch` or a `case` up to the statement that it belongs to.
            holds = holds.or(inner.and_then(|inner| what_holds(self, node, inner)));
            let is_callback = node == start && !matches!(signal, Signal::FailureOf(_));
            if let Some(kind) = kind_of(self, node, inner, signal, is_callback) {
                let own = || Some(one_line(self.code(node.field("condition")?.bare())));
                let condition =
                    if nodes.is_empty() { own() } else { holds.filter(|it| !is_constant(it)) };
                nodes.push(Described { span: node.span(), kind, condition });
                holds = None;
            }
            inner = Some(node);
        }
        nodes
    }

    fn following(&self, statement: Span) -> Vec<Span> {
        let later = self.at(statement).map(following).unwrap_or_default().into_iter();
        later.take_while(|it| !is_jump(*it) && !self.always_fails(*it)).map(NodeExt::span).collect()
    }

    fn last_statement(&self, function: Span) -> Result<Span, String> {
        let last = last_of(self.at(function)?).filter(|last| !is_jump(*last));
        last.map(NodeExt::span)
            .ok_or("the test hands on a result, so the call may come later".into())
    }

    fn unbound(&self, raising: Span, later: &[Span]) -> Option<String> {
        never_bound(self, self.at(raising).ok()?, &self.all_at(later)).map(String::from)
    }

    fn is_in_a_literal(&self, at: Span) -> bool {
        self.at(at).is_ok_and(|node| node.outwards().any(|it| it.kind() == "string_literal"))
    }

    fn comment_place(&self, offset: usize) -> usize {
        let node = self.root().descendant_for_byte_range(offset, offset);
        let holders = node.into_iter().flat_map(Ancestry::outwards).filter(|node| {
            is_statement(*node)
                || node.kind() == "catch_clause"
                || node.kind().ends_with("_declaration")
        });
        let mut starts = holders.map(|node| node.start_byte());
        starts.find(|at| self.text.starts_line(*at)).unwrap_or(0)
    }
}

/// Returns `None` for a node that is neither a statement nor a function.
fn kind_of(
    unit: &Unit,
    node: Node,
    inner: Option<Node>,
    signal: Signal,
    is_callback: bool,
) -> Option<NodeKind> {
    // A block in a block, and the expression of a lambda, stand where a statement would.
    let stands_alone = |parent: Node| match node.kind() {
        "block" => parent.kind() == "block",
        _ => parent.kind() == "lambda_expression" && parent.field("body") == Some(node),
    };
    Some(match node.kind() {
        "return_statement" => NodeKind::Return { has_value: !node.parts().is_empty() },
        "if_statement" | "switch_expression" => NodeKind::Choice { is_bare: is_bare_if(node) },
        // A label counts as a loop, so that no edit is inserted between it and its loop.
        "labeled_statement" => NodeKind::Loop(Loop::default()),
        _ if is_loop(node) => NodeKind::Loop(Loop {
            variable: node.field("name").map(|name| unit.code(name).to_owned()),
            items: node.field("value").map(|value| one_line(unit.code(value))),
            is_asserted_empty: is_asserted_empty(unit, node),
        }),
        _ if is_try(node) => NodeKind::Try(attempt(unit, node, inner, signal)),
        kind if is_function(node) || (kind == "method_reference" && is_callback) => {
            NodeKind::Function(callable(unit, node))
        }
        _ if is_statement(node) || node.parent().is_some_and(stands_alone) => NodeKind::Plain,
        _ => return None,
    })
}

fn callable(unit: &Unit, function: Node) -> Callable {
    let name = function.name(unit.source);
    let shown = match function.kind() {
        "method_reference" => one_line(unit.code(function)),
        "lambda_expression" => "the lambda".to_owned(),
        _ => name.to_owned(),
    };
    let catches = |call: &Node| {
        let name = call.name(unit.source).to_ascii_lowercase();
        name.contains("throw") || name.ends_with("code") || name.ends_with("exception")
    };
    let call = taker_of(function).filter(catches);
    let catcher = call.and_then(Ancestry::statement).map(NodeExt::span);
    Callable {
        name: name.to_owned(),
        never_ran: messages::never_called(&shown),
        is_wrapped: false,
        catcher,
    }
}

fn attempt(unit: &Unit, node: Node, inner: Option<Node>, signal: Signal) -> Try {
    let takes_a_skip =
        |name: &&str| matches!(*name, "RuntimeException" | "Exception" | "Throwable");
    let handler = |clause: Node| {
        let types = caught_types(clause, unit.source);
        let takes = |what: &Catches| types.iter().any(|name| library::catches(name) == *what);
        Handler {
            span: clause.span(),
            catches: match signal {
                Signal::Skip => types.iter().any(takes_a_skip).then_some(Catches::Everything),
                _ => [Catches::FailureByName, Catches::Everything].into_iter().find(takes),
            }
            .unwrap_or(Catches::Other),
            types: types.iter().map(ToString::to_string).collect(),
            ending: match last_of(clause) {
                Some(last) if last.kind() == "throw_statement" || unit.always_fails(last) => {
                    Ending::Fails
                }
                Some(last) if is_jump(last) => Ending::Leaves,
                _ => Ending::GoesOn,
            },
        }
    };
    let handlers: Vec<_> = handlers_of(node).into_iter().map(handler).collect();
    Try {
        form: TryForm::Statement,
        guards_place: inner == node.field("body"),
        last: last_of(node).map(NodeExt::span),
        leaves: last_of(node).is_some_and(is_jump),
        has_finally: node.part("finally_clause").is_some(),
        can_fail_safely: handlers.iter().all(|handler| handler.catches == Catches::Other),
        handlers,
    }
}

/// Whether the condition reads no variable, like `!false` or `1 == 1`.
fn is_constant(condition: &str) -> bool {
    words(condition)
        .all(|(_, it)| it.starts_with(char::is_numeric) || matches!(it, "true" | "false"))
}

/// The condition under which `outer` runs `inner`, in words for the user.
fn what_holds(unit: &Unit, outer: Node, inner: Node) -> Option<String> {
    let condition = || Some(one_line(unit.code(outer.field("condition")?.bare())));
    match outer.kind() {
        "if_statement" if outer.field("consequence") == Some(inner) => condition(),
        "if_statement" if inner.kind() != "if_statement" => Some(format!("!({})", condition()?)),
        "catch_clause" => {
            Some(format!("{} was thrown", caught_types(outer, unit.source).join(" or ")))
        }
        "switch_block_statement_group" | "switch_rule" => {
            Some(one_line(unit.code(outer.part("switch_label")?)))
        }
        _ => None,
    }
}
