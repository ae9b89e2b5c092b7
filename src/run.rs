//! A run as it is stored: all that is needed to judge it again, on any machine.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::files::write_atomically_with;
use crate::model::Model;
use crate::trace::Trace;

/// The newest version of the saved-run format. `tests/samples` keeps a run of each version.
const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The test command, as the user gave it or as it was detected.
    pub command: Vec<String>,
    /// How the command failed, if it did: "exited with status 1".
    pub failure: Option<String>,
    pub model: Model,
    pub trace: Trace,
}

#[derive(Serialize, Deserialize)]
struct Stored<R> {
    #[serde(rename = "greenrot-run")]
    format: u32,
    run: R,
}

impl Run {
    pub fn save(&self, path: &Path) -> Result<()> {
        let stored = Stored { format: FORMAT, run: self };
        write_atomically_with(path, |out| Ok(serde_json::to_writer(out, &stored)?))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let load = || Self::parse(&std::fs::read(path)?);
        load().with_context(|| format!("cannot open the run `{}`", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let run = match serde_json::from_slice::<Stored<Run>>(bytes) {
            Ok(Stored { format: FORMAT, run }) => run,
            Err(error) if error.is_eof() => bail!("the file is cut off"),
            other => match serde_json::from_slice::<Stored<serde::de::IgnoredAny>>(bytes) {
                Err(_) => bail!("it is not a run that `greenrot check --save` wrote"),
                Ok(Stored { format, .. }) if format != FORMAT => bail!(
                    "it has format {format}, and this greenrot reads up to {FORMAT}: upgrade greenrot"
                ),
                Ok(_) => other.context("the file is damaged")?.run,
            },
        };
        ensure!(
            run.is_consistent(),
            "the file is damaged: it refers to code that it does not hold"
        );
        Ok(run)
    }

    /// Whether every index and span is in range, which the verdicts and reports take for granted.
    fn is_consistent(&self) -> bool {
        let Self { model, trace, .. } = self;
        let has_file = |file: &u32| (*file as usize) < model.files.len();
        model.is_consistent()
            && trace.watched.keys().all(has_file)
            && trace.unowned.iter().all(|place| model.has_point(*place))
            && trace.tests.iter().all(|test| {
                let failures = test.failures.iter().map(|failure| &failure.at);
                test.hits.iter().chain(failures).all(|place| model.has_point(*place))
                    && test.bodies.iter().all(|id| model.has_function(*id))
            })
    }
}

/// The folder in a project where greenrot keeps its last run and its caches.
pub struct StateFolder(PathBuf);

impl StateFolder {
    const NAME: &str = ".greenrot";

    pub fn of(root: &Path) -> Self {
        Self(root.join(Self::NAME))
    }

    /// That of the nearest project, from `dir` upwards, that has a last run.
    pub fn nearest(dir: &Path) -> Result<Self> {
        let nearest = dir.ancestors().map(Self::of).find(|state| state.last_run().is_file());
        nearest.with_context(|| {
            format!("`{}` has no run yet: start with `greenrot check`", dir.display())
        })
    }

    pub fn create(&self) -> Result<()> {
        let create = || {
            std::fs::create_dir_all(self.cache())?;
            std::fs::write(self.0.join(".gitignore"), "*\n")
        };
        create().with_context(|| format!("cannot write to `{}`", self.0.display()))
    }

    pub fn last_run(&self) -> PathBuf {
        self.0.join("last-run.json")
    }

    pub fn cache(&self) -> PathBuf {
        self.0.join("cache")
    }
}
