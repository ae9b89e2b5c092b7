//! Stores a project's last run, and tracks whether a later check has made it out of date.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::StateFolder;
use crate::files::write_atomically;
use crate::run::{Origin, Run};

impl StateFolder {
    pub fn last_run(&self) -> PathBuf {
        self.folder.join("last-run.json")
    }

    /// The last run of `mutate`, which is kept apart because `fix` works from the last check.
    pub fn last_mutation(&self) -> PathBuf {
        self.folder.join("last-mutation.json")
    }

    /// Saves the last run. `command` still has its secrets, and is stored separately for `fix`.
    pub fn keep_run(&self, run: &Run, origin: &Origin, command: &[String]) -> Result<()> {
        if command == run.command {
            std::fs::remove_file(self.command_file()).ok();
        } else {
            write_atomically(&self.command_file(), &serde_json::to_vec(&(&run.command, command))?)?;
        }
        run.save_with(origin, &self.last_run())?;
        for mark in [self.begun(), self.failed()] {
            std::fs::remove_file(mark).ok();
        }
        Ok(())
    }

    /// The command that made this run, with its secrets.
    pub fn command_of(&self, run: &Run) -> Vec<String> {
        let kept = std::fs::read(self.command_file()).unwrap_or_default();
        let kept: Option<(Vec<String>, Vec<String>)> = serde_json::from_slice(&kept).ok();
        kept.filter(|(masked, _)| *masked == run.command).map_or(run.command.clone(), |it| it.1)
    }

    pub fn note_check_begun(&self) {
        std::fs::write(self.begun(), "").ok();
    }

    /// Renames the marker rather than writing a new one, so that it works on a full disk.
    pub fn note_check_failed(&self) {
        std::fs::rename(self.begun(), self.failed()).ok();
    }

    /// Returns an error if a later check has failed, and a warning if one has not finished.
    pub fn ensure_current(&self) -> Result<Option<&'static str>> {
        if self.failed().exists() {
            bail!(
                "the last check of `{}` failed, so there is nothing current to report\n  \
                 check again, or name the run before it: greenrot report {}",
                self.root.display(),
                shlex::try_quote(&self.last_run().to_string_lossy())?
            );
        }
        Ok(self
            .begun()
            .exists()
            .then_some("a later check is running, or was cut short; this is the run before it"))
    }

    fn command_file(&self) -> PathBuf {
        self.folder.join("last-command.json")
    }

    fn begun(&self) -> PathBuf {
        self.folder.join("check-begun")
    }

    fn failed(&self) -> PathBuf {
        self.folder.join("check-failed")
    }
}
