//! Hears the tests that the confirmation left out. A mutant has survived only once every test that
//! may depend on its function has passed with it, which a flaky test does sooner or later.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Board, Fate, Halt, Judge, Mutant, Process};
use crate::survey::TestId;

/// How many chances a test gets to pass.
const CHANCES: usize = 6;

impl Judge<'_> {
    /// `reached` says whether the confirmation, which the `unheard` tests missed, ran the replacement.
    pub(super) fn fate_of_survivor(
        &mut self,
        position: usize,
        mut reached: bool,
        unheard: &BTreeSet<TestId>,
    ) -> Result<Fate, Halt> {
        let Board { survey, credit, rankings, mutants, .. } = self.board;
        let (mutant, is_hidden) = (
            &mutants[position],
            self.board.fates()[position] == Fate::Unconfirmed { hidden: true },
        );
        let reach = &survey.reach[mutant.function];
        for &test in unheard {
            let host = survey.tests[test].host;
            let others =
                survey.tests_in(host).filter(|it| credit.runs_alone(*it) && !unheard.contains(it));
            let tests = if reach.tests.contains(&test) {
                // The later tests may check what it leaves behind.
                [test].into_iter().chain(others.filter(|it| *it > test)).collect_vec()
            } else if is_hidden
                || (reach.tests.first() < Some(&test)
                    && rankings.is_related(mutant.function, test, survey))
            {
                // It never calls the function, but may check what an earlier test has left behind.
                others.filter(|it| *it < test && reach.tests.contains(it)).chain([test]).collect()
            } else {
                continue;
            };
            let process = if reach.loaded_by.is_empty() { Process::Warm } else { Process::Fresh };
            if !self.ever_passes(None, test, &[test], Process::Warm)?
                || !self.ever_passes(Some(mutant), test, &tests, process)?
            {
                return Ok(Fate::Unknown("a test that may check it was left out".to_owned()));
            }
            reached = true;
        }
        Ok(if reached {
            Fate::Survived
        } else {
            Fate::Unknown("the tests did not reach it again".to_owned())
        })
    }

    /// Whether `tests` pass, and reach the mutant. Only a failure of `test` earns another chance.
    fn ever_passes(
        &mut self,
        mutant: Option<&Mutant>,
        test: TestId,
        tests: &[TestId],
        process: Process,
    ) -> Result<bool, Halt> {
        for _ in 0..CHANCES {
            let outcome =
                self.run(self.board.survey.tests[test].host, mutant.as_slice(), tests, process)?;
            match outcome.failures.first() {
                None => {
                    return Ok(outcome.passed.contains(&test)
                        && (mutant.is_none() || !outcome.reached.is_empty()));
                }
                Some(failure) if failure.test == Some(test) && !failure.hung => {}
                Some(_) => break,
            }
        }
        Ok(false)
    }
}
