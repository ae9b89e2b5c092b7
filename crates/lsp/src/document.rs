//! A file that is open in the editor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::Uri;
use greenrot_harness::config::{Configuration, root_around};
use greenrot_harness::project::relative_path;
use greenrot_harness::run::StateFolder;
use greenrot_repair::Languages;

use crate::analysis::Analysis;
use crate::diagnostics::{self, Shown};
use crate::snapshot::{Judged, Snapshot};

pub struct Document {
    pub root: PathBuf,
    /// From the root, with `/`.
    pub path: String,
    pub text: Arc<str>,
    pub version: i32,
    /// Its diagnostics have to be worked out again.
    pub is_outdated: bool,
    pub shown: Vec<Shown>,
    /// The analysis of the latest text that parsed, with its diagnostics.
    parsed: Option<(Analysis, Vec<Shown>)>,
}

impl Document {
    /// Gives `None` for a file in another language, or outside the editor's `folders` if it has any.
    pub fn open(
        uri: &Uri,
        text: &str,
        version: i32,
        folders: &[PathBuf],
        languages: Languages,
    ) -> Option<Self> {
        let given = uri.to_file_path().ok().filter(|_| uri.scheme() == "file")?;
        let existing = given.ancestors().skip(1).find(|it| it.is_dir())?;
        let folder = dunce::canonicalize(existing).ok()?;
        let file = folder.join(given.strip_prefix(existing).ok()?);
        let front_ends = languages.front_ends();
        let here = match folders.iter().filter(|it| file.starts_with(it)).max() {
            None if !folders.is_empty() => return None,
            here => here.unwrap_or(&folder),
        };
        let usual = root_around(&folder, here, &front_ends);
        // The run of a whole build is above the folders of its modules.
        let is_within_reach = |it: &&Path| {
            let mut manifests = front_ends.iter().flat_map(|it| it.manifests()).chain(&[".git"]);
            it.starts_with(here)
                || it.starts_with(&usual)
                || manifests.any(|name| it.join(name).exists())
        };
        let is_apart = Configuration::of(&usual).is_ok_and(|it| it.source.is_some());
        let mut near = folder
            .ancestors()
            .filter(is_within_reach)
            .take_while(|it| !is_apart || it.starts_with(&usual));
        let checked = near.find(|it| StateFolder::of(it).last_run().is_file());
        let root = checked.map_or(usual.clone(), Path::to_owned);
        let path = relative_path(&root, &file)
            .filter(|path| front_ends.iter().any(|it| it.reads(path)))?;
        let text = without_bom(text);
        Some(Self { root, path, text, version, is_outdated: true, shown: Vec::new(), parsed: None })
    }

    pub fn change(&mut self, text: &str, version: i32) {
        (self.text, self.version, self.is_outdated) = (without_bom(text), version, true);
    }

    /// The analysis, if it is of the present text.
    pub fn analysis(&self) -> Option<&Analysis> {
        self.parsed.as_ref().map(|it| &it.0).filter(|it| it.file().text == *self.text)
    }

    /// Works out the diagnostics. `open` has the texts of the project's open files. Returns whether
    /// a new snapshot could change them.
    pub fn analyse(
        &mut self,
        uri: &Uri,
        mut open: BTreeMap<String, Arc<str>>,
        snapshot: &Snapshot,
        checks: &[Judged],
        languages: Languages,
    ) -> bool {
        self.is_outdated = false;
        let mut analyse = |text: Arc<str>| {
            open.insert(self.path.clone(), text);
            let analysis = Analysis::of(&self.path, open.clone(), snapshot, checks, languages)?;
            let shown = diagnostics::of(&analysis, uri);
            Some((analysis, shown))
        };
        let parses = |(analysis, _): &(Analysis, _)| analysis.file().problem.is_none();
        match analyse(self.text.clone()) {
            Some(broken) if !parses(&broken) => {
                // A file that has not parsed since it was opened may have done so in the last run.
                let mut files = snapshot.runs.iter().rev().flat_map(|it| &it.run.model.files);
                let earlier = || {
                    analyse(files.find(|it| it.path == self.path)?.text.as_str().into())
                        .filter(parses)
                };
                self.parsed = self.parsed.take().or_else(earlier);
                let moved = |(analysis, shown): &(Analysis, Vec<Shown>)| {
                    diagnostics::moved(shown, &analysis.file().text, &self.text)
                };
                self.shown = self.parsed.as_ref().map(moved).unwrap_or_default();
                false
            }
            parsed => {
                self.shown = parsed.as_ref().map(|it| it.1.clone()).unwrap_or_default();
                self.parsed = parsed;
                self.analysis().is_some_and(|it| it.is_provisional)
            }
        }
    }
}

fn without_bom(text: &str) -> Arc<str> {
    text.strip_prefix('\u{feff}').unwrap_or(text).into()
}
