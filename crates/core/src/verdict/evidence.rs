//! The questions that the rules ask of a trace.

use std::cell::OnceCell;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::call_graph::CallGraph;
use super::finding::{Site, What};
use super::missing::MissingTests;
use super::toothless::Suspicions;
use crate::model::{Block, Function, FunctionId, Helpers, Model, Point, Role, Step, StepKind};
use crate::trace::{Place, Test, Trace};

/// Lookup tables for the whole run, which are shared by all its tests.
pub struct RunIndex<'a> {
    pub model: &'a Model,
    pub trace: &'a Trace,
    pub helpers: Helpers,
    pub missing: MissingTests,
    pub suspicions: Suspicions<'a>,
    call_graph: OnceLock<CallGraph>,
    reach_of_missing_tests: OnceLock<FxHashSet<FunctionId>>,
    /// For each point of each file, the function that holds it.
    owners: Vec<Vec<Option<u32>>>,
    hit_by_any_test: Vec<Vec<bool>>,
    test_bodies: FxHashSet<FunctionId>,
    /// Hits that may belong to any test.
    unowned: FxHashSet<Place>,
}

impl<'a> RunIndex<'a> {
    pub fn new(model: &'a Model, trace: &'a Trace) -> Self {
        let sizes = || model.files.iter().map(|file| file.points as usize);
        let mut owners: Vec<_> = sizes().map(|points| vec![None; points]).collect();
        for (id, function) in model.functions() {
            let mut own = |point: Option<Point>| {
                if let Some(point) = point {
                    owners[id.file as usize][point as usize] = Some(id.index);
                }
            };
            own(function.body.entry);
            function.body.visit(&mut |step| own(step.point));
        }
        let mut hit_by_any_test: Vec<_> = sizes().map(|points| vec![false; points]).collect();
        for (file, point) in trace.hits_of_tests() {
            hit_by_any_test[file as usize][point as usize] = true;
        }
        let test_bodies = trace.tests.iter().flat_map(|test| &test.bodies).copied().collect();
        let (helpers, unowned) = (Helpers::of(model), trace.unowned.iter().copied().collect());
        let mut run = Self {
            model,
            trace,
            helpers,
            missing: MissingTests::of(model, trace),
            suspicions: Suspicions::of(model),
            call_graph: OnceLock::new(),
            reach_of_missing_tests: OnceLock::new(),
            owners,
            hit_by_any_test,
            test_bodies,
            unowned,
        };
        for test in &trace.tests {
            let is_stray = |hit: &&Place| run.owner(**hit).is_some_and(|id| run.is_stray(id, test));
            let strays: Vec<Place> = test.hits.iter().filter(is_stray).copied().collect();
            run.unowned.extend(strays);
        }
        run
    }

    /// Whether the function is nested in a different test, which must have left it running.
    fn is_stray(&self, id: FunctionId, test: &Test) -> bool {
        self.model.enclosing(id).skip(1).any(|outer| {
            let entry = self.model.function(outer).body.entry;
            self.test_bodies.contains(&outer)
                && !entry.is_some_and(|entry| test.hit((id.file, entry)))
        })
    }

    /// These functions, and every function that the source shows they may run.
    pub fn reach_of(&self, functions: Vec<FunctionId>) -> FxHashSet<FunctionId> {
        self.call_graph().closure(self.model, functions)
    }

    fn call_graph(&self) -> &CallGraph {
        self.call_graph.get_or_init(|| CallGraph::of(self.model, &self.helpers))
    }

    pub fn reach_of_missing_tests(&self) -> &FxHashSet<FunctionId> {
        self.reach_of_missing_tests
            .get_or_init(|| self.missing.reach(self.model, self.call_graph()))
    }

    /// Whether a test passed in watched code. A BDD scenario has no body, but its steps count.
    pub fn can_judge(&self, test: &Test) -> bool {
        let is_no_fixture = |id: FunctionId| self.role(id) == Role::Ordinary;
        test.is_green()
            && (!test.bodies.is_empty()
                || test.hits.iter().any(|hit| self.owner(*hit).is_some_and(is_no_fixture)))
    }

    pub fn owner(&self, (file, point): Place) -> Option<FunctionId> {
        self.owners[file as usize][point as usize].map(|index| FunctionId { file, index })
    }

    pub fn hit_by_any_test(&self, (file, point): Place) -> bool {
        self.hit_by_any_test[file as usize][point as usize]
    }

    /// Whether the function ran at all, inside or outside a test.
    pub fn ever_entered(&self, id: FunctionId) -> bool {
        let entry = self.model.function(id).body.entry.map(|entry| (id.file, entry));
        entry.is_some_and(|at| self.hit_by_any_test(at) || self.unowned.contains(&at))
    }

    pub fn is_watched(&self, id: FunctionId) -> bool {
        let entry = self.model.function(id).body.entry;
        entry.is_some_and(|entry| self.trace.is_watched((id.file, entry)))
    }

    /// The role of the function, or of the nearest enclosing function that has one.
    pub fn role(&self, id: FunctionId) -> Role {
        let mut roles = self.model.enclosing(id).map(|id| self.model.function(id).role);
        roles.find(|role| *role != Role::Ordinary).unwrap_or_default()
    }
}

/// What is known about one passing test.
pub struct Evidence<'a> {
    pub run: &'a RunIndex<'a>,
    pub test: &'a Test,
    /// The functions that the test entered, sorted.
    pub entered: Vec<FunctionId>,
    last_checks: OnceCell<FxHashMap<FunctionId, u32>>,
}

impl<'a> Evidence<'a> {
    pub fn new(run: &'a RunIndex<'a>, test: &'a Test) -> Self {
        let is_entry = |(file, point): Place| {
            let id = run.owner((file, point))?;
            (run.model.function(id).body.entry == Some(point)).then_some(id)
        };
        let mut entered: Vec<_> = test.hits.iter().copied().filter_map(is_entry).collect();
        entered.sort_unstable();
        entered.retain(|id| !run.is_stray(*id, test));
        Self { run, test, entered, last_checks: OnceCell::new() }
    }

    pub fn function(&self, id: FunctionId) -> &'a Function {
        self.run.model.function(id)
    }

    pub fn has_entered(&self, id: FunctionId) -> bool {
        self.entered.binary_search(&id).is_ok()
    }

    /// Whether the function is the test's own, or written inside it.
    pub fn is_in_test(&self, id: FunctionId) -> bool {
        self.run.model.enclosing(id).any(|id| self.test.bodies.contains(&id))
    }

    pub fn site(&self, function: FunctionId, step: &Step) -> Site {
        let what = match step.kind {
            StepKind::Call { .. } => What::HelperCall,
            _ if self.is_in_test(function) => What::Assertion,
            _ => What::AssertionInHelper,
        };
        Site { span: step.span, function, what }
    }

    /// The steps that certainly ran for this test, each with its function.
    pub fn steps_run(&self) -> Vec<(FunctionId, &'a Step)> {
        let mut steps = Vec::new();
        for &id in &self.entered {
            self.function(id).body.visit(&mut |step| {
                if step.point.is_some_and(|point| self.test.hit((id.file, point))) {
                    steps.push((id, step));
                }
            });
        }
        steps
    }

    /// The start offset of the function's last site that ran for this test.
    pub fn last_check(&self, function: FunctionId) -> Option<u32> {
        let last_checks = self.last_checks.get_or_init(|| {
            let mut sites = self.steps_run();
            sites.retain(|(_, step)| self.run.helpers.is_site(step));
            sites.sort_by_key(|(_, step)| step.span.start);
            sites.into_iter().map(|(id, step)| (id, step.span.start)).collect()
        });
        last_checks.get(&function).copied()
    }

    pub fn is_disabled(&self, file: u32, step: &Step) -> bool {
        matches!(step.kind, StepKind::Assertion(assertion) if assertion.keyword)
            && self.test.asserts_disabled.contains(&file)
    }

    /// Whether the test ran an assertion that could have failed it.
    pub fn asserted(&self) -> bool {
        self.steps_run().into_iter().any(|(id, step)| {
            matches!(step.kind, StepKind::Assertion(assertion) if assertion.flaw.is_none())
                && !self.is_disabled(id.file, step)
        })
    }

    pub fn within(&'a self, function: FunctionId) -> Progress<'a> {
        let shared = self.run.role(function) == Role::SharedFixture;
        Progress { evidence: self, function, shared }
    }
}

/// How far one function got for one test. A hit with no known owner counts for the test.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    pub evidence: &'a Evidence<'a>,
    pub function: FunctionId,
    /// The function is a shared fixture, so its hits may be recorded under any test.
    shared: bool,
}

impl Progress<'_> {
    /// Whether the point was hit, or `None` if nothing watched it.
    pub fn saw(self, point: Option<Point>) -> Option<bool> {
        let Evidence { run, test, .. } = self.evidence;
        let place = (self.function.file, point?);
        let hit = test.hit(place)
            || run.unowned.contains(&place)
            || (self.shared && run.hit_by_any_test(place));
        (hit || run.trace.is_watched(place)).then_some(hit)
    }

    /// Whether the step, or anything inside it, left a hit.
    fn touched(self, step: &Step) -> bool {
        self.saw(step.point) == Some(true)
            || step.blocks().into_iter().any(|block| self.entered(block))
    }

    pub fn entered(self, block: &Block) -> bool {
        self.saw(block.entry) == Some(true) || block.steps.iter().any(|step| self.touched(step))
    }

    /// Whether the block has no watched point, so that entering it would leave no hit.
    pub fn is_blind_to(self, block: &Block) -> bool {
        self.saw(block.entry).is_none() && block.steps.iter().all(|it| self.saw(it.point).is_none())
    }

    /// For each step of a block that was entered, whether it was reached.
    pub fn reached(self, block: &Block) -> Vec<bool> {
        let last_touched = block.steps.iter().rposition(|step| self.touched(step));
        let mut flowing = true;
        let reached = block.steps.iter().enumerate().map(|(position, step)| {
            let reached = match self.saw(step.point) {
                Some(hit) => hit || self.touched(step),
                None => flowing || Some(position) <= last_touched,
            };
            let jumps = |step: &Step| {
                matches!(step.kind, StepKind::Exit(_)) && self.saw(step.point) != Some(false)
            };
            flowing = reached && !step.any(&jumps);
            reached
        });
        reached.collect()
    }

    /// Whether this step is, or holds, an assertion or a helper call that ran.
    pub fn checked_in(self, step: &Step) -> bool {
        let helpers = &self.evidence.run.helpers;
        step.any(&|step| helpers.is_site(step) && self.saw(step.point) == Some(true))
    }

    pub fn checked(self, block: &Block) -> bool {
        block.steps.iter().any(|step| self.checked_in(step))
    }
}
