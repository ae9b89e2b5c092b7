//! Lowers `switch`, as a statement and as an expression.

use greenrot_core::model::{Arm, Block, Point, Step, StepKind};
use greenrot_jvm::parser::NodeExt;
use tree_sitter::Node;

use super::statements::once;
use super::{JumpKind, JumpTarget, Lowering, between, step};
use crate::front_end::conditions::is_environment;

impl Lowering<'_> {
    pub(super) fn switch_statement(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        let selector = node.field("condition")?;
        let span = between(node.span(), selector.span());
        let mut head = Vec::new();
        let (start, ()) = self.head(span, |this| this.expression(selector, &mut head));
        Self::lead_in(span, start, head, steps);
        steps.push(step(span, start, StepKind::Choice { arms: self.arms(node, selector, true) }));
        start
    }

    pub(super) fn switch_value(&mut self, node: Node, steps: &mut Vec<Step>) {
        let Some(selector) = node.field("condition") else { return };
        self.expression(selector, steps);
        let arms = self.arms(node, selector, false);
        self.frame.statement.spills = true;
        steps.push(step(between(node.span(), selector.span()), None, StepKind::Choice { arms }));
    }

    fn arms(&mut self, node: Node, selector: Node, is_statement: bool) -> Vec<Arm> {
        let environment = is_environment(&self.scope, selector);
        let locals = self.scope.locals.len();
        let mut arms = Vec::new();
        for case in node.field("body").map(NodeExt::parts).unwrap_or_default() {
            let (labels, body): (Vec<Node>, Vec<Node>) =
                case.parts().into_iter().partition(|it| it.kind() == "switch_label");
            let Some(first) = labels.first() else { continue };
            for label in &labels {
                // A guard runs only while an arm is being chosen, and a label leaves no code.
                self.tail(label.span(), |this| {
                    this.quietly(|this| this.expression(*label, &mut Vec::new()))
                });
            }
            let is_modelled = leaves_early(&body, true, false);
            self.frame.jumps.push(JumpTarget { label: None, kind: JumpKind::Switch, is_modelled });
            let mut block = Block::default();
            block.entry = match body[..] {
                [value]
                    if !is_statement
                        && case.kind() == "switch_rule"
                        && value.kind() == "expression_statement" =>
                {
                    value
                        .parts()
                        .first()
                        .and_then(|it| self.whole_expression(*it, false, &mut block.steps))
                }
                _ => self.statements(&body, &mut block.steps),
            };
            self.frame.jumps.pop();
            if is_modelled {
                block = Block { entry: block.entry, steps: vec![once(first.span(), block)] };
            }
            arms.push(Arm { span: first.span(), environment, block });
        }
        self.scope.locals.truncate(locals);
        arms
    }
}

/// Whether a `break` or `yield` leaves the arm before its end.
fn leaves_early(statements: &[Node], is_tail: bool, in_loop: bool) -> bool {
    statements.iter().enumerate().any(|(position, node)| {
        let is_last = is_tail && position + 1 == statements.len();
        match node.kind() {
            "break_statement" => !is_last && !in_loop && node.parts().is_empty(),
            "yield_statement" => !is_last,
            "block" => leaves_early(&node.parts(), is_last, in_loop),
            "while_statement" | "do_statement" | "for_statement" | "enhanced_for_statement" => {
                leaves_early(&node.parts(), false, true)
            }
            kind if kind.ends_with("_statement") || kind.ends_with("_clause") => {
                leaves_early(&node.parts(), false, in_loop)
            }
            _ => false,
        }
    })
}
