//! Which functions are helpers.

use rustc_hash::FxHashMap;

use super::{Block, FunctionId, Model, Step, StepKind};

/// The functions that hold an assertion, fail under a condition, or call another such function.
pub struct Helpers(Vec<Vec<bool>>);

impl Helpers {
    pub fn of(model: &Model) -> Self {
        let none = |file: &super::File| vec![false; file.functions.len()];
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
            if checks_something(&function.body) {
                found.push(id);
            }
        }
        while let Some(id) = found.pop() {
            if std::mem::replace(&mut helpers.0[id.file as usize][id.index as usize], true) {
                continue;
            }
            found.extend(model.function(id).parent.map(|parent| id.sibling(parent)));
            let calls = calls_to.get(&id).into_iter().flatten();
            let sites = calls.filter(|(_, targets)| helpers.are_all(targets));
            found.extend(sites.map(|(caller, _)| *caller));
        }
        helpers
    }

    pub fn contains(&self, id: FunctionId) -> bool {
        self.0[id.file as usize][id.index as usize]
    }

    /// Whether the step is an assertion or a call to a helper.
    pub fn is_site(&self, step: &Step) -> bool {
        match &step.kind {
            StepKind::Assertion(_) => true,
            StepKind::Call { targets } => self.are_all(targets),
            _ => false,
        }
    }

    fn are_all(&self, targets: &[FunctionId]) -> bool {
        !targets.is_empty() && targets.iter().all(|target| self.contains(*target))
    }
}

/// A function that fails whenever it is called is another way to write `fail`, and no helper.
fn checks_something(body: &Block) -> bool {
    let mut may_have_left = false;
    for step in &body.steps {
        if step.always_fails() {
            return may_have_left;
        }
        if step.any(&|step| matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail)) {
            return true;
        }
        may_have_left |= step.any(&|step| matches!(step.kind, StepKind::Exit(_)));
    }
    false
}
