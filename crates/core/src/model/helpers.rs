//! Works out which functions are helpers.

use rustc_hash::FxHashMap;

use super::ids::FunctionId;
use super::steps::{Block, Step, StepKind};
use super::{File, Model};

/// The functions that hold an assertion, fail under a condition, or call another such function.
pub struct Helpers(Vec<Vec<Nature>>);

#[derive(Clone, Copy, PartialEq)]
enum Nature {
    Harmless,
    Checks,
    /// The function always fails, so it is another way to write `fail` and not a helper.
    Fails,
}

impl Helpers {
    pub fn of(model: &Model) -> Self {
        let none = |file: &File| vec![Nature::Harmless; file.functions.len()];
        let mut helpers = Self(model.files.iter().map(none).collect());
        let mut calls_to: FxHashMap<FunctionId, Vec<(FunctionId, &[FunctionId])>> =
            FxHashMap::default();
        let mut found = Vec::new();
        for (id, function) in model.functions() {
            function.body.visit(&mut |step| {
                if let StepKind::Call { targets } = &step.kind {
                    for target in targets {
                        calls_to.entry(*target).or_default().push((id, targets));
                    }
                }
            });
            match own_nature(&function.body) {
                Nature::Checks => found.push(id),
                nature => *helpers.nature_mut(id) = nature,
            }
        }
        while let Some(id) = found.pop() {
            if helpers.nature(id) != Nature::Harmless {
                continue;
            }
            *helpers.nature_mut(id) = Nature::Checks;
            found.extend(model.function(id).parent.map(|parent| id.sibling(parent)));
            let calls = calls_to.get(&id).into_iter().flatten();
            let sites = calls.filter(|(_, targets)| helpers.are_all(targets));
            found.extend(sites.map(|(caller, _)| *caller));
        }
        helpers
    }

    pub fn contains(&self, id: FunctionId) -> bool {
        self.nature(id) == Nature::Checks
    }

    /// Whether the step always fails the test, directly or by calling a function that does.
    pub fn fails(&self, step: &Step) -> bool {
        let only_fails = |target: &FunctionId| self.nature(*target) == Nature::Fails;
        step.always_fails()
            || matches!(&step.kind, StepKind::Call { targets } if targets.iter().any(only_fails))
    }

    /// Whether the function checks, may check, or has a step that fails the test.
    pub fn can_fail(&self, model: &Model, id: FunctionId) -> bool {
        let function = model.function(id);
        self.contains(id) || function.may_check || function.body.any(&|it| self.fails(it))
    }

    /// Whether the step is an assertion or a call to a helper.
    pub fn is_site(&self, step: &Step) -> bool {
        match &step.kind {
            StepKind::Assertion(_) => true,
            StepKind::Call { targets } => self.are_all(targets),
            _ => false,
        }
    }

    fn nature(&self, id: FunctionId) -> Nature {
        self.0[id.file as usize][id.index as usize]
    }

    fn nature_mut(&mut self, id: FunctionId) -> &mut Nature {
        &mut self.0[id.file as usize][id.index as usize]
    }

    fn are_all(&self, targets: &[FunctionId]) -> bool {
        !targets.is_empty() && targets.iter().all(|target| self.contains(*target))
    }
}

/// Classifies a function by its own body, without following its calls.
fn own_nature(body: &Block) -> Nature {
    let mut may_have_left = false;
    for step in &body.steps {
        if step.always_fails() && !may_have_left {
            return Nature::Fails;
        }
        if step.any(&|step| matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail)) {
            return Nature::Checks;
        }
        may_have_left |= step.any(&|step| matches!(step.kind, StepKind::Exit(_)));
    }
    Nature::Harmless
}
