//! Chooses the tests that the changes since a revision touch, for `check --since`.

mod files;
mod impact;
mod subset;
mod unit;

use std::collections::BTreeMap;

use anyhow::Result;
use greenrot_core::model::{File, Model};
use greenrot_core::trace::Subset;
use rayon::prelude::*;

use crate::changes::Comparison;
use crate::language::FrontEnd;
use crate::project::Project;
use files::{Role, Roles};
use impact::Impact;
pub use subset::test_at;
use unit::Unit;

pub enum Touched {
    /// There may be none.
    Tests(Subset),
    /// A change may reach any test, for this reason.
    Everything(String),
}

pub struct Suite<'a> {
    pub project: &'a Project,
    pub command: &'a [String],
    /// The languages whose tests the command may run.
    pub tested: &'a [&'a dyn FrontEnd],
    pub all: &'a [&'a dyn FrontEnd],
}

/// `is_own` says whether greenrot wrote a file, as it does a baseline or a report.
pub fn since(suite: &Suite, revision: &str, is_own: impl Fn(&str) -> bool) -> Result<Touched> {
    let mut comparison = Comparison::with_merge_base(suite.project, revision)?;
    comparison.paths.retain(|path, _| !suite.project.settings.excludes.is_match(path));
    let mut model = Model::default();
    for front_end in suite.tested.iter().filter(|_| !comparison.paths.is_empty()) {
        model.append(front_end.read(suite.project));
    }
    Ok(match follow(suite, &model, &comparison, is_own) {
        Ok(subset) => Touched::Tests(Subset { since: revision.to_owned(), ..subset }),
        Err(why) => Touched::Everything(why),
    })
}

/// The error says why the changes cannot be followed.
fn follow(
    suite: &Suite,
    model: &Model,
    comparison: &Comparison,
    is_own: impl Fn(&str) -> bool,
) -> Result<Subset, String> {
    let roles = Roles::of(suite, model);
    let (mut old_texts, mut whole, mut support) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (path, is_tracked) in &comparison.paths {
        let role = roles.of_file(path, *is_tracked).filter(|_| !is_own(path));
        let Some((role, (old, text))) = role.and_then(|it| Some((it, comparison.texts(path)?)))
        else {
            continue;
        };
        match role {
            Role::Unknown => return Err(format!("`{path}` has changed, and may affect any test")),
            Role::DataOf(test_file) => whole.push(test_file),
            Role::Support => support.push(File { path: path.clone(), text, ..File::default() }),
            Role::TestCode => {}
        }
        old_texts.insert(path.as_str(), old);
    }
    if old_texts.is_empty() {
        return Ok(Subset::default());
    }
    let all: Vec<&File> = model.files.iter().chain(&support).collect();
    let units = all
        .par_iter()
        .map(|file| Unit::of(file, old_texts.get(&*file.path).map(String::as_str), suite.tested));
    let units = units.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
    let impact = Impact::of(&units, &whole);
    for (position, File { path, .. }) in model.files.iter().enumerate() {
        if impact.reaches(position) && !units[position].holds_tests() && roles.is_preloaded(path) {
            return Err(format!(
                "the changes reach `{path}`, which the runner loads for every test"
            ));
        } else if impact.is_a_dead_end(position) {
            return Err(format!(
                "the changes reach `{path}`, and the source does not show which tests use it"
            ));
        }
    }
    Ok(subset::of(model, &units, &impact))
}
