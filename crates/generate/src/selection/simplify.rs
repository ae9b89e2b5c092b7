//! Makes each test as plain as it can be while it still kills its mutants.

use std::collections::HashSet;
use std::rc::Rc;

use anyhow::Result;

use super::assay::{Assay, Assayer};
use super::schedule::Deadline;
use super::variants;
use crate::case::{Statement, TestCase};
use crate::inputs::Factory;
use crate::mutants::MutantId;
use crate::protocol::Wanted;

/// The most variants to try of one test.
const MOST_TRIES: usize = 300;

/// How many tests take a step together.
const BATCH: usize = 32;

struct Work {
    best: Rc<Assay>,
    /// The mutants that every variant must still kill.
    duties: Vec<MutantId>,
    wanted: Wanted,
    /// The variants of `best` that are still to be tried, the cheapest last.
    pending: Vec<TestCase>,
    /// Whether `best` has changed since `pending` was made.
    has_improved: bool,
    /// An edit that failed once is likely to fail again, so it is not repeated.
    rejected: HashSet<(Vec<Statement>, usize)>,
    tries: usize,
}

/// The tests take turns, so that all of them gain something before the deadline.
pub fn simplify(
    assayer: &mut Assayer,
    factory: &mut Factory,
    tests: Vec<(Rc<Assay>, Vec<MutantId>)>,
    deadline: &Deadline,
) -> Result<Vec<Rc<Assay>>> {
    let start = |(best, duties): (Rc<Assay>, Vec<MutantId>)| {
        let mut wanted = assayer.wanted(duties.iter().copied());
        wanted.required = best.infected.iter().filter(|id| wanted.has(**id)).count().max(1);
        Work {
            best,
            duties,
            wanted,
            pending: Vec::new(),
            has_improved: true,
            rejected: HashSet::new(),
            tries: 0,
        }
    };
    let mut all: Vec<Work> = tests.into_iter().map(start).collect();
    loop {
        let mut round = Vec::new();
        for (index, work) in all.iter_mut().enumerate().filter(|it| it.1.tries < MOST_TRIES) {
            if std::mem::take(&mut work.has_improved) {
                work.pending =
                    variants::cheaper(factory, &work.best.candidate.test, work.best.cost);
            }
            let test = &work.best.candidate.test;
            let mut pending = std::iter::from_fn(|| work.pending.pop());
            let next = pending.find(|it| work.rejected.insert(edit(test, it)));
            round.extend(next.map(|test| (index, test)));
        }
        for batch in round.chunks(BATCH).take_while(|_| !deadline.has_passed()) {
            let tests =
                batch.iter().map(|(index, test)| (test.clone(), all[*index].wanted.clone()));
            for ((index, test), assay) in batch.iter().zip(assayer.run(tests.collect())?) {
                let work = &mut all[*index];
                work.tries += 1;
                let does_its_duty =
                    |it: &Assay| work.duties.iter().all(|id| it.kills.contains_key(id));
                if let Some(better) =
                    assay.filter(|it| it.cost < work.best.cost && does_its_duty(it))
                {
                    work.rejected.remove(&edit(&work.best.candidate.test, test));
                    (work.best, work.has_improved) = (Rc::new(better), true);
                }
            }
        }
        if round.is_empty() || deadline.has_passed() {
            return Ok(all.into_iter().map(|it| it.best).collect());
        }
    }
}

/// Describes an edit by the statements that it changes, whatever else the test holds by then.
fn edit(before: &TestCase, after: &TestCase) -> (Vec<Statement>, usize) {
    let pairs = before.statements.iter().zip(&after.statements).filter(|(old, new)| old != new);
    let changed = pairs.flat_map(|(old, new)| [old.clone(), new.clone()]);
    (changed.collect(), before.len().abs_diff(after.len()))
}
