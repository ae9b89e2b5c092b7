//! What the source shows of checks that may run and still be unable to fail.

pub mod claims;
pub mod dropped;
pub mod expectations;
pub mod isolation;
pub mod mocks;
pub mod operands;
pub mod threads;

use greenrot_jvm::parser::NodeExt;
use tree_sitter::Node;

/// The method that a node is written in, leaving lambdas aside.
pub fn method_around(node: Node) -> Option<Node> {
    std::iter::successors(Some(node), Node::parent).find(|it| it.kind() == "method_declaration")
}

/// The call that a statement consists of.
pub fn call_of(statement: Node) -> Option<Node> {
    statement.part("method_invocation").filter(|_| statement.kind() == "expression_statement")
}

/// The parts of a node that pass a test, outer before inner.
pub fn parts_where<'t>(node: Node<'t>, test: impl Fn(Node<'t>) -> bool) -> Vec<Node<'t>> {
    let mut found = Vec::new();
    node.descend(|part| {
        found.extend(test(part).then_some(part));
        true
    });
    found
}
