//! `greenrot check`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use greenrot_core::model::Model;
use greenrot_core::trace::{Scope, Subset, Trace};
use greenrot_harness::config::{Configuration, open_project};
use greenrot_harness::language::GivenModel;
use greenrot_harness::observe::{Narrowing, observe, usual_command};
use greenrot_harness::process::{self, Launch};
use greenrot_harness::project::{Project, root_of};
use greenrot_harness::run::{Origin, Run, StateFolder, masked};
use greenrot_harness::text::read_text;
use greenrot_harness::touched::{self, Suite, Touched};

use super::console::{self, Exit};
use super::fix::warn_of_unfinished_edits;
use super::hosted;
use super::output::{OutputArguments, Presenter};
use crate::languages::LANGUAGES;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder, where the command runs
    #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
    dir: PathBuf,
    #[command(flatten)]
    output: OutputArguments,
    /// Run and judge only the tests that the changes since this git revision touch
    #[arg(long, value_name = "REV", conflicts_with_all = ["model", "hosted"])]
    since: Option<String>,
    /// Take the model of the test code from this file; the command then writes the trace itself
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The caller runs the command itself, as the Maven plug-in does
    #[arg(long, hide = true, requires = "command")]
    hosted: bool,
    /// The test command [default: the configured one, or the project's usual one]
    #[arg(last = true)]
    command: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let _destinations = arguments.output.claim(arguments.model.as_slice())?;
    let state = StateFolder::of(&root_of(&arguments.dir)?);
    if let Err(error) = state.migrate() {
        console::warn(&format!("{error:#}"));
    }
    state.prune_others();
    let _lock = state.lock_to_read()?;

    let begin = || {
        if !arguments.hosted {
            state.note_check_begun();
        }
    };
    let mut plan = Plan::of(&arguments).inspect_err(|_| {
        begin();
        state.note_check_failed();
    })?;
    if let Some(revision) = &arguments.since {
        plan.subset = plan.touched_since(revision, &arguments.output)?;
    }
    if let Some(subset) = plan.subset.clone().filter(|it| it.files.is_empty()) {
        let trace = Trace { scope: Scope::Subset(subset), ..Trace::default() };
        let run =
            Run { command: masked(&plan.command), failure: None, model: Model::default(), trace };
        let origin = Origin::of(&plan.project.root, &plan.configuration.levels).dated(&run);
        return plan.presenter.present(&run, &origin);
    }
    begin();
    check(plan, &arguments, &state).inspect_err(|_| state.note_check_failed())
}

/// All that is settled before any test runs.
struct Plan {
    project: Project,
    configuration: Configuration,
    presenter: Presenter,
    given: Option<GivenModel>,
    command: Vec<String>,
    subset: Option<Subset>,
}

impl Plan {
    fn of(arguments: &Arguments) -> Result<Self> {
        let (project, configuration) = open_project(&arguments.dir)?;
        let presenter = arguments.output.clone().prepare(&configuration)?;
        let given =
            arguments.model.as_deref().map(|path| read_model(path, &project.root)).transpose()?;
        let command = test_command(&arguments.command, &configuration, &project)?;
        Ok(Self { project, configuration, presenter, given, command, subset: None })
    }

    fn touched_since(&self, revision: &str, output: &OutputArguments) -> Result<Option<Subset>> {
        let (tested, all) = (&LANGUAGES.tested_by(&self.command), &LANGUAGES.front_ends());
        let is_own =
            |path: &str| output.is_own_file(&self.project.root.join(path), &self.configuration);
        let suite = Suite { project: &self.project, command: &self.command, tested, all };
        Ok(match touched::since(&suite, revision, is_own)? {
            Touched::Tests(subset) => Some(subset),
            Touched::Everything(why) => {
                console::progress(&format!("checking every test, because {why}"));
                None
            }
        })
    }
}

fn check(plan: Plan, arguments: &Arguments, state: &StateFolder) -> Result<Exit> {
    let Plan { project, configuration, presenter, given, command, subset } = plan;
    announce(&command, &arguments.command);
    warn_of_unfinished_edits(&project.root);
    let runtimes = given.as_ref().map_or(LANGUAGES.runtimes(), |given| vec![given]);
    let execute = |launch: &Launch| match arguments.hosted {
        true => hosted::wait_for_tests(launch, state),
        false => process::run(launch, &project.root, presenter.for_the_command()),
    };
    let narrowing = Narrowing { subset: subset.as_ref(), selection: None };
    let mut observation = observe(&project, &command, &runtimes, narrowing, execute)?;
    if observation.run.is_inconclusive() {
        console::progress(
            "none of the touched tests ran; running the whole command, to see if it has them",
        );
        let scope = observation.run.trace.scope;
        observation = observe(&project, &command, &runtimes, Narrowing::default(), execute)?;
        observation.run.trace.scope = scope;
    }
    let spares_last_run = observation.interrupted && state.last_run().is_file();
    let run = observation.require_tests()?;
    let origin = Origin::of(&project.root, &configuration.levels).dated(&run);
    let (kept, exit) = rayon::join(
        || {
            ensure!(!spares_last_run, "it was cut short, so the one before it stays");
            state.keep_run(&run, &origin, &command)
        },
        || presenter.present(&run, &origin),
    );
    if let Err(error) = kept {
        let message = format!("this run is not kept for `report` and `fix`: {error:#}");
        console::warn(&message);
    }
    exit
}

/// The command that the user gave, or else the configured one, or else the project's usual one.
pub fn test_command(
    given: &[String],
    configuration: &Configuration,
    project: &Project,
) -> Result<Vec<String>> {
    match (given, &configuration.command[..]) {
        ([], []) => usual_command(project, &LANGUAGES.runtimes()),
        ([], command) | (command, _) => Ok(command.to_vec()),
    }
}

/// Says which command is about to run, unless the user has just typed it.
pub fn announce(command: &[String], given: &[String]) {
    if given.is_empty() {
        console::progress(&format!("running `{}`", process::display(&masked(command))));
    }
}

fn read_model(path: &Path, root: &Path) -> Result<GivenModel> {
    let read = || GivenModel::parse(&read_text(path)?, root);
    read().with_context(|| format!("cannot read the model `{}`", path.display()))
}
