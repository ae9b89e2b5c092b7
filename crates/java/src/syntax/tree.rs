//! Helpers for finding what encloses a node, and what the node uses.

use greenrot_jvm::parser::{NodeExt, simple_name};
use tree_sitter::Node;

pub trait Ancestry<'t>: Sized {
    /// The node itself, then each one around it.
    fn outwards(self) -> impl Iterator<Item = Node<'t>>;

    /// The nodes around it within its method or lambda, innermost first, each with its own child
    /// that leads here.
    fn around(self) -> impl Iterator<Item = (Node<'t>, Node<'t>)> {
        let pairs = self.outwards().filter_map(|inner| Some((inner.parent()?, inner)));
        pairs.take_while(|(outer, _)| !is_function(*outer))
    }

    /// The innermost statement that holds it within its method or lambda.
    fn statement(self) -> Option<Node<'t>> {
        self.outwards().take_while(|it| !is_function(*it)).find(|it| is_statement(*it))
    }

    /// The methods and lambdas that it is written in, innermost first.
    fn functions(self) -> impl Iterator<Item = Node<'t>> {
        self.outwards().skip(1).filter(|it| is_function(*it))
    }

    /// The `catch` clauses that may catch what the node throws, innermost first.
    fn handlers(self) -> Vec<Node<'t>> {
        let attempts = self
            .around()
            .filter(|(outer, inner)| is_try(*outer) && outer.field("body") == Some(*inner));
        attempts.flat_map(|(attempt, _)| handlers_of(attempt)).collect()
    }
}

impl<'t> Ancestry<'t> for Node<'t> {
    fn outwards(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(Some(self), Node::parent)
    }
}

pub fn is_statement(node: Node) -> bool {
    let in_for_head = || node.parent().is_some_and(|it| it.kind() == "for_statement");
    node.kind().ends_with("_statement")
        || (node.kind() == "local_variable_declaration" && !in_for_head())
}

pub fn is_function(node: Node) -> bool {
    matches!(node.kind(), "method_declaration" | "constructor_declaration" | "lambda_expression")
}

pub fn is_try(node: Node) -> bool {
    matches!(node.kind(), "try_statement" | "try_with_resources_statement")
}

pub fn is_loop(node: Node) -> bool {
    matches!(
        node.kind(),
        "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement"
    )
}

pub fn is_jump(node: Node) -> bool {
    matches!(
        node.kind(),
        "return_statement" | "throw_statement" | "break_statement" | "continue_statement"
    )
}

pub fn handlers_of(attempt: Node) -> Vec<Node> {
    attempt.parts().into_iter().filter(|part| part.kind() == "catch_clause").collect()
}

/// The simple names of the types that a `catch` clause takes.
pub fn caught_types<'a>(handler: Node, source: &'a str) -> Vec<&'a str> {
    let types = handler.part("catch_formal_parameter").and_then(|it| it.part("catch_type"));
    types.into_iter().flat_map(NodeExt::parts).map(|it| simple_name(it.text(source))).collect()
}

/// The statements of a block, or the one that stands in for a block.
pub fn statements_of(body: Node) -> Vec<Node> {
    if body.kind() == "block" { body.parts() } else { vec![body] }
}

/// The statements after this one in its block.
pub fn following(statement: Node) -> Vec<Node> {
    let siblings = statement.parent().filter(|it| it.kind() == "block").map(NodeExt::parts);
    siblings.into_iter().flatten().filter(|it| it.start_byte() >= statement.end_byte()).collect()
}

pub fn holds<'t>(node: Node<'t>, mut test: impl FnMut(Node<'t>) -> bool) -> bool {
    let mut found = false;
    node.descend(|part| {
        found = found || test(part);
        !found
    });
    found
}

/// Whether the node uses a variable of this name.
pub fn uses(node: Node, name: &str, source: &str) -> bool {
    let is_member = |it: Node| {
        it.parent().is_some_and(|parent| {
            parent.field("field") == Some(it) || parent.field("name") == Some(it)
        })
    };
    holds(node, |it| it.kind() == "identifier" && it.text(source) == name && !is_member(it))
}

/// The variables that a statement declares.
pub fn declared<'a>(statement: Node, source: &'a str) -> Vec<&'a str> {
    let declarators = statement.parts().into_iter().filter(|it| it.kind() == "variable_declarator");
    declarators.map(|it| it.name(source)).collect()
}

/// The targets of the assignments, `++` and `--` in the node.
pub fn assigned<'a>(node: Node, source: &'a str) -> Vec<&'a str> {
    let mut targets = Vec::new();
    node.descend(|it| {
        if matches!(it.kind(), "assignment_expression" | "update_expression") {
            targets.extend(it.parts().first().map(|target| target.text(source)));
        }
        true
    });
    targets
}

/// The last statement in the body of a method, a `try` or a `catch`.
pub fn last_of(owner: Node) -> Option<Node> {
    owner.field("body")?.parts().pop()
}

/// The call that has this lambda or method reference for an argument.
pub fn taker_of(callback: Node) -> Option<Node> {
    callback.parent()?.parent().filter(|call| call.kind() == "method_invocation")
}

/// The lambda, method reference or method that a finding is at.
pub fn callback_at(node: Node) -> Option<Node> {
    node.outwards().find(|it| is_function(*it) || it.kind() == "method_reference")
}
