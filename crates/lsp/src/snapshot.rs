//! What is known of a whole project at one time. It takes too long to make for each keystroke.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use greenrot_core::graph::reachable;
use greenrot_core::model::{File, Model, OutermostFunctions, StepKind};
use greenrot_core::verdict::{Finding, Reason, judge};
use greenrot_harness::config::{CONFIGURATION_FILES, Configuration, Levels, open_project};
use greenrot_harness::lint;
use greenrot_harness::project::{Project, Settings};
use greenrot_harness::run::{Loaded, Run, StateFolder};
use greenrot_repair::Languages;
use greenrot_report::review::{Baseline, findings};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most text that is read with a file at each keystroke.
const MOST_NEIGHBOURING_BYTES: usize = 64 << 10;

/// A run, and its findings that no comment allows.
pub struct Judged {
    pub run: Run,
    pub findings: Vec<Finding>,
}

pub struct Snapshot {
    pub project: Project,
    pub configuration: Configuration,
    pub baseline: Option<Baseline>,
    pub linted: Judged,
    pub last_run: Option<Arc<Judged>>,
    /// When the last run was written.
    pub last_run_time: Option<SystemTime>,
    /// What could not be read, though the rest works without it.
    pub warning: Option<String>,
    /// For each open file of test code, itself and the files that it is linted with.
    neighbourhoods: FxHashMap<String, Vec<String>>,
    /// The findings in the open files when they are linted like that, and whether each one holds.
    verified: FxHashMap<Mark, bool>,
}

/// The times of the files that other programs write: the last run, the configuration and the baseline.
#[derive(PartialEq)]
pub struct Stamps {
    last_run: Option<SystemTime>,
    settings: Vec<Option<SystemTime>>,
}

/// Identifies a finding wherever it moves: its file, its function, its reason and its code.
type Mark = (String, String, Reason, String);

impl Judged {
    pub fn of(run: Run) -> Self {
        Self { findings: findings(&run, &Levels::default()), run }
    }
}

impl Stamps {
    pub fn of(root: &Path, baseline: Option<&Path>) -> Self {
        let time = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
        let settings =
            CONFIGURATION_FILES.iter().map(|name| time(&root.join(name))).chain(baseline.map(time));
        Self { last_run: time(&StateFolder::of(root).last_run()), settings: settings.collect() }
    }
}

impl Snapshot {
    /// `open` has the texts of the open files. The last run is read again only if it is a new one.
    pub fn take(
        root: &Path,
        open: BTreeMap<String, Arc<str>>,
        earlier: Option<&Self>,
        languages: Languages,
    ) -> Result<Self> {
        let (mut project, configuration) = open_project(root)?;
        let last_run_time = Stamps::of(root, None).last_run;
        let is_new =
            |path: &&String| !project.has(path) && !project.settings.excludes.is_match(path);
        let new: Vec<_> = open.keys().filter(is_new).cloned().collect();
        project.files.extend(new);
        project.files.sort_unstable();
        project.unsaved = Arc::new(open);
        let baseline = configuration.baseline.as_deref().map(Baseline::read).transpose()?;
        let mut warning = None;
        let last_run = match earlier.filter(|it| it.last_run_time == last_run_time) {
            Some(earlier) => earlier.last_run.clone(),
            None => last_run_time.and_then(|_| {
                let loaded = Loaded::read(&StateFolder::of(root).last_run());
                let loaded = loaded.map_err(|error| warning = Some(format!("{error:#}"))).ok()?;
                Some(Arc::new(Judged::of(loaded.run)))
            }),
        };
        let linted = Judged::of(lint::read(&project, &languages.front_ends(), |it| {
            project.unsaved.contains_key(it)
        }));
        let model = &linted.run.model;
        let open = (0..).zip(&model.files).filter(|(_, it)| project.unsaved.contains_key(&it.path));
        let neighbourhoods =
            open.map(|(position, it)| (it.path.clone(), neighbourhood(model, position))).collect();
        let verified = FxHashMap::default();
        let mut snapshot = Self {
            project,
            configuration,
            baseline,
            linted,
            last_run,
            last_run_time,
            warning,
            neighbourhoods,
            verified,
        };
        snapshot.verified = snapshot.verify(languages);
        Ok(snapshot)
    }

    fn verify(&self, languages: Languages) -> FxHashMap<Mark, bool> {
        let marks = |run: &Run| {
            let findings = judge(&run.model, &run.trace).findings;
            findings.iter().map(|it| mark(&run.model, it)).collect::<FxHashSet<_>>()
        };
        let (sure, open) = (marks(&self.linted.run), &self.project.unsaved);
        let quick =
            open.keys().flat_map(|path| marks(&self.lint_quickly(path, open.clone(), languages)));
        quick.map(|mark| (mark.clone(), sure.contains(&mark))).collect()
    }

    /// Whether the finding holds in the whole project, if that is known yet.
    pub fn confirms(&self, model: &Model, finding: &Finding) -> Option<bool> {
        self.verified.get(&mark(model, finding)).copied()
    }

    pub fn is_test_code(&self, path: &str) -> bool {
        self.neighbourhoods.contains_key(path)
    }

    /// Lints one file with only its neighbours.
    pub fn lint_quickly(
        &self,
        path: &str,
        unsaved: Arc<BTreeMap<String, Arc<str>>>,
        languages: Languages,
    ) -> Run {
        let Project { root, settings, files, .. } = &self.project;
        let (files, settings) = match self.neighbourhoods.get(path) {
            Some(near) => (near.clone(), Settings { test_roots: near.clone(), ..settings.clone() }),
            None => (files.iter().filter(|it| *it == path).cloned().collect(), settings.clone()),
        };
        lint::read(
            &Project { root: root.clone(), settings, files, unsaved },
            &languages.front_ends(),
            |it| it == path,
        )
    }
}

fn mark(model: &Model, finding: &Finding) -> Mark {
    let file = &model.files[finding.at.file as usize];
    let holder = OutermostFunctions::of(file).around(finding.at.span).map(|it| it.name.clone());
    (
        file.path.clone(),
        holder.unwrap_or_default(),
        finding.reason,
        file.text[finding.at.span.range()].to_owned(),
    )
}

/// The file and, as far as they fit, those of its base classes and of the helpers that it calls.
fn neighbourhood(model: &Model, file: u32) -> Vec<String> {
    let classes = (0..)
        .zip(&model.files)
        .flat_map(|(position, file)| file.classes.iter().map(move |it| (&it.name, position)));
    let homes: FxHashMap<_, u32> = classes.collect();
    let used_by = |File { classes, functions, .. }: &File| {
        let mut used: Vec<_> = classes
            .iter()
            .flat_map(|it| &it.bases)
            .filter_map(|it| homes.get(it))
            .copied()
            .collect();
        for function in functions {
            function.body.visit(&mut |step| {
                if let StepKind::Call { targets } = &step.kind {
                    used.extend(targets.iter().map(|it| it.file));
                }
            });
        }
        used
    };
    let mut left = MOST_NEIGHBOURING_BYTES;
    let all = reachable([file], |it| used_by(&model.files[it as usize]))
        .skip(1)
        .map(|it| &model.files[it as usize]);
    let near = all.filter(|it| left.checked_sub(it.text.len()).map(|rest| left = rest).is_some());
    let paths: BTreeSet<_> =
        near.chain([&model.files[file as usize]]).map(|it| it.path.clone()).collect();
    paths.into_iter().collect()
}
