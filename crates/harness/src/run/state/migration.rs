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
        // A held lock means that 0.1.0 is running there, or that another process is migrating.
        let lock = File::open(old.lock_file());
        let is_held = |file: &File| matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if lock.as_ref().is_ok_and(is_held) {
            return Ok(());
        }
        // Two unfinished fixes cannot be merged, so the old one stays until the new one is undone.
        let journal_waits = old.unfinished_fix().is_dir() && self.unfinished_fix().is_dir();
        self.copy_from(&old, journal_waits).with_context(|| {
            format!("cannot move `{}` out of the project", old.folder.display())
        })?;
        // Removal may fail in a read-only checkout. A symlink's target is not ours to remove.
        if !journal_waits && !old.folder.is_symlink() {
            for file in [old.last_run(), old.fix_log(), old.lock_file()] {
                fs::remove_file(file).ok();
            }
            for folder in [old.cache(), old.unfinished_fix()] {
                fs::remove_dir_all(folder).ok();
            }
            // If the user put files there, keep the folder and the `.gitignore` that hides them.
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
        // Only the sources saved before earlier fixes are copied, as a run rebuilds the rest.
        if old.cache().is_dir() {
            copy_files(&old.cache(), &self.cache())?;
        }
        Ok(())
    }
}

/// Copies the files of a folder, but not its subfolders.
fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for entry in from.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            write_durably(&to.join(entry.file_name()), &fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
