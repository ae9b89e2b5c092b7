//! Lowers `try`, with its resources, handlers and `finally`.

use greenrot_core::model::{
    Assertion, Block, Catches, Handler, Point, Sign, Step, StepKind, Suspicion,
};
use greenrot_jvm::parser::{NodeExt, simple_name, type_name};
use tree_sitter::Node;

use super::{Lowering, between, step};
use crate::front_end::declarations::declared_type;
use crate::front_end::plan::{Absence, CATCH};
use crate::front_end::scope::Local;
use crate::front_end::suspicions::expectations;
use crate::library;

impl Lowering<'_> {
    pub(super) fn attempt(&mut self, node: Node, steps: &mut Vec<Step>) -> Option<Point> {
        let may_be_skipped = self.frame.is_test && self.frame.has_returned;
        let (mut body, anchors) = (Block::default(), self.frame.anchors.len());
        let block = node.field("body")?;
        let was_attempted = self.frame.is_attempted;
        self.frame.is_attempted |= node.part("catch_clause").is_some();
        if let Some(resources) = node.field("resources") {
            let declared = resources.parts().into_iter().filter(|it| it.field("value").is_some());
            let mut values = Vec::new();
            for resource in declared {
                let written =
                    Some(declared_type(resource, resource, self.source)).filter(|it| it != "var");
                let type_name = written.or_else(|| self.inferred_type(resource.field("value")?));
                self.declare(resource.name(self.source), type_name.unwrap_or_default());
                values.extend(resource.field("value"));
            }
            if !values.is_empty() {
                body.entry =
                    self.simple(between(node.span(), resources.span()), &values, &mut body.steps);
            }
        }
        let has_resources = !body.steps.is_empty();
        let first = self.statement(block, &mut body.steps);
        self.frame.is_attempted = was_attempted;
        let must_throw = body.steps.last().is_some_and(|last| last.kind == StepKind::Fail)
            && node.part("catch_clause").is_some();
        let expecting = Some(block).filter(|_| must_throw);
        self.suspect_second_tries(expecting);
        body.entry = if has_resources { body.entry } else { first };
        // The compiler drops the handlers of an empty `try`, and only a call is sure to leave code.
        self.frame.droppable |=
            self.frame.anchors[anchors..].iter().all(|anchor| anchor.absence != Absence::Stale);
        let clauses = node.parts().into_iter().filter(|part| part.kind() == "catch_clause");
        let handlers: Vec<_> =
            clauses.filter_map(|clause| self.handler(clause, expecting)).collect();
        self.frame.finallies += 1;
        let outer = std::mem::replace(&mut self.frame.finally, self.frame.finallies);
        let finally = node.part("finally_clause").map(|clause| self.block(clause.part("block")));
        self.frame.finally = outer;
        // The handler that is meant for the exception may take the `fail` as well.
        let taker = handlers
            .iter()
            .find(|it| matches!(it.catches, Catches::Everything | Catches::FailureByName));
        if let (Some(handler), Some(ran), [_, .., fail], true) =
            (taker, body.entry, &body.steps[..], must_throw)
            && handler.ignores
            && !handler.block.any(&|it| matches!(it.kind, StepKind::Exit(_)))
            && fail.point != Some(ran)
        {
            self.frame.suspicions.push(
                Suspicion::of_source(Sign::Handled, fail.span, ran)
                    .about(handler.span)
                    .certain_if(true),
            );
        }
        let start = body.entry;
        if may_be_skipped && expects_an_exception(&body, &handlers) {
            steps.push(step(self.keyword(node), start, StepKind::Assertion(Assertion::default())));
        }
        steps.push(step(
            self.keyword(node),
            start,
            StepKind::Try { body, handlers, otherwise: None, finally },
        ));
        start
    }

    /// `expecting` is the body of the `try`, if the test fails unless that throws.
    fn handler(&mut self, clause: Node, expecting: Option<Node>) -> Option<Handler> {
        let (parameter, body) = (clause.part("catch_formal_parameter")?, clause.field("body")?);
        let types = parameter.part("catch_type")?.parts();
        let kinds: Vec<Catches> =
            types.iter().map(|it| library::catches(&type_name(*it, self.source))).collect();
        let ranked = [Catches::FailureByName, Catches::Everything, Catches::FailedImport];
        let catches =
            ranked.into_iter().find(|kind| kinds.contains(kind)).unwrap_or(Catches::Other);
        self.frame.expects_failure |= catches == Catches::FailureByName;
        let closing = clause.children(&mut clause.walk()).find(|it| it.kind() == ")")?;
        let (span, point) = (between(clause.span(), closing.span()), self.new_point());
        let ignores = expectations::ignores_exception(self.source, body);
        let names: Vec<_> = types.iter().map(|it| simple_name(it.text(self.source))).collect();
        let slip = expecting
            .filter(|_| ignores)
            .and_then(|code| expectations::accepts_a_slip(self.source, &names, code));
        let look = slip.map(|certain| self.suspect(span, certain));
        self.tail(span, |this| this.weak_anchor(CATCH, point).look = look);
        let type_name =
            if let [only] = types[..] { type_name(only, self.source) } else { String::new() };
        self.scope.locals.push(Local {
            name: parameter.name(self.source),
            type_name,
            is_caught: true,
            ..Local::default()
        });
        let block = Block { entry: Some(point), ..self.block(Some(body)) };
        self.scope.locals.pop();
        Some(Handler { span, catches, ignores, block })
    }
}

/// Whether this is `try { ...; fail(); } catch (E e) {}`, the old form of `assertThrows`. It has no
/// site, so after a `return` it is counted as an assertion, or skipping it would go unnoticed.
fn expects_an_exception(body: &Block, handlers: &[Handler]) -> bool {
    let asserts = |step: &Step| matches!(step.kind, StepKind::Assertion(_));
    body.steps.last().is_some_and(|last| last.kind == StepKind::Fail)
        && !handlers.is_empty()
        && !body.any(&asserts)
        && !handlers.iter().any(|handler| handler.block.any(&asserts))
}
