//! Writes some of a round's changes, and runs the tests that they can affect.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};
use greenrot_core::trace::Test;
use greenrot_core::trace::record::Outcome;
use greenrot_harness::display::{count, without_colour};
use greenrot_harness::language::CompileError;
use greenrot_harness::observe::{Narrowing, observe};
use greenrot_harness::process::{self, Launch, Output, Selection};
use greenrot_harness::run::Run;
use itertools::Itertools;

use super::affected::{is_opaque, reaches_any_test, touches};
use super::change::Change;
use super::effect::{self, Effect};
use super::regressions::{Regression, Subject, ran_an_older_build, regressions};
use super::rewrite::{Placement, rewrite};
use super::session::Session;
use super::splice::{adopt_unwatched_files, splice};
use super::test_keys::{find_test, key, red_cases, turned_red};
use super::workspace::Texts;

pub enum Attempt {
    Clean(Box<Success>),
    Broken(Breakage),
}

pub struct Success {
    /// The results of the whole suite with the changes applied.
    pub run: Run,
    /// Whether every test was rerun, so that no result comes from an earlier run.
    pub is_whole: bool,
    /// The effect of each change, in order.
    pub effects: Vec<Effect>,
}

#[derive(Clone)]
pub struct Breakage {
    pub regressions: Vec<Regression>,
    pub errors: Vec<CompileError>,
    /// What the command printed.
    pub output: Rc<str>,
    /// The effect of each change, in order.
    pub effects: Vec<Effect>,
}

impl Session<'_> {
    /// Applies the changes and reruns their tests. `before` is the run they were planned on.
    pub(super) fn try_out(&mut self, before: &Run, changes: &[&Change]) -> Result<Attempt> {
        let rerun = self.rerun_for(before, changes);
        // Planning checked only that each repair's first form parses, so a fallback may not.
        let Ok((texts, placements)) = self.texts_with(before, changes) else {
            let (regressions, effects) =
                (vec![Regression::DoesNotCompile], vec![Effect::default(); changes.len()]);
            return Ok(Attempt::Broken(Breakage {
                regressions,
                errors: Vec::new(),
                output: "".into(),
                effects,
            }));
        };
        self.workspace.write(&texts)?;
        let after =
            self.run_all(before, &rerun, &format!("with {}", count(changes.len(), "edit")))?;
        let output =
            String::from_utf8_lossy(&std::fs::read(&self.log).unwrap_or_default()).into_owned();
        let output: Rc<str> = without_colour(&output).into();
        let errors =
            self.languages.0.iter().flat_map(|it| it.compile_errors(&output)).collect_vec();
        let effects = effect::of_all(before, &after, changes, placements);
        let pairs: Vec<_> = changes.iter().copied().zip(&effects).collect();
        let mut regressions = regressions(before, &after, &rerun.wanted, &pairs);
        if texts.keys().any(|path| {
            ran_an_older_build(before, &after, path) && errors.iter().any(|it| it.is_in(path))
        }) {
            regressions.push(Regression::DoesNotCompile);
        }

        let is_narrowed = !rerun.left_out.is_empty();
        let red = turned_red(before, &after).map(key).filter(|it| find_test(before, it).is_some());
        let doubts: Vec<_> =
            regressions.iter().map(Regression::subject).chain(red.map(Subject::Test)).collect();
        let is_open = |it: &Subject| {
            let is_new = matches!(it, Subject::Test(test) if find_test(before, test).is_none());
            !is_new && !self.compared.contains(it) && !self.unreliable.contains(it)
        };
        let holds = !doubts.iter().any(is_open) || self.holds_without_edits(before, &rerun)?;
        regressions.retain(|regression| !self.unreliable.contains(&regression.subject()));
        if holds || !is_narrowed {
            if !regressions.is_empty() {
                return Ok(Attempt::Broken(Breakage { regressions, errors, output, effects }));
            }
            let is_whole =
                rerun.left_out.iter().all(|id| !after.trace.tests_with_id(id).is_empty());
            if !(is_narrowed && self.has_foreign_tests(before, &after, &effects))
                && let Some(run) = splice(before, after, &rerun.left_out)
            {
                let run = conclude(before, run, &rerun);
                return Ok(Attempt::Clean(Box::new(Success { run, is_whole, effects })));
            }
        }
        self.options.whole_suite = true;
        self.try_out(before, changes)
    }

    /// Reruns the whole suite with the kept edits. Returns `None` if a test does worse than in
    /// `expected`, which is the `first` run updated with the partial reruns.
    pub(super) fn confirm(&mut self, first: &Run, expected: &Run) -> Result<Option<Run>> {
        self.options.whole_suite = true;
        let rerun = self.rerun_for(expected, &[]);
        let after = self.run_all(expected, &rerun, "to confirm that the edits break no other")?;
        let mut regressions = regressions(expected, &after, &rerun.wanted, &[]).into_iter();
        let holds = regressions.all(|regression| self.unreliable.contains(&regression.subject()));
        Ok(holds.then(|| conclude(first, after, &rerun)))
    }

    /// Whether the rerun's class filter brought in tests that the user's own command leaves out.
    fn has_foreign_tests(&self, before: &Run, after: &Run, effects: &[Effect]) -> bool {
        let expected: BTreeSet<_> = effects.iter().flat_map(|effect| &effect.tests).collect();
        let mut new = after.trace.tests.iter().filter(|it| find_test(before, &key(it)).is_none());
        new.any(|test| !expected.contains(&key(test)) && !touches(after, test, &self.stale))
    }

    /// Applies the changes on top of earlier rounds' edits. Returns the text of every edited file,
    /// and where each change ended up.
    pub(super) fn texts_with(
        &self,
        before: &Run,
        changes: &[&Change],
    ) -> Result<(Texts, Vec<Placement>)> {
        let mut by_file: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (position, change) in changes.iter().enumerate() {
            by_file.entry(change.target.file).or_default().push(position);
        }
        let mut texts = self.texts.clone();
        let mut placements = vec![Placement::default(); changes.len()];
        for (file, own) in by_file {
            let file = &before.model.files[file as usize];
            let (text, places) = rewrite(self.languages, file, own.iter().map(|it| changes[*it]))
                .map_err(|why| anyhow!("cannot edit `{}`: {why}", file.path))?;
            texts.insert(file.path.clone(), text);
            own.into_iter().zip(places).for_each(|(position, it)| placements[position] = it);
        }
        Ok((texts, placements))
    }

    /// Reruns the tests without the new edits, so that no edit is blamed for an unrelated failure.
    /// A test may depend on tests that were left out, or the code under test may have changed.
    fn holds_without_edits(&mut self, before: &Run, rerun: &Selection) -> Result<bool> {
        self.workspace.write(&self.texts)?;
        let control = self.run_all(before, rerun, "without the edits, to compare")?;
        let regressions = regressions(before, &control, &rerun.wanted, &[]);
        let mut broken: BTreeSet<_> = regressions.iter().map(Regression::subject).collect();
        broken.retain(|subject| !self.unreliable.contains(subject));
        let holds = broken.is_empty();
        if rerun.left_out.is_empty() {
            ensure!(
                !control.trace.tests.is_empty(),
                "`{}` no longer runs any test, even without the edits; its output is in `{}`",
                process::display(&before.command),
                self.log.display()
            );
            self.unreliable.append(&mut broken);
            self.broken.extend(
                regressions.into_iter().map(|regression| (regression.subject(), regression)),
            );
        }
        if holds || rerun.left_out.is_empty() {
            let tests = control.trace.tests.iter().map(|test| Subject::Test(key(test)));
            self.compared.extend(tests.chain([Subject::Command]));
        }
        Ok(holds)
    }

    fn rerun_for(&self, before: &Run, changes: &[&Change]) -> Selection {
        let path = |change: &&Change| change.target.identity.path.clone();
        let paths: BTreeSet<_> = changes.iter().map(path).chain(self.stale.clone()).collect();
        let cannot_select = |it: &&Change| {
            self.languages
                .of(&before.model.files[it.target.file as usize])
                .is_ok_and(|it| !it.can_select())
        };
        let whole = self.options.whole_suite
            || changes.iter().any(cannot_select)
            || changes.iter().any(|it| reaches_any_test(before, it));
        let mut rerun = Selection {
            before: self.workspace.original_texts(),
            with_new_tests: changes
                .iter()
                .filter(|it| it.repair.new_test.is_some())
                .map(path)
                .collect(),

            ..Selection::default()
        };
        for test in &before.trace.tests {
            let wanted = whole || is_opaque(test) || touches(before, test, &paths);
            if wanted { &mut rerun.wanted } else { &mut rerun.left_out }.insert(test.id.clone());
        }
        // Runners know a test only by its id, which two tests may share.
        rerun.left_out.retain(|id| !rerun.wanted.contains(id));
        rerun
    }

    /// Runs the wanted tests. If the command stops at a failure, it is run again for the rest.
    fn run_all(&self, before: &Run, rerun: &Selection, purpose: &str) -> Result<Run> {
        let mut run = self.run_once(rerun, purpose)?;
        if run.trace.tests.iter().any(|test| has_died(before, test)) {
            run = self.run_once(rerun, "again, as a test's process died")?;
        }
        let mut stopped = run.trace.tests.iter().any(|test| red_cases(test) > 0);
        while stopped && run.failure.is_some() {
            let is_missing = |test: &&Test| find_test(&run, &key(test)).is_none();
            let asked = before.trace.tests.iter().filter(|test| rerun.wanted.contains(&test.id));
            let missing: Vec<_> = asked.filter(is_missing).collect();
            if !missing.iter().any(|test| test.is_green()) {
                break;
            }
            let ran = run.trace.tests.iter().map(|test| test.id.clone());
            let wanted: BTreeSet<_> = missing.iter().map(|test| test.id.clone()).collect();
            let left_out = ran.chain(rerun.left_out.clone()).filter(|id| !wanted.contains(id));
            let left_out = left_out.collect();
            let rest = Selection { wanted, left_out, ..rerun.clone() };
            let mut more = self.run_once(&rest, "that a failure kept from running")?;
            if !more.model.files.iter().map(|it| &it.hash).eq(run
                .model
                .files
                .iter()
                .map(|it| &it.hash))
            {
                break;
            }
            adopt_unwatched_files(&mut run, &more);
            more.trace.tests.retain(|test| find_test(&run, &key(test)).is_none());
            stopped = more.trace.tests.iter().any(|test| red_cases(test) > 0);
            run.trace.merge(more.trace);
        }
        Ok(run)
    }

    fn run_once(&self, rerun: &Selection, purpose: &str) -> Result<Run> {
        let tests = match rerun.left_out.len() {
            0 => "the tests".to_owned(),
            left_out => {
                format!("{} of {} tests", rerun.wanted.len(), rerun.wanted.len() + left_out)
            }
        };
        (self.say)(&format!("running {tests} {purpose}"));
        let execute =
            |launch: &Launch| process::run(launch, &self.project.root, Output::Log(&self.log));
        let seen = observe(
            self.project,
            &self.command,
            &self.languages.runtimes(),
            Narrowing { subset: self.subset.as_ref(), selection: Some(rerun) },
            execute,
        )?;
        ensure!(!seen.interrupted, "the run was interrupted");
        ensure!(!seen.run.trace.has_lost_records, "the run's trace is cut off; is the disk full?");
        Ok(seen.run)
    }
}

/// Sets the run's `failure` and `partial` to what running the full command would have given.
fn conclude(before: &Run, mut run: Run, rerun: &Selection) -> Run {
    let turned_red = turned_red(before, &run).next().is_some();
    let earlier = before.failure.clone().filter(|_| !rerun.left_out.is_empty() || turned_red);
    let implied = turned_red.then(|| "had failing tests".to_owned());
    run.failure = run.failure.or(earlier).or(implied);
    run.trace.partial |= rerun.wanted.iter().any(|id| run.trace.tests_with_id(id).is_empty());
    run
}

/// Whether the test's process died, unlike before. A retry tells a bad edit from an outside kill.
fn has_died(before: &Run, test: &Test) -> bool {
    let is_unfinished = |test: &Test| test.outcomes.contains_key(&Outcome::Unfinished);
    is_unfinished(test) && !find_test(before, &key(test)).is_some_and(is_unfinished)
}
