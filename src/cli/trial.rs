//! `greenrot trial`

use std::ffi::OsString;
use std::fmt::Write;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use greenrot_generate::Progress;
use greenrot_generate::settings::{Budget, Criteria, Framework, Settings};
use greenrot_generate::trial::experiment::{Experiment, Shard};
use greenrot_generate::trial::revision::{Repository, Version};
use greenrot_generate::trial::table::Table;
use greenrot_generate::trial::{Trial, Verdict, faults, try_suite};
use greenrot_harness::display::{count, printable};
use greenrot_jvm::classpath;

use super::console::{self, Exit, print};
use super::generate::{Format, SharedArguments, print_json};

const WITH_FAULTS: &str = "With --faults";
const MOST_SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("fixed-version").args(["fixed", "fixed_rev", "faults"]).required(true))]
#[command(group = clap::ArgGroup::new("faulty-version").args(["faulty", "faulty_rev", "faults"]).required(true))]
pub struct Arguments {
    /// The folder of JUnit 4 or 5 sources to try
    #[arg(long, value_name = "DIR", required_unless_present = "faults", conflicts_with = "faults")]
    tests: Option<PathBuf>,
    /// The classpath of the fixed version
    #[arg(long, value_name = "CP")]
    fixed: Option<OsString>,
    /// The classpath of the faulty version
    #[arg(long, value_name = "CP")]
    faulty: Option<OsString>,
    /// The fixed version, as a git revision
    #[arg(long, value_name = "REV")]
    fixed_rev: Option<String>,
    /// The faulty version, as a git revision
    #[arg(long, value_name = "REV")]
    faulty_rev: Option<String>,
    /// The project that revisions are of
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// Compile this folder of each revision with javac, in place of running Maven or Gradle
    #[arg(long, value_name = "DIR")]
    sources: Vec<PathBuf>,
    /// Libraries that both versions need
    #[arg(long, value_name = "CP")]
    classpath: Option<OsString>,
    #[command(flatten)]
    shared: SharedArguments,
    /// Generate suites for each fault in this file, try them, and show how often they detect it
    #[arg(long, value_name = "CSV", help_heading = WITH_FAULTS)]
    faults: Option<PathBuf>,
    /// A set of criteria; repeat it for more columns
    #[arg(long, value_name = "A,B", default_value = "all", conflicts_with = "tests", help_heading = WITH_FAULTS)]
    criteria: Vec<Criteria>,
    /// The budgets for each class
    #[arg(long, value_delimiter = ',', default_value = "60s", conflicts_with = "tests", help_heading = WITH_FAULTS)]
    budget: Vec<Budget>,
    /// Run with each seed from 1 to N
    #[arg(long, value_name = "N", default_value = "1", conflicts_with = "tests", help_heading = WITH_FAULTS)]
    seeds: NonZeroU64,
    /// Seed each search from these tests or resources, as they are in the faulty commit
    #[arg(long, value_name = "PATH", conflicts_with = "tests", help_heading = WITH_FAULTS)]
    seed_from: Vec<PathBuf>,
    /// Where suites and results are kept; runs that are there are not repeated
    #[arg(long, value_name = "DIR", default_value = "trial-results", conflicts_with = "tests", help_heading = WITH_FAULTS)]
    results: PathBuf,
    /// Do only this share of the runs
    #[arg(long, value_name = "K/N", default_value = "1/1", conflicts_with = "tests", help_heading = WITH_FAULTS)]
    shard: Shard,
    /// Run nothing; show the table of the results that are there
    #[arg(long, conflicts_with = "tests", help_heading = WITH_FAULTS)]
    table_only: bool,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let here = dunce::canonicalize(".")?;
    let libraries =
        arguments.classpath.as_ref().map(|text| classpath::parse(text, &here)).transpose()?;
    let folder = dunce::canonicalize(&arguments.repo);
    let repository = Repository {
        folder: folder
            .with_context(|| format!("there is no folder `{}`", arguments.repo.display()))?,
        sources: arguments.sources.clone(),
        libraries: libraries.unwrap_or_default(),
    };
    match (&arguments.tests, &arguments.faults) {
        (Some(tests), _) => one_suite(&arguments, tests, &repository, &here),
        (None, faults) => {
            experiment(&arguments, faults.as_ref().context("give --tests or --faults")?, repository)
        }
    }
}

fn one_suite(
    arguments: &Arguments,
    tests: &Path,
    repository: &Repository,
    here: &Path,
) -> Result<Exit> {
    ensure!(tests.exists(), "there is no folder `{}`", tests.display());
    let sandbox = arguments.shared.sandbox()?;
    let version = |given: &Option<OsString>, revision: &Option<String>| -> Result<Version> {
        let Some(revision) = revision else {
            let own = classpath::parse(given.as_deref().unwrap_or_default(), here)?;
            return Ok([own, repository.libraries.clone()].concat().into());
        };
        console::progress(&format!("building {revision}"));
        repository.build(&sandbox, revision)
    };
    let fixed = version(&arguments.fixed, &arguments.fixed_rev)?;
    let faulty = version(&arguments.faulty, &arguments.faulty_rev)?;
    let trial = try_suite(&sandbox, tests, &fixed.classpath, &faulty.classpath, here)?;
    match arguments.shared.format {
        Format::Json => print_json(&trial)?,
        Format::Text => print(&printable(&summary(&trial)))?,
    }
    Ok(Exit::Clean)
}

fn summary(trial: &Trial) -> String {
    let mut text = String::new();
    for (verdict, tests) in &trial.counts {
        let heading = match verdict {
            Verdict::Detects => "detecting the fault",
            Verdict::Passes => "passing on both versions",
            Verdict::DoesNotCompile => {
                "not compiling against the faulty version, which is no detection"
            }
            Verdict::DoesNotLink => "not linking against the faulty version, which is no detection",
            Verdict::Unstable => "not giving the same result each time",
            Verdict::Skipped => "skipped",
            Verdict::FailsOnFixed => "failing on the fixed version",
            Verdict::DoesNotCompileOnFixed => "not compiling against the fixed version",
        };
        let _ = writeln!(text, "{} {heading}", count(*tests, "test"));
        if matches!(verdict, Verdict::Passes | Verdict::Skipped) {
            continue;
        }
        for test in trial.tests.iter().filter(|test| test.verdict == *verdict).take(MOST_SHOWN) {
            let how =
                test.how.and_then(|how| Some(serde_json::to_value(how).ok()?.as_str()?.to_owned()));
            let message = test.message.as_ref().and_then(|it| it.lines().next()).map(str::to_owned);
            let detail: Vec<String> = how.into_iter().chain(message).collect();
            let _ = writeln!(text, "  {}\n    {}", test.id, detail.join(": "));
        }
        if *tests > MOST_SHOWN {
            let _ =
                writeln!(text, "  and {} more; --format json lists them all", tests - MOST_SHOWN);
        }
    }
    text + if trial.detected {
        "\nThe fault is detected.\n"
    } else {
        "\nThe fault is not detected.\n"
    }
}

fn distinct<T: PartialEq>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().enumerate().filter(|(at, item)| !items[..*at].contains(item)).map(|(_, item)| item)
}

fn experiment(arguments: &Arguments, csv: &Path, repository: Repository) -> Result<Exit> {
    let mut settings = Vec::new();
    for budget in distinct(&arguments.budget) {
        for criteria in distinct(&arguments.criteria) {
            settings.extend((1..=arguments.seeds.get()).map(|seed| Settings {
                criteria: criteria.clone(),
                algorithm: arguments.shared.algorithm,
                budget: *budget,
                seed,
                framework: Framework::Junit5,
                workers: arguments.shared.workers(),
                runs: Settings::USUAL_RUNS,
                is_exhaustive: arguments.shared.exhaustive,
            }));
        }
    }
    let (faults, base) = (faults::read(csv)?, std::path::absolute(csv)?.with_file_name(""));
    let (results, seed_from) = (arguments.results.clone(), arguments.seed_from.clone());
    let experiment = Experiment { faults, settings, repository, base, results, seed_from };
    if !arguments.table_only {
        let (sandbox, progress) = (arguments.shared.sandbox()?, Progress::start()?);
        experiment.run(&sandbox, arguments.shard, &progress, |fault, settings, record| {
            let Settings { criteria, budget, seed, .. } = settings;
            let run = format!("fault {} ({criteria}, {budget}, seed {seed})", fault.id);
            match &record.problem {
                Some(problem) => console::warn(&format!("{run}: {problem}")),
                None if record.is_detection() => console::progress(&format!("{run}: detected")),
                None => console::progress(&format!("{run}: not detected")),
            }
        })?;
        if progress.is_interrupted() {
            console::warn("interrupted; the same command goes on from here");
        }
    }
    let table = Table::of(&experiment)?;
    match arguments.shared.format {
        Format::Json => print_json(&table)?,
        Format::Text => print(&printable(&table.text()))?,
    }
    let runs: usize = experiment.faults.len() * experiment.settings.len() - table.runs_missing;
    ensure!(runs == 0 || table.runs_without_suite < runs, "no run gave a suite");
    Ok(Exit::Clean)
}
