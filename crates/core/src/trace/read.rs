//! Reads the probes' files, and combines them into one trace.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::bodies::BodyFinder;
use super::record::{BodyHint, FORMAT, Hit, Outcome, Record};
use super::{
    BlindSpot, Failure, LeftOut, Place, Sighting, Test, Trace, Uncollected, Unwatched,
    WHOLE_PROJECT, unite, with_id,
};
use crate::model::Model;

/// Records are limited, because parsing one takes many times its size in memory.
const LONGEST_RECORD: usize = 16 << 20;

/// Adds to each case what other processes recorded for it, then merges the cases of each test.
pub fn combine(processes: Vec<ProcessTrace>) -> Trace {
    let mut trace = Trace::default();
    let mut cases = FxHashMap::default();
    let mut guests = Vec::new();
    for process in processes {
        trace.merge(process.trace);
        cases.extend(process.cases);
        guests.extend(process.guests);
    }
    for (case, guest) in guests {
        // A child process may outlive its test and serve others, so its hits may be any test's.
        trace.unowned.extend(&guest.hits);
        if let Some(test) = cases.get_mut(&case) {
            unite(&mut test.hits, &guest.hits);
            test.failures.extend(guest.failures);
        }
    }
    let mut tests: Vec<Test> = cases.into_values().collect();
    for test in &mut tests {
        trace.partial |= test.outcome() == Outcome::Unfinished;
        test.failures.sort();
        test.sightings.sort();
        if test.outcome() == Outcome::Failed {
            test.failed_at = test.failures.iter().map(|failure| failure.at).collect();
            test.failed_at.dedup();
        }
        if !test.is_green() {
            test.failures.clear();
            test.sightings.clear();
            test.bodies.clear();
            test.unwatched = None;
        }
    }
    trace.add_tests(tests);
    let Trace { tests, left_out, .. } = &mut trace;
    left_out.retain(|left_out| {
        let namesakes = with_id(tests, &left_out.id);
        tests[namesakes.clone()].iter_mut().for_each(|test| test.partly_left_out = true);
        namesakes.is_empty()
    });
    trace
}

/// What one process recorded.
#[derive(Default)]
pub struct ProcessTrace {
    /// Everything but the tests.
    trace: Trace,
    cases: FxHashMap<String, Test>,
    /// Records for cases that another process started.
    guests: FxHashMap<String, Guest>,
    /// The files that this process watched, keyed by the `base` of their `file` records.
    bases: BTreeMap<Hit, u32>,
    asserts_disabled: Vec<u32>,
    /// Each case that started, with the hints about where its body is.
    hints: Vec<(String, Vec<BodyHint>)>,
    /// Each test that the runner left out, with the hints about where its body is.
    left_out: Vec<(String, Vec<BodyHint>)>,
}

#[derive(Default)]
struct Guest {
    hits: Vec<Place>,
    failures: Vec<Failure>,
}

impl ProcessTrace {
    /// Reads one trace file. `positions` is the result of `model.positions()`.
    pub fn read(bytes: &[u8], model: &Model, positions: &FxHashMap<&str, u32>) -> Result<Self> {
        let mut process = Self::default();
        let mut is_whole = bytes.ends_with(b"\n");
        let complete = memchr::memrchr(b'\n', bytes).unwrap_or(0);
        for line in bytes[..complete].split(|byte| *byte == b'\n').filter(|line| !line.is_empty()) {
            let record = (line.len() <= LONGEST_RECORD).then(|| serde_json::from_slice(line));
            let Some(Ok(record)) = record else {
                // The lost record may have held hits, so nothing from here on can be trusted.
                is_whole = false;
                break;
            };
            process.take(record, model, positions)?;
        }
        if !is_whole {
            process.lose_the_rest(model);
        }
        process.finish(model, positions);
        Ok(process)
    }

    /// Takes the records that a runtime adds to those of its probe.
    pub fn of_records(records: Vec<Record>, model: &Model) -> Result<Self> {
        let (mut process, positions) = (Self::default(), model.positions());
        records.into_iter().try_for_each(|record| process.take(record, model, &positions))?;
        Ok(process)
    }

    fn lose_the_rest(&mut self, model: &Model) {
        self.trace.add_blind_spot(BlindSpot {
            path: WHOLE_PROJECT.to_owned(),
            cause: LOST_RECORDS.to_owned(),
            subject: "the rest of one test process".to_owned(),
            help: Some("make room in the temporary folder, and check again".to_owned()),
        });
        (self.trace.partial, self.trace.has_lost_records) = (true, true);
        // One of the lost records may have been a `retry` that withdraws a failure.
        self.guests.values_mut().for_each(|guest| guest.failures.clear());
        if self.cases.is_empty() {
            // This may be a test's child process, which could have run any code for that test.
            for (file, source) in (0..).zip(&model.files) {
                self.trace.unowned.extend((0..source.points).map(|point| (file, point)));
            }
        }
    }

    fn take(
        &mut self,
        record: Record,
        model: &Model,
        positions: &FxHashMap<&str, u32>,
    ) -> Result<()> {
        match record {
            Record::Process { format } => ensure!(
                format <= FORMAT,
                "it has trace format {format}, and this greenrot reads up to {FORMAT}"
            ),
            Record::File { path, hash, base, unwatched, asserts_disabled } => {
                match positions.get(path.as_str()) {
                    Some(&file) if model.files[file as usize].hash == hash => {
                        // A file with no points may have the same base as the next.
                        self.bases.extend(
                            (model.files[file as usize].points > 0).then_some((base, file)),
                        );
                        self.trace.watched.entry(file).or_default().extend(unwatched);
                        self.asserts_disabled.extend(asserts_disabled.then_some(file));
                    }
                    _ => self.trace.add_blind_spot(BlindSpot {
                        subject: path.clone(),
                        path,
                        cause: "the file changed during the run".to_owned(),
                        help: Some("check again, and leave the tests alone meanwhile".to_owned()),
                    }),
                }
            }
            Record::Start { case, test, body, unwatched: cause, help } => {
                let mut test = unfinished(test, &body);
                test.unwatched = cause.is_some().then(|| {
                    let path = test.path.as_deref().unwrap_or(WHOLE_PROJECT).to_owned();
                    Box::new(Unwatched { path, function: None, cause, help })
                });
                self.cases.insert(case.clone(), test);
                self.hints.push((case, body));
            }
            Record::LeftOut { test, body } => self.left_out.push((test, body)),
            Record::Hits { case, hits } => {
                let places = self.places(&hits, model);
                match case {
                    None => self.trace.unowned.extend(places),
                    Some(case) => match self.cases.get_mut(&case) {
                        Some(test) => test.hits.extend(places),
                        None => self.guests.entry(case).or_default().hits.extend(places),
                    },
                }
            }
            Record::Failure { case, at, message, other_thread } => {
                let failure = self.place(at, model).map(|at| Failure { at, other_thread, message });
                match self.cases.get_mut(&case) {
                    Some(test) => test.failures.extend(failure),
                    None => self.guests.entry(case).or_default().failures.extend(failure),
                }
            }
            Record::Retry { case, at } => {
                let place = self.place(at, model);
                let failures = match self.cases.get_mut(&case) {
                    Some(test) => &mut test.failures,
                    None => &mut self.guests.entry(case).or_default().failures,
                };
                failures.retain(|failure| Some(failure.at) != place);
            }
            Record::End { case, outcome, hits, message, partly_skipped, unwatched_child } => {
                let places = self.places(&hits, model);
                let Some(test) = self.cases.get_mut(&case) else {
                    self.trace.unowned.extend(places);
                    return Ok(());
                };
                test.hits.extend(places);
                test.outcomes = [(outcome, 1)].into();
                test.message = message.filter(|_| outcome == Outcome::Failed);
                test.partly_skipped = partly_skipped;
                test.unwatched_child = unwatched_child;
            }
            Record::Sighting { case, at, sign, class } => {
                let sighting = self.place(at, model).map(|at| Sighting { at, sign, class });
                self.cases
                    .get_mut(&case)
                    .into_iter()
                    .for_each(|test| test.sightings.extend(sighting.clone()));
            }
            Record::Partial {} => self.trace.partial = true,
            Record::Uncollected { path, name, why, obstacle } => {
                let file = positions.get(path.as_str());
                self.trace.uncollected.extend(file.map(|&file| Uncollected {
                    file,
                    name,
                    why,
                    obstacle,
                }));
            }
            Record::Unobserved { subject, cause, harmless: true, .. } => {
                self.unobserved(&cause, &subject);
            }
            Record::Unobserved { subject, cause, path, help, .. } => {
                let is_a_file = positions.contains_key(subject.as_str());
                let own = if is_a_file { &subject } else { WHOLE_PROJECT };
                let path = path.unwrap_or_else(|| own.to_owned());
                self.trace.add_blind_spot(BlindSpot { path, cause, subject, help });
            }
            Record::Unknown => {}
        }
        Ok(())
    }

    /// Looks up the bodies last, because a runner may load a test's code after starting the test.
    fn finish(&mut self, model: &Model, positions: &FxHashMap<&str, u32>) {
        let mut finder = BodyFinder::new(model, positions);
        for (case, hints) in std::mem::take(&mut self.hints) {
            if let Some(test) = self.cases.get_mut(&case) {
                finder.give_body(test, &hints, &self.trace);
            }
        }
        for (id, hints) in std::mem::take(&mut self.left_out) {
            self.trace.left_out.insert(LeftOut { id, body: finder.find(&hints) });
        }
        self.asserts_disabled.sort_unstable();
        for test in self.cases.values_mut() {
            unite(&mut test.hits, &[]);
            let files = test.hits.iter().map(|(file, _)| *file);
            test.asserts_disabled =
                files.filter(|file| self.asserts_disabled.binary_search(file).is_ok()).collect();
            test.asserts_disabled.dedup();
        }
    }

    fn place(&self, hit: Hit, model: &Model) -> Option<Place> {
        let (base, &file) = self.bases.range(..=hit).next_back()?;
        let point = u32::try_from(hit - base).ok()?;
        (point < model.files[file as usize].points).then_some((file, point))
    }

    fn places(&self, hits: &[Hit], model: &Model) -> Vec<Place> {
        hits.iter().filter_map(|hit| self.place(*hit, model)).collect()
    }

    fn unobserved(&mut self, cause: &str, subject: &str) {
        self.trace.unobserved.entry(cause.to_owned()).or_default().insert(subject.to_owned());
    }
}

fn unfinished(id: String, body: &[BodyHint]) -> Test {
    let path = body.first().map(|hint| hint.path.clone());
    Test { id, path, outcomes: [(Outcome::Unfinished, 1)].into(), ..Test::default() }
}

const LOST_RECORDS: &str = "a trace file is damaged or cut off, as on a full disk";
