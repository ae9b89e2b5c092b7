//! Runs rounds of edits and reruns, until a round finds nothing to edit.

use anyhow::{Result, anyhow};
use greenrot_harness::run::{Loaded, Origin, Run};

use super::affected::touches;
use super::bisect::Fault;
use super::journal::Edited;
use super::patch;
use super::plan::{GivenUp, Plan};
use super::regressions::Subject;
use super::report_files::ReportFiles;
use super::session::Session;
use super::summary::Summary;
use super::test_keys::{find_test, key};
use super::workspace::CHANGED;

/// An edit can reveal another finding, as when a test that never ran has an empty loop.
const MOST_ROUNDS: usize = 20;

/// How the rounds of edits ended.
struct Rounds {
    /// The results of the whole suite with the edits, if any were kept.
    run: Option<Run>,
    /// Whether every test was rerun with the edits.
    is_whole: bool,
    /// The last plan, which lists the findings that remain.
    plan: Plan,
}

impl Session<'_> {
    /// Returns the first round's edits as a patch. Nothing is written, and no test runs.
    pub fn preview(mut self) -> Result<(Vec<u8>, Summary)> {
        let run = Loaded::read(&self.state.last_run())?.run;
        let plan = self.plan(&run, &GivenUp::new());
        let mut patch = Vec::new();
        for (path, text) in self.texts_with(&run, &plan.changes.iter().collect::<Vec<_>>())?.0 {
            let (old, new) = self.workspace.bytes(&path, &text)?;
            patch.extend(patch::of_file(&path, old, &new));
        }
        let mut summary = Summary { previewed: plan.changes.len(), ..Summary::default() };
        summary.conclude(plan, self.refused);
        Ok((patch, summary))
    }

    /// Edits the files and reruns the tests. On an error, every file is restored.
    ///
    /// The caller holds the project's lock.
    pub fn fix(mut self) -> Result<Summary> {
        let mut run = Loaded::read_as_it_is(&self.state.last_run())?.run;
        self.command = self.state.command_of(&run);
        self.subset = run.trace.scope.subset().cloned();
        run.hide_secrets();
        // Undo an unfinished fix, except for edits that a later `check` has already seen.
        let is_unseen = |edited: &Edited| {
            run.model
                .files
                .iter()
                .any(|it| it.path == edited.path && it.hash == edited.original_hash)
        };
        for path in self.workspace.journal.undo(is_unseen)? {
            (self.say)(&format!("put `{path}` back as it was before a fix that never finished"));
        }
        self.stale = self.workspace.changed(&run.model);
        let doubtful = run.trace.tests.iter().filter(|test| touches(&run, test, &self.stale));
        self.unreliable.extend(doubtful.map(|test| Subject::Test(key(test))));
        let outcome = self.edit_and_confirm(&run);
        let restored = self.reports.take().map_or(Ok(()), ReportFiles::restore);
        let (mut summary, edited) = outcome.map_err(|error| self.give_up(&error))?;
        self.workspace.journal.close()?;
        summary.unrestored = restored.err();
        if let Some(run) = edited {
            summary.unsaved =
                self.state.keep_run(&run, &Origin::default().dated(&run), &self.command).err();
        }
        Ok(summary)
    }

    fn give_up(&self, error: &anyhow::Error) -> anyhow::Error {
        match self.workspace.journal.undo(|_| true) {
            Ok(_) => anyhow!("{error:#}; no edit was kept"),
            Err(undo) => anyhow!(
                "{error:#}; and undoing the edits failed: {undo:#}; `greenrot fix --undo` tries again"
            ),
        }
    }

    /// Also returns the results of the whole suite with the edits, if any were kept.
    fn edit_and_confirm(&mut self, first: &Run) -> Result<(Summary, Option<Run>)> {
        let (mut summary, mut given_up) = (Summary::default(), GivenUp::new());
        let mut rounds = self.rounds(first, &mut summary, &mut given_up)?;
        if let Some(expected) = rounds.run.as_ref().filter(|_| !rounds.is_whole) {
            rounds.run = self.confirm(first, expected)?;
            if rounds.run.is_none() {
                (self.say)(
                    "a test outside the edited files has changed its outcome; finding out why",
                );
                summary = Summary { rolled_back: summary.rolled_back, ..Summary::default() };
                self.texts.clear();
                self.workspace.write(&self.texts)?;
                self.compared.clear();
                rounds = self.rounds(first, &mut summary, &mut given_up)?;
            }
        }
        let (run, tests) = (rounds.run.as_ref(), summary.kept.iter().flat_map(|(_, tests)| tests));
        summary.tests =
            tests.filter_map(|key| Some((key.clone(), find_test(run?, key)?.clone()))).collect();
        let is_unreliable = |key: &&_| self.unreliable.contains(&Subject::Test(Clone::clone(*key)));
        summary.unreliable = summary.tests.keys().filter(is_unreliable).cloned().collect();
        summary.conclude(rounds.plan, self.refused.clone());
        Ok((summary, rounds.run))
    }

    fn rounds(
        &mut self,
        first: &Run,
        summary: &mut Summary,
        given_up: &mut GivenUp,
    ) -> Result<Rounds> {
        let (mut latest, mut is_whole) = (None, true);
        let mut plan = self.plan(first, given_up);
        for _ in 0..MOST_ROUNDS {
            if plan.changes.is_empty() {
                break;
            }
            if self.reports.is_none() {
                self.reports = Some(ReportFiles::set_aside(
                    self.languages,
                    &self.project.root,
                    &self.command,
                )?);
            }
            let run = latest.as_ref().unwrap_or(first);
            let round = self.bisect(run, std::mem::take(&mut plan.changes))?;
            self.texts = self.texts_with(run, &Vec::from_iter(&round.kept))?.0;
            self.workspace.write(&self.texts)?;
            let has_changed_code = round.kept.iter().any(|change| change.applicability.is_some());
            for (change, rejection) in round.rolled_back {
                // The change may work after this round's other edits, so try it again.
                if rejection.fault == Fault::Useless && has_changed_code {
                    plan.waiting.push(change.target);
                    continue;
                }
                let identities = change.also_fixes.iter().chain([&change.target.identity]);
                given_up.extend(identities.map(|it| (it.clone(), change.applicability)));
                summary.rolled_back.push((change, rejection.why));
            }
            if let Some(success) = round.success {
                let tests = success.effects.into_iter().map(|effect| effect.tests);
                summary.kept.extend(round.kept.into_iter().zip(tests));
                summary.remember_findings_of_red_tests(&plan, &success.run);
                (latest, is_whole) = (Some(success.run), success.is_whole);
            }
            plan = self.plan(latest.as_ref().unwrap_or(first), given_up);
        }
        plan.waiting.extend(plan.changes.drain(..).map(|change| change.target));
        Ok(Rounds { run: latest, is_whole, plan })
    }

    fn plan(&mut self, run: &Run, given_up: &GivenUp) -> Plan {
        let mut plan =
            Plan::new(self.languages, run, &(self.findings_of)(run), self.options, given_up);
        plan.changes.retain(|change| {
            let file = &run.model.files[change.target.file as usize];
            if !self.refused.contains_key(&file.path) {
                // Do not edit a stale file: the user has seen no report of its new text.
                let held = if self.stale.contains(&file.path) {
                    Err(CHANGED)
                } else {
                    self.workspace.hold(file, |bytes| {
                        self.languages.of(file).ok()?.encoding(self.project, bytes).ok()
                    })
                };
                self.refused.extend(held.err().map(|why| (file.path.clone(), why)));
            }
            !self.refused.contains_key(&file.path)
        });
        plan.waiting.retain(|target| !self.refused.contains_key(&target.identity.path));
        plan
    }
}
