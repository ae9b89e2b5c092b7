//! Checks the one test under the cursor, in a process of its own. The last run stays as it is.

use std::io::{PipeReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gen_lsp_types::Position;
use greenrot_core::trace::Subset;
use greenrot_harness::config::open_project;
use greenrot_harness::language::Runtime;
use greenrot_harness::observe::{Narrowing, observe, usual_command};
use greenrot_harness::process::{self, Launch, Output};
use greenrot_harness::project::Project;
use greenrot_harness::run::{Loaded, Origin, Run, StateFolder};
use greenrot_harness::scratch::Scratch;
use greenrot_harness::touched::test_at;
use greenrot_repair::Languages;
use greenrot_repair::fix::ReportFiles;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::positions::Positions;

/// What the server asks of the other process.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub root: PathBuf,
    pub path: String,
    pub cursor: Position,
}

/// Starts the other process, and waits for its run. It stops the test when `leash` is closed.
pub fn request(order: &Order, leash: PipeReader) -> Result<Run> {
    let scratch = Scratch::new()?;
    let saved = scratch.path().join("run.json");
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["lsp", "--check-test", &serde_json::to_string(&(order, &saved))?]);
    let output = command
        .stdin(leash)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?
        .wait_with_output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ")
    );
    Ok(Loaded::read(&saved)?.run)
}

/// The other process's side of `request`.
pub fn check_test(argument: &str, languages: Languages) -> Result<()> {
    let (order, saved): (Order, PathBuf) = serde_json::from_str(argument)?;
    std::thread::spawn(|| {
        std::io::stdin().read_to_end(&mut Vec::new()).ok();
        process::interrupt_self();
    });
    let (project, configuration) = open_project(&order.root)?;
    let subset = test_under_the_cursor(&project, &order, languages)?;
    let state = StateFolder::of(&project.root);
    let (_lock, log) = (state.lock_to_read()?, state.editor_log());

    // A recipe such as `make release` may do more than test, so only a runner's command is repeated.
    let own: Vec<_> = languages
        .0
        .iter()
        .filter(|it| it.reads(&order.path))
        .map(|it| *it as &dyn Runtime)
        .collect();
    let last = Loaded::read_as_it_is(&state.last_run()).ok().map(|it| state.command_of(&it.run));
    let last = last.filter(|command| own.iter().any(|it| it.claims(command)));
    let is_for_it = |it: &Vec<String>| {
        !it.is_empty() && languages.tested_by(it).iter().any(|it| it.reads(&order.path))
    };
    let commands =
        [last, Some(configuration.command).filter(is_for_it), usual_command(&project, &own).ok()];
    let mut outcome = Err(anyhow!("found no test command; name one in `greenrot.toml`"));
    // The last command may have been for other tests, so the next one gets a try.
    for command in commands.into_iter().flatten().unique() {
        outcome = run(&project, &command, &subset, &log, languages)?;
        if outcome.is_ok() {
            break;
        }
    }
    outcome?.save_with(&Origin::default(), &saved)
}

fn test_under_the_cursor(
    project: &Project,
    Order { path, cursor, .. }: &Order,
    languages: Languages,
) -> Result<Subset> {
    let front_end = languages
        .front_ends()
        .into_iter()
        .find(|it| it.reads(path))
        .context("this is no test code")?;
    let model = front_end.read(project);
    let (position, file) =
        (0..).zip(&model.files).find(|(_, it)| it.path == *path).context("this is no test code")?;
    let symbols = front_end.symbols(path, &file.text).map_err(anyhow::Error::msg)?;
    let subset = test_at(&model, position, &symbols, Positions::of(&file.text).offset(*cursor));
    ensure!(!subset.tests.is_empty(), "the cursor is in no test that a runner would collect");
    Ok(subset)
}

/// The inner error says why the test did not run. The project's test reports stay as they are.
fn run(
    project: &Project,
    command: &[String],
    subset: &Subset,
    log: &Path,
    languages: Languages,
) -> Result<Result<Run>> {
    let reports = ReportFiles::set_aside(languages, &project.root, command)?;
    let execute = |launch: &Launch| process::run(launch, &project.root, Output::Log(log));
    let narrowing = Narrowing { subset: Some(subset), selection: None };
    let observed = observe(project, command, &languages.runtimes(), narrowing, execute);
    reports.restore()?;
    Ok(match observed {
        Ok(seen) if seen.interrupted => bail!("the test was stopped"),
        Ok(seen) if seen.run.trace.tests.iter().any(|it| subset.has_test(it, &seen.run.model)) => {
            Ok(seen.run)
        }
        Ok(seen) => Err(anyhow!(
            "`{}` did not run this test; its output is in `{}`",
            process::display(&seen.run.command),
            log.display()
        )),
        Err(error) => Err(error),
    })
}
