//! The command that runs a Python project's tests.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use greenrot_harness::process::{Launch, program_name};
use greenrot_harness::project::Project;

use crate::conventions::Conventions;
use crate::front_end::{PlannedFile, ancestors};

pub const TOOLS: [&str; 12] = [
    "python", "python3", "pytest", "py.test", "coverage", "tox", "nox", "uv", "poetry", "pdm",
    "hatch", "pipenv",
];

/// Environment managers, each with the file that shows that a project uses it.
/// Without `--frozen`, uv may rewrite the lock file.
const MANAGERS: [(&str, &[&str]); 4] = [
    ("uv.lock", &["uv", "run", "--frozen", "python"]),
    ("poetry.lock", &["poetry", "run", "python"]),
    ("pdm.lock", &["pdm", "run", "python"]),
    ("Pipfile", &["pipenv", "run", "python"]),
];

const BIN: &str = if cfg!(windows) { "Scripts" } else { "bin" };

pub fn is_python_tool(command: &[String]) -> bool {
    let name = program_name(command);
    TOOLS.contains(&name) || name.starts_with("python") || name.starts_with("pypy")
}

pub fn usual(project: &Project) -> Option<Vec<String>> {
    let conventions = Conventions::of(project);
    let is_test_file =
        |path: &&String| path.ends_with(".py") && conventions.is_named_like_a_test_file(path);
    let test_files: Vec<_> = project.files.iter().filter(is_test_file).collect();
    if test_files.is_empty() && !conventions.configures_pytest {
        return None;
    }
    let mut command = interpreter(project);
    let wants_pytest =
        conventions.configures_pytest || project.files.iter().any(|it| it.ends_with("conftest.py"));
    let arguments = if project.has("manage.py") && !wants_pytest {
        vec!["manage.py", "test"]
    } else if wants_pytest || has_pytest(project, &command) {
        vec!["-m", "pytest"]
    } else {
        // unittest's discovery does not enter a folder that is not a package.
        let tops = || {
            test_files.iter().filter_map(|path| ancestors(path).filter(|it| !it.is_empty()).last())
        };
        let top = tops().find(|top| top.starts_with("test")).or(tops().next());
        let start = top.filter(|top| !project.has(&format!("{top}/__init__.py")));
        ["-m", "unittest", "discover"]
            .into_iter()
            .chain(start.into_iter().flat_map(|it| ["-s", it]))
            .collect()
    };
    command.extend(arguments.into_iter().map(String::from));
    Some(command)
}

/// Lets `greenrot check -- pytest` work where pytest is only in an environment that is not active.
pub fn reach_into_environment(project: &Project, launch: &mut Launch) -> Result<()> {
    let (Some(program), Some(environment)) = (launch.command.first(), own_environment(project))
    else {
        return Ok(());
    };
    let bin = project.root.join(environment).join(BIN);
    let finds = |path: Option<OsString>| which::which_in(program, path, &project.root).is_ok();
    if !finds(launch.var("PATH")) && finds(Some(bin.clone().into())) {
        launch.prepend_path("PATH", &bin)?;
    }
    Ok(())
}

/// The interpreter and options of a script that starts Python with `-E` or `-I`, as pipx's do.
pub fn isolating_interpreter(script: &Path) -> Option<Vec<String>> {
    let head = BufReader::new(std::fs::File::open(script).ok()?.take(1024)).lines().next()?.ok()?;
    let words: Vec<_> = head.strip_prefix("#!")?.split_whitespace().map(String::from).collect();
    let isolates = |word: &String| word.starts_with('-') && word.contains(['E', 'I']);
    (is_python_tool(&words) && words.iter().any(isolates)).then_some(words)
}

/// The likely cause, in case no test was observed.
pub fn why_no_tests(words: &[String], files: &[PlannedFile], probe_started: bool) -> String {
    let options = || words.iter().skip(1).take_while(|word| word.starts_with('-') && *word != "-m");
    let script = words
        .get(1)
        .filter(|word| files.iter().any(|file| file.holds_tests && word.ends_with(&file.path)));
    if !files.iter().any(|file| file.holds_tests) {
        "Python: no file in the project holds a test; ignored and hidden files are left out"
            .to_owned()
    } else if words[0].contains("python")
        && options().any(|it| {
            !it.starts_with("--") && !it.starts_with("-W") && it.contains(['I', 'E', 'S'])
        })
    {
        "Python: -I, -E and -S keep the probe out; run without them".to_owned()
    } else if let Some(script) = script.filter(|_| words[0].contains("python")) {
        format!(
            "Python: a file that runs as a script cannot be watched; try `python -m unittest {script}`"
        )
    } else if probe_started {
        "Python: the probe was in place; the runner's output says what it ran".to_owned()
    } else {
        "Python: the probe saw no test code run; it needs pytest or unittest, Python 3.8 or later, \
         and a command that keeps PYTHONPATH"
            .to_owned()
    }
}

/// The command that starts the project's Python.
fn interpreter(project: &Project) -> Vec<String> {
    let active = std::env::var_os("VIRTUAL_ENV").and_then(|it| dunce::canonicalize(it).ok());
    let active_inside =
        active.as_ref().and_then(|it| it.strip_prefix(&project.root).ok()).map(Path::to_owned);
    if let Some(environment) = active_inside.or_else(|| own_environment(project)) {
        return vec![environment.join(BIN).join("python").to_string_lossy().into_owned()];
    }
    let is_installed = |tool: &str| which::which(tool).is_ok();
    match MANAGERS
        .iter()
        .find(|(mark, words)| active.is_none() && project.has(mark) && is_installed(words[0]))
    {
        Some((_, words)) => words.iter().copied().map(String::from).collect(),
        None => vec![if is_installed("python") { "python" } else { "python3" }.to_owned()],
    }
}

/// A virtual environment directly in the project's folder.
fn own_environment(project: &Project) -> Option<PathBuf> {
    let entries = std::fs::read_dir(&project.root).ok()?.flatten();
    let environments = entries.filter(|entry| entry.path().join("pyvenv.cfg").is_file());
    let names = environments.map(|entry| entry.file_name());
    names.min_by_key(|name| (name != ".venv", name != "venv", name.clone())).map(PathBuf::from)
}

fn has_pytest(project: &Project, interpreter: &[String]) -> bool {
    // Look for the `pytest` script first, as starting an interpreter is slow next to a short suite.
    let program = project.root.join(&interpreter[0]);
    if program.is_file() && program.with_file_name("pytest").is_file() {
        return true;
    }
    let mut command =
        Command::new(if program.is_file() { program.as_os_str() } else { interpreter[0].as_ref() });
    let question = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('pytest'))";
    command.args(&interpreter[1..]).args(["-c", question]).current_dir(&project.root);
    let answer = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    answer.is_ok_and(|status| status.success())
}
