//! Extreme mutation: replaces the bodies of production functions, and sees whether a test fails.
//!
//! One ordinary run of the test command is the *survey*. It learns which tests reach which function,
//! and how the test processes were started. *Workers* are such processes, started again in a
//! sandbox, which run the tests that the `judge` asks for with a *mutant* switched on.
#![cfg(unix)]

mod catalog;
mod judge;
mod progress;
mod ranking;
mod sandbox;
mod scope;
mod survey;
mod verdicts;
mod worker;

use std::num::NonZeroUsize;
use std::thread::available_parallelism;

use anyhow::Result;
use greenrot_core::mutation::{Mutation, Shard};
use greenrot_core::trace::Trace;
use greenrot_harness::language::Runtime;
use greenrot_harness::process::{Launch, Output, catching_signals};
use greenrot_harness::project::Project;
use greenrot_harness::run::Run;
use greenrot_harness::scratch::Scratch;

use catalog::Catalog;
use judge::judge_all;
use progress::Progress;
use ranking::Rankings;
use sandbox::Sandbox;
pub use sandbox::{Isolation, serve_if_asked};
use scope::Scope;
pub use survey::RedSuite;
use survey::Survey;
use worker::Workers;

#[derive(clap::Args)]
pub struct Options {
    /// Judge only the functions that differ from this revision, or whose tests do
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Judge one of N parts of the functions; `greenrot report` merges the saved parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// How many workers run tests at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How your files are kept safe from mutated code [default: the first that works here, but never `off`]
    #[arg(long, value_name = "MODE")]
    sandbox: Option<Isolation>,
    /// Let the tests reach the network and this machine's servers, which mutated code may then harm
    #[arg(long)]
    allow_network: bool,
}

/// Gets a line for each thing that the user should know.
pub type Say<'a> = &'a (dyn Fn(&str) + Sync);

/// Judges the project's functions.
pub fn mutate(
    project: &Project,
    command: &[String],
    runtimes: &[&dyn Runtime],
    options: &Options,
    output: Output,
    say: Say,
) -> Result<Run> {
    let catalog = Catalog::read(project, command, runtimes)?;
    let scope = Scope::new(project, &catalog, options.since.as_deref(), options.shard)?;
    let (mut trace, mut failure) = (Trace::default(), None);
    let shards = options.shard.into_iter().collect();
    let mut mutation =
        Mutation { shards, only_changed: options.since.is_some(), judgements: Vec::new() };
    if scope.is_unchanged() {
        say("no function and no test has changed, so there is nothing to judge");
    } else {
        let scratch = Scratch::new()?;
        let mut sandbox =
            Sandbox::choose(options.sandbox, options.allow_network, project, &scratch, say)?;
        let mut launch = Launch::new(project, command, runtimes, &scratch)?;
        let mut survey = Survey::take(project, &catalog, &mut launch, output)?;
        let outputs = survey.outputs(&project.root, &launch.folders.cache.join("outputs.json"));
        if !sandbox.hide(outputs.iter().map(|(path, _)| path.clone())) {
            survey.doubt_the_makers_of(&outputs);
        }
        let chosen = scope.functions(project, &catalog, &survey);
        let mutants = verdicts::mutants(&catalog, &survey, &chosen);
        let rankings = Rankings::new(&catalog, &survey);
        let jobs = options.jobs.or(available_parallelism().ok()).map_or(1, usize::from);
        let results = catching_signals(|stop| {
            let progress = Progress::start(&mutants, say);
            let workers = (0..jobs.min(mutants.len()))
                .map(|_| Workers::new(&survey, &sandbox, &scratch, jobs, stop));
            judge_all(&mutants, &survey, &rankings, workers.collect(), &|| progress.advance())
        })??;
        mutation.judgements =
            verdicts::judgements(&catalog, &survey, &rankings, &chosen, &mutants, &results.fates);
        trace.add_tests(survey.tests_for_the_report());
        trace.unobserved = verdicts::left_out(&results, &survey);
        if results.was_interrupted {
            failure = Some("was interrupted".to_owned());
        } else {
            verdicts::require_one(&mutation, &survey, &trace.unobserved)?;
        }
    }
    trace.unobserved.extend(catalog.unreadable(|path| scope.may_hold(path)));
    trace.mutation = Some(mutation);
    let mut run = Run { command: command.to_vec(), failure, model: catalog.into_model(), trace };
    run.hide_secrets();
    Ok(run)
}
