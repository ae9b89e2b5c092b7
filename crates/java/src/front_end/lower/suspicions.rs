//! Gives each suspicion the points by which the run confirms or clears it.

use greenrot_core::model::{Point, Sign, Span, Step, StepKind, Suspicion};
use greenrot_jvm::parser::NodeExt;
use tree_sitter::Node;

use super::Lowering;
use crate::front_end::suspicions::claims::{Claim, Operand};
use crate::front_end::suspicions::mocks::Mocks;
use crate::front_end::suspicions::operands::{OpenCheck, Question};
use crate::front_end::suspicions::{dropped, expectations, isolation, method_around};
use crate::library::Known;

/// What an assertion asks of a function that is written in its arguments.
#[derive(Clone, Copy)]
pub enum Demand {
    /// It is to hold for every item. The point is the assertion's.
    Every(Span, Point),
    /// It is to throw. If a slip of its own would do, the flag says whether that is certainly wrong.
    Throw(Span, Option<bool>),
}

impl Lowering<'_> {
    /// Returns whether the agent is to report the types of the first call's operands.
    pub(super) fn suspect_assertion(
        &mut self,
        links: &[Node],
        known: Known,
        point: Point,
        is_statement: bool,
    ) -> bool {
        let (source, span) = (self.source, links[links.len() - 1].span());
        if let Some(lambda) = expectations::thrower(source, links) {
            let types = expectations::expected_types(source, links).filter(|_| is_statement);
            let slip = types.and_then(|types| expectations::accepts_a_slip(source, &types, lambda));
            self.demands.insert(lambda.id(), Demand::Throw(span, slip));
        }
        let (Some(claim), Some(function)) = (Claim::of(source, known, links), self.frame.index)
        else {
            return false;
        };
        let (subject, question) = match claim {
            Claim::NotNull(Operand(value, position)) => (value, Question::IsNeverNull(position)),
            Claim::Differs(Operand(value, first), other, second)
                if second.is_some() || other.kind() == "string_literal" =>
            {
                (
                    value,
                    Question::AreUnrelated {
                        first,
                        second,
                        first_is_a_literal: value.kind().ends_with("_literal"),
                    },
                )
            }
            Claim::Every(function) => {
                if !self.frame.is_attempted {
                    self.demands.insert(function.id(), Demand::Every(span, point));
                }
                return false;
            }
            _ => {
                let suspicion = |(sign, subject, certain): (Sign, Node, bool)| {
                    Suspicion::of_source(sign, span, point)
                        .about(subject.span())
                        .certain_if(certain)
                };
                self.frame.suspicions.extend(claim.sign(&self.scope).map(suspicion));
                return false;
            }
        };
        self.done.checks.push(OpenCheck {
            function,
            point,
            span,
            subject: subject.span(),
            question,
        });
        true
    }

    /// Called at the end of a lambda or method reference, whose steps these are.
    pub(super) fn meet_demand(&mut self, function: Node, entry: Point, steps: &[Step]) {
        match self.demands.remove(&function.id()) {
            // One that holds an assertion gets a finding for that.
            Some(Demand::Every(span, ran))
                if !steps.iter().any(|step| step.any(&super::matters)) =>
            {
                self.frame.suspicions.push(
                    Suspicion::of_a_gap(Sign::NoItems, span, ran, entry).about(function.span()),
                );
            }
            Some(Demand::Throw(span, slip)) => {
                self.suspect_second_tries(function.field("body"));
                self.frame.escape = slip.map(|certain| self.suspect(span, certain));
            }
            _ => {}
        }
    }

    /// Adds a suspicion that the agent has to confirm, and returns its point.
    pub(super) fn suspect(&mut self, span: Span, certain: bool) -> Point {
        let point = self.new_point();
        self.frame.suspicions.push(Suspicion::of_a_sighting(span, point).certain_if(certain));
        point
    }

    /// The block is expected to throw, and has been lowered.
    pub(super) fn suspect_second_tries(&mut self, block: Option<Node>) {
        let statements =
            block.filter(|it| it.kind() == "block").map(NodeExt::parts).unwrap_or_default();
        for (before, statement, is_twin) in expectations::second_tries(self.source, &statements) {
            if let (Some(&ran), Some(&began)) =
                (self.starts.get(&before.id()), self.starts.get(&statement.id()))
            {
                self.frame.suspicions.push(
                    Suspicion::of_a_gap(Sign::UnreachedCall, statement.span(), ran, began)
                        .certain_if(is_twin),
                );
            }
        }
    }

    /// The statement has just been lowered, so the last anchor is that of its outermost call.
    pub(super) fn suspect_dropped_result(&mut self, statement: Node, steps: &[Step]) {
        let test =
            method_around(statement).filter(|_| self.frame.is_test && !self.frame.is_attempted);
        let Some(call) = test.and_then(|test| dropped::question(&self.scope, statement, test))
        else {
            return;
        };
        if !steps.iter().any(|step| step.span == call.span() && step.kind != StepKind::Plain) {
            let point = self.suspect(call.span(), false);
            self.frame.anchors.last_mut().expect("a call has an anchor").look = Some(point);
            // Any other method may be the project's own, and return something other than a boolean.
            if call.name(self.source) == "equals"
                && statement.parent() == test.and_then(|it| it.field("body"))
            {
                self.frame.suspicions.last_mut().expect("it was just added").foreseen =
                    Some(Sign::Dropped);
            }
        }
    }

    /// Suspects a test as a whole, once its steps are known.
    pub(super) fn suspect_test(&mut self, test: Node, steps: &[Step]) {
        let Some(body) = test.field("body") else { return };
        let mut sites = Vec::new();
        for step in steps {
            let inner = step.blocks().into_iter().flat_map(|block| block.all_steps());
            sites.extend([step].into_iter().chain(inner).filter(|it| super::matters(it)));
        }
        let is_sound =
            |step: &&&Step| matches!(step.kind, StepKind::Assertion(it) if it.flaw.is_none());
        let locate = |step: &&Step| {
            Some((
                body.descendant_for_byte_range(step.span.range().start, step.span.range().end)?,
                step.point?,
            ))
        };
        let assertions = || sites.iter().filter(is_sound).filter_map(locate);
        let mut found = Vec::new();
        if ["when(", "given(", "verify"].iter().any(|it| body.text(self.source).contains(it)) {
            let mocks = Mocks::of(self.source, body);
            let calls = || assertions().filter(|(it, _)| it.kind() == "method_invocation");
            found.extend(
                calls()
                    .filter_map(|(it, ran)| Some((Sign::IdleMock, it, mocks.idle_mock(it)?, ran))),
            );
            let own: Vec<_> = calls()
                .map_while(|(it, ran)| {
                    mocks.own(it).map(|(sign, subject)| (sign, it, subject, ran))
                })
                .collect();
            if found.is_empty() && own.len() == sites.len() {
                found = own;
            }
        } else if isolation::is_isolated(&self.scope, test) {
            found.extend(assertions().map(|(it, ran)| (Sign::NoProductionCode, it, it, ran)));
        }
        for (sign, assertion, subject, ran) in found {
            self.frame.suspicions.push(
                Suspicion::of_source(sign, assertion.span(), ran)
                    .about(subject.span())
                    .certain_if(sign == Sign::IdleMock),
            );
        }
    }
}
