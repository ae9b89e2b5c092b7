//! Tests that no runner reaches.

use super::evidence::RunIndex;
use super::finding::{Finding, Location, Reason};
use crate::model::{FunctionId, Loss, LostTest};

pub fn findings(run: &RunIndex) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &file in run.trace.watched.keys() {
        let lost_tests = &run.model.files[file as usize].lost_tests;
        findings.extend(lost_tests.iter().filter_map(|lost| finding(run, file, lost)));
    }
    findings
}

fn finding(run: &RunIndex, file: u32, lost: &LostTest) -> Option<Finding> {
    let functions = || lost.functions.iter().map(|&index| FunctionId { file, index });
    if !functions().all(|id| run.is_watched(id) && !run.ever_entered(id)) {
        return None;
    }
    let at = Location { file, span: lost.name_span };
    let (why, obstacle) = match &lost.loss {
        Loss::Shadowed { by } => {
            return Some(Finding { replaced_by: Some(*by), ..Finding::new(Reason::Shadowed, at) });
        }
        Loss::NotCollected { why, obstacle } => (why, *obstacle),
        // `def test_suite()` and its like are named as tests, and check nothing.
        Loss::Suspected if !functions().any(|id| run.helpers.contains(id)) => return None,
        Loss::Suspected => {
            let mut uncollected = run.trace.uncollected.iter();
            let evidence = uncollected.find(|it| it.file == file && it.name == lost.name)?;
            (&evidence.why, evidence.obstacle)
        }
    };
    Some(Finding { detail: Some(why.clone()), obstacle, ..Finding::new(Reason::NotCollected, at) })
}
