//! Tests that assert only what they stubbed or called themselves, with Mockito.

use greenrot_core::model::Sign;
use greenrot_jvm::parser::{NodeExt, chain};
use tree_sitter::Node;

use super::{call_of, parts_where};
use crate::library;

/// A method of a mock, by the code of the mock and the method's name.
type Member<'s> = (&'s str, &'s str);

pub struct Mocks<'s, 't> {
    source: &'s str,
    body: Node<'t>,
    /// Each stubbed method, with the code of what it returns.
    stubs: Vec<(Member<'s>, &'s str)>,
}

impl<'s, 't> Mocks<'s, 't> {
    pub fn of(source: &'s str, body: Node<'t>) -> Self {
        let stub = |statement: Node<'t>| {
            let links = chain(call_of(statement)?);
            match links.iter().map(|it| it.name(source)).collect::<Vec<_>>()[..] {
                ["when", "thenReturn"] | ["given", "willReturn"] => Some((
                    member(source, *links[0].arguments().first()?)?,
                    links[1].field("arguments")?.text(source),
                )),
                ["doReturn", "when", name] => Some((
                    (links[1].arguments().first()?.text(source), name),
                    links[0].field("arguments")?.text(source),
                )),
                _ => None,
            }
        };
        let runs_real_code =
            ["Answer", "CallRealMethod", "reset("].iter().any(|it| body.text(source).contains(it));
        Self {
            source,
            body,
            stubs: body.parts().into_iter().filter(|_| !runs_real_code).filter_map(stub).collect(),
        }
    }

    /// The mock that is verified, if the test makes it and hands it to nothing.
    pub fn idle_mock(&self, assertion: Node<'t>) -> Option<Node<'t>> {
        let (source, start) = (self.source, chain(assertion)[0]);
        let mock =
            *start.arguments().first().filter(|_| start.name(source).starts_with("verify"))?;
        let uses = parts_where(self.body, |it| {
            it.kind() == "identifier" && it.text(source) == mock.text(source)
        });
        let maker = uses
            .first()?
            .parent()
            .filter(|it| it.kind() == "variable_declarator")?
            .field("value")?;
        let keeps_it = |it: &Node| {
            let Some(holder) = it.parent() else { return false };
            let call = if holder.kind() == "argument_list" {
                holder.parent().filter(|it| it.name(source).starts_with("verify"))
            } else {
                Some(holder).filter(|holder| holder.field("object") == Some(*it))
            };
            let in_a_function = std::iter::successors(it.parent(), Node::parent)
                .take_while(|it| *it != self.body)
                .any(|it| matches!(it.kind(), "lambda_expression" | "class_body"));
            // A test may record with a mock where control went, or which values it got.
            let is_plain = |call: Node| {
                holder.kind() == "argument_list"
                    || (call.parent().and_then(|it| it.parent()) == Some(self.body)
                        && self.passes_no_news(call, assertion))
            };
            call.is_some_and(|it| it.kind() == "method_invocation" && is_plain(it))
                && !in_a_function
        };
        (maker.name(source) == "mock"
            && maker.arguments().len() <= 1
            && !self.body.text(source).contains("CallRealMethod")
            && uses[1..].iter().all(keeps_it))
        .then_some(mock)
    }

    /// The sign and its subject, if the assertion has no operand but what the test stubbed or called.
    pub fn own(&self, assertion: Node<'t>) -> Option<(Sign, Node<'t>)> {
        let (source, links) = (self.source, chain(assertion));
        if let ([start, call], "verify") = (&links[..], links[0].name(source)) {
            let verified = (start.arguments().first()?.text(source), call.name(source));
            let is_a_step = |it: &Node| {
                it.end_byte() <= assertion.start_byte()
                    && !call_of(*it).is_some_and(|it| {
                        library::may_know(chain(it)[0].name(source)) && !self.calls(it, verified)
                    })
            };
            let last = self.body.parts().into_iter().rfind(is_a_step)?;
            let value =
                last.field("declarator").and_then(|it| it.field("value")).or(call_of(last))?;
            let is_own = (member(source, value) == Some(verified)
                && self.passes_no_news(value, assertion))
                || (chain(value)[0].name(source).starts_with("assert")
                    && self.own(value).is_some());
            return is_own.then_some((Sign::OwnCall, call.field("name")?));
        }
        let mut pending: Vec<_> = links.iter().flat_map(|it| it.arguments()).collect();
        let (mut found, mut budget) = (None, 0..100);
        while let Some(node) = pending.pop().map(NodeExt::bare) {
            budget.next()?;
            let is_stubbed = |it: Member| self.stubs.iter().any(|(stub, _)| *stub == it);
            match node.kind() {
                "method_invocation" if member(source, node).is_some_and(is_stubbed) => {
                    found = Some(node)
                }
                "method_invocation"
                    if ["size", "isPresent", "isEmpty"].contains(&node.name(source)) =>
                {
                    pending.push(node.field("object")?)
                }
                "binary_expression" | "unary_expression" => pending.extend(node.parts()),
                "identifier"
                    if self
                        .stubs
                        .iter()
                        .any(|(_, given)| given.trim_matches(['(', ')']) == node.text(source)) => {}
                "identifier" => pending.push(self.only_value(node)?),
                kind if kind.ends_with("_literal") || ["true", "false"].contains(&kind) => {}
                _ => return None,
            }
        }
        Some((Sign::OwnStub, found?))
    }

    /// Whether the verification learns nothing from the arguments of the test's own call.
    fn passes_no_news(&self, own: Node, verification: Node) -> bool {
        let [given, wanted] = [own, verification]
            .map(|it| it.arguments().iter().map(|it| it.text(self.source)).collect::<Vec<_>>());
        given == wanted
            || own.arguments().iter().all(|it| it.kind().ends_with("_literal"))
            || wanted.iter().all(|it| it.starts_with("any"))
    }

    fn calls(&self, code: Node<'t>, method: Member) -> bool {
        !parts_where(code, |it| member(self.source, it) == Some(method)).is_empty()
    }

    /// The value of a local variable that nothing else in the test is done with but to assert it.
    fn only_value(&self, variable: Node) -> Option<Node<'t>> {
        let name = variable.text(self.source);
        let sets_it = |it: Node| {
            [
                it.field("name").filter(|_| it.kind() == "variable_declarator"),
                it.field("left").filter(|_| it.kind() == "assignment_expression"),
            ]
            .iter()
            .flatten()
            .any(|it| it.text(self.source) == name)
        };
        let [declarator] = parts_where(self.body, sets_it)[..] else { return None };
        declarator.field("value")
    }
}

fn member<'s>(source: &'s str, call: Node) -> Option<Member<'s>> {
    let object = call
        .field("object")
        .filter(|it| call.kind() == "method_invocation" && it.kind() == "identifier")?;
    Some((object.text(source), call.name(source)))
}
