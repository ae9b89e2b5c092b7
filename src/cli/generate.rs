//! `greenrot generate`

use std::ffi::OsString;
use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::output::print;
use super::{Exit, say};
use crate::files::write_atomically;
use crate::generate::build::{Build, Module};
use crate::generate::settings::{Algorithm, Budget, Criteria, Framework, Settings, name_of};
use crate::generate::{Generated, Jdk, Progress, Subject, classpath, generate, resolve, test_file};
use crate::report::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// Classes or packages, by their full names
    #[arg(required = true, value_name = "CLASS")]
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
    /// method-no-exception, output and weak-mutation
    #[arg(long, value_name = "A,B", default_value = "all")]
    criteria: Criteria,
    /// The JUnit to write for [default: the one on the classpath, or junit5]
    #[arg(long)]
    framework: Option<Framework>,
    /// Replace test files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    shared: SharedArguments,
}

/// What `generate` and `trial` have in common.
#[derive(clap::Args)]
pub struct SharedArguments {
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
    pub fn jdk(&self) -> Result<Jdk> {
        Jdk::find(!self.no_guard)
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

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[derive(Serialize)]
struct Entry {
    /// None if nothing was written.
    file: Option<PathBuf>,
    #[serde(flatten)]
    generated: Generated,
}

struct Task<'a> {
    class: String,
    module: &'a Module,
    file: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let (jdk, here) = (arguments.shared.jdk()?, dunce::canonicalize(".")?);
    let modules = modules(&arguments, &jdk, &here)?;
    let tasks = tasks(&arguments, &jdk, &modules, &here)?;
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let progress = Progress::start()?;
    let (mut entries, mut failures) = (Vec::new(), Vec::new());
    for task in tasks.iter().take_while(|_| !progress.is_interrupted()) {
        match write_tests(&arguments, &jdk, task, seed, &progress) {
            Ok(entry) if arguments.shared.format == Format::Json => entries.push(entry),
            Ok(entry) => {
                print(&printable(&summary(&entry, seed)))?;
                entries.push(entry);
            }
            // One class of a package must not cost the others their tests.
            Err(error) if tasks.len() > 1 => {
                say("error", AnsiColor::Red, &format!("{error:#}"));
                failures
                    .push(serde_json::json!({"class": task.class, "error": format!("{error:#}")}));
            }
            Err(error) => return Err(error),
        }
    }
    let interrupted = progress.is_interrupted();
    if interrupted {
        say(
            "warning",
            AnsiColor::Yellow,
            "interrupted; these are the tests that were found until then",
        );
    }
    if arguments.shared.format == Format::Json {
        print_json(&serde_json::json!({
            "seed": seed, "interrupted": interrupted, "classes": entries, "failures": failures,
        }))?;
    }
    ensure!(entries.iter().any(|entry| entry.file.is_some()), "no test was written");
    Ok(if failures.is_empty() { Exit::Clean } else { Exit::Trouble })
}

fn modules(arguments: &Arguments, jdk: &Jdk, here: &Path) -> Result<Vec<Module>> {
    if let Some(given) = &arguments.classpath {
        let (outputs, tests) = (classpath::parse(given, here)?, here.join("generated-tests"));
        return Ok(vec![Module { folder: here.to_owned(), tests, outputs, libraries: Vec::new() }]);
    }
    let build = Build::find(here, None).context(
        "this is no Maven or Gradle project; name the compiled classes with --classpath",
    )?;
    say("greenrot", AnsiColor::Green, &format!("compiling the project with {}", build.tool_name()));
    let modules = build.compile(jdk)?;
    let has_junit = |module: &Module| classpath::framework_in(&module.libraries).is_some();
    if !modules.iter().any(has_junit) {
        say(
            "warning",
            AnsiColor::Yellow,
            "the project does not depend on JUnit 4 or 5; the tests will need it",
        );
    }
    Ok(modules)
}

/// Finds every mistake that can be found before the first search.
fn tasks<'a>(
    arguments: &Arguments,
    jdk: &Jdk,
    modules: &'a [Module],
    here: &Path,
) -> Result<Vec<Task<'a>>> {
    let outputs = modules.iter().flat_map(|module| &module.outputs);
    let outputs: Vec<PathBuf> = outputs.filter(|output| output.exists()).cloned().collect();
    let mut tasks = Vec::new();
    for class in resolve(jdk, &outputs, &arguments.classes)? {
        let module =
            modules.iter().find(|it| it.outputs.contains(&class.entry)).unwrap_or(&modules[0]);
        let folder = arguments
            .out
            .as_deref()
            .unwrap_or(module.tests.strip_prefix(here).unwrap_or(&module.tests));
        let file = folder.join(test_file(&class.name));
        ensure_free(&file, arguments.force)?;
        tasks.push(Task { class: class.name, module, file });
    }
    Ok(tasks)
}

fn ensure_free(file: &Path, force: bool) -> Result<()> {
    if let Some(obstacle) = file.ancestors().skip(1).find(|folder| folder.is_file()) {
        bail!("cannot write `{}`: `{}` is a file", file.display(), obstacle.display());
    }
    let is_taken = file.symlink_metadata().is_ok();
    ensure!(
        force || !is_taken,
        "`{}` exists; --force replaces it, and --out writes elsewhere",
        file.display()
    );
    Ok(())
}

fn write_tests(
    arguments: &Arguments,
    jdk: &Jdk,
    task: &Task,
    seed: u64,
    progress: &Progress,
) -> Result<Entry> {
    let classpath = task.module.classpath();
    let framework = arguments.framework.or_else(|| classpath::framework_in(&classpath));
    let settings = Settings {
        criteria: arguments.criteria.clone(),
        algorithm: arguments.shared.algorithm,
        budget: arguments.budget,
        seed,
        framework: framework.unwrap_or(Framework::Junit5),
        workers: arguments.shared.workers(),
    };
    let subject =
        Subject { class: &task.class, classpath: &classpath, folder: &task.module.folder };
    let generated = generate(jdk, &subject, &settings, progress)?;
    let Some(source) = &generated.source else {
        return Ok(Entry { file: None, generated });
    };
    ensure_free(&task.file, arguments.force)?;
    if let Some(folder) = task.file.parent() {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make `{}`", folder.display()))?;
    }
    write_atomically(&task.file, source.as_bytes())?;
    Ok(Entry { file: Some(task.file.clone()), generated })
}

fn summary(Entry { file, generated }: &Entry, seed: u64) -> String {
    let Generated { class, tests, dropped, evaluations, search_seconds, .. } = generated;
    let mut text = match file {
        Some(file) => format!("{class}: wrote {} to {}\n", counted(*tests, "test"), file.display()),
        None if dropped.not_compiling + dropped.unstable > 0 => {
            format!("{class}: no test is left\n")
        }
        None => format!("{class}: no call that a test can make reached its code and ended well\n"),
    };
    for goals in &generated.goals {
        let (name, covered, total) = (name_of(&goals.criterion), goals.covered, goals.total);
        let _ = match (covered * 100).checked_div(total).filter(|_| name != "exception") {
            Some(percent) => {
                writeln!(text, "  {name:<19} {covered:>5} of {total:<5} {percent:>3}%")
            }
            None => writeln!(text, "  {name:<19} {covered:>5}"),
        };
    }
    let _ =
        writeln!(text, "  searched {evaluations} tests in {search_seconds:.1} s, with seed {seed}");
    let causes = generated.discarded.iter().map(|(cause, count)| format!("{count} {cause}"));
    if !generated.discarded.is_empty() {
        let _ = writeln!(text, "  not used: {}", causes.collect::<Vec<_>>().join(", "));
    }
    let _ = writeln!(
        text,
        "  dropped: {} not compiling, {} unstable",
        dropped.not_compiling, dropped.unstable
    );
    if generated.tests_changing_static_state > 0 {
        let changers = generated.tests_changing_static_state;
        let _ =
            writeln!(text, "  changing static state, and marked so: {}", counted(changers, "test"));
    }
    text
}
