//! Describes the statements around a finding, for the recipes.

use greenrot_core::model::Span;
use greenrot_repair::{
    Callable, Ending, Handler, Loop, NodeKind, Places, Signal, Try, messages, one_line,
};

use super::Script;
use crate::front_end::catches;
use crate::library::{Meaning, declaration_of, meaning_of};
use crate::tree::{Kind, Node};

impl Script<'_> {
    /// The function whose name or head is at this span.
    pub fn function_named_at(&self, at: Span) -> Option<Node<'_>> {
        let node = self.tree.at(at);
        let holder = node
            .parent()
            .filter(|_| matches!(node.kind(), Kind::Binding | Kind::Word | Kind::Name));
        let holder =
            holder.map(|it| if it.is(Kind::Member) { it.parent().unwrap_or(it) } else { it });
        [Some(node), holder, holder.map(Node::last)]
            .into_iter()
            .flatten()
            .find(|it| it.is_function())
    }

    fn describe(&self, node: Node, inner: Node) -> greenrot_repair::Node {
        let (mut span, mut condition) = (node.span(), None);
        let kind = match node.kind() {
            Kind::Return => {
                NodeKind::Return { has_value: node.children().any(|it| it.text() != "done()") }
            }
            Kind::If => {
                let test = one_line(node.first().text());
                condition = (!node.first().is(Kind::Literal)).then(|| {
                    if node.child(2) == Some(inner) { format!("!({test})") } else { test }
                });
                NodeKind::Choice {
                    is_bare: node.children().len() == 2 && inner.statements().len() == 1,
                }
            }
            Kind::Switch => {
                condition = Some(one_line(node.first().text()));
                NodeKind::Choice { is_bare: false }
            }
            Kind::ForEach => {
                let variable = node
                    .first()
                    .descendants()
                    .find(|it| it.is(Kind::Binding))
                    .map(|it| it.text().to_owned());
                NodeKind::Loop(Loop {
                    variable,
                    items: node
                        .child(1)
                        .filter(|it| self.text.0[node.first().end()..it.start()].contains("of"))
                        .map(|it| one_line(it.text())),
                    is_asserted_empty: false,
                })
            }
            Kind::Loop { .. } => NodeKind::Loop(Loop::default()),
            Kind::Try => NodeKind::Try(attempt(node, inner)),
            Kind::Function { .. } => {
                // The model's span of a test is that of its declaration.
                span = node.taker().and_then(declaration_of).map_or(span, |it| it.call.span());
                NodeKind::Function(self.callable(node))
            }
            _ => NodeKind::Plain,
        };
        greenrot_repair::Node { span, kind, condition }
    }

    fn callable(&self, function: Node) -> Callable {
        let name = function.holder().map_or("", Node::text).to_owned();
        let taker = function.taker().map(|it| format!("the callback of {}", it.last_name()));
        let never_ran =
            messages::never_called(&taker.filter(|_| name.is_empty()).unwrap_or(name.clone()));
        let whole = function.taker().map(Node::whole_chain);
        let catches_it = |it: &Node| matches!(meaning_of(*it, &[]), Some(Meaning::Check(check)) if check.expects_a_throw());
        Callable {
            name,
            never_ran,
            is_wrapped: false,
            catcher: whole.filter(catches_it).map(|it| self.statement(it.span()).span()),
        }
    }
}

fn attempt(node: Node, inner: Node) -> Try {
    let handler = |clause: Node| {
        let ending = match clause.last().last().kind() {
            Kind::Throw => Ending::Fails,
            Kind::Return | Kind::Break | Kind::Continue => Ending::Leaves,
            _ => Ending::GoesOn,
        };
        Handler { span: clause.span(), types: Vec::new(), catches: catches(clause), ending }
    };
    let last = node.first().statements().pop();
    Try {
        handlers: node.children().filter(|it| it.is(Kind::Catch)).map(handler).collect(),
        guards_place: inner == node.first(),
        last: last.map(Node::span),
        leaves: last.is_some_and(leaves),
        has_finally: node.children().skip(1).any(|it| it.is(Kind::Block)),
        ..Try::default()
    }
}

fn leaves(statement: Node) -> bool {
    matches!(statement.kind(), Kind::Return | Kind::Break | Kind::Continue)
}

impl Places for Script<'_> {
    fn enclosing(&self, at: Span, _: Signal) -> Vec<greenrot_repair::Node> {
        let first = self.function_named_at(at).unwrap_or(self.statement(at));
        let (mut nodes, mut inner) = (Vec::new(), first);
        for node in first.and_ancestors() {
            if (node.is_statement() && !node.is(Kind::Block)) || node.is_function() {
                nodes.push(self.describe(node, inner));
            }
            // What is around a test only declares it.
            if node.is_function() && node.taker().and_then(declaration_of).is_some() {
                break;
            }
            inner = node;
        }
        nodes
    }

    fn following(&self, statement: Span) -> Vec<Span> {
        let own = self.statement(statement);
        let ends = |it: &Node| {
            leaves(*it)
                || it.is(Kind::Throw)
                || matches!(meaning_of(it.value(), &[]), Some(Meaning::Fail))
        };
        let siblings =
            own.parent().filter(|it| it.is(Kind::Block)).map(Node::statements).unwrap_or_default();
        siblings
            .into_iter()
            .filter(|it| it.start() > own.start())
            .take_while(|it| !ends(it))
            .map(Node::span)
            .collect()
    }

    fn last_statement(&self, function: Span) -> Result<Span, String> {
        let test = declaration_of(self.tree.at(function))
            .and_then(|it| it.body)
            .ok_or("it is in no test")?;
        let mut statements = test.body().statements();
        // A test that takes `done` ends by calling it.
        let ends_itself = statements.pop_if(|it| it.value().text() == "done()").is_some();
        match statements.pop().filter(|it| it.is_statement() && !it.is(Kind::Return)) {
            Some(last) if ends_itself || !test.mentions(&["done"]) => Ok(last.span()),
            _ => Err(
                "the test goes on after its last statement, so no line can check what it has run"
                    .into(),
            ),
        }
    }

    fn unbound(&self, raising: Span, later: &[Span]) -> Option<String> {
        let own = self.statement(raising);
        let block = own.parent()?;
        let is_lost = |binding: Node| {
            block.holds(binding) && !later.iter().any(|it| it.contains(binding.span()))
        };
        let is_assigned = |name: Node| {
            own.value().is(Kind::Assignment) && own.value().first().text() == name.text()
        };
        let mut names = later
            .iter()
            .flat_map(|it| self.tree.at(*it).descendants())
            .filter(|it| it.is(Kind::Name));
        names
            .find(|it| it.binding().is_some_and(is_lost) || is_assigned(*it))
            .map(|it| it.text().to_owned())
    }

    fn comment_place(&self, offset: usize) -> usize {
        let node = self.tree.at(Span::new(offset, offset));
        node.and_ancestors()
            .find(|it| it.is_statement() && self.text.starts_line(it.start()))
            .map_or(0, Node::start)
    }

    fn is_in_a_literal(&self, at: Span) -> bool {
        matches!(self.tree.at(at).kind(), Kind::Text | Kind::Template | Kind::Literal)
    }
}
