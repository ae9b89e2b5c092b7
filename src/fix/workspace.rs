//! The files on disk: what they held when `fix` started, and what it has written to them since.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::encoding::Coding;
use crate::files::write_atomically;
use crate::model::{File, Model, content_hash};

/// New texts, by path.
pub type Texts = BTreeMap<String, String>;

pub struct Workspace {
    root: PathBuf,
    /// Holds the journal, and a copy of each file under its hash.
    folder: PathBuf,
    files: BTreeMap<String, Held>,
}

struct Held {
    text: String,
    bytes: Vec<u8>,
    coding: Coding,
    /// The hash of each version that the disk has had, the present one last.
    versions: Vec<String>,
}

/// Lets the next `fix` undo the edits of one that was killed before it had tested them.
#[derive(Serialize, Deserialize)]
struct Journal {
    #[serde(rename = "greenrot-fix-journal")]
    format: u32,
    /// The versions of each file, the original first.
    files: BTreeMap<String, Vec<String>>,
}

pub const CHANGED: &str = "it has changed since the run; run `greenrot check` again";
const JOURNAL: &str = "journal.json";
const JOURNAL_FORMAT: u32 = 1;

impl Workspace {
    pub fn new(root: &Path, folder: PathBuf) -> Self {
        Self { root: root.to_owned(), folder, files: BTreeMap::new() }
    }

    /// The files of the model whose bytes on disk are no longer those that it was made from.
    pub fn changed(&self, model: &Model) -> BTreeSet<String> {
        let changed =
            model.files.iter().filter(|file| self.hash(&file.path).as_ref() != Some(&file.hash));
        changed.filter(|file| file.problem.is_none()).map(|file| file.path.clone()).collect()
    }

    /// Remembers a file as it is, before its first edit. An error says why it cannot be edited.
    pub fn hold(&mut self, file: &File) -> Result<(), &'static str> {
        if !self.files.contains_key(&file.path) {
            let bytes = fs::read(self.root.join(&file.path)).map_err(|_| "it cannot be read")?;
            if content_hash(&bytes) != file.hash {
                return Err(CHANGED);
            }
            let coding = Coding::of(&file.text, &bytes);
            let coding = coding.ok_or("it cannot be written back in its own encoding")?;
            let (text, versions) = (file.text.clone(), vec![file.hash.clone()]);
            self.files.insert(file.path.clone(), Held { text, bytes, coding, versions });
        }
        Ok(())
    }

    pub fn original_texts(&self) -> Texts {
        self.files.iter().map(|(path, held)| (path.clone(), held.text.clone())).collect()
    }

    /// A held file's original bytes, and those of its new text.
    pub fn bytes(&self, path: &str, text: &str) -> Result<(&[u8], Vec<u8>)> {
        let held = &self.files[path];
        let new = held.coding.encode(text);
        Ok((
            &held.bytes,
            new.with_context(|| format!("an edit does not fit the encoding of `{path}`"))?,
        ))
    }

    /// Gives these files these texts, and every other held file its original one.
    pub fn write(&mut self, texts: &Texts) -> Result<()> {
        let mut writes = Vec::new();
        for (path, held) in &self.files {
            let (_, bytes) = self.bytes(path, texts.get(path).unwrap_or(&held.text))?;
            ensure!(
                self.hash(path).as_ref() == held.versions.last(),
                "`{path}` was changed while `greenrot fix` ran, and is left as it is now"
            );
            if held.versions.last() != Some(&content_hash(&bytes)) {
                writes.push((path.clone(), bytes));
            }
        }
        for (path, bytes) in &writes {
            self.files.entry(path.clone()).and_modify(|it| it.versions.push(content_hash(bytes)));
        }
        self.write_journal()?;
        writes.iter().try_for_each(|(path, bytes)| write_atomically(&self.root.join(path), bytes))
    }

    /// Puts back each file that still holds edits of a `fix` that started from this model, and
    /// gives their paths. A file that someone else has changed since is theirs.
    pub fn undo(&self, model: &Model) -> Result<Vec<String>> {
        let path = self.folder.join(JOURNAL);
        let Ok(journal) = fs::read(&path) else { return Ok(Vec::new()) };
        let Ok(Journal { format: JOURNAL_FORMAT, files }) = serde_json::from_slice(&journal) else {
            bail!("cannot read `{}`, which an unfinished fix left: remove it", path.display());
        };
        let mut restored = Vec::new();
        for file in &model.files {
            if let Some([original, edited @ ..]) = files.get(&file.path).map(Vec::as_slice)
                && *original == file.hash
                && self.hash(&file.path).is_some_and(|it| it != *original && edited.contains(&it))
                && let Ok(bytes) = fs::read(self.folder.join(original))
                && content_hash(&bytes) == *original
            {
                write_atomically(&self.root.join(&file.path), &bytes)?;
                restored.push(file.path.clone());
            }
        }
        self.keep()?;
        Ok(restored)
    }

    /// Lets the files stay as they now are.
    pub fn keep(&self) -> Result<()> {
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder)
                .with_context(|| format!("cannot remove `{}`", self.folder.display()))?;
        }
        Ok(())
    }

    fn write_journal(&self) -> Result<()> {
        fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot make the folder `{}`", self.folder.display()))?;
        for held in self.files.values() {
            let copy = self.folder.join(&held.versions[0]);
            if !copy.exists() {
                write_atomically(&copy, &held.bytes)?;
            }
        }
        let files = self.files.iter().map(|(path, held)| (path.clone(), held.versions.clone()));
        let journal = Journal { format: JOURNAL_FORMAT, files: files.collect() };
        write_atomically(&self.folder.join(JOURNAL), &serde_json::to_vec(&journal)?)
    }

    fn hash(&self, path: &str) -> Option<String> {
        fs::read(self.root.join(path)).ok().map(|bytes| content_hash(&bytes))
    }
}
