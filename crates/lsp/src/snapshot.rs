//! What is known of a whole project at one time. It takes too long to make for each keystroke.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use greenrot_core::graph::reachable;
use greenrot_core::model::{File, LostTest, Model, OutermostFunctions, StepKind};
use greenrot_core::verdict::{Finding, Level, Reason, Verdict, judge};
use greenrot_harness::config::{CONFIGURATION_FILES, Configuration, FailOn, Levels, open_project};
use greenrot_harness::lint;
use greenrot_harness::project::{Project, Settings};
use greenrot_harness::run::{Loaded, Run, StateFolder};
use greenrot_repair::Languages;
use greenrot_report::review::{Baseline, Entry, Review};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::carry::is_alike;

/// The most text that is read with a file at each keystroke.
const MOST_NEIGHBOURING_BYTES: usize = 64 << 10;

/// A run, and its findings that no comment in another file allows.
pub struct Judged {
    pub run: Run,
    pub findings: Vec<Finding>,
}

pub struct Snapshot {
    pub project: Project,
    configuration: Configuration,
    baseline: Option<Baseline>,
    pub linted: Judged,
    /// The last run of the whole suite that the server has seen, and the runs of `--since` after it.
    pub runs: Vec<Arc<Judged>>,
    /// When the last run was written.
    pub last_run_time: Option<SystemTime>,
    /// What could not be read, though the rest works without it.
    pub warning: Option<String>,
    /// For each open file of test code, itself and the files that it is linted with.
    neighbourhoods: FxHashMap<String, Vec<String>>,
    /// The findings in the open files when they are linted like that, and whether each one holds.
    verified: FxHashMap<Mark, bool>,
}

/// The times of the files that other programs write: the last run, the configuration, the
/// baseline and git's index.
#[derive(PartialEq)]
pub struct Stamps {
    last_run: Option<SystemTime>,
    settings: Vec<Option<SystemTime>>,
}

/// Identifies a finding wherever it moves: its file, its function, its reason and its code.
type Mark = (String, String, Reason, String);

impl Judged {
    pub fn of(run: Run) -> Self {
        let Review { entries, accepted, .. } = Review::of(&run, &Levels::default(), Vec::new());
        // The comments of a finding's own file are read again from the editor's text.
        let is_in_one_file = |entry: &Entry| {
            let mut bodies =
                entry.tests().iter().flat_map(|it| &run.trace.tests[*it as usize].bodies);
            bodies.all(|body| body.file == entry.at().file)
        };
        let all = entries
            .iter()
            .chain(accepted.iter().map(|it| &it.entry).filter(|it| is_in_one_file(it)));
        Self { findings: all.filter_map(Entry::finding).cloned().collect(), run }
    }
}

impl Stamps {
    pub fn of(root: &Path, baseline: Option<&Path>) -> Self {
        let time = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
        let settings =
            CONFIGURATION_FILES.iter().map(|name| time(&root.join(name))).chain(baseline.map(time));
        // A pull or a change of branch rewrites this, along with any number of sources.
        let index = root.ancestors().find_map(|folder| time(&folder.join(".git/index")));
        Self {
            last_run: time(&StateFolder::of(root).last_run()),
            settings: settings.chain([index]).collect(),
        }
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
        let mut warning = None;
        let mut warn = |error: anyhow::Error| warning = Some(format!("{error:#}"));
        let baseline = configuration
            .baseline
            .as_deref()
            .and_then(|it| Baseline::read(it).map_err(&mut warn).ok());
        let mut runs = earlier.map(|it| it.runs.clone()).unwrap_or_default();
        if last_run_time.is_some()
            && earlier.is_none_or(|it| it.last_run_time != last_run_time)
            && let Ok(Loaded { run, .. }) =
                Loaded::read(&StateFolder::of(root).last_run()).map_err(warn)
        {
            // Each holds all the test code, so only the first and the latest are kept.
            runs.truncate(usize::from(run.trace.scope.subset().is_some()));
            runs.push(Arc::new(Judged::of(run)));
        }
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
            runs,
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

    /// Whether the test was still lost when the whole project was last read.
    pub fn is_still_lost(&self, path: &str, lost: &LostTest) -> bool {
        let file =
            self.linted.run.model.files.iter().find(|it| it.path == path && it.problem.is_none());
        file.is_none_or(|file| file.lost_tests.iter().any(|it| is_alike(it, lost)))
    }

    /// Whether the file is known to be no test code, so that opening it changes nothing.
    pub fn is_other_code(&self, path: &str, languages: Languages) -> bool {
        let (files, language) =
            (&self.linted.run.model.files, languages.0.iter().find(|it| it.reads(path)));
        self.project.files.binary_search_by_key(&path, String::as_str).is_ok()
            && files.iter().any(|file| language.is_some_and(|it| it.name() == file.language))
            && files.iter().all(|file| file.path != path)
    }

    /// Applies the project's comments, levels and baseline, and leaves what a user is to see.
    pub fn review(&self, verdict: Verdict, run: &Run) -> Review {
        let Configuration { levels, fail_on, .. } = &self.configuration;
        let mut review = Review::of_verdict(verdict, run, levels, Vec::new());
        self.baseline.iter().for_each(|baseline| baseline.apply(&mut review, run));
        review.entries.retain(|it| it.level() > Level::Note || *fail_on == Some(FailOn::Note));
        review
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
    let classes = (0..).zip(&model.files).flat_map(|(position, file)| {
        file.classes.iter().map(move |it| (file.class_key(&it.name), position))
    });
    let homes: FxHashMap<_, u32> = classes.collect();
    let used_by = |user: &File| {
        let mut used: Vec<_> = user
            .classes
            .iter()
            .flat_map(|it| &it.bases)
            .filter_map(|it| homes.get(&user.class_key(it)))
            .copied()
            .collect();
        for function in &user.functions {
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
