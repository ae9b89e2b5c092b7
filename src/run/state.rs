//! The folder in a project where greenrot keeps its last run and its caches.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::files::write_atomically;

/// Long enough for the heir of a killed `fix` to put the files back.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct StateFolder(PathBuf);

/// A claim on the project's sources, until it is dropped.
pub struct Lock(Option<File>);

impl Lock {
    /// The same claim, for another process to hold.
    pub fn share(&self) -> Option<File> {
        self.0.as_ref()?.try_clone().ok()
    }
}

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
            write_atomically(&self.0.join(".gitignore"), b"*\n")
        };
        create().with_context(|| format!("cannot write to `{}`", self.0.display()))
    }

    /// Any number of checks may run at once, but none while `fix` is trying its edits.
    pub fn lock_to_read(&self) -> Result<Lock> {
        self.create().ok();
        let path = self.lock_file();
        let Ok(file) = File::create(&path).or_else(|_| File::open(&path)) else {
            return Ok(Lock(None));
        };
        if !acquire(|| file.try_lock_shared()) {
            bail!("`greenrot fix` is editing this project; check it when that has ended");
        }
        Ok(Lock(Some(file)))
    }

    pub fn lock_to_edit(&self) -> Result<Lock> {
        let path = self.lock_file();
        let file = File::create(&path)
            .with_context(|| format!("cannot write to `{}`", self.0.display()))?;
        if acquire(|| file.try_lock()) {
            Ok(Lock(Some(file)))
        } else if file.try_lock_shared().is_ok() {
            bail!("`greenrot check` is running in this project; fix it when that has ended")
        } else {
            bail!("another `greenrot fix` is at work in this project")
        }
    }

    fn lock_file(&self) -> PathBuf {
        self.0.join("fix.lock")
    }

    /// The originals of the files that `fix` has edited, until it has tested its edits.
    pub fn unfinished_fix(&self) -> PathBuf {
        self.0.join("unfinished-fix")
    }

    pub fn fix_log(&self) -> PathBuf {
        self.0.join("fix.log")
    }

    pub fn last_run(&self) -> PathBuf {
        self.0.join("last-run.json")
    }

    pub fn cache(&self) -> PathBuf {
        self.0.join("cache")
    }
}

/// Some network file systems have no locks, and there it always succeeds.
fn acquire(attempt: impl Fn() -> Result<(), TryLockError>) -> bool {
    let deadline = Instant::now() + PATIENCE;
    while let Err(TryLockError::WouldBlock) = attempt() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    true
}
