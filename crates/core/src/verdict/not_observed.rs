//! Lists the tests and files that no probe watched, and makes findings of the project's own.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::evidence::RunIndex;
use super::finding::{Finding, Location, Reason};
use crate::model::Span;
use crate::trace::record::Outcome;
use crate::trace::{BlindSpot, Test, Unobserved, Unwatched};

const UNWATCHED_FILE: &str = "the probe did not get into this file";
const UNWATCHED_FUNCTION: &str = "the probe could not watch the test's function";
const MOST_SUBJECTS: usize = 3;

/// Returns one finding for each cause in each file, and everything that was not judged, by cause.
pub fn judge(run: &RunIndex) -> (Vec<Finding>, Unobserved) {
    let (model, trace) = (run.model, run.trace);
    let mut listed = trace.unobserved.clone();
    let mut list = |cause: &str, subject: &str| {
        listed.entry(cause.to_owned()).or_default().insert(subject.to_owned());
    };
    for file in &model.files {
        file.problem.iter().for_each(|problem| list(problem, &file.path));
    }
    let mut findings = Findings::of_blind_spots(run);
    for (position, test) in (0..).zip(&trace.tests) {
        let cause = if test.outcomes.contains_key(&Outcome::Unfinished) {
            "the test's process ended before the test did"
        } else if !test.is_green() || (run.can_judge(test) && !is_lost(test)) {
            continue;
        } else if test.path.is_some() || test.unwatched.is_some() {
            "the test's function is not in test code that a probe watched"
        } else {
            "the test is no function in the project's test code"
        };
        list(cause, &test.id);
        test.unwatched.iter().for_each(|unwatched| findings.add_test(position, unwatched));
    }
    (findings.by_cause.into_values().collect(), listed)
}

/// Whether the test's own function went unwatched. The helpers that it entered may still be judged.
fn is_lost(test: &Test) -> bool {
    test.bodies.is_empty() && test.unwatched.is_some()
}

struct Findings<'a> {
    run: &'a RunIndex<'a>,
    positions: FxHashMap<&'a str, u32>,
    /// The cause of each blind spot, by file and subject. `None` gives the file's first cause.
    causes: FxHashMap<(u32, Option<&'a str>), &'a str>,
    by_cause: BTreeMap<(Location, &'a str), Finding>,
}

impl<'a> Findings<'a> {
    fn of_blind_spots(run: &'a RunIndex<'a>) -> Self {
        let positions = run.model.positions();
        let mut all =
            Self { run, positions, causes: FxHashMap::default(), by_cause: BTreeMap::new() };
        let spots: Vec<_> = run.trace.blind_spots.iter().collect();
        for spots in spots.chunk_by(|a, b| (&a.path, &a.cause) == (&b.path, &b.cause)) {
            let BlindSpot { path, cause, help, .. } = spots[0];
            let Some(&file) = all.positions.get(path.as_str()) else { continue };
            for subject in spots.iter().map(|it| Some(it.subject.as_str())).chain([None]) {
                all.causes.entry((file, subject)).or_insert(cause);
            }
            let finding = all.finding(Location { file, span: Span::default() }, cause);
            (finding.detail, finding.help) = (Some(with_subjects(spots)), help.clone());
        }
        all
    }

    fn add_test(&mut self, position: u32, unwatched: &'a Unwatched) {
        let Some(&file) = self.positions.get(unwatched.path.as_str()) else { return };
        let source = &self.run.model.files[file as usize];
        let id = self.run.trace.tests[position as usize].id.as_str();
        let mut causes = [Some(id), None].into_iter().filter_map(|it| self.causes.get(&(file, it)));
        let of_file = causes.next().copied().or(source.problem.as_deref());
        let is_alone = of_file.is_none() && self.run.trace.watched.contains_key(&file);
        let function = unwatched.function.as_ref().filter(|_| is_alone);
        let function =
            function.and_then(|name| source.functions.iter().rfind(|it| it.name == *name));
        let usual = if is_alone { UNWATCHED_FUNCTION } else { UNWATCHED_FILE };
        // If the file could not be read, the probe's own cause is only a symptom of that.
        let reported = Some(unwatched).filter(|_| source.problem.is_none());
        let cause = reported.and_then(|it| it.cause.as_deref()).or(of_file).unwrap_or(usual);
        let span = function.map(|function| function.name_span).unwrap_or_default();
        let finding = self.finding(Location { file, span }, cause);
        finding.tests.push(position);
        finding.help = finding.help.take().or_else(|| reported?.help.clone());
    }

    fn finding(&mut self, at: Location, cause: &'a str) -> &mut Finding {
        self.by_cause.entry((at, cause)).or_insert_with(|| {
            let is_whole = at.span == Span::default();
            let reason = if is_whole { Reason::UnwatchedFile } else { Reason::UnwatchedTest };
            let cause = Some(cause.to_owned());
            Finding { detail: cause.clone(), blind_spot: cause, ..Finding::new(reason, at) }
        })
    }
}

/// Describes blind spots that share a cause, as "subject, subject: cause".
fn with_subjects(spots: &[&BlindSpot]) -> String {
    let parts: Vec<_> = spots.iter().filter(|it| it.subject != it.path).collect();
    let mut names: Vec<_> = parts.iter().take(MOST_SUBJECTS).map(|it| it.subject.clone()).collect();
    let more = parts.len() - names.len();
    names.extend((more > 0).then(|| format!("and {more} more")));
    let cause = &spots[0].cause;
    if names.is_empty() { cause.clone() } else { format!("{}: {cause}", names.join(", ")) }
}
