//! What the source shows of every run in which a test passes, written as a trace.
//!
//! A point that such a run must reach is hit, and one that it cannot reach is watched and not hit.
//! All others count as unwatched, which never causes a finding. So `lint` needs no rules of its
//! own, and what the rules find in this trace they would find in a real one.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::lineage::{Expected, expected_tests};
use super::surroundings::Surroundings;
use crate::model::{
    Block, Catches, Exit, File, Flaw, Function, FunctionId, Handler, Helpers, Loss, Model,
    Obstacle, Point, Proof, Sign, Span, Step, StepKind, Suspicion,
};
use crate::trace::{Outcome, Place, Scope, Sighting, Test, Trace};

/// Only findings in `paths` will be reported. Tests that can have none are not in the trace.
pub fn certain_trace(model: &Model, paths: BTreeSet<String>) -> Trace {
    let helpers = Helpers::of(model);
    let surroundings = Surroundings::of(model, &helpers);
    let foresee = |test: &Expected| {
        let course = Course::of(model, &helpers, test.function)?;
        let is_wanted = |id: &FunctionId| paths.contains(&model.files[id.file as usize].path);
        let is_sure = course.entered.iter().any(is_wanted)
            && (course.has_a_flaw || !course.checks_something())
            && course.has_no_rival_finding()
            && !surroundings.may_skip(test)
            && (course.checks_something() || !surroundings.may_check(test));
        is_sure.then(|| course.into_test(test))
    };
    let (tests, unreached): (Vec<_>, Vec<_>) =
        expected_tests(model).par_iter().filter_map(foresee).unzip();
    let lost =
        (0..).zip(&model.files).flat_map(|(file, it)| lost_points(it).map(move |it| (file, it)));
    let mut watched: BTreeMap<u32, BTreeSet<Point>> = BTreeMap::new();
    for (file, point) in unreached.into_iter().flatten().chain(lost) {
        let all = || (0..model.files[file as usize].points).collect();
        watched.entry(file).or_insert_with(all).remove(&point);
    }
    let mut trace =
        Trace { watched, complete: true, scope: Scope::Source(paths), ..Trace::default() };
    trace.add_tests(tests);
    trace
}

/// The entries of the tests that the source proves to be lost.
fn lost_points(file: &File) -> impl Iterator<Item = Point> {
    let lost = file.lost_tests.iter().filter(|lost| match lost.loss {
        _ if file.may_skip => false,
        Loss::Suspected
        | Loss::NotCollected { obstacle: Obstacle::FileName | Obstacle::Path, .. } => false,
        Loss::Focused => !lost.doubtful,
        Loss::Shadowed { .. } | Loss::NotCollected { .. } => true,
    });
    lost.flat_map(|lost| &lost.functions).filter_map(|it| file.functions[*it as usize].body.entry)
}

/// The part of a test's course that is the same in every run in which it passes.
struct Course<'a> {
    model: &'a Model,
    helpers: &'a Helpers,
    test: FunctionId,
    entered: Vec<FunctionId>,
    hits: FxHashSet<Place>,
    sightings: Vec<Sighting>,
    unreached: Vec<Place>,
    /// Some rule has something to say about it.
    has_a_flaw: bool,
    cannot_pass: bool,
}

impl<'a> Course<'a> {
    fn of(model: &'a Model, helpers: &'a Helpers, test: FunctionId) -> Option<Self> {
        let function = model.function(test);
        function.body.entry?;
        let (entered, hits, sightings, unreached) = Default::default();
        let (has_a_flaw, cannot_pass) = (false, false);
        let mut course = Self {
            model,
            helpers,
            test,
            entered,
            hits,
            sightings,
            unreached,
            has_a_flaw,
            cannot_pass,
        };
        course.enter(test);
        if !function.expects_failure {
            course.note_failures(function, &function.body);
        }
        course.has_a_flaw |= !course.unreached.is_empty();
        (!course.cannot_pass).then_some(course)
    }

    fn enter(&mut self, id: FunctionId) {
        let function = self.model.function(id);
        let Some(entry) = function.body.entry.filter(|_| !self.entered.contains(&id)) else {
            return;
        };
        self.entered.push(id);
        self.hits.insert((id.file, entry));
        self.follow(id, &function.body);
        for suspicion in &function.suspicions {
            match (suspicion.proof, suspicion.foreseen) {
                (Proof::Source { ran, unless: None, .. }, _) => {
                    self.has_a_flaw |= self.hits.contains(&(id.file, ran));
                }
                (Proof::Sighting(point), Some(sign)) if self.runs(id, suspicion.span) => {
                    self.sightings.push(Sighting { at: (id.file, point), sign, class: None });
                    self.unreached.push((id.file, point));
                    self.has_a_flaw = true;
                }
                _ => {}
            }
        }
    }

    /// Hits the steps that must run.
    fn follow(&mut self, id: FunctionId, block: &Block) {
        let function = self.model.function(id);
        for (position, step) in block.steps.iter().enumerate() {
            if is_guarded(function, step) {
                if step.any(&leaves) {
                    return;
                }
                continue;
            }
            self.hits.extend(step.point.map(|point| (id.file, point)));
            self.cannot_pass |=
                self.helpers.fails(step) || step.kind == StepKind::Exit(Exit::Raise);
            match &step.kind {
                StepKind::Assertion(assertion) => self.has_a_flaw |= assertion.flaw.is_some(),
                // A call at the function's name only shows what the function can reach.
                StepKind::Call { targets } if step.span != function.name_span => {
                    if let [target] = targets[..]
                        && !self.model.function(target).lazy
                        && !self.model.function(target).may_skip
                    {
                        self.enter(target);
                    }
                }
                StepKind::Exit(Exit::Return | Exit::ReturnFromOutermost) => {
                    if id == self.test && std::ptr::eq(block, &function.body) {
                        self.note_dead_code(step, &block.steps[position + 1..]);
                    }
                    return;
                }
                StepKind::Loop { body, never_empty: true, .. } => self.follow(id, body),
                StepKind::Try { body, handlers, finally, .. } => {
                    // A jump out of a `finally` drops the exception, as a handler does.
                    if handlers.is_empty()
                        && !finally
                            .iter()
                            .any(|it| it.any(&|it| matches!(it.kind, StepKind::Exit(_))))
                    {
                        self.follow(id, body);
                    }
                    finally.iter().for_each(|always| self.follow(id, always));
                }
                _ => {}
            }
            let is_inner = !std::ptr::eq(block, &function.body);
            let jumps = |step: &Step| {
                matches!(step.kind, StepKind::Exit(Exit::Break(_) | Exit::Continue(_)))
            };
            if step.any(&leaves)
                || (is_inner && step.any(&jumps))
                || self.returns_from_a_block(id, step)
            {
                return;
            }
        }
    }

    fn returns_from_a_block(&self, id: FunctionId, step: &Step) -> bool {
        step.any(&|step| {
            let StepKind::Define(index) = step.kind else { return false };
            self.model.reachable([id.sibling(index)], false).any(|inner| {
                let returns = |step: &Step| step.kind == StepKind::Exit(Exit::ReturnFromOutermost);
                self.model.function(inner).body.any(&returns)
            })
        })
    }

    /// Whether the statement at this span must run. Its own step may have no point, or be merged
    /// with its neighbours', so it goes by the steps before it.
    fn runs(&self, id: FunctionId, span: Span) -> bool {
        let function = self.model.function(id);
        let mut earlier = function.body.steps.iter().take_while(|it| it.span.start < span.start);
        !function.guarded.iter().any(|it| it.contains(span))
            && !earlier.any(|step| step.any(&leaves) || self.returns_from_a_block(id, step))
    }

    fn note_dead_code(&mut self, exit: &Step, rest: &[Step]) {
        let steps = rest.iter().flat_map(|step| {
            [step].into_iter().chain(step.blocks().into_iter().flat_map(Block::all_steps))
        });
        let points = steps.filter_map(|step| step.point).filter(|it| Some(*it) != exit.point);
        self.unreached.extend(points.map(|point| (self.test.file, point)));
    }

    /// An assertion that can only fail does not run in a test that passes, unless it is caught.
    fn note_failures(&mut self, function: &Function, block: &Block) {
        for step in block.steps.iter().filter(|step| !is_guarded(function, step)) {
            let shares_its_point = || {
                block
                    .steps
                    .iter()
                    .any(|it| it.point == step.point && it != step && self.helpers.is_site(it))
            };
            let skipped = match &step.kind {
                StepKind::Assertion(it)
                    if it.flaw == Some(Flaw::ConstantFalse) && !shares_its_point() =>
                {
                    self.unreached.extend(step.point.map(|point| (self.test.file, point)));
                    0
                }
                StepKind::Loop { waits: true, .. } => 2,
                StepKind::Try { handlers, .. } => {
                    let catches_it = |it: &Handler| {
                        matches!(it.catches, Catches::Everything | Catches::FailureByName)
                    };
                    usize::from(handlers.iter().any(catches_it))
                }
                _ => 0,
            };
            step.blocks().into_iter().skip(skipped).for_each(|it| self.note_failures(function, it));
        }
    }

    fn checks_something(&self) -> bool {
        self.helpers.can_fail(self.model, self.test)
    }

    /// Some findings give way to any other one of their test, which only a run may show.
    fn has_no_rival_finding(&self) -> bool {
        let function = self.model.function(self.test);
        let mut suspicions = function.suspicions.iter();
        let gives_way = !self.checks_something()
            || suspicions.clone().any(|it| it.proof.sign() == Some(Sign::NoProductionCode));
        let is_open = |step: &Step| {
            let is_site = self.helpers.is_site(step) || matches!(step.kind, StepKind::Define(_));
            is_site && !step.point.is_some_and(|it| self.hits.contains(&(self.test.file, it)))
        };
        let is_settled = |it: &Suspicion| match it.proof {
            Proof::Source { unless, .. } => unless.is_none(),
            Proof::Sighting(point) => self.unreached.contains(&(self.test.file, point)),
        };
        !gives_way || (suspicions.all(is_settled) && !function.body.any(&is_open))
    }

    fn into_test(mut self, test: &Expected) -> (Test, Vec<Place>) {
        self.unreached.retain(|place| !self.hits.contains(place));
        self.sightings.sort();
        let test = Test {
            id: test.label(self.model),
            outcomes: [(Outcome::Passed, 1)].into(),
            bodies: vec![self.test],
            hits: self.hits.into_iter().sorted_unstable().collect(),
            sightings: self.sightings,
            ..Test::default()
        };
        (test, self.unreached)
    }
}

fn is_guarded(function: &Function, step: &Step) -> bool {
    function.guarded.iter().any(|span| span.contains(step.span))
}

/// Whether the step may end its function in a test that passes.
fn leaves(step: &Step) -> bool {
    matches!(step.kind, StepKind::Exit(Exit::Return | Exit::ReturnFromOutermost) | StepKind::Skip)
}
