//! Decides whether merged shards add up to the whole suite.
//!
//! A runner may leave tests out without naming them. The merged run stops being partial once all
//! the shards are in, and stays so while one is missing.

use std::collections::BTreeSet;

use greenrot_core::model::names::last_name;
use greenrot_core::model::{FunctionId, Helpers, Loss, LostTest, Model, Role, StepKind};
use greenrot_core::trace::Trace;
use greenrot_core::trace::record::Outcome;
use rustc_hash::FxHashSet;

use super::Run;

/// How much of the suite one run covered.
pub struct Extent {
    languages: BTreeSet<String>,
    partial: bool,
}

impl Extent {
    pub fn of(Run { model, trace, .. }: &Run) -> Self {
        let languages = trace.watched.keys().map(|file| &model.files[*file as usize].language);
        Self { languages: languages.cloned().collect(), partial: trace.partial }
    }
}

/// Whether the runs together still leave tests out. `model` and `trace` are the merged ones.
pub fn leave_tests_out(extents: &[Extent], model: &Model, trace: &Trace) -> bool {
    let languages = |partial: bool| -> BTreeSet<&String> {
        extents.iter().filter(|it| it.partial == partial).flat_map(|it| &it.languages).collect()
    };
    let in_shards = &languages(true) - &languages(false);
    if in_shards.is_empty() {
        return false;
    }
    trace.tests.iter().any(|test| test.outcomes.contains_key(&Outcome::Unfinished))
        || unexplained(model, trace)
            .any(|id| in_shards.contains(&model.files[id.file as usize].language))
}

/// Finds the functions that may be tests which no shard ran. They lead to an assertion, but nothing
/// calls them, they never ran, and no runner reported a test with their name.
fn unexplained(model: &Model, trace: &Trace) -> impl Iterator<Item = FunctionId> {
    let helpers = Helpers::of(model);
    let mut explained: FxHashSet<FunctionId> = FxHashSet::default();
    explained.extend(trace.tests.iter().flat_map(|test| &test.bodies));
    for (_, function) in model.functions() {
        function.body.visit(&mut |step| {
            if let StepKind::Call { targets } = &step.kind {
                explained.extend(targets);
            }
        });
    }
    for (file, source) in (0..).zip(&model.files) {
        let is_uncollected = |lost: &LostTest| {
            trace.uncollected.iter().any(|it| it.file == file && it.name == lost.name)
        };
        let lost = (source.lost_tests.iter())
            .filter(|lost| lost.loss != Loss::Suspected || is_uncollected(lost))
            .flat_map(|lost| &lost.functions);
        explained.extend(lost.map(|&index| FunctionId { file, index }));
    }
    let hits: FxHashSet<_> =
        trace.tests.iter().flat_map(|test| &test.hits).chain(&trace.unowned).collect();
    // A test that did not pass has no body on record, only its id.
    let reported: FxHashSet<_> =
        trace.tests.iter().filter(|it| it.bodies.is_empty()).map(|it| last_name(&it.id)).collect();
    model.functions().filter_map(move |(id, function)| {
        let may_be_a_test = function.parent.is_none()
            && function.role == Role::Ordinary
            && helpers.contains(id)
            && !explained.contains(&id)
            && !reported.contains(last_name(&function.name))
            && function.body.entry.is_some_and(|entry| !hits.contains(&(id.file, entry)));
        may_be_a_test.then_some(id)
    })
}
