//! Tests that no runner reaches.

use super::evidence::Survey;
use super::{Finding, Location, Reason};
use crate::model::{FunctionId, Loss, LostTest};

pub fn findings(survey: &Survey) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &file in survey.trace.watched.keys() {
        let lost_tests = &survey.model.files[file as usize].lost_tests;
        findings.extend(lost_tests.iter().filter_map(|lost| finding(survey, file, lost)));
    }
    findings
}

fn finding(survey: &Survey, file: u32, lost: &LostTest) -> Option<Finding> {
    let functions = || lost.functions.iter().map(|&index| FunctionId { file, index });
    if !functions().all(|id| survey.is_watched(id) && !survey.ever_entered(id)) {
        return None;
    }
    let (reason, detail, replaced_by) = match &lost.loss {
        Loss::Shadowed { by } => (Reason::Shadowed, None, Some(*by)),
        Loss::NotCollected { why } => (Reason::NotCollected, Some(why.clone()), None),
        // `def test_suite()` and its like are named as tests, and check nothing.
        Loss::Suspected if !functions().any(|id| survey.helpers.contains(id)) => return None,
        Loss::Suspected => {
            let mut uncollected = survey.trace.uncollected.iter();
            let evidence = uncollected.find(|it| it.file == file && it.name == lost.name)?;
            (Reason::NotCollected, Some(evidence.why.clone()), None)
        }
    };
    let at = Location { file, span: lost.name_span };
    Some(Finding { detail, replaced_by, ..Finding::new(reason, at) })
}
