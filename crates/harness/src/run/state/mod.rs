//! The folder where greenrot keeps a project's last run, caches and undo data.
//!
//! It lies outside the project, where no licence check finds it and no `git clean` removes it.

mod last_run;
mod location;
mod migration;
mod pruning;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::files::write_atomically;

/// How long to wait for a lock: enough for a killed `fix`'s cleanup guard to restore the files.
const PATIENCE: Duration = Duration::from_secs(2);
/// The file that holds the project's path. Each run rewrites it, so its age shows the last use.
const PROJECT_FILE: &str = "project";

pub struct StateFolder {
    root: PathBuf,
    folder: PathBuf,
}

/// A lock on the project's sources, which is released when it is dropped.
pub struct Lock(Option<File>);

impl Lock {
    /// Duplicates the lock's file handle, so that another process can hold the lock too.
    pub fn share(&self) -> Option<File> {
        self.0.as_ref()?.try_clone().ok()
    }
}

impl StateFolder {
    /// `root` must be a canonical path.
    pub fn of(root: &Path) -> Self {
        Self { root: root.to_owned(), folder: location::base(root).join(location::name(root)) }
    }

    /// Searches upwards from `dir` for a project that has a last run or an unfinished fix.
    pub fn nearest(dir: &Path) -> Result<Self> {
        for state in dir.ancestors().map(Self::of) {
            state.migrate()?;
            if state.last_run().is_file() || state.unfinished_fix().is_dir() {
                return Ok(state);
            }
        }
        bail!("`{}` has no run yet: start with `greenrot check`", dir.display())
    }

    /// The project's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn create(&self) -> Result<()> {
        let create = || {
            location::create_private(&self.cache())?;
            // Users may put this folder in the checkout for a CI cache, so git must ignore it.
            write_atomically(&self.folder.join(".gitignore"), b"*\n")?;
            write_atomically(
                &self.folder.join(PROJECT_FILE),
                self.root.to_string_lossy().as_bytes(),
            )
        };
        create().with_context(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        let (folder, variable) = (self.folder.display(), location::VARIABLE);
        format!("cannot write to `{folder}` ({variable} can name another place)")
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
        let file = File::create(&path).with_context(|| self.cannot_write())?;
        if acquire(|| file.try_lock()) {
            Ok(Lock(Some(file)))
        } else if file.try_lock_shared().is_ok() {
            bail!("`greenrot check` is running in this project; fix it when that has ended")
        } else {
            bail!("another `greenrot fix` is at work in this project")
        }
    }

    fn lock_file(&self) -> PathBuf {
        self.folder.join("fix.lock")
    }

    /// The originals of the files that `fix` has edited, until it has tested its edits.
    pub fn unfinished_fix(&self) -> PathBuf {
        self.folder.join("unfinished-fix")
    }

    pub fn fix_log(&self) -> PathBuf {
        self.folder.join("fix.log")
    }

    /// The output of the last test that was run from an editor.
    pub fn editor_log(&self) -> PathBuf {
        self.folder.join("editor.log")
    }

    pub fn cache(&self) -> PathBuf {
        self.folder.join("cache")
    }
}

/// Tries to lock until `PATIENCE` runs out. A file system without locks counts as a success.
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
