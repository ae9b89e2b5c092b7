//! One `greenrot fix`: rounds of edits and reruns, until a round finds nothing to edit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::harm::{Subject, find_test, ran_an_older_build, tests_of};
use super::journal::Edited;
use super::narrowing::touches;
use super::patch;
use super::plan::{GivenUp, Options, Plan};
use super::sift::{Fault, Rejection};
use super::summary::Summary;
use super::workspace::{CHANGED, Texts, Workspace};
use crate::project::Project;
use crate::run::{Run, StateFolder};
use crate::verdict::Finding;

/// An edit can lay bare another finding, as when a test that never ran has an empty loop.
const MOST_ROUNDS: usize = 20;

pub struct Session<'a> {
    pub(super) project: &'a Project,
    pub(super) options: Options,
    pub(super) findings_of: &'a dyn Fn(&Run) -> Vec<Finding>,
    pub(super) say: &'a dyn Fn(&str),
    pub(super) workspace: Workspace,
    /// The edited files, as the finished rounds have left them.
    pub(super) texts: Texts,
    /// The files that someone has changed since the run.
    pub(super) stale: BTreeSet<String>,
    /// What is known to break with no edit at all.
    pub(super) unreliable: BTreeSet<Subject>,
    /// What has been run with no edit.
    pub(super) compared: BTreeSet<Subject>,
    pub(super) log: PathBuf,
    last_run: PathBuf,
    refused: BTreeMap<String, &'static str>,
}

impl<'a> Session<'a> {
    /// `findings_of` judges a run as the project has it configured; `say` tells of progress.
    pub fn new(
        project: &'a Project,
        options: Options,
        findings_of: &'a dyn Fn(&Run) -> Vec<Finding>,
        say: &'a dyn Fn(&str),
    ) -> Self {
        let state = StateFolder::of(&project.root);
        Self {
            project,
            options,
            findings_of,
            say,
            workspace: Workspace::new(&project.root),
            texts: Texts::new(),
            stale: BTreeSet::new(),
            unreliable: BTreeSet::new(),
            compared: BTreeSet::new(),
            log: state.fix_log(),
            last_run: state.last_run(),
            refused: BTreeMap::new(),
        }
    }

    /// The first round's edits as a patch. Nothing is written, and no test runs.
    pub fn preview(mut self) -> Result<(Vec<u8>, Summary)> {
        let run = Run::load(&self.last_run)?;
        let plan = self.plan(&run, &GivenUp::new());
        let mut patch = Vec::new();
        for (path, text) in self.texts_with(&run, &plan.changes.iter().collect::<Vec<_>>())? {
            let (old, new) = self.workspace.bytes(&path, &text)?;
            patch.extend(patch::of_file(&path, old, &new));
        }
        let mut summary = Summary { previewed: plan.changes.len(), ..Summary::default() };
        summary.conclude(plan, self.refused);
        Ok((patch, summary))
    }

    /// Edits and tests. If that cannot be finished, every file is put back as it was.
    ///
    /// The caller holds the project's lock.
    pub fn fix(mut self) -> Result<Summary> {
        let run = Run::load(&self.last_run)?;
        // Edits that a later check has seen are part of the project now.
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
        self.unreliable.extend(doubtful.map(|test| Subject::Test(test.id.clone())));
        let (mut summary, run) = self.rounds(run).map_err(|error| self.give_up(&error))?;
        self.workspace.journal.close()?;
        if !summary.kept.is_empty() {
            summary.unsaved = run.save(&self.last_run).err();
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

    /// Also gives the whole suite as it is with the edits.
    fn rounds(&mut self, mut run: Run) -> Result<(Summary, Run)> {
        let (mut summary, mut given_up) = (Summary::default(), GivenUp::new());
        let mut plan = self.plan(&run, &given_up);
        for _ in 0..MOST_ROUNDS {
            if plan.changes.is_empty() {
                break;
            }
            let sifted = self.sift(&run, &plan.changes)?;
            self.texts = self.texts_with(&run, &sifted.kept)?;
            self.workspace.write(&self.texts)?;
            let has_changed_code = sifted.kept.iter().any(|change| change.mode.is_some());
            for Rejection { change, why, fault } in sifted.rolled_back {
                let tries_again = fault == Fault::Unbuilt && change.repair.second_try.is_some();
                // The round's other edits may have given it an effect, which a second fix would find.
                if fault == Fault::Useless && has_changed_code {
                    continue;
                }
                let identities = change.also_mends.iter().chain([&change.target.identity]);
                given_up.extend(identities.map(|it| ((it.clone(), change.mode), tries_again)));
                summary.rolled_back.extend((!tries_again).then(|| (change.clone(), why)));
            }
            if let Some(after) = sifted.run {
                let paths = sifted.kept.iter().map(|it| &it.target.identity.path);
                summary
                    .untested
                    .extend(paths.filter(|it| ran_an_older_build(&run, &after, it)).cloned());
                let kept = sifted.kept.into_iter();
                summary.kept.extend(kept.map(|it| (it.clone(), tests_of(it, &run, &after))));
                summary.remember_findings_of_red_tests(&plan, &after);
                run = after;
            }
            plan = self.plan(&run, &given_up);
        }
        let tests = summary.kept.iter().flat_map(|(_, tests)| tests);
        summary.tests =
            tests.filter_map(|id| Some((id.clone(), find_test(&run, id)?.clone()))).collect();
        plan.waiting.extend(plan.changes.drain(..).map(|change| change.target));
        summary.conclude(plan, self.refused.clone());
        Ok((summary, run))
    }

    fn plan(&mut self, run: &Run, given_up: &GivenUp) -> Plan {
        let mut plan = Plan::new(run, &(self.findings_of)(run), self.options, given_up);
        plan.changes.retain(|change| {
            let file = &run.model.files[change.target.file as usize];
            if !self.refused.contains_key(&file.path) {
                // A rerun has seen what the user wrote since, but the user has seen no report of it.
                let held = if self.stale.contains(&file.path) {
                    Err(CHANGED)
                } else {
                    self.workspace.hold(file)
                };
                self.refused.extend(held.err().map(|why| (file.path.clone(), why)));
            }
            !self.refused.contains_key(&file.path)
        });
        plan.waiting.retain(|target| !self.refused.contains_key(&target.identity.path));
        plan
    }
}
