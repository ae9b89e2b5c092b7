//! Checks the one test under the cursor. The project's last run stays as it is.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use gen_lsp_types::Position;
use greenrot_core::trace::{Outcome, Test, outcomes};
use greenrot_core::verdict::Level;
use greenrot_harness::config::open_project;
use greenrot_harness::display::{count, legible_line, some_of};
use greenrot_harness::language::Runtime;
use greenrot_harness::observe::{observe, usual_command};
use greenrot_harness::process::{self, Launch, Output};
use greenrot_harness::run::{Run, StateFolder};
use greenrot_harness::touched::test_at;
use greenrot_repair::Languages;
use greenrot_report::review::Review;

use crate::positions::Positions;
use crate::snapshot::{Judged, Snapshot};

/// Returns the run, and a sentence about it. `text` is what the editor holds.
pub fn check(
    snapshot: &Snapshot,
    path: &str,
    text: &str,
    cursor: Position,
    languages: Languages,
) -> Result<(Judged, String)> {
    let (project, configuration) = open_project(&snapshot.project.root)?;
    let front_end = languages
        .front_ends()
        .into_iter()
        .find(|it| it.reads(path))
        .context("this is no test code")?;
    let model = front_end.read(&project);
    let (position, file) = (0..)
        .zip(&model.files)
        .find(|(_, it)| it.path == path)
        .context("this is no saved file of test code")?;
    ensure!(
        file.text.lines().eq(text.lines()),
        "save `{path}` first; the runner reads it from disk"
    );
    let symbols = front_end.symbols(path, &file.text).map_err(anyhow::Error::msg)?;
    let subset = test_at(&model, position, &symbols, Positions::of(&file.text).offset(cursor));
    ensure!(!subset.tests.is_empty(), "the cursor is in no test that a runner would collect");

    let state = StateFolder::of(&project.root);
    let (_lock, log) = (state.lock_to_read()?, state.editor_log());
    let last = snapshot.last_run.iter().map(|it| state.command_of(&it.run));
    let own = languages
        .0
        .iter()
        .filter(|it| it.reads(path))
        .map(|it| *it as &dyn Runtime)
        .collect::<Vec<_>>();
    let mut commands: Vec<_> = last
        .chain([configuration.command.clone()])
        .chain(usual_command(&project, &own).ok())
        .collect();
    commands.retain(|it| !it.is_empty() && languages.tested_by(it).iter().any(|it| it.reads(path)));
    commands.dedup();
    let mut outcome = Err(anyhow!("found no test command; name one in `greenrot.toml`"));
    // The last command may have been for other tests, so the next one gets a try.
    for command in commands {
        let execute = |launch: &Launch| process::run(launch, &project.root, Output::Log(&log));
        outcome =
            observe(&project, &command, &languages.runtimes(), (Some(&subset), None), execute)
                .and_then(|it| {
                    let has_run =
                        it.run.trace.tests.iter().any(|test| subset.has_test(test, &it.run.model));
                    if has_run {
                        Ok(it.run)
                    } else {
                        it.require_tests().and(Err(anyhow!("the runner did not run this test")))
                    }
                });
        if outcome.is_ok() {
            break;
        }
    }
    let run = outcome
        .map_err(|error| anyhow!("{error:#}\nthe runner's output is in `{}`", log.display()))?;
    let message = describe(&run, snapshot, &log);
    Ok((Judged::of(run), message))
}

fn describe(run: &Run, snapshot: &Snapshot, log: &Path) -> String {
    let is_chosen =
        |test: &&Test| run.trace.scope.subset().is_some_and(|it| it.has_test(test, &run.model));
    let tests: Vec<_> = run.trace.tests.iter().filter(is_chosen).collect();
    let subject = match &tests[..] {
        [test] => format!("`{}` {}", legible_line(&test.id), test.outcome().word()),
        _ => outcomes(tests.iter().copied()),
    };
    if let Some(red) = tests.iter().find(|it| it.outcome() == Outcome::Failed) {
        let why = red.message.as_deref().and_then(|it| it.lines().next()).unwrap_or_default();
        return format!(
            "{subject}: {}; the runner's output is in `{}`",
            legible_line(why),
            log.display()
        );
    } else if !tests.iter().any(|it| it.is_green()) {
        return format!("{subject}, so there is nothing to judge");
    }
    let mut review = Review::of(run, &snapshot.configuration.levels, Vec::new());
    snapshot.baseline.iter().for_each(|baseline| baseline.apply(&mut review, run));
    let shown = review.entries.iter().filter(|it| it.level() > Level::Note);
    let paths: BTreeSet<_> =
        shown.clone().map(|it| &run.model.files[it.at().file as usize].path).collect();
    match shown.count() {
        0 => format!("{subject}, with no error or warning"),
        findings => format!(
            "{subject}, with {} in {}",
            count(findings, "finding"),
            some_of(&Vec::from_iter(paths), 3)
        ),
    }
}
