//! A temporary folder that is removed even if greenrot is killed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::make_folder;
use crate::process::CleanupGuard;

pub struct Scratch {
    path: PathBuf,
    _folder: tempfile::TempDir,
    _cleanup: Option<CleanupGuard>,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("greenrot-").tempdir();
        let folder = folder.context("cannot make a temporary folder; check TMPDIR")?;
        let _cleanup = CleanupGuard::removing(folder.path());
        Ok(Self { path: dunce::canonicalize(folder.path())?, _folder: folder, _cleanup })
    }

    /// Makes a temporary subfolder, which is removed when the returned value is dropped.
    pub fn inner(&self) -> Result<Self> {
        let folder = tempfile::tempdir_in(&self.path).context("cannot make a temporary folder")?;
        Ok(Self { path: folder.path().to_owned(), _folder: folder, _cleanup: None })
    }

    /// The path is absolute, and holds no symbolic link.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes a folder of this name inside it.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.path.join(name);
        make_folder(&folder).map(|()| folder)
    }
}
