//! Reads a project's test code into a run in which nothing ran.

mod related;

use greenrot_core::model::Model;
use greenrot_core::verdict::{certain_trace, judge};

use crate::language::FrontEnd;
use crate::project::Project;
use crate::run::Run;

/// The run is about the wanted files. The other test code of their languages is read too, because
/// it may call, extend or collect what they define.
pub fn lint(
    project: &Project,
    front_ends: &[&dyn FrontEnd],
    is_wanted: impl Fn(&str) -> bool,
) -> Run {
    // Most commits have a few files and no finding. A finding is always confirmed in the whole project.
    let is_clean = |run: &Run| judge(&run.model, &run.trace).findings.is_empty();
    let narrowed = related::narrowed(project, front_ends, &is_wanted);
    let first_look = narrowed.map(|it| read(&it, front_ends, &is_wanted));
    first_look.filter(is_clean).unwrap_or_else(|| read(project, front_ends, &is_wanted))
}

/// Like `lint`, but the model always has all the test code of the wanted files' languages.
pub fn read(
    project: &Project,
    front_ends: &[&dyn FrontEnd],
    is_wanted: impl Fn(&str) -> bool,
) -> Run {
    let mut model = Model::default();
    for front_end in front_ends {
        if project.files.iter().any(|path| front_end.reads(path) && is_wanted(path)) {
            model.append(front_end.read(project));
        }
    }
    let paths = model.files.iter().map(|file| &file.path).filter(|path| is_wanted(path));
    let trace = certain_trace(&model, paths.cloned().collect());
    Run { command: Vec::new(), failure: None, model, trace }
}
