//! The state of one `greenrot fix`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use greenrot_core::trace::Subset;
use greenrot_core::verdict::Finding;
use greenrot_harness::project::Project;
use greenrot_harness::run::{Run, StateFolder};

use super::plan::Options;
use super::regressions::{Regression, Subject};
use super::report_files::ReportFiles;
use super::workspace::{Texts, Workspace};
use crate::syntax::Languages;

pub struct Session<'a> {
    pub(super) languages: Languages,
    pub(super) project: &'a Project,
    pub(super) options: Options,
    pub(super) findings_of: &'a dyn Fn(&Run) -> Vec<Finding>,
    pub(super) say: &'a dyn Fn(&str),
    pub(super) workspace: Workspace,
    /// The text of each edited file after the finished rounds.
    pub(super) texts: Texts,
    /// The files that someone has changed since the run.
    pub(super) stale: BTreeSet<String>,
    /// Tests (or the command) that break even without edits, or that depend on a stale file.
    pub(super) unreliable: BTreeSet<Subject>,
    /// How each subject broke in a run without edits.
    pub(super) broken: BTreeMap<Subject, Regression>,
    /// The subjects that have already been run without edits, for comparison.
    pub(super) compared: BTreeSet<Subject>,
    pub(super) log: PathBuf,
    /// The last run's command, with its secrets unredacted.
    pub(super) command: Vec<String>,
    /// The tests to which the last run was kept, if it was one of `check --since`.
    pub(super) subset: Option<Subset>,
    pub(super) state: StateFolder,
    pub(super) refused: BTreeMap<String, &'static str>,
    pub(super) reports: Option<ReportFiles>,
}

impl<'a> Session<'a> {
    /// `findings_of` judges a run under the project's configuration, and `say` prints progress.
    pub fn new(
        languages: Languages,
        project: &'a Project,
        options: Options,
        findings_of: &'a dyn Fn(&Run) -> Vec<Finding>,
        say: &'a dyn Fn(&str),
    ) -> Self {
        let state = StateFolder::of(&project.root);
        Self {
            languages,
            project,
            options,
            findings_of,
            say,
            workspace: Workspace::new(&project.root),
            texts: Texts::new(),
            stale: BTreeSet::new(),
            unreliable: BTreeSet::new(),
            broken: BTreeMap::new(),
            compared: BTreeSet::new(),
            log: state.fix_log(),
            command: Vec::new(),
            subset: None,
            state,
            refused: BTreeMap::new(),
            reports: None,
        }
    }
}
