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
        Loss::Focused => return focus(run, at, &lost.functions),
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

/// A runner may ignore a focus, or may let it silence the tests of other files too.
fn focus(run: &RunIndex, at: Location, silenced: &[u32]) -> Option<Finding> {
    let record = run
        .trace
        .uncollected
        .iter()
        .find(|it| it.file == at.file && it.obstacle == Obstacle::Focus);
    let never_ran = |&index: &u32| !run.ever_entered(FunctionId { file: at.file, index });
    let detail = match silenced.len() {
        _ if record.is_some() => record?.why.clone(),
        count if count == 0 || !silenced.iter().all(never_ran) => return None,
        1 => "the other test of this file never ran".to_owned(),
        count => format!("{count} other tests of this file never ran"),
    };
    Some(Finding {
        detail: Some(detail),
        obstacle: Obstacle::Focus,
        ..Finding::new(Reason::Focused, at)
    })
}
