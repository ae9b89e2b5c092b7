//! Turns the search's archive into a few plain tests that kill the mutants.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use super::assay::{Assay, Assayer};
use super::hunt::Hunt;
use super::quest::Quest;
use super::schedule::{Deadline, Schedule};
use super::{simplify, variants};
use crate::inputs::Factory;
use crate::mutants::MutantId;
use crate::pool::Pool;
use crate::search::Archive;

const BATCH: usize = 16;
const ROUNDS: usize = 3;
/// What a stage may take even if the budget is spent, so that a short budget still gives a suite.
const LEAST_TIME: Duration = Duration::from_millis(700);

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
