//! Makes written tests of the killers: keeps what is stable, and chooses assertions and groups.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use super::assay::Assay;
use super::grouping::{self, FEW_TESTS, Shape};
use super::quest::{Quest, row};
use super::reason::{Reasons, method_name};
use super::schedule::Schedule;
use super::{assertions, constants};
use crate::api::{Api, Kind, Member};
use crate::mutants::{Mutant, MutantId};
use crate::oracle::{self, CheckedTest, Expected};
use crate::pool::Pool;
use crate::protocol::Job;
use crate::search::Candidate;
use crate::source::{Style, TestMethod, lines_of};
use crate::types::Primitive;
use crate::verify::Dropped;

/// The tests that are stable, with their stable assertions.
pub struct Observed {
    killers: Vec<(CheckedTest, Rc<Assay>)>,
    constants: Vec<CheckedTest>,
}

/// Runs the tests with the probes again, and in other worlds.
pub fn observe(
    pool: &mut Pool,
    api: &Api,
    (killers, quest): (&[Rc<Assay>], &Quest),
    schedule: &Schedule,
    dropped: &mut Dropped,
) -> Result<Observed> {
    let mut tests: Vec<_> = killers.iter().map(|it| it.candidate.test.clone()).collect();
    tests.extend(if quest.is_whole { constants::tests(api) } else { Vec::new() });
    let outcomes = pool.run(api, &tests.iter().map(Job::of).collect::<Vec<_>>())?;
    let traced =
        tests.into_iter().zip(outcomes).filter_map(|(test, end)| Candidate::new(test, end));
    let deadline = schedule.until(1.06, Duration::ZERO);
    let mut observed = Observed { killers: Vec::new(), constants: Vec::new() };
    for checked in
        oracle::observe(pool, api, traced.map(Rc::new).collect(), &|| deadline.has_passed())?
    {
        match killers.iter().find(|it| it.candidate.test == checked.candidate.test) {
            Some(assay) => observed.killers.push((checked, Rc::clone(assay))),
            None if checked.candidate.test.statements[0]
                .calls(api, |it| it.kind == Kind::Constant) =>
            {
                observed.constants.push(checked)
            }
            None => {}
        }
    }
    dropped.unstable = killers.len() - observed.killers.len();
    dropped.leaving_static_state = observed.killers.extract_if(.., |it| it.0.leaves_state).count();
    Ok(observed)
}

struct Case {
    checked: CheckedTest,
    duties: Vec<MutantId>,
    cost: usize,
    lines: Vec<String>,
}

/// Makes the final choice of cases and assertions, and puts the cases into tests.
pub fn arrange(
    Observed { killers, constants }: Observed,
    quest: &Quest,
    reasons: &mut Reasons,
    style: &Style,
) -> Vec<TestMethod> {
    let (api, mutants) = (reasons.api, quest.mutants);
    let kills: Vec<_> = killers.iter().map(|it| assertions::stable_kills(&it.0, &it.1)).collect();
    let rows: Vec<_> =
        killers.iter().zip(&kills).map(|(it, kills)| row(&it.1, kills.keys())).collect();
    let mut duties: BTreeMap<_, _> = quest.choose(&rows).into_iter().collect();
    let mut chosen: Vec<Option<Case>> = Vec::new();
    for (index, (mut checked, assay)) in killers.into_iter().enumerate() {
        let Some(duties) = duties.remove(&index).filter(|it| !it.is_empty()) else { continue };
        checked.focus = focus(api, &checked, duties.iter().map(|id| &mutants[*id]));
        checked.unchanged = assay.unchanged.clone();
        assertions::choose(api, &mut checked, (mutants, &kills[index]), &duties);
        // Two cases may come to the same source, one by a call and one by an assertion.
        let lines = lines_of(api, style, &checked);
        match chosen.iter_mut().flatten().find(|it| it.lines == lines) {
            Some(twin) => twin.duties.extend(duties),
            None => chosen.push(Some(Case { checked, duties, cost: assay.cost, lines })),
        }
    }
    let shapes: Vec<_> = chosen.iter().flatten().map(|it| shape(api, it)).collect();
    let mut tests = Vec::new();
    for group in grouping::group(&shapes) {
        let mut cases: Vec<_> = group.iter().filter_map(|index| chosen[*index].take()).collect();
        cases.sort_by_key(|it| (it.checked.candidate.outcome.thrown().is_some(), it.cost));
        let kills: Vec<_> = cases.iter().flat_map(|it| it.duties.clone()).collect();
        let cases: Vec<_> = cases.into_iter().map(|it| it.checked).collect();
        let comment = reasons.of(&kills, &cases[0]);
        tests.push(TestMethod { cases, comment, kills, is_raw: false });
    }
    tests.extend(constants::methods(api, constants));
    // In a large suite, a test that only pins a constant or the like is not worth its lines.
    let is_minor =
        |test: &TestMethod| test.kills.iter().all(|id| !mutants[*id].operator.is_major());
    tests.sort_by_key(|test| (is_minor(test), std::cmp::Reverse(test.kills.len())));
    tests.truncate(FEW_TESTS.max(tests.iter().filter(|test| !is_minor(test)).count()));
    tests
}

/// The call of the method with most of these mutants, or else the last call into the class.
fn focus<'a>(api: &Api, checked: &CheckedTest, mutants: impl Iterator<Item = &'a Mutant>) -> usize {
    let test = &checked.candidate.test;
    let names: Vec<_> = mutants.map(|it| method_name(api, it.routine)).collect();
    let merit = |at: &usize| {
        let member = test.statements[*at].member().map(|id| &api.members[id]);
        let member = member.filter(|it| it.template.is_none());
        let own = member.map_or(0, |it| names.iter().filter(|name| **name == it.name).count());
        // An object that later calls use is their set-up.
        let builds =
            member.is_some_and(|it| !it.has_receiver()) || test.fluent_receiver(api, *at).is_some();
        let own = if builds && test.is_used(*at) { 0 } else { own };
        (member.is_some_and(Member::leads_in), 3 * own > names.len(), member.is_some(), *at)
    };
    let is_thrown = checked.candidate.outcome.thrown().is_some();
    (0..test.len()).max_by_key(merit).filter(|_| !is_thrown).unwrap_or(test.len() - 1)
}

fn shape(api: &Api, Case { checked, lines, .. }: &Case) -> Shape {
    let Candidate { test, outcome, .. } = &*checked.candidate;
    let member = test.statements[checked.focus].member().map(|id| &api.members[id]);
    let result = checked.result_note(checked.focus).map(|note| &note.expected);
    Shape {
        method: member.map(|it| it.name.clone()).unwrap_or_default(),
        outcome: match (outcome.thrown(), result) {
            (Some(thrown), _) => thrown.class.clone(),
            (_, Some(it @ (Expected::Null | Expected::Number(Primitive::Boolean, _)))) => {
                format!("{it:?}")
            }
            _ => String::new(),
        },
        throws: outcome.thrown().is_some(),
        statements: lines.iter().filter(|line| line.ends_with(';')).count(),
        is_solitary: outcome.changed_statics
            || test.statements.iter().any(|it| it.calls(api, Member::is_mock)),
    }
}
