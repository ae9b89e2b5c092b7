//! Tests that check only their own mocks, or their own sums.

use greenrot_core::model::{Sign, StepKind};
use rustc_hash::FxHashMap;

use super::lower::Lowerer;
use crate::library::{Check, Meaning};
use crate::tree::{Chain, Kind, Node};

const MOCK_MAKERS: [&str; 5] = ["jest.fn", "vi.fn", "sinon.stub", "sinon.spy", "mock.fn"];

impl<'a> Lowerer<'a, '_> {
    /// Looks at a test that has been lowered.
    pub fn isolation(&mut self, test: Node<'a>) {
        let survey = self.survey;
        let checks: Vec<_> = test
            .descendants()
            .filter_map(|it| match survey.meanings.get(&it.id)? {
                Meaning::Check(check) => Some((it, check)),
                _ => None,
            })
            .collect();
        let steps = self
            .current()
            .body
            .all_steps()
            .into_iter()
            .filter(|it| matches!(it.kind, StepKind::Assertion(own) if own.flaw.is_none()));
        let points: FxHashMap<_, _> = steps.filter_map(|it| Some((it.span, it.point?))).collect();
        let is_alone = uses_nothing(test, &checks);
        for (whole, check) in &checks {
            let (Some(&ran), Some(subject)) = (points.get(&whole.span()), check.subject) else {
                continue;
            };
            match own_mock(test, subject.value(), &checks) {
                Some((sign, mock)) => self.prove(sign, (*whole, mock), ran, false),
                None if is_alone => {
                    self.prove(Sign::NoProductionCode, (*whole, subject), ran, false)
                }
                None => {}
            }
        }
    }
}

/// The sign, if the subject comes from a mock that never leaves the test.
fn own_mock<'a>(
    test: Node<'a>,
    subject: Node<'a>,
    checks: &[(Node, &Check)],
) -> Option<(Sign, Node<'a>)> {
    let result = subject
        .only_value()
        .map(Node::value)
        .filter(|it| it.is(Kind::Call) && it.first().is(Kind::Name));
    let mock = Chain::of(result.unwrap_or(subject)).root;
    let (binding, made) =
        (mock.binding().filter(|it| test.holds(*it))?, Chain::of(mock.only_value()?));
    // A suite for a library of mocks tests exactly this.
    let maker = made
        .links
        .first()
        .filter(|it| MOCK_MAKERS.contains(&it.member.text()) && it.argument(0).is_none())?;
    let is_called = |name: Node| name.parent_if(Kind::Call).is_some_and(|it| it.first() == name);
    let stays = |name: Node| {
        let is_set_up = name.parent_if(Kind::Member).is_some_and(|it| {
            it.last_name().starts_with("mock")
                || matches!(
                    it.last_name(),
                    "returns" | "resolves" | "called" | "calledOnce" | "callCount"
                )
        });
        let is_checked = name.taker().is_some_and(|call| {
            checks.binary_search_by_key(&call.whole_chain().id, |it| it.0.id).is_ok()
        });
        name.function() == Some(test) && (is_called(name) || is_set_up || is_checked)
    };
    if !binding.uses().all(stays)
        || !matches!(
            maker.member.first().origin().module,
            "" | "vitest" | "sinon" | "@jest/globals" | "node:test"
        )
    {
        return None;
    }
    let sign = match is_called(mock) {
        true => Sign::OwnStub,
        false if binding.uses().any(is_called) => Sign::OwnCall,
        false => Sign::IdleMock,
    };
    Some((sign, mock))
}

/// Whether the test computes with nothing but its own literals, as in `expect(1 + 1).toBe(2)`.
fn uses_nothing(test: Node, checks: &[(Node, &Check)]) -> bool {
    let is_own = |part: Node| match part.kind() {
        Kind::Name => part.binding().is_some_and(|it| test.body().holds(it)),
        Kind::Call
        | Kind::New
        | Kind::Member
        | Kind::Index
        | Kind::This
        | Kind::Other
        | Kind::Unary("typeof") => false,
        _ => true,
    };
    let is_plain = |statement: Node| match checks
        .binary_search_by_key(&statement.value().id, |it| it.0.id)
        .map(|it| checks[it].1)
    {
        Ok(check) => {
            matches!(check.claim(), Some(crate::library::Claim::Equals(_)))
                && check
                    .subject
                    .into_iter()
                    .chain(check.expected)
                    .all(|it| it.descendants().all(is_own))
        }
        Err(_) => statement.descendants().all(is_own),
    };
    test.body().statements().into_iter().all(is_plain)
}
