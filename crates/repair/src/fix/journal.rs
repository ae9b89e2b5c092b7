//! A journal on disk, from which untested edits can be undone even if `fix` was killed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use greenrot_core::model::content_hash;
use greenrot_harness::files::{make_folder, move_over, write_durably};
use greenrot_harness::run::StateFolder;
use serde::{Deserialize, Serialize};

const INDEX: &str = "journal.json";
const FORMAT: u32 = 1;

/// A folder with an index, and a copy of each original under its hash.
pub struct Journal {
    root: PathBuf,
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Index {
    #[serde(rename = "greenrot-fix-journal")]
    format: u32,
    /// The hash of each version of each file, the original first.
    files: BTreeMap<String, Vec<String>>,
}

/// A file that still holds edits from an unfinished `fix`.
pub struct Edited {
    pub path: String,
    pub original_hash: String,
    original: Vec<u8>,
}

impl Journal {
    pub fn of(root: &Path) -> Self {
        Self { root: root.to_owned(), folder: StateFolder::of(root).unfinished_fix() }
    }

    /// Records each file's path, original bytes and version hashes. Call it before writing them.
    pub(super) fn record<'a>(
        &self,
        files: impl Iterator<Item = (&'a str, &'a [u8], &'a [String])>,
    ) -> Result<()> {
        make_folder(&self.folder)?;
        let mut index = Index { format: FORMAT, files: BTreeMap::new() };
        for (path, original, versions) in files {
            let copy = self.folder.join(&versions[0]);
            if !copy.exists() {
                write_durably(&copy, original)?;
            }
            index.files.insert(path.to_owned(), versions.to_vec());
        }
        write_durably(&self.folder.join(INDEX), &serde_json::to_vec(&index)?)
    }

    /// Lists the files that still hold our edits, except any that someone has changed since.
    pub fn edited(&self) -> Result<Vec<Edited>> {
        let path = self.folder.join(INDEX);
        let Ok(index) = fs::read(&path) else { return Ok(Vec::new()) };
        let Ok(Index { format: FORMAT, files }) = serde_json::from_slice(&index) else {
            bail!("cannot read `{}`, which an unfinished fix left: remove it", path.display());
        };
        let is_inside =
            |path: &str| Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        let edited = files.into_iter().filter_map(|(path, versions)| {
            let (hash, later) = versions.split_first().filter(|_| is_inside(&path))?;
            let present = content_hash(&fs::read(self.root.join(&path)).ok()?);
            let original = fs::read(self.folder.join(hash)).ok()?;
            (present != *hash && later.contains(&present) && content_hash(&original) == *hash)
                .then(|| Edited { path, original_hash: hash.clone(), original })
        });
        Ok(edited.collect())
    }

    /// Restores the chosen files and returns their paths. The journal is kept if that fails.
    pub fn undo(&self, is_chosen: impl Fn(&Edited) -> bool) -> Result<Vec<String>> {
        let files: Vec<_> = self.edited()?.into_iter().filter(is_chosen).collect();
        let restore = |file: &Edited| {
            let (copy, path) = (self.folder.join(&file.original_hash), self.root.join(&file.path));
            write_durably(&path, &file.original).or_else(|it| move_over(&copy, &path).or(Err(it)))
        };
        let outcomes: Vec<_> = files.iter().map(restore).collect();
        outcomes.into_iter().collect::<Result<()>>()?;
        self.close()?;
        Ok(files.into_iter().map(|file| file.path).collect())
    }

    /// Deletes the journal, which makes the edits permanent.
    pub(super) fn close(&self) -> Result<()> {
        if self.folder.exists() {
            // Remove the index first, so that being killed here keeps all of the edits or none.
            fs::remove_file(self.folder.join(INDEX)).ok();
            fs::remove_dir_all(&self.folder)
                .with_context(|| format!("cannot remove `{}`", self.folder.display()))?;
        }
        Ok(())
    }
}
