//! What a project's own tests and resources suggest: literals, types and sequences of calls.

mod java;
mod mined;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use greenrot_harness::text::read_text;

use crate::case::Value;
use crate::class_names::simple_name;
use crate::output::is_written_by_us;
pub use mined::{Expression, Script};
use mined::{LONGEST_TEXT, Mined};

const LARGEST_FILE: u64 = 2 << 20;

const MOST_LINES: usize = 20;
const MOST_TYPES: usize = 60;

#[derive(Default)]
pub struct Context {
    files: Vec<Mined>,
}

impl Context {
    /// Reads these files, and every file under these folders. Nothing is compiled or run.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            ensure!(path.exists(), "there is no `{}` to seed from", path.display());
            let before = files.len();
            let mut walk = ignore::WalkBuilder::new(path);
            for entry in
                walk.standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp).build()
            {
                let entry = entry.with_context(|| format!("cannot read `{}`", path.display()))?;
                files.extend(mine(entry.path())?);
            }
            ensure!(
                files.len() > before,
                "`{}` holds no Java source and no text to seed from",
                path.display()
            );
        }
        Ok(Self { files })
    }

    /// The files that name the class, then the others.
    fn nearest_first(&self, class: &str) -> (Vec<&Mined>, Vec<&Mined>) {
        self.files.iter().partition(|file| file.type_names.contains(simple_name(class)))
    }

    /// Returns the literals of the files that name the class, and the literals of all files.
    pub fn literals(&self, class: &str) -> [Vec<&Value>; 2] {
        let (near, all) = (self.nearest_first(class).0, self.files.iter().collect());
        [near, all].map(|files| files.into_iter().flat_map(|file| &file.literals).collect())
    }

    pub fn types(&self, class: &str) -> Vec<&String> {
        let ((near, far), mut seen) = (self.nearest_first(class), BTreeSet::new());
        let types = near.into_iter().chain(far).flat_map(|file| &file.types);
        types.filter(|name| seen.insert(*name)).take(MOST_TYPES).collect()
    }

    pub fn scripts(&self, class: &str) -> impl Iterator<Item = &Script> {
        let (near, far) = self.nearest_first(class);
        near.into_iter().chain(far).flat_map(|file| &file.scripts)
    }
}

/// Returns `None` for a folder, a large or binary file, or a suite that greenrot generated.
fn mine(path: &Path) -> Result<Option<Mined>> {
    if !path.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE) {
        return Ok(None);
    }
    std::fs::File::open(path).with_context(|| format!("cannot read `{}`", path.display()))?;
    let Ok(text) = read_text(path) else { return Ok(None) };
    if is_written_by_us(&text) {
        return Ok(None);
    } else if path.extension().is_some_and(|it| it == "java") {
        return Ok(Some(java::mine(&text)));
    }
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(MOST_LINES);
    let texts = lines.chain([text.as_str()]).filter(|it| it.len() <= LONGEST_TEXT);
    let literals = texts.map(|it| Value::Text(it.to_owned())).collect();
    Ok(Some(Mined { literals, ..Mined::default() }))
}
