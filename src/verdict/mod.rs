//! The rules: a pure function from a model and a trace to findings. No language is named here.

mod cannot_fail;
mod cause;
mod evidence;
mod finding;
mod grouping;
mod never_run;
mod no_assertion;
mod not_run;
mod swallowed;

use rayon::prelude::*;

use crate::model::Model;
use crate::trace::{Outcome, Test, Trace, Unobserved};
use evidence::{Evidence, Survey};
pub use finding::{Blocker, Finding, Kind, Level, Location, Reason, Site, What};
use grouping::{Charge, group};

pub struct Verdict {
    /// In the order of their paths and positions.
    pub findings: Vec<Finding>,
    /// What could not be judged.
    pub unobserved: Unobserved,
}

pub fn judge(model: &Model, trace: &Trace) -> Verdict {
    let survey = Survey::new(model, trace);
    let judged: Vec<Judged> = (trace.tests.par_iter().enumerate())
        .filter(|(_, test)| test.is_green() && !test.bodies.is_empty())
        .map(|(position, test)| judge_test(&survey, position as u32, test))
        .collect();
    let mut unobserved = blind_spots(model, trace);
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
    findings.sort_by_key(|it| (&model.files[it.at.file as usize].path, it.at.span, it.reason));
    Verdict { findings, unobserved }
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

/// Files that no front end could read, and tests that no probe saw from start to end.
fn blind_spots(model: &Model, trace: &Trace) -> Unobserved {
    let mut unobserved = trace.unobserved.clone();
    let mut add = |cause: &str, subject: &str| {
        unobserved.entry(cause.to_owned()).or_default().insert(subject.to_owned());
    };
    for file in &model.files {
        if let Some(problem) = &file.problem {
            add(problem, &file.path);
        }
    }
    for test in &trace.tests {
        if test.outcomes.contains_key(&Outcome::Unfinished) {
            add("the test's process ended before the test did", &test.id);
        } else if test.is_green() && test.bodies.is_empty() {
            let cause = match test.path {
                Some(_) => "the test's function is not in test code that a probe watched",
                None => "the test is no function in the project's test code",
            };
            add(cause, &test.id);
        }
    }
    unobserved
}
