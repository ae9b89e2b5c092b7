//! Chooses the tests that the changes since a revision touch, for `check --since`.

mod files;
mod impact;
mod subset;

use std::collections::BTreeMap;

use anyhow::Result;
use greenrot_core::model::{File, Model};
use greenrot_core::trace::Subset;
use rayon::prelude::*;

use crate::changes::{self, Changes};
use crate::language::FrontEnd;
use crate::project::Project;
use crate::text::Encoding;
use files::Role;
use impact::{Impact, Unit};
pub use subset::test_at;

pub enum Touched {
    /// There may be none.
    Tests(Subset),
    /// A change may reach any test, for this reason.
    Everything(String),
}

pub struct Languages<'a> {
    /// Those whose tests the command may run.
    pub tested: &'a [&'a dyn FrontEnd],
    pub all: &'a [&'a dyn FrontEnd],
}

/// `is_own` says whether greenrot wrote a file, as it does a baseline or a report.
pub fn since(
    project: &Project,
    revision: &str,
    languages: &Languages,
    is_own: impl Fn(&str) -> bool,
) -> Result<Touched> {
    let matters = |path: &str| {
        !project.settings.excludes.is_match(path)
            && !files::is_output(path, project)
            && !is_own(path)
    };
    let changes = changes::since(project, revision, matters)?;
    let mut model = Model::default();
    for front_end in languages.tested.iter().filter(|_| !changes.is_empty()) {
        model.append(front_end.read(project));
    }
    Ok(match follow(project, &model, &changes, languages) {
        Ok(subset) => Touched::Tests(Subset { since: revision.to_owned(), ..subset }),
        Err(why) => Touched::Everything(why),
    })
}

/// The error says why the changes cannot be followed.
fn follow(
    project: &Project,
    model: &Model,
    changes: &Changes,
    languages: &Languages,
) -> Result<Subset, String> {
    let (mut edited, mut whole, mut outside) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (path, change) in changes {
        match files::role(path, model, languages) {
            Role::Unrelated => {}
            Role::Unknown => return Err(format!("`{path}` has changed, and may affect any test")),
            Role::DataOf(test_file) => whole.push(test_file),
            Role::TestCode => _ = edited.insert(path.as_str(), change.old.as_str()),
            Role::Support => {
                edited.insert(path.as_str(), change.old.as_str());
                let text = project.read(path).unwrap_or_default();
                let text = Encoding::of(&text).decode(&text).0;
                outside.push(File { path: path.clone(), text, ..File::default() });
            }
        }
    }
    if edited.is_empty() && whole.is_empty() {
        return Ok(Subset::default());
    }
    let all: Vec<&File> = model.files.iter().chain(&outside).collect();
    let units = all
        .par_iter()
        .map(|file| Unit::of(file, edited.get(&*file.path).copied(), languages.tested));
    let units = units.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
    let impact = Impact::of(&units, &whole);
    if let Some(file) = impact.unused().find(|file| *file < model.files.len()) {
        let path = &model.files[file].path;
        return Err(format!(
            "the changes reach `{path}`, and the source does not show which tests use it"
        ));
    }
    Ok(subset::of(model, &units, &impact))
}
