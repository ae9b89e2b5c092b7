//! Keeps one check of a test going at a time, and says how it ended.

use std::collections::BTreeSet;
use std::io::PipeWriter;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use greenrot_core::trace::{Outcome, Test, outcomes};
use greenrot_core::verdict::judge;
use greenrot_harness::display::{count, legible_line, some_of};
use greenrot_harness::run::{Run, StateFolder};
use greenrot_harness::stacks::with_deep_stacks;

use crate::snapshot::Snapshot;
use crate::test_run::{Order, request};

/// After this long, the user is told that the test is still running.
const SLOW: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Checker {
    /// Closing the pipe stops the test.
    running: Option<(PipeWriter, JoinHandle<()>)>,
    /// When it began, until it has ended or was called slow.
    since: Option<Instant>,
    number: u32,
}

impl Checker {
    /// Stops the check before it, if that is still running. `done` gets this check's number.
    pub fn start(
        &mut self,
        order: Order,
        done: impl FnOnce(u32, Result<Run>) + Send + 'static,
    ) -> Result<()> {
        let ((leash, end), earlier) = (std::io::pipe()?, self.running.take().map(|it| it.1));
        (self.number, self.since) = (self.number + 1, Some(Instant::now()));
        let number = self.number;
        let thread = std::thread::spawn(move || {
            earlier.map(JoinHandle::join);
            done(number, with_deep_stacks(|| request(&order, leash)));
        });
        self.running = Some((end, thread));
        Ok(())
    }

    /// Returns whether this check is the latest one.
    pub fn finish(&mut self, number: u32) -> bool {
        self.since.take_if(|_| number == self.number);
        number == self.number
    }

    /// True once for each check that takes long.
    pub fn has_turned_slow(&mut self) -> bool {
        self.since.take_if(|it| it.elapsed() > SLOW).is_some()
    }
}

/// A sentence about the run of one test.
pub fn describe(run: &Run, snapshot: &Snapshot) -> String {
    let is_chosen =
        |test: &&Test| run.trace.scope.subset().is_some_and(|it| it.has_test(test, &run.model));
    let tests: Vec<_> = run.trace.tests.iter().filter(is_chosen).collect();
    let subject = match &tests[..] {
        [test] => format!("`{}` {}", legible_line(&test.id), test.outcome().word()),
        _ => outcomes(tests.iter().copied()),
    };
    if let Some(red) = tests.iter().find(|it| it.outcome() == Outcome::Failed) {
        let why = red.message.as_deref().and_then(|it| it.lines().next()).unwrap_or_default();
        let log = StateFolder::of(&snapshot.project.root).editor_log();
        return format!(
            "{subject}: {}; the runner's output is in `{}`",
            legible_line(why),
            log.display()
        );
    } else if !tests.iter().any(|it| it.is_green()) {
        return format!("{subject}, so there is nothing to judge");
    }
    let shown = snapshot.review(judge(&run.model, &run.trace), run).entries;
    let paths: BTreeSet<_> =
        shown.iter().map(|it| &run.model.files[it.at().file as usize].path).collect();
    match shown.len() {
        0 => format!("{subject}, with no error or warning"),
        findings => format!(
            "{subject}, with {} in {}",
            count(findings, "finding"),
            some_of(&Vec::from_iter(paths), 3)
        ),
    }
}
