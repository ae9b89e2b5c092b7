//! The files on disk: what they held when `fix` started, and what it has written to them since.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use greenrot_core::model::{File, Model, content_hash};
use greenrot_harness::files::write_durably;
use greenrot_harness::text::Encoding;

use super::journal::Journal;

/// New texts, by path.
pub type Texts = BTreeMap<String, String>;

pub struct Workspace {
    root: PathBuf,
    pub journal: Journal,
    files: BTreeMap<String, Held>,
}

struct Held {
    text: String,
    bytes: Vec<u8>,
    encoding: Encoding,
    /// The hash of each version that has been on disk, with the current one last.
    versions: Vec<String>,
}

pub const CHANGED: &str = "it has changed since the run; run `greenrot check` again";

impl Workspace {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), journal: Journal::of(root), files: BTreeMap::new() }
    }

    /// The files that have changed on disk since the model was built.
    pub fn changed(&self, model: &Model) -> BTreeSet<String> {
        let changed =
            model.files.iter().filter(|file| self.hash(&file.path).as_ref() != Some(&file.hash));
        changed.filter(|file| file.problem.is_none()).map(|file| file.path.clone()).collect()
    }

    /// Remembers a file's contents before its first edit. An error says why it cannot be edited.
    pub fn hold(
        &mut self,
        file: &File,
        encoding: impl FnOnce(&[u8]) -> Option<Encoding>,
    ) -> Result<(), &'static str> {
        if !self.files.contains_key(&file.path) {
            let bytes = fs::read(self.root.join(&file.path)).map_err(|_| "it cannot be read")?;
            if content_hash(&bytes) != file.hash {
                return Err(CHANGED);
            }
            let encoding = encoding(&bytes)
                .filter(|it| it.encode(&file.text, &bytes).as_ref() == Some(&bytes));
            let encoding = encoding.ok_or("it cannot be written back in its own encoding")?;
            let (text, versions) = (file.text.clone(), vec![file.hash.clone()]);
            self.files.insert(file.path.clone(), Held { text, bytes, encoding, versions });
        }
        Ok(())
    }

    pub fn original_texts(&self) -> Texts {
        self.files.iter().map(|(path, held)| (path.clone(), held.text.clone())).collect()
    }

    /// Returns a held file's original bytes, and `text` in that file's encoding.
    pub fn bytes(&self, path: &str, text: &str) -> Result<(&[u8], Vec<u8>)> {
        let held = &self.files[path];
        let new = held.encoding.encode(text, &held.bytes);
        Ok((
            &held.bytes,
            new.with_context(|| format!("an edit does not fit the encoding of `{path}`"))?,
        ))
    }

    /// Writes `texts` to disk, and restores every other held file to its original.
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
        let files = self.files.iter();
        self.journal.record(files.map(|(path, it)| (&**path, &*it.bytes, &*it.versions)))?;
        writes.iter().try_for_each(|(path, bytes)| write_durably(&self.root.join(path), bytes))
    }

    fn hash(&self, path: &str) -> Option<String> {
        fs::read(self.root.join(path)).ok().map(|bytes| content_hash(&bytes))
    }
}
