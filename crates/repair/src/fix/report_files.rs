//! Saves and restores the project's test and coverage reports, which reruns would overwrite.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet};
use greenrot_harness::scratch::Scratch;
use ignore::{DirEntry, WalkBuilder};

use crate::syntax::Languages;

/// Large folders of files that are not the project's own, which are not searched for reports.
const FOREIGN: [&str; 5] = [".git", ".hg", ".m2", "node_modules", "site-packages"];

/// The root elements that identify a JUnit, Cobertura or Clover report, whatever its file name.
const ROOT_ELEMENTS: [&str; 2] = ["<testsuite", "<coverage"];

/// Copies of the reports as they were before the first rerun.
pub struct ReportFiles {
    root: PathBuf,
    /// Patterns for the file names that each language's tools give their reports.
    globs: GlobSet,
    /// Reports outside the project that the test command names.
    named: Vec<PathBuf>,
    /// Maps each report to its backup copy and its modification time.
    saved: BTreeMap<PathBuf, (PathBuf, SystemTime)>,
    _folder: Scratch,
}

impl ReportFiles {
    pub fn set_aside(languages: Languages, root: &Path, command: &[String]) -> Result<Self> {
        let folder = Scratch::new()?;
        let glob =
            |it: &&str| GlobBuilder::new(&format!("**/{it}")).literal_separator(true).build();
        let globs: Vec<_> = languages
            .0
            .iter()
            .flat_map(|it| it.report_files())
            .map(glob)
            .collect::<Result<_, _>>()?;
        let globs = GlobSet::new(globs)?;
        let words =
            command.iter().flat_map(|it| it.split([' ', '=', ':', '"', '\'']).chain([&**it]));
        let named = words.filter_map(|word| dunce::canonicalize(root.join(word)).ok());
        let named: Vec<_> = named.filter(|it| !it.starts_with(root) && is_xml_report(it)).collect();
        let mut saved = BTreeMap::new();
        for (number, (path, time)) in reports(root, &globs, &named).into_iter().enumerate() {
            let copy = folder.path().join(number.to_string());
            fs::copy(&path, &copy)
                .with_context(|| format!("cannot keep a copy of `{}`", path.display()))?;
            saved.insert(path, (copy, time));
        }
        Ok(Self { root: root.to_owned(), globs, named, saved, _folder: folder })
    }

    /// Puts back each report that a rerun has changed or removed, and removes those that it added.
    pub fn restore(self) -> Result<()> {
        let now = reports(&self.root, &self.globs, &self.named);
        for (path, (copy, time)) in &self.saved {
            let put_back = || {
                path.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::copy(copy, path)?;
                File::options().write(true).open(path)?.set_modified(*time)
            };
            if now.get(path) != Some(time) {
                put_back().with_context(|| format!("cannot put `{}` back", path.display()))?;
            }
        }
        for path in now.keys().filter(|path| !self.saved.contains_key(*path)) {
            fs::remove_file(path).with_context(|| format!("cannot remove `{}`", path.display()))?;
        }
        Ok(())
    }
}

/// Finds the reports in the project and in `named`, with their modification times.
fn reports(root: &Path, globs: &GlobSet, named: &[PathBuf]) -> BTreeMap<PathBuf, SystemTime> {
    let is_own = |entry: &DirEntry| !FOREIGN.iter().any(|name| entry.file_name() == *name);
    let entries = WalkBuilder::new(root).standard_filters(false).filter_entry(is_own).build();
    let files = entries.flatten().filter(|it| it.file_type().is_some_and(|it| it.is_file()));
    let reports = files.filter(|file| {
        file.path().strip_prefix(root).is_ok_and(|path| globs.is_match(path))
            || is_xml_report(file.path())
    });
    let dated = |path: PathBuf| Some((path.clone(), path.metadata().ok()?.modified().ok()?));
    reports.map(DirEntry::into_path).chain(named.to_vec()).filter_map(dated).collect()
}

fn is_xml_report(path: &Path) -> bool {
    let mut head = Vec::new();
    path.extension().is_some_and(|ending| ending == "xml")
        && File::open(path).and_then(|file| file.take(512).read_to_end(&mut head)).is_ok()
        && String::from_utf8_lossy(&head)
            .split_inclusive('>')
            .map(str::trim_start)
            .find(|tag| !tag.contains("<?") && !tag.starts_with("<!"))
            .is_some_and(|root| ROOT_ELEMENTS.iter().any(|name| root.starts_with(name)))
}
