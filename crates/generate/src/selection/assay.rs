//! Runs tests on mutants, and weighs what each test costs its reader.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::Result;
use serde::Deserialize;

use super::cost::{NULL, cost};
use crate::api::Api;
use crate::case::{Statement, TestCase};
use crate::mutants::{Mutant, MutantId, Operator};
use crate::oracle::{Called, Expected, Note};
use crate::pool::Pool;
use crate::protocol::{Ending, Job, Outcome, Wanted};
use crate::search::Candidate;

/// What one test does to the mutants that it was tried on.
pub struct Assay {
    pub candidate: Rc<Candidate>,
    pub cost: usize,
    pub notes: Vec<Note>,
    /// The variables whose objects the test leaves as they were made.
    pub unchanged: Vec<usize>,
    /// The mutants that the statements infect, wanted or not.
    pub infected: Vec<MutantId>,
    /// For each killed mutant, the notes that fail, or `None` if the test ends in another way.
    pub kills: BTreeMap<MutantId, Option<Vec<usize>>>,
}

#[derive(Deserialize)]
struct Found {
    /// How many calls give a null that a later statement takes.
    hidden_nulls: usize,
    notes: Vec<Note>,
    unchanged: Vec<usize>,
    infected: Vec<MutantId>,
    kills: Vec<(MutantId, Option<Vec<usize>>)>,
}

pub struct Assayer<'a, 'sandbox> {
    pub pool: &'a mut Pool<'sandbox>,
    pub api: &'a Api,
    mutants: &'a [Mutant],
    /// For each mutant, whether its method only hands out state, and so needs no test of its own.
    is_in_accessor: Vec<bool>,
    /// The mutants that have hung a JVM, which is too costly to repeat.
    pub hanging: BTreeSet<MutantId>,
    pub tests_run: u64,
}

impl<'a, 'sandbox> Assayer<'a, 'sandbox> {
    pub fn new(pool: &'a mut Pool<'sandbox>, api: &'a Api, mutants: &'a [Mutant]) -> Self {
        let assigned = mutants.iter().filter(|it| it.operator == Operator::Assignment);
        let fields: BTreeSet<&String> = assigned.map(|it| &it.subject).collect();
        let is_in_accessor = |mutant: &Mutant| {
            let name = &api.routines[mutant.routine].name;
            let starts = ["get", "is", "has", "size", "length"];
            fields.contains(name) || starts.iter().any(|it| name.starts_with(it))
        };
        let is_in_accessor = mutants.iter().map(is_in_accessor).collect();
        Self { pool, api, mutants, is_in_accessor, hanging: BTreeSet::new(), tests_run: 0 }
    }

    pub fn wanted(&self, mutants: impl IntoIterator<Item = MutantId>) -> Wanted {
        mutants.into_iter().filter(|id| !self.hanging.contains(id)).collect()
    }

    /// A test that is unfit to be written, or that infects no wanted mutant, gives `None`.
    pub fn run(&mut self, tests: Vec<(TestCase, Wanted)>) -> Result<Vec<Option<Assay>>> {
        let jobs =
            tests.iter().map(|(test, wanted)| Job { mutants: Some(wanted), ..Job::of(test) });
        let outcomes = self.pool.run(self.api, &jobs.collect::<Vec<_>>())?;
        self.tests_run += tests.len() as u64;
        let hung = outcomes.iter().filter(|it| it.ending == Ending::Hung && it.shape > 0);
        self.hanging.extend(hung.map(|it| it.shape as usize - 1));
        let tests = tests.into_iter().zip(outcomes);
        Ok(tests.map(|((test, _), outcome)| self.read(test, outcome)).collect())
    }

    fn read(&self, test: TestCase, mut outcome: Outcome) -> Option<Assay> {
        let found: Found = serde_json::from_str(&std::mem::take(&mut outcome.observed)).ok()?;
        let candidate =
            Candidate::new(test, outcome).filter(|it| it.test.uses_mocks_well(self.api))?;
        // An unset field shows as "null" in a text such as "redirect:/owners/null".
        let prints_null = |note: &Note| {
            !note.at_end
                && matches!(&note.expected, Expected::Text(text) if text.contains("null") && text != "null")
        };
        let blemishes =
            NULL * (found.hidden_nulls + usize::from(found.notes.iter().any(prints_null)));
        Some(Assay {
            kills: self.fair_kills(&candidate, &found),
            cost: cost(self.api, &candidate) + blemishes,
            candidate: Rc::new(candidate),
            notes: found.notes,
            unchanged: found.unchanged,
            infected: found.infected,
        })
    }

    /// Leaves out the kills that would make a test obscure or brittle.
    fn fair_kills(
        &self,
        candidate: &Candidate,
        found: &Found,
    ) -> BTreeMap<MutantId, Option<Vec<usize>>> {
        let (test, last) = (&candidate.test, candidate.test.len() - 1);
        let changed =
            test.statements[last].subject(self.api).filter(|it| !found.unchanged.contains(it));
        let shows_effect =
            |note: &usize| [Some(last), changed].contains(&Some(found.notes[*note].variable));
        let is_assertable =
            |note: &usize| found.notes[*note].called().is_none_or(Called::is_worth_verifying);
        let sets_a_trap = candidate.outcome.thrown().is_none()
            && (found.hidden_nulls > 0 || test.statements.iter().any(Statement::takes_null));
        let fair = |(id, failing): &(MutantId, Option<Vec<usize>>)| {
            let (mutant, is_reached) =
                (&self.mutants[*id], found.infected.binary_search(id).is_ok());
            let Some(failing) = failing else {
                // A null that only trips the mutant says nothing, unless the code checks for it.
                let is_trapped =
                    sets_a_trap && mutant.operator == Operator::Branch && mutant.subject.is_empty();
                return (!is_trapped).then_some((*id, None));
            };
            let failing: Vec<_> = failing.iter().copied().filter(is_assertable).collect();
            // An accessor is tested in passing only where it shows what the last call has done.
            let is_in_passing = self.is_in_accessor[*id] && failing.iter().any(shows_effect);
            (is_reached && !failing.is_empty() || is_in_passing).then_some((*id, Some(failing)))
        };
        found.kills.iter().filter_map(fair).collect()
    }
}
