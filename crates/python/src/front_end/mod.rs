//! Reads Python test code into the model.

mod calls;
mod cases;
mod collection;
mod compiled;
mod flaws;
mod layout;
mod lost;
mod lower;
mod marks;
mod optional;
mod plan;
mod prune;
mod resolve;
mod retries;
mod scopes;
mod source;
mod strays;
mod suspicions;
mod symbols;
mod thinning;

use greenrot_core::model::{Callback, File, Helpers, Model};
use greenrot_harness::language::{FrontEnd, Symbols};
use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;
use rayon::prelude::*;

use crate::conventions::Conventions;
use crate::{NAME, Python};
use layout::Layout;
pub use layout::ancestors;
use plan::Edits;
pub use plan::{ChosenNames, Outline, Plan, PlannedFile};
use resolve::Resolver;
use scopes::Scopes;
pub use source::Source;
pub use thinning::USUAL_BUDGET;
use thinning::{BUDGET_WITHOUT_A_RUN, Budget};

impl FrontEnd for Python {
    fn name(&self) -> &'static str {
        NAME
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn encoding(&self, _: &Project, bytes: &[u8]) -> Result<Encoding, String> {
        source::encoding(bytes)
    }

    fn read(&self, project: &Project) -> Model {
        describe(project, BUDGET_WITHOUT_A_RUN, |_, _, _| ()).0
    }

    fn symbols(&self, path: &str, text: &str) -> Result<Symbols, String> {
        Ok(symbols::of(path, text, &source::parse(text, &mut Vec::new())?.body))
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini"]
    }

    fn preload_options(&self) -> &'static [&'static str] {
        &["-p ", "\"-p\"", "SETTINGS_MODULE", "--ds"]
    }

    fn configures(&self, path: &str) -> bool {
        ["setup.py", "noxfile.py", "manage.py", "runtests.py", "sitecustomize.py"].contains(&path)
            || path.split(['/', '_', '.']).any(|word| word == "settings") && path.contains("test")
    }
}

/// The paths of the Python files that are not test code.
pub fn production_files(project: &Project) -> Vec<&String> {
    let test_code =
        Layout::of(project, &Conventions::of(project), &Budget::new(USUAL_BUDGET)).sources;
    let is_test_code = |path: &String| test_code.binary_search_by_key(&path, |it| &it.path).is_ok();
    project.files.iter().filter(|path| path.ends_with(".py") && !is_test_code(path)).collect()
}

/// Returns the model of the test code, and the probe's plan for each file that parses.
pub fn read(project: &Project, bytes_with_trees: usize) -> (Model, Vec<PlannedFile>) {
    describe(project, bytes_with_trees, PlannedFile::new)
}

fn describe<T: Send>(
    project: &Project,
    bytes_with_trees: usize,
    plan: impl Fn(&File, &Source, &Edits) -> T + Sync,
) -> (Model, Vec<T>) {
    let conventions = Conventions::of(project);
    let layout = Layout::of(project, &conventions, &Budget::new(bytes_with_trees));
    let (files, notes): (_, Vec<lower::Notes>) = {
        let scopes: Vec<_> = layout.sources.par_iter().map(|it| Scopes::of(it.body())).collect();
        let resolver = Resolver::new(project, &conventions, &layout, &scopes);
        let lower = |file| resolver.with_whole(file, |resolver| lower::file(resolver, file));
        (0..layout.sources.len() as u32).into_par_iter().map(lower).unzip()
    };
    let mut model = Model { files };
    optional::mark_loops(&mut model, &notes.iter().map(|it| &it.arguments).collect::<Vec<_>>());
    for id in notes.iter().flat_map(|it| &it.retried) {
        model.files[id.file as usize].functions[id.index as usize].callback = Callback::MayFail;
    }
    let helpers = Helpers::of(&model);
    let plans = (model.files.par_iter_mut().zip(notes).zip(layout.sources).enumerate())
        .filter_map(|(position, ((file, notes), mut source))| {
            file.text = std::mem::take(&mut source.text);
            file.problem.is_none().then(|| {
                let edits = prune::file(file, position as u32, notes, &helpers, &conventions);
                file.shrink_to_fit();
                plan(file, &source, &edits)
            })
        })
        .collect();
    (model, plans)
}

#[cfg(test)]
mod tests;
