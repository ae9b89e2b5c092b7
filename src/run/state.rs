//! The folder in a project where greenrot keeps its last run and its caches.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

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

    /// The project's folder.
    pub fn root(&self) -> &Path {
        self.0.parent().unwrap_or(&self.0)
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
