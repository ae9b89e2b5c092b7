//! Keeps a verdict to the part of the project that its run is about.

use std::collections::BTreeSet;

use super::Verdict;
use super::evidence::RunIndex;
use super::finding::{Finding, Kind};
use crate::trace::{Scope, Subset, Test};

pub fn has_test(run: &RunIndex, test: &Test) -> bool {
    run.trace.scope.subset().is_none_or(|subset| subset.has_test(test, run.model))
}

pub fn narrow(verdict: &mut Verdict, run: &RunIndex) {
    match &run.trace.scope {
        Scope::Suite => {}
        Scope::Subset(subset) => to_subset(verdict, run, subset),
        Scope::Source(paths) => to_source(verdict, run, paths),
    }
}

fn to_subset(verdict: &mut Verdict, run: &RunIndex, subset: &Subset) {
    let (files, tests) = (&run.model.files, &run.trace.tests);
    let others = files.iter().filter(|file| {
        let holds_tests = file.problem.is_some() || file.functions.iter().any(|it| it.test);
        holds_tests && !subset.files.contains(&file.path) && !subset.whole.contains(&file.path)
    });
    let mut others: BTreeSet<_> = others.map(|file| file.path.as_str()).collect();
    let is_within = |finding: &mut Finding| {
        let path = files[finding.at.file as usize].path.as_str();
        match finding.kind() {
            _ if !finding.tests.is_empty() => {
                finding.tests.retain(|test| has_test(run, &tests[*test as usize]));
                !finding.tests.is_empty()
            }
            // A chosen test may have run the code of any file that holds no tests.
            Kind::NotObserved => !others.contains(path),
            _ => subset.whole.contains(path),
        }
    };
    verdict.findings.retain_mut(is_within);
    others.extend(tests.iter().filter(|test| !has_test(run, test)).map(|test| test.id.as_str()));
    verdict.unobserved.retain(|_, subjects| {
        subjects.retain(|subject| !others.contains(subject.as_str()));
        !subjects.is_empty()
    });
    let labels: BTreeSet<_> = subset.tests.iter().map(|test| &test.label).collect();
    verdict.left_out.retain(|label| labels.contains(label));
}

fn to_source(verdict: &mut Verdict, run: &RunIndex, paths: &BTreeSet<String>) {
    let files = &run.model.files;
    verdict.findings.retain(|finding| paths.contains(&files[finding.at.file as usize].path));
    verdict.findings.iter_mut().for_each(|finding| finding.from_source = true);
    // The rules doubt every site that a run need not reach. Only a file that was not read is a gap.
    verdict.unobserved.clear();
    for file in files.iter().filter(|file| paths.contains(&file.path)) {
        if let Some(problem) = &file.problem {
            verdict.unobserved.entry(problem.clone()).or_default().insert(file.path.clone());
        }
    }
}
