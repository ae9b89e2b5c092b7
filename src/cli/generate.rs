//! `greenrot generate`

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use greenrot_generate::settings::{Algorithm, Budget, Criteria, Framework, Settings};
use greenrot_generate::summary::summary;
use greenrot_generate::trial::revision::{Repository, Version};
use greenrot_generate::{
    Context as Seeds, Conventions, ExistingTests, Generated, Progress, Sandbox, Subject, generate,
    output, resolve, suite_name, test_file,
};
use greenrot_harness::display::printable;
use greenrot_jvm::build::{Build, Module, Sources};
use greenrot_jvm::classpath;
use serde::Serialize;

use super::console::{self, Exit, print};

#[derive(clap::Args)]
pub struct Arguments {
    /// Classes or packages, by their full names [default with --against: those that have changed]
    #[arg(required_unless_present = "against", value_name = "CLASS")]
    classes: Vec<String>,
    /// The compiled classes and their libraries [default: ask Maven or Gradle]
    #[arg(long, value_name = "CP")]
    classpath: Option<OsString>,
    /// The folder of test sources to write to [default: the project's, or generated-tests]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How long to search for each class: a time, or a count such as 50000evals
    #[arg(long, default_value = "60s")]
    budget: Budget,
    /// With a budget in evaluations, the same seed gives the same tests [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// What to cover: all, or some of branch, direct-branch, line, exception, method,
    /// method-no-exception, output, weak-mutation, mcdc, boundary, special-value, pattern,
    /// entry-point, result and contract
    #[arg(long, value_name = "A,B", default_value = "all")]
    criteria: Criteria,
    /// The JUnit to write for [default: the one on the classpath, or junit5]
    #[arg(long)]
    framework: Option<Framework>,
    /// Take literals, types and sequences of calls from these tests or resources
    #[arg(long, value_name = "PATH")]
    seed_from: Vec<PathBuf>,
    /// Search for tests that tell the working tree from this git revision, and show each change
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// Compile this folder of that revision with javac, in place of running Maven or Gradle
    #[arg(long, value_name = "DIR", requires = "against")]
    sources: Vec<PathBuf>,
    /// How many times each test must pass, in a fresh JVM, before it is written
    #[arg(long, value_name = "N", default_value_t = Settings::USUAL_RUNS)]
    runs: u64,
    /// Write a small suite for the whole class, whatever the project's tests check already
    #[arg(long, conflicts_with_all = ["exhaustive", "against"])]
    ignore_existing_tests: bool,
    /// Replace test files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    shared: SharedArguments,
}

/// What `generate` and `trial` have in common.
#[derive(clap::Args)]
pub struct SharedArguments {
    /// Write a test for every goal, not only the few that add something; needs nothing but JUnit
    #[arg(long)]
    pub exhaustive: bool,
    /// How to search
    #[arg(long, default_value = "dynamosa")]
    pub algorithm: Algorithm,
    /// How many JVMs run tests [default: one for each core]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroUsize>,
    /// Let the code under test change any file, use the network and start processes
    #[arg(long)]
    no_guard: bool,
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: Format,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

impl SharedArguments {
    pub fn sandbox(&self) -> Result<Sandbox> {
        Sandbox::new(!self.no_guard)
    }

    pub fn workers(&self) -> usize {
        self.workers.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }
}

pub fn print_json(report: &impl Serialize) -> Result<()> {
    let mut report = serde_json::to_value(report)?;
    report["schema"] = 1.into();
    print(&format!("{report:#}\n"))
}

#[derive(Serialize)]
struct Entry {
    /// None if nothing was written.
    file: Option<PathBuf>,
    #[serde(flatten)]
    generated: Generated,
}

/// What every class's search starts from.
struct Given {
    context: Seeds,
    earlier: Option<Version>,
}

struct Task<'a> {
    class: String,
    /// The folder or jar that holds the class.
    entry: PathBuf,
    module: &'a Module,
    file: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let (sandbox, here) = (arguments.shared.sandbox()?, dunce::canonicalize(".")?);
    let context = Seeds::read(&arguments.seed_from)?;
    let mut repository = Repository {
        folder: here.clone(),
        sources: arguments.sources.clone(),
        libraries: Vec::new(),
    };
    let changed = arguments
        .against
        .as_ref()
        .map(|revision| repository.changed_sources(revision))
        .transpose()?;
    let modules = modules(&arguments, &here)?;
    let names = match changed.filter(|_| arguments.classes.is_empty()) {
        Some(sources) => {
            sources.iter().filter_map(|it| classpath::class_of(it, &modules)).collect()
        }
        None => arguments.classes.clone(),
    };
    let tasks = tasks(&arguments, &names, &sandbox, &modules, &here)?;
    let earlier = match &arguments.against {
        Some(revision) if tasks.is_empty() => {
            console::progress(&format!("no class differs from {revision}"));
            None
        }
        Some(revision) => {
            console::progress(&format!("building {revision}"));
            repository.libraries = classpath::jars_beside(
                &modules,
                &tasks.iter().map(|it| &it.entry).collect::<Vec<_>>(),
            );
            Some(repository.build(&sandbox, revision)?)
        }
        None => None,
    };
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let given = Given { context, earlier };
    let progress = Progress::start()?;
    let (mut entries, mut failures) = (Vec::new(), Vec::new());
    let mut conventions = BTreeMap::new();
    for task in tasks.iter().take_while(|_| !progress.is_interrupted()) {
        let module = task.module;
        let settings = settings(&arguments, module, seed);
        let conventions = conventions.entry(&module.folder).or_insert_with(|| {
            Conventions::read(&module.tests, &module.sources, &module.classpath())
        });
        match write_tests(&arguments, &sandbox, task, (&given, &settings, conventions), &progress) {
            Ok(entry) if arguments.shared.format == Format::Json => entries.push(entry),
            Ok(entry) => {
                print(&printable(&summary(&entry.generated, entry.file.as_deref(), &settings)))?;
                entries.push(entry);
            }
            // If one class fails, the other classes still get their tests.
            Err(error) if tasks.len() > 1 => {
                console::error(&format!("{error:#}"));
                failures
                    .push(serde_json::json!({"class": task.class, "error": format!("{error:#}")}));
            }
            Err(error) => return Err(error),
        }
    }
    let interrupted = progress.is_interrupted();
    if interrupted {
        console::warn("interrupted; these are the tests that were found until then");
    }
    if arguments.shared.format == Format::Json {
        print_json(&serde_json::json!({
            "seed": seed, "interrupted": interrupted, "classes": entries, "failures": failures,
        }))?;
    }
    let is_done = |entry: &Entry| {
        entry.file.is_some() || !interrupted && entry.generated.has_nothing_to_add()
    };
    ensure!(entries.iter().any(is_done) || arguments.against.is_some(), "no test was written");
    Ok(if failures.is_empty() { Exit::Clean } else { Exit::Trouble })
}

fn modules(arguments: &Arguments, here: &Path) -> Result<Vec<Module>> {
    if let Some(given) = &arguments.classpath {
        let (outputs, tests) = (classpath::parse(given, here)?, here.join("generated-tests"));
        return Ok(vec![Module { folder: here.to_owned(), tests, outputs, ..Module::default() }]);
    }
    let build = Build::find(here, None).context(
        "this is no Maven or Gradle project; name the compiled classes with --classpath",
    )?;
    console::progress(&format!("compiling the project with {}", build.tool.name()));
    let fills_gaps = !arguments.shared.exhaustive
        && !arguments.ignore_existing_tests
        && arguments.against.is_none();
    let modules = match fills_gaps.then(|| build.compile(Sources::MainAndTests)) {
        Some(Ok(modules)) => modules,
        Some(Err(error)) => {
            let modules = build.compile(Sources::Main)?;
            console::warn(&format!("the existing tests are ignored, because {error:#}"));
            modules
        }
        None => build.compile(Sources::Main)?,
    };
    let has_junit = |module: &Module| Framework::on_classpath(&module.libraries).is_some();
    if !modules.iter().any(has_junit) {
        console::warn("the project does not depend on JUnit 4 or 5; the tests will need it");
    }
    Ok(modules)
}

/// Plans a task for each class, so that a bad name or output path fails before any search starts.
fn tasks<'a>(
    arguments: &Arguments,
    names: &[String],
    sandbox: &Sandbox,
    modules: &'a [Module],
    here: &Path,
) -> Result<Vec<Task<'a>>> {
    let outputs = modules.iter().flat_map(|module| &module.outputs);
    let outputs: Vec<PathBuf> = outputs.filter(|output| output.exists()).cloned().collect();
    let mut tasks = Vec::new();
    for class in resolve(sandbox, &outputs, names)? {
        let module =
            modules.iter().find(|it| it.outputs.contains(&class.entry)).unwrap_or(&modules[0]);
        let folder = arguments
            .out
            .as_deref()
            .unwrap_or(module.tests.strip_prefix(here).unwrap_or(&module.tests));
        let file = folder.join(test_file(&suite_name(&class.name, arguments.against.is_some())));
        output::ensure_writable(&file, arguments.force)?;
        tasks.push(Task { class: class.name, entry: class.entry, module, file });
    }
    Ok(tasks)
}

fn settings(arguments: &Arguments, module: &Module, seed: u64) -> Settings {
    let framework = arguments.framework.or_else(|| Framework::on_classpath(&module.classpath()));
    Settings {
        criteria: arguments.criteria.clone(),
        algorithm: arguments.shared.algorithm,
        budget: arguments.budget,
        seed,
        framework: framework.unwrap_or(Framework::Junit5),
        workers: arguments.shared.workers(),
        runs: arguments.runs,
        is_exhaustive: arguments.shared.exhaustive,
    }
}

fn write_tests(
    arguments: &Arguments,
    sandbox: &Sandbox,
    task: &Task,
    (Given { context, earlier }, settings, conventions): (&Given, &Settings, &Conventions),
    progress: &Progress,
) -> Result<Entry> {
    let (module, classpath) = (task.module, task.module.classpath());
    let earlier_suite = module.tests.join(test_file(&suite_name(&task.class, false)));
    let place = |file: &Path| dunce::canonicalize(file).ok();
    let keeps_suite = earlier_suite.exists() && place(&earlier_suite) != place(&task.file);
    let subject = Subject {
        class: &task.class,
        classpath: &classpath,
        folder: &module.folder,
        context,
        earlier: earlier.as_ref().map(|it| &it.classpath[..]),
        existing: ExistingTests { folders: &module.test_outputs, keeps_suite },
        conventions,
    };
    let generated = generate(sandbox, &subject, settings, progress)?;
    let Some(source) = &generated.source else {
        return Ok(Entry { file: None, generated });
    };
    output::write(&task.file, source, arguments.force)?;
    Ok(Entry { file: Some(task.file.clone()), generated })
}
