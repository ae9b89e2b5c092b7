//! Writes some of a round's changes, and runs the tests that they can affect.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};

use super::harm::{
    Harm, Subject, error_lines, find_test, harms, is_about, ran_an_older_build, red_cases, tests_of,
};
use super::narrowing::{is_opaque, reaches_any_test, touches};
use super::plan::Change;
use super::rewrite::rewrite;
use super::session::Session;
use super::splice::{adopt_unwatched_files, splice};
use super::workspace::Texts;
use crate::display::count;
use crate::lang::LANGUAGES;
use crate::observe::observe_with;
use crate::process::{self, Output, Rerun};
use crate::run::Run;
use crate::trace::{Outcome, Test};

pub enum Trial {
    /// The whole suite as it is with the changes.
    Harmless(Box<Run>),
    Harmful(Damage),
}

#[derive(Clone)]
pub struct Damage {
    pub harms: Vec<Harm>,
    /// What the command said of errors.
    pub errors: Vec<String>,
}

impl Session<'_> {
    /// `before` is the run that the changes were planned on.
    pub(super) fn try_out(&mut self, before: &Run, changes: &[&Change]) -> Result<Trial> {
        let rerun = self.rerun_for(before, changes);
        self.workspace.write(&self.texts_with(before, changes)?)?;
        let after =
            self.run_all(before, &rerun, &format!("with {}", count(changes.len(), "edit")))?;
        let errors = error_lines(&std::fs::read(&rerun.log).unwrap_or_default());
        let mut harms = harms(before, &after, &rerun.wanted, changes);
        let mut paths = changes.iter().map(|it| &it.target.identity.path);
        if paths.any(|path| {
            ran_an_older_build(before, &after, path)
                && errors.iter().any(|line| is_about(line, path))
        }) {
            harms.push(Harm::DoesNotCompile);
        }

        let is_narrowed = !rerun.left_out.is_empty();
        let mut doubts: Vec<_> = harms.iter().map(Harm::subject).collect();
        if is_narrowed {
            let known = turned_red(before, &after).filter(|it| rerun.wanted.contains(&it.id));
            doubts.extend(known.map(|test| Subject::Test(test.id.clone())));
        }
        let is_open = |it: &Subject| !self.compared.contains(it) && !self.unreliable.contains(it);
        let holds = !doubts.iter().any(is_open) || self.holds_without_edits(before, &rerun)?;
        harms.retain(|harm| !self.unreliable.contains(&harm.subject()));
        if holds || !is_narrowed {
            if !harms.is_empty() {
                return Ok(Trial::Harmful(Damage { harms, errors }));
            }
            if !(is_narrowed && self.has_foreign_tests(before, &after, changes))
                && let Some(run) = splice(before, after, &rerun.left_out)
            {
                return Ok(Trial::Harmless(Box::new(conclude(before, run, &rerun))));
            }
        }
        self.options.whole_suite = true;
        self.try_out(before, changes)
    }

    /// A filter on classes can bring in tests that the user's own command leaves out.
    fn has_foreign_tests(&self, before: &Run, after: &Run, changes: &[&Change]) -> bool {
        let expected: BTreeSet<_> =
            changes.iter().flat_map(|it| tests_of(it, before, after)).collect();
        let mut new = after.trace.tests.iter().filter(|test| find_test(before, &test.id).is_none());
        new.any(|test| !expected.contains(&test.id) && !touches(after, test, &self.stale))
    }

    /// The texts of all edited files: those of earlier rounds, and these changes on top.
    pub(super) fn texts_with(&self, before: &Run, changes: &[&Change]) -> Result<Texts> {
        let mut by_file: BTreeMap<u32, Vec<&Change>> = BTreeMap::new();
        for change in changes {
            by_file.entry(change.target.file).or_default().push(change);
        }
        let mut texts = self.texts.clone();
        for (file, own) in by_file {
            let file = &before.model.files[file as usize];
            match rewrite(file, own) {
                Ok(text) => texts.insert(file.path.clone(), text),
                Err(why) => bail!("cannot edit `{}`: {why}", file.path),
            };
        }
        Ok(texts)
    }

    /// No edit is blamed for what happens without it: a test may need the ones that were left
    /// out, or the code under test may have changed since the run.
    fn holds_without_edits(&mut self, before: &Run, rerun: &Rerun) -> Result<bool> {
        self.workspace.write(&self.texts)?;
        let control = self.run_all(before, rerun, "without the edits, to compare")?;
        let broken = harms(before, &control, &rerun.wanted, &[]);
        let mut broken: BTreeSet<_> = broken.iter().map(Harm::subject).collect();
        broken.retain(|subject| !self.unreliable.contains(subject));
        let holds = broken.is_empty();
        if rerun.left_out.is_empty() {
            ensure!(
                !control.trace.tests.is_empty(),
                "`{}` no longer runs any test, even without the edits; its output is in `{}`",
                process::display(&before.command),
                rerun.log.display()
            );
            self.unreliable.append(&mut broken);
        }
        if holds || rerun.left_out.is_empty() {
            let tests = control.trace.tests.iter().map(|test| Subject::Test(test.id.clone()));
            self.compared.extend(tests.chain([Subject::Command]));
        }
        Ok(holds)
    }

    fn rerun_for(&self, before: &Run, changes: &[&Change]) -> Rerun {
        let path = |change: &&Change| change.target.identity.path.clone();
        let paths: BTreeSet<_> = changes.iter().map(path).chain(self.stale.clone()).collect();
        let whole =
            self.options.whole_suite || changes.iter().any(|it| reaches_any_test(before, it));
        let mut rerun = Rerun {
            before: self.workspace.original_texts(),
            with_new_tests: changes
                .iter()
                .filter(|it| it.repair.new_test.is_some())
                .map(path)
                .collect(),
            log: self.log.clone(),
            ..Rerun::default()
        };
        for test in &before.trace.tests {
            let wanted = whole || is_opaque(test) || touches(before, test, &paths);
            if wanted { &mut rerun.wanted } else { &mut rerun.left_out }.insert(test.id.clone());
        }
        rerun
    }

    /// Runs the wanted tests. Where the command stops at a red one, it is run again for the rest.
    fn run_all(&self, before: &Run, rerun: &Rerun, purpose: &str) -> Result<Run> {
        let mut run = self.run_once(before, rerun, purpose)?;
        if run.trace.tests.iter().any(|test| has_died(before, test)) {
            run = self.run_once(before, rerun, "again, as a test's process died")?;
        }
        let mut stopped = run.trace.tests.iter().any(|test| red_cases(test) > 0);
        while stopped && run.failure.is_some() {
            let is_missing = |id: &&String| find_test(&run, id).is_none();
            let wanted: BTreeSet<_> = rerun.wanted.iter().filter(is_missing).cloned().collect();
            if !wanted.iter().filter_map(|id| find_test(before, id)).any(|test| test.is_green()) {
                break;
            }
            let ran = run.trace.tests.iter().map(|test| test.id.clone());
            let left_out = ran.chain(rerun.left_out.clone()).collect();
            let rest = Rerun { wanted, left_out, ..rerun.clone() };
            let mut more = self.run_once(before, &rest, "that a failure kept from running")?;
            if !more.model.files.iter().map(|it| &it.hash).eq(run
                .model
                .files
                .iter()
                .map(|it| &it.hash))
            {
                break;
            }
            adopt_unwatched_files(&mut run, &more);
            more.trace.tests.retain(|test| find_test(&run, &test.id).is_none());
            stopped = more.trace.tests.iter().any(|test| red_cases(test) > 0);
            run.trace.merge(more.trace);
        }
        Ok(run)
    }

    fn run_once(&self, before: &Run, rerun: &Rerun, purpose: &str) -> Result<Run> {
        let tests = match rerun.left_out.len() {
            0 => "the tests".to_owned(),
            left_out => {
                format!("{} of {} tests", rerun.wanted.len(), rerun.wanted.len() + left_out)
            }
        };
        (self.say)(&format!("running {tests} {purpose}"));
        let seen =
            observe_with(self.project, &before.command, LANGUAGES, Some(rerun), |launch, _| {
                process::run(launch, &self.project.root, Output::ToStderr)
            })?;
        ensure!(!seen.interrupted, "the run was interrupted");
        ensure!(
            !seen.run.trace.has_lost_records(),
            "the run's trace is cut off; is the disk full?"
        );
        Ok(seen.run)
    }
}

/// Makes the run say of the command what a run of all of it would.
fn conclude(before: &Run, mut run: Run, rerun: &Rerun) -> Run {
    let turned_red = turned_red(before, &run).next().is_some();
    let earlier = before.failure.clone().filter(|_| !rerun.left_out.is_empty() || turned_red);
    let implied = turned_red.then(|| "had failing tests".to_owned());
    run.failure = run.failure.or(earlier).or(implied);
    run.trace.partial |= rerun.wanted.iter().any(|id| find_test(&run, id).is_none());
    run
}

/// That may be an edit's doing, or that of whoever killed a worker. Only the first happens twice.
fn has_died(before: &Run, test: &Test) -> bool {
    let is_unfinished = |test: &Test| test.outcomes.contains_key(&Outcome::Unfinished);
    is_unfinished(test) && !find_test(before, &test.id).is_some_and(is_unfinished)
}

fn turned_red<'a>(before: &'a Run, after: &'a Run) -> impl Iterator<Item = &'a Test> {
    let was_red = |id: &str| find_test(before, id).is_some_and(|test| red_cases(test) > 0);
    after.trace.tests.iter().filter(move |test| red_cases(test) > 0 && !was_red(&test.id))
}
