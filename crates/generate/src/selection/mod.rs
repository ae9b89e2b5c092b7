//! Chooses the small suite: the few plain tests and assertions that kill the class's mutants.
//!
//! A `hunt` finds killers for the mutants, `cover` picks a few, and `simplify` makes them plain.
//! Once the oracle has said what is stable, `assertions` and `grouping` shape the written tests.

mod assay;
mod assertions;
mod constants;
mod cost;
mod cover;
mod grouping;
mod hunt;
mod reason;
mod schedule;
mod simplify;
mod variants;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use crate::api::{Api, Kind, Member};
use crate::inputs::Factory;
use crate::mutants::{Mutant, MutantId, Operator};
use crate::oracle::{self, CheckedTest, Expected};
use crate::pool::Pool;
use crate::protocol::Job;
use crate::search::{Archive, Candidate};
use crate::source::{Style, TestMethod, lines_of};
use crate::types::Primitive;
use crate::verify::Dropped;
use assay::{Assay, Assayer};
pub use cost::role;
use cover::{Row, Witnesses, cover};
use grouping::{FEW_TESTS, Shape};
use hunt::Hunt;
pub use reason::Reasons;
use reason::method_name;
use schedule::Deadline;
pub use schedule::{COVERAGE_SHARE, Schedule};

/// What a case costs before its first statement, which favours fewer cases.
const CASE_COST: usize = 25;
const FEW_CASES: usize = 50;
const BATCH: usize = 16;
const ROUNDS: usize = 3;
/// What a stage may take even if the budget is spent, so that a short budget still gives a suite.
const LEAST_TIME: Duration = Duration::from_millis(700);

/// The mutants that a suite is to kill.
pub struct Quest<'a> {
    pub mutants: &'a [Mutant],
    pub wanted: &'a [MutantId],
    /// Whether the suite tests the whole class, rather than adding to existing tests.
    pub is_whole: bool,
}

impl Quest<'_> {
    /// Real faults often span several conditions, which one test can get right by chance. So a suite
    /// with room to spare also keeps the plainest test of each condition and calculation.
    fn choose(&self, rows: &[Row]) -> Vec<(usize, Vec<MutantId>)> {
        let is_wanted = &|id: MutantId| {
            let operator = self.mutants[id].operator;
            operator.is_condition() || operator == Operator::Arithmetic
        };
        let witnesses = Witnesses { is_wanted, room: if self.is_whole { FEW_TESTS } else { 0 } };
        // Several plain cases read better than one that does it all, as long as they stay few.
        let mut chosen = Vec::new();
        for power in [2.0, 1.5, 1.0] {
            let priced = |row: &Row| Row {
                cost: (row.cost as f64).powf(power) as usize,
                items: row.items.clone(),
            };
            let rows: Vec<_> = rows.iter().map(priced).collect();
            chosen = cover(&rows, |id| self.mutants[id].operator.weight(), &witnesses);
            if chosen.len() <= FEW_CASES {
                break;
            }
        }
        chosen
    }

    fn choose_among(&self, tests: &[Rc<Assay>]) -> Vec<(Rc<Assay>, Vec<MutantId>)> {
        let rows: Vec<_> = tests.iter().map(|it| row(it, it.kills.keys())).collect();
        let chosen = self.choose(&rows).into_iter();
        chosen.map(|(index, duties)| (Rc::clone(&tests[index]), duties)).collect()
    }
}

/// Finds plain tests that kill the wanted mutants.
pub fn find_killers(
    pool: &mut Pool,
    factory: &mut Factory,
    archive: &Archive,
    quest: &Quest,
    schedule: &Schedule,
) -> Result<Vec<Rc<Assay>>> {
    pool.mutate(true)?;
    let (api, mutants) = (factory.api, quest.mutants);
    let assayer = &mut Assayer::new(pool, api, mutants);
    let killers = Hunt { factory, mutants, schedule }.run(assayer, archive, quest.wanted)?;
    schedule.progress.stage("simplifying the tests");

    // So far each test has met only the mutants that were still alive.
    let killable: BTreeSet<_> = killers.iter().flat_map(|it| it.kills.keys().copied()).collect();
    let few = quest.choose_among(&killers).into_iter().map(|it| it.0).collect();
    let mut tests = retry(assayer, few, &killable, &schedule.until(0.86, LEAST_TIME))?;
    // Plainer tests kill other mutants, so each round frees some of them to become plainer still.
    for round in 0..ROUNDS {
        let least = if round == 0 { LEAST_TIME } else { Duration::ZERO };
        tests.extend(parts(assayer, quest.choose_among(&tests), &schedule.until(0.9, least))?);
        let plain = simplify::simplify(
            assayer,
            factory,
            quest.choose_among(&tests),
            &schedule.until(0.98, least),
        )?;
        tests = retry(assayer, plain, &killable, &schedule.until(1.0, least))?;
    }
    pool.mutate(false)?;
    Ok(quest.choose_among(&tests).into_iter().map(|it| it.0).collect())
}

/// Splits the tests that make several calls, and tries each part on the test's mutants.
fn parts(
    assayer: &mut Assayer,
    tests: Vec<(Rc<Assay>, Vec<MutantId>)>,
    deadline: &Deadline,
) -> Result<Vec<Rc<Assay>>> {
    let (mut slices, mut parts) = (Vec::new(), Vec::new());
    for (test, duties) in tests.into_iter().rev() {
        let each = variants::slices(assayer.api, &test.candidate.test).into_iter();
        slices.extend(each.map(|slice| (slice, assayer.wanted(duties.iter().copied()))));
    }
    for batch in slices.chunks(BATCH).take_while(|_| !deadline.has_passed()) {
        parts.extend(assayer.run(batch.to_vec())?.into_iter().flatten().map(Rc::new));
    }
    Ok(parts)
}

fn row<'a>(assay: &Assay, kills: impl Iterator<Item = &'a MutantId>) -> Row {
    Row { cost: CASE_COST + assay.cost, items: kills.copied().collect() }
}

/// Tries the tests on all these mutants, as far as time allows.
fn retry(
    assayer: &mut Assayer,
    mut tests: Vec<Rc<Assay>>,
    mutants: &BTreeSet<MutantId>,
    deadline: &Deadline,
) -> Result<Vec<Rc<Assay>>> {
    for batch in tests.chunks_mut(BATCH).take_while(|_| !deadline.has_passed()) {
        let wanted = assayer.wanted(mutants.iter().copied());
        let jobs = batch.iter().map(|it| (it.candidate.test.clone(), wanted.clone())).collect();
        for (old, new) in batch.iter_mut().zip(assayer.run(jobs)?) {
            if let Some(new) = new.filter(|it| it.kills.len() >= old.kills.len()) {
                *old = Rc::new(new);
            }
        }
    }
    Ok(tests)
}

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
        let is_used = test.is_used(*at);
        // An object that later calls use is their set-up.
        let builds =
            member.is_some_and(|it| !it.has_receiver()) || test.fluent_receiver(api, *at).is_some();
        let own = if is_used && builds { 0 } else { own };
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
