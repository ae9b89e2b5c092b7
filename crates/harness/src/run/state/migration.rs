//! Moves what greenrot 0.1.0 kept in a project's `.greenrot/` to the state folder.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result};

use super::StateFolder;
use crate::files::write_durably;

impl StateFolder {
    /// Nothing is removed before its copy is on the disk.
    pub fn migrate(&self) -> Result<()> {
        let old = Self { root: self.root.clone(), folder: self.root.join(".greenrot") };
        let ignore_file = old.folder.join(".gitignore");
        let is_ours = fs::read(&ignore_file).is_ok_and(|it| it == b"*\n")
            || old.last_run().is_file()
            || old.unfinished_fix().is_dir();
        if !is_ours {
            return Ok(());
        }
        // The older release is at work there, or another process is moving it.
        let lock = File::open(old.lock_file());
        let is_held = |file: &File| matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if lock.as_ref().is_ok_and(is_held) {
            return Ok(());
        }
        // Two unfinished fixes cannot be joined, so the old one waits until the other is undone.
        let journal_waits = old.unfinished_fix().is_dir() && self.unfinished_fix().is_dir();
        self.copy_from(&old, journal_waits).with_context(|| {
            format!("cannot move `{}` out of the project", old.folder.display())
        })?;
        // In a read-only checkout it stays, and what a link leads to is not the project's.
        if !journal_waits && !old.folder.is_symlink() {
            for file in [old.last_run(), old.fix_log(), old.lock_file()] {
                fs::remove_file(file).ok();
            }
            for folder in [old.cache(), old.unfinished_fix()] {
                fs::remove_dir_all(folder).ok();
            }
            // Files that the user put there stay ignored.
            if old.folder.read_dir()?.flatten().all(|entry| entry.path() == ignore_file) {
                fs::remove_dir_all(&old.folder).ok();
            }
        }
        Ok(())
    }

    fn copy_from(&self, old: &Self, journal_waits: bool) -> Result<()> {
        self.create()?;
        let written = |state: &Self| state.last_run().metadata().and_then(|it| it.modified()).ok();
        if written(old).is_some() && written(old) >= written(self) {
            write_durably(&self.last_run(), &fs::read(old.last_run())?)?;
        }
        if old.unfinished_fix().is_dir() && !journal_waits {
            let draft = tempfile::tempdir_in(&self.folder)?;
            copy_files(&old.unfinished_fix(), draft.path())?;
            fs::rename(draft.path(), self.unfinished_fix())?;
        }
        // The texts from before earlier fixes are the one part of the cache that no run makes again.
        if old.cache().is_dir() {
            copy_files(&old.cache(), &self.cache())?;
        }
        Ok(())
    }
}

/// Leaves out subfolders.
fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for entry in from.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            write_durably(&to.join(entry.file_name()), &fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
