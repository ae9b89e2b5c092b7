//! The rules: a pure function from a model and a trace to findings. No language is named here.

mod call_graph;
mod cannot_fail;
mod cause;
mod certain;
mod evidence;
mod excuses;
mod finding;
mod grouping;
mod lineage;
mod missing;
mod never_run;
mod no_assertion;
mod not_observed;
mod not_run;
mod offer;
mod on_purpose;
mod pseudo_tested;
mod scoping;
mod shielded;
mod surroundings;
mod swallowed;
mod toothless;
pub mod wording;

use rayon::prelude::*;

use crate::model::Model;
use crate::trace::{Test, Trace, Unobserved};
pub use call_graph::CallGraph;
pub use certain::certain_trace;
use evidence::{Evidence, RunIndex};
pub use finding::{Blocker, Finding, Kind, Level, Location, Reason, Site, What};
use grouping::{Violation, group};
pub use lineage::{Expected, expected_tests};
pub use missing::MissingTests;
pub use offer::{Applicability, Offer};

pub struct Verdict {
    /// In the order of their paths and positions.
    pub findings: Vec<Finding>,
    /// What could not be judged.
    pub unobserved: Unobserved,
    /// The tests in the source that the runner did not report.
    pub left_out: Vec<String>,
}

pub fn judge(model: &Model, trace: &Trace) -> Verdict {
    if let Some(mutation) = &trace.mutation {
        return pseudo_tested::judge(model, trace, mutation);
    }
    let run = RunIndex::new(model, trace);
    let judged: Vec<Judged> = (trace.tests.par_iter().enumerate())
        .filter(|(_, test)| run.can_judge(test) && scoping::has_test(&run, test))
        .map(|(position, test)| judge_test(&run, position as u32, test))
        .collect();
    let (not_observed, mut unobserved) = not_observed::judge(&run);
    let mut violations = Vec::new();
    for judged in judged {
        violations.extend(judged.violations.into_iter().map(|violation| (judged.test, violation)));
        for doubt in judged.doubts {
            let test = trace.tests[judged.test as usize].id.clone();
            unobserved.entry(doubt.to_owned()).or_default().insert(test);
        }
    }
    let mut findings = group(violations);
    findings.extend(never_run::findings(&run));
    findings.extend(not_observed);
    findings.sort_by_key(|it| (&model.files[it.at.file as usize].path, it.at.span, it.reason));
    // The tests of a file that the runner passes over have a finding, and make no run partial.
    let passed_over =
        findings.iter().filter(|it| it.sites.iter().any(|site| site.what == What::Test));
    let passed_over: Vec<_> =
        passed_over.map(|it| format!("{}::", model.files[it.at.file as usize].path)).collect();
    let left_out =
        run.missing.left_out.iter().filter(|id| !passed_over.iter().any(|it| id.starts_with(it)));
    let mut verdict = Verdict { findings, unobserved, left_out: left_out.cloned().collect() };
    scoping::narrow(&mut verdict, &run);
    verdict
}

/// What the rules say of one test.
struct Judged {
    test: u32,
    violations: Vec<Violation>,
    /// Why some of its sites could not be judged.
    doubts: Vec<&'static str>,
}

fn judge_test(run: &RunIndex, position: u32, test: &Test) -> Judged {
    let evidence = Evidence::new(run, test);
    let (mut violations, doubts) = not_run::violations(&evidence);
    violations.extend(cannot_fail::violations(&evidence));
    violations.extend(swallowed::violations(&evidence));
    violations.extend(no_assertion::violations(&evidence));
    violations.extend(toothless::violations(&evidence));
    violations.extend(shielded::violations(&evidence));
    toothless::drop_echoes(&mut violations);
    Judged { test: position, violations, doubts }
}

#[cfg(test)]
mod tests;
