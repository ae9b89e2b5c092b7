//! The rules: a pure function from a model and a trace to findings. No language is named here.

mod call_graph;
mod cannot_fail;
mod cause;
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
mod on_purpose;
mod swallowed;

use rayon::prelude::*;

use crate::model::Model;
use crate::trace::{Test, Trace, Unobserved};
pub use call_graph::CallGraph;
use evidence::{Evidence, Survey};
pub use finding::{Blocker, Finding, Kind, Level, Location, Reason, Site, What};
use grouping::{Charge, group};
pub use missing::MissingTests;

pub struct Verdict {
    /// In the order of their paths and positions.
    pub findings: Vec<Finding>,
    /// What could not be judged.
    pub unobserved: Unobserved,
    /// The tests in the source that the runner did not report.
    pub left_out: Vec<String>,
}

pub fn judge(model: &Model, trace: &Trace) -> Verdict {
    let survey = Survey::new(model, trace);
    let judged: Vec<Judged> = (trace.tests.par_iter().enumerate())
        .filter(|(_, test)| survey.can_judge(test))
        .map(|(position, test)| judge_test(&survey, position as u32, test))
        .collect();
    let (not_observed, mut unobserved) = not_observed::judge(&survey);
    let mut charges = Vec::new();
    for judged in judged {
        charges.extend(judged.charges.into_iter().map(|charge| (judged.test, charge)));
        for doubt in judged.doubts {
            let test = trace.tests[judged.test as usize].id.clone();
            unobserved.entry(doubt.to_owned()).or_default().insert(test);
        }
    }
    let mut findings = group(charges);
    findings.extend(never_run::findings(&survey));
    findings.extend(not_observed);
    findings.sort_by_key(|it| (&model.files[it.at.file as usize].path, it.at.span, it.reason));
    Verdict { findings, unobserved, left_out: survey.missing.left_out.iter().cloned().collect() }
}

/// What the rules say of one test.
struct Judged {
    test: u32,
    charges: Vec<Charge>,
    /// Why some of its sites could not be judged.
    doubts: Vec<&'static str>,
}

fn judge_test(survey: &Survey, position: u32, test: &Test) -> Judged {
    let evidence = Evidence::new(survey, test);
    let (mut charges, doubts) = not_run::charges(&evidence);
    charges.extend(cannot_fail::charges(&evidence));
    charges.extend(swallowed::charges(&evidence));
    charges.extend(no_assertion::charges(&evidence));
    Judged { test: position, charges, doubts }
}
