//! Generates and tries a suite for each fault, set of criteria, budget and seed. Each run has its
//! own folder, so an experiment can be resumed, and its shards joined by copying.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use greenrot_harness::files::{make_folder, write_atomically};
use greenrot_jvm::classpath;
use serde::{Deserialize, Serialize};

use super::faults::{Fault, Source};
use super::revision::{Repository, Version};
use super::{Trial, try_suite};
use crate::class_names::test_file;
use crate::context::Context as Seeds;
use crate::conventions::Conventions;
use crate::pipeline::generate;
use crate::pool::resolve;
use crate::progress::Progress;
use crate::sandbox::Sandbox;
use crate::settings::{Settings, name_of};
use crate::subject::Subject;

const SCHEMA: u32 = 1;

pub struct Experiment {
    pub faults: Vec<Fault>,
    /// The settings of each run that is made on every fault.
    pub settings: Vec<Settings>,
    pub repository: Repository,
    /// What the classpaths in the CSV are relative to.
    pub base: PathBuf,
    pub results: PathBuf,
    /// Tests and resources to seed from, as paths in each faulty commit.
    pub seed_from: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    schema: u32,
    fault: Fault,
    pub trial: Option<Trial>,
    /// Why the run has no `trial`, such as a failed build.
    pub problem: Option<String>,
}

impl Record {
    pub fn is_detection(&self) -> bool {
        self.trial.as_ref().is_some_and(|trial| trial.detected)
    }
}

/// One machine's share of the runs, written `K/N`, where K counts from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        shard.filter(|it| (1..=it.count).contains(&it.number)).ok_or("give K/N, with K from 1 to N")
    }
}

impl Experiment {
    fn folder(&self, fault: &Fault, settings: &Settings) -> PathBuf {
        let Settings { criteria, algorithm, budget, seed, .. } = settings;
        let unsafe_bytes = const { &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_') };
        let id = percent_encoding::utf8_percent_encode(&fault.id, unsafe_bytes).to_string();
        let paths: Vec<_> = self.seed_from.iter().map(|path| path.to_string_lossy()).collect();
        let from = match paths.is_empty() {
            true => String::new(),
            false => format!("-from{:08x}", crc32fast::hash(paths.join("\n").as_bytes())),
        };
        let size = if settings.is_exhaustive { "" } else { "-small" };
        self.results
            .join(id)
            .join(format!("{}-{criteria}-{budget}-seed{seed}{from}{size}", name_of(algorithm)))
    }

    pub fn record(&self, fault: &Fault, settings: &Settings) -> Result<Option<Record>> {
        let path = self.folder(fault, settings).join("result.json");
        let Ok(bytes) = fs::read(&path) else { return Ok(None) };
        let context =
            || format!("cannot use `{}`; remove it, or choose other --results", path.display());
        let record: Record = serde_json::from_slice(&bytes).with_context(context)?;
        let check = || {
            ensure!(record.schema == SCHEMA, "another release of greenrot wrote it");
            ensure!(
                record.fault == *fault,
                "it is of other versions or classes than the CSV has now"
            );
            Ok(())
        };
        check().with_context(context)?;
        Ok(Some(record))
    }

    /// Performs the shard's runs that have no result yet, and reports each through `tell`.
    pub fn run(
        &self,
        sandbox: &Sandbox,
        shard: Shard,
        progress: &Progress,
        tell: impl Fn(&Fault, &Settings, &Record),
    ) -> Result<()> {
        let mut pending = Vec::new();
        let runs =
            self.faults.iter().flat_map(|fault| self.settings.iter().map(move |it| (fault, it)));
        for (fault, settings) in runs.skip(shard.number - 1).step_by(shard.count) {
            if self.record(fault, settings)?.is_none_or(|record| record.problem.is_some()) {
                // Check every row now, so that a typo does not show up hours into the experiment.
                self.check(fault).with_context(|| format!("fault {}", fault.id))?;
                pending.push((fault, settings));
            }
        }
        for runs in pending.chunk_by(|first, second| first.0 == second.0) {
            let fault = runs[0].0;
            let (fixed, faulty) = rayon::join(
                || self.version(sandbox, &fault.fixed),
                || self.version(sandbox, &fault.faulty),
            );
            let versions = fixed
                .and_then(|fixed| Ok((fixed, faulty?, self.seeds(sandbox, fault)?)))
                .map_err(|error| format!("{error:#}"));
            for (_, settings) in runs {
                let folder = self.folder(fault, settings);
                let tried = versions.as_ref().map_err(String::clone).and_then(|versions| {
                    run_one(sandbox, fault, versions, settings, &folder, progress)
                        .map_err(|error| format!("{error:#}"))
                });
                if progress.is_interrupted() {
                    return Ok(());
                }
                let problem = tried.as_ref().err().cloned();
                let record =
                    Record { schema: SCHEMA, fault: fault.clone(), trial: tried.ok(), problem };
                make_folder(&folder)?;
                write_atomically(
                    &folder.join("result.json"),
                    &serde_json::to_vec_pretty(&record)?,
                )?;
                tell(fault, settings, &record);
            }
        }
        Ok(())
    }

    /// Reads seeds from the faulty commit only, so that no test which came with the fix is seen.
    fn seeds(&self, sandbox: &Sandbox, fault: &Fault) -> Result<Seeds> {
        match &fault.faulty {
            Source::Commit(revision) if !self.seed_from.is_empty() => {
                let (_scratch, _, folder) = self.repository.check_out(sandbox, revision)?;
                Seeds::read(
                    &self.seed_from.iter().map(|path| folder.join(path)).collect::<Vec<_>>(),
                )
            }
            _ => Ok(Seeds::default()),
        }
    }

    fn check(&self, fault: &Fault) -> Result<()> {
        let is_inside = |path: &PathBuf| {
            path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
        };
        ensure!(
            self.seed_from.is_empty()
                || matches!(fault.faulty, Source::Commit(_))
                    && self.seed_from.iter().all(is_inside),
            "--seed-from takes a relative path inside the project, and needs the column `faulty_commit`"
        );
        [&fault.fixed, &fault.faulty].into_iter().try_for_each(|source| match source {
            Source::Commit(revision) => self.repository.commit(revision).map(drop),
            Source::Classpath(text) => classpath::parse(text.as_ref(), &self.base).map(drop),
        })
    }

    fn version(&self, sandbox: &Sandbox, source: &Source) -> Result<Version> {
        match source {
            Source::Commit(revision) => self.repository.build(sandbox, revision),
            Source::Classpath(text) => {
                let own = classpath::parse(text.as_ref(), &self.base)?;
                Ok([own, self.repository.libraries.clone()].concat().into())
            }
        }
    }
}

fn run_one(
    sandbox: &Sandbox,
    fault: &Fault,
    (fixed, faulty, context): &(Version, Version, Seeds),
    settings: &Settings,
    folder: &Path,
    progress: &Progress,
) -> Result<Trial> {
    let (tests, work) = (folder.join("tests"), sandbox.scratch()?);
    if tests.exists() {
        fs::remove_dir_all(&tests)?;
    }
    // The generator gets only the fixed version and the class names, never the faulty classes.
    for class in resolve(sandbox, &fixed.classpath, &fault.classes)? {
        let subject = Subject {
            class: &class.name,
            classpath: &fixed.classpath,
            folder: work.path(),
            context,
            earlier: None,
            existing: Default::default(),
            conventions: &Conventions::default(),
        };
        if let Some(source) = generate(sandbox, &subject, settings, progress)?.source {
            let file = tests.join(test_file(&subject.suite()));
            make_folder(file.parent().unwrap_or(&tests))?;
            write_atomically(&file, source.as_bytes())?;
        }
        ensure!(!progress.is_interrupted(), "interrupted");
    }
    ensure!(tests.exists(), "no test could be generated");
    try_suite(sandbox, &tests, &fixed.classpath, &faulty.classpath, work.path())
}
