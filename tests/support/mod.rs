//! Runs the real binary on throw-away copies of small projects.
//!
//! A sample project marks each finding with `expect: KIND REASON LEVEL` in a comment: on the line
//! of the site, or of the test's name where the finding has no site.

#![allow(dead_code, reason = "each test binary uses a part of this")]

mod git;
pub mod gradle;
pub mod jdk;
mod lint;
pub mod python;
pub mod soundness;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

const NOT_SOURCES: [&str; 6] = ["node_modules", ".venv", ".tox", ".nox", "target", "build"];

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A tool that a script in `tests/setup` installs.
pub fn tool(path: &str) -> PathBuf {
    let tools = std::env::var_os("GREENROT_TEST_TOOLS");
    let tool = tools.map_or(repository().join("target/test-tools"), PathBuf::from).join(path);
    assert!(tool.exists(), "{} is missing: `scripts/test` installs it", tool.display());
    tool
}

/// The seeds of a test with random input: the first few, or a range from `GREENROT_TEST_SEEDS`.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("GREENROT_TEST_SEEDS") else { return 0..usual };
    let (start, end) = range.split_once("..").expect("GREENROT_TEST_SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

pub struct Project {
    pub root: PathBuf,
    /// What `GREENROT_STATE_DIR` is for its commands. All projects share one, as a user's do.
    pub state_dir: PathBuf,
    _temporary: tempfile::TempDir,
    _state: Removal,
}

struct Removal(PathBuf);

impl Drop for Removal {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

fn state_name(root: &Path) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes()))
}

impl Project {
    pub fn empty() -> Self {
        Self::named("project")
    }

    pub fn named(folder: &str) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let root = temporary.path().canonicalize().unwrap().join(folder);
        fs::create_dir(&root).unwrap();
        let state_dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("state");
        let state = Removal(state_dir.join(state_name(&root)));
        Self { root, state_dir, _temporary: temporary, _state: state }
    }

    /// A copy of `tests/projects/NAME`.
    pub fn sample(name: &str) -> Self {
        Self::empty().with_sample(name)
    }

    pub fn with_sample(self, name: &str) -> Self {
        self.with_copy_of(&repository().join("tests/projects").join(name), "")
    }

    /// Copies a folder into one of the project's.
    pub fn with_copy_of(self, source: &Path, folder: &str) -> Self {
        for path in files_in(source) {
            let copy = self.root.join(folder).join(&path);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(source.join(&path), copy).unwrap();
        }
        self
    }

    /// An image for the shim in `tests/pharo/gst`, which holds the Tonel files as they are now.
    pub fn with_pharo_image(self, name: &str) -> Self {
        let files = self.files().into_iter().filter(|path| path.ends_with(".st"));
        let image: String = files.map(|path| self.read(&path)).collect();
        self.with(name, image)
    }

    pub fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// An executable shell script.
    pub fn with_script(self, path: &str, script: &str) -> Self {
        self.write(path, format!("#!/bin/sh\n{script}\n"));
        run(self.command("chmod").args(["+x", path])).assert_code(0);
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "no {old:?} in {path}");
        self.write(path, self.read(path).replace(old, new));
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// A path in the folder that holds its last run and caches, such as `last-run.json`.
    pub fn state(&self, path: &str) -> PathBuf {
        self.state_dir.join(state_name(&self.root)).join(path)
    }

    pub fn last_run(&self) -> String {
        fs::read_to_string(self.state("last-run.json")).unwrap()
    }

    pub fn set_last_run(&self, run: impl AsRef<[u8]>) {
        fs::create_dir_all(self.state("")).unwrap();
        fs::write(self.state("last-run.json"), run).unwrap();
    }

    /// Its files, but for what builds write.
    pub fn files(&self) -> Vec<String> {
        files_in(&self.root)
    }

    /// Any program, set to run in the project as on a user's machine.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null());
        command.env("GREENROT_STATE_DIR", &self.state_dir);
        for name in [
            "PYTHONDONTWRITEBYTECODE",
            "VIRTUAL_ENV",
            "CONDA_PREFIX",
            "NODE_OPTIONS",
            "CI",
            "NO_COLOR",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(name);
        }
        // A shell's background job ignores Ctrl-C, and so would all that the tests start.
        #[cfg(unix)]
        // SAFETY: `signal` is safe to call between fork and exec.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }
        command
    }

    pub fn greenrot(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_greenrot"));
        command.args(arguments);
        command
    }

    /// Runs `greenrot check --format json -- COMMAND`.
    pub fn check<S: AsRef<OsStr>>(&self, command: impl IntoIterator<Item = S>) -> Finished {
        run(self.greenrot(&["check", "--format", "json", "--"]).args(command))
    }

    /// The findings that the `expect:` comments name, each as `PATH:LINE KIND REASON LEVEL`.
    pub fn expected(&self) -> BTreeSet<String> {
        let mut rows = BTreeSet::new();
        let is_source = |path: &String| {
            [".py", ".java", ".st", ".js", ".mjs", ".mts", ".ts", ".tsx"]
                .iter()
                .any(|it| path.ends_with(it))
        };
        for path in self.files().into_iter().filter(is_source) {
            let bytes = fs::read(self.root.join(&path)).unwrap();
            for (line, number) in String::from_utf8_lossy(&bytes).lines().zip(1..) {
                for mark in line.split("expect: ").skip(1) {
                    let words = mark.split(|c: char| !c.is_ascii_lowercase() && c != '-');
                    rows.insert(format!(
                        "{path}:{number} {}",
                        words.take(3).collect::<Vec<_>>().join(" ")
                    ));
                }
            }
        }
        rows
    }

    /// Asserts that the report holds the expected findings and no others, and all that `lint` finds.
    #[track_caller]
    pub fn assert_scores(&self, finished: &Finished) {
        let (expected, reported) = (self.expected(), finished.findings());
        let missing: Vec<_> = expected.difference(&reported).collect();
        let unexpected: Vec<_> = reported.difference(&expected).collect();
        assert!(
            missing.is_empty() && unexpected.is_empty(),
            "missing: {missing:#?}\nunexpected: {unexpected:#?}\nnot observed: {:#}\n{}",
            finished.json()["not_observed"],
            finished.stderr
        );
        self.assert_lint_is_within(finished);
    }
}

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command) -> Finished {
    command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")).into()
}

impl From<std::process::Output> for Finished {
    fn from(output: std::process::Output) -> Self {
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Finished {
    #[track_caller]
    pub fn assert_code(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output or standard error holds the text.
    #[track_caller]
    pub fn assert_says(&self, text: &str) -> &Self {
        let Self { stdout, stderr, .. } = self;
        assert!(
            stdout.contains(text) || stderr.contains(text),
            "no {text:?} in:\n{stdout}\n{stderr}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| {
            panic!("{error}\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr)
        })
    }

    /// The reported findings, in the form of `Project::expected`.
    #[track_caller]
    pub fn findings(&self) -> BTreeSet<String> {
        let mut rows = BTreeSet::new();
        for finding in self.json()["findings"].as_array().unwrap() {
            let word = |key: &str| finding[key].as_str().unwrap();
            let verdict = [word("kind"), word("reason"), word("level")].join(" ");
            let sites = finding["sites"].as_array().unwrap();
            let places =
                if sites.is_empty() { std::slice::from_ref(&finding["at"]) } else { sites };
            for place in places {
                rows.insert(format!(
                    "{}:{} {verdict}",
                    place["path"].as_str().unwrap(),
                    place["line"]
                ));
            }
        }
        rows
    }

    /// The subjects that were not observed, for the causes that hold these words.
    #[track_caller]
    pub fn unobserved(&self, cause: &str) -> Vec<String> {
        let report = self.json();
        let groups = report["not_observed"].as_array().unwrap().iter();
        let groups = groups.filter(|group| group["cause"].as_str().unwrap().contains(cause));
        let subjects = groups.flat_map(|group| group["subjects"].as_array().unwrap());
        subjects.map(|subject| subject.as_str().unwrap().to_owned()).collect()
    }

    /// Each finding of these kinds, as `PATH:LINE`.
    pub fn places_of(&self, kinds: &[&str]) -> Vec<String> {
        let findings = self.findings().into_iter();
        let own = findings.filter(|row| kinds.contains(&row.split(' ').nth(1).unwrap()));
        own.map(|row| row.split(' ').next().unwrap().to_owned()).collect()
    }

    /// The last part of the id of each test that the runner reported, sorted.
    #[track_caller]
    pub fn test_names(&self) -> Vec<String> {
        let report = self.json();
        let ids =
            report["tests"].as_array().unwrap().iter().map(|test| test["id"].as_str().unwrap());
        let mut names: Vec<_> =
            ids.map(|id| id.rsplit([':', '#', '.']).next().unwrap().to_owned()).collect();
        names.sort();
        names
    }

    /// The outcome of the test with this id.
    #[track_caller]
    pub fn outcome(&self, id: &str) -> String {
        let report = self.json();
        let test = report["tests"].as_array().unwrap().iter().find(|test| test["id"] == id);
        let test = test.unwrap_or_else(|| panic!("no test {id} in {:#}", report["tests"]));
        test["outcome"].as_str().unwrap().to_owned()
    }
}

pub fn files_in(root: &Path) -> Vec<String> {
    let walk = ignore::WalkBuilder::new(root)
        .standard_filters(false)
        .filter_entry(|entry| {
            entry.depth() == 0 || !NOT_SOURCES.iter().any(|name| entry.file_name() == *name)
        })
        .sort_by_file_name(OsStr::cmp)
        .build();
    let files = walk.map(Result::unwrap).filter(|entry| entry.path().is_file());
    files
        .map(|entry| entry.path().strip_prefix(root).unwrap().to_str().unwrap().to_owned())
        .collect()
}
