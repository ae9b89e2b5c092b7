//! Tests that no runner reaches.

use std::collections::BTreeSet;

use super::evidence::RunIndex;
use super::finding::{Finding, Level, Location, Reason, Site, What};
use crate::model::{FunctionId, Loss, LostTest, Obstacle};
use crate::trace::Uncollected;

pub fn findings(run: &RunIndex) -> Vec<Finding> {
    let passed_over = run.trace.uncollected.iter().map(|it| it.file);
    let files: BTreeSet<u32> = run.trace.watched.keys().copied().chain(passed_over).collect();
    let of_file = |file: u32| {
        let lost_tests = &run.model.files[file as usize].lost_tests;
        lost_tests.iter().filter_map(move |lost| finding(run, file, lost))
    };
    files.into_iter().flat_map(of_file).collect()
}

fn finding(run: &RunIndex, file: u32, lost: &LostTest) -> Option<Finding> {
    let functions = || lost.functions.iter().map(|&index| FunctionId { file, index });
    let at = Location { file, span: lost.name_span };
    let (why, obstacle) = match &lost.loss {
        Loss::Shadowed { .. } => (None, Obstacle::Other),
        Loss::NotCollected { why, obstacle } => (Some(why), *obstacle),
        // A function such as `test_suite` is named like a test, but checks nothing.
        Loss::Suspected if !functions().any(|id| run.helpers.contains(id)) => return None,
        Loss::Suspected => {
            let first = Uncollected {
                file,
                name: lost.name.clone(),
                why: String::new(),
                obstacle: Obstacle::Annotation,
            };
            let record = run.trace.uncollected.range(first..).next();
            let record = record.filter(|it| it.file == file && it.name == lost.name)?;
            (Some(&record.why), record.obstacle)
        }
    };
    let is_whole_file = matches!(obstacle, Obstacle::FileName | Obstacle::Path);
    let never_ran = match is_whole_file {
        true => {
            !run.trace.watched.contains_key(&file)
                && !run.trace.has_blind_spot_in(&run.model.files[file as usize].path)
        }
        false => functions().all(|id| run.is_watched(id) && !run.ever_entered(id)),
    };
    if !never_ran {
        return None;
    } else if let Loss::Shadowed { by } = lost.loss {
        return Some(Finding { replaced_by: Some(by), ..Finding::new(Reason::Shadowed, at) });
    }
    let mut finding =
        Finding { detail: why.cloned(), obstacle, ..Finding::new(Reason::NotCollected, at) };
    // Another command may run such a file, and another machine may have cases for the test.
    if lost.doubtful || is_whole_file || obstacle == Obstacle::NoCases {
        (finding.level, finding.certain) = (Level::Warning, false);
    }
    if is_whole_file {
        let site = |function| Site {
            span: run.model.function(function).name_span,
            function,
            what: What::Test,
        };
        finding.sites = functions().map(site).collect();
        finding.sites.sort();
    }
    Some(finding)
}
