//! `greenrot fix`, with real interpreters, compilers and runners.

mod builds;
mod files;
mod java;
mod properties;
mod python;
mod reruns;
mod rollback;
#[path = "../support/mod.rs"]
mod support;
mod toothless;

use std::collections::BTreeMap;

use support::python::python;
use support::{Finished, Project, run};

/// Every source of a project, by its path.
type Sources = BTreeMap<String, Vec<u8>>;

const MISSED_FAIL: &str = "\
def test_missed_fail():
    for item in []:
        assert False, 'an item'
";

const EMPTY_LOOP: &str = "\
def test_empty_loop():
    for item in []:
        assert item
";

/// Without the plugins that only slow its start.
fn pytest(arguments: &str) -> Vec<String> {
    support::python::pytest(&format!("-p no:cacheprovider -p no:xdist {arguments}"))
}

impl Project {
    /// Leaves a last run of a suite that is green.
    #[track_caller]
    fn checked(self, command: Vec<String>) -> Self {
        let finished = self.check(command);
        assert!(finished.code <= 1, "{}\n{}", finished.stdout, finished.stderr);
        self
    }

    fn fix(&self, options: &str) -> Finished {
        run(self.greenrot(&["fix"]).args(options.split_whitespace()))
    }

    fn report(&self) -> Finished {
        run(&mut self.greenrot(&["report", "--format", "json"]))
    }

    fn sources(&self) -> Sources {
        let is_source = |path: &String| path.ends_with(".py") || path.ends_with(".java");
        let read = |path: String| (path.clone(), std::fs::read(self.root.join(path)).unwrap());
        self.files().into_iter().filter(is_source).map(read).collect()
    }

    /// What `fix` said, and the lines that have changed, for a snapshot.
    fn account(&self, before: &Sources, finished: &Finished) -> String {
        let mut account = finished.stdout.clone();
        for (path, new) in self.sources() {
            let [old, new] =
                [&before[&path], &new].map(|it| String::from_utf8_lossy(it).into_owned());
            let diff = similar::TextDiff::from_lines(&old, &new);
            account += &diff.unified_diff().context_radius(1).header(&path, &path).to_string();
        }
        account
    }

    #[track_caller]
    fn assert_settled(&self, options: &str) {
        let before = self.sources();
        self.fix(options).assert_code(0).assert_says("greenrot: no edits");
        assert!(self.sources() == before, "a second fix changed a file");
    }

    /// Asserts that the stored run says all that a fresh one does.
    #[track_caller]
    fn assert_last_run_is_whole(&self, check: impl FnOnce() -> Finished) {
        let (stored, fresh) = (self.report(), check());
        assert_eq!(stored.findings(), fresh.findings());
        assert_eq!(stored.json()["tests"], fresh.json()["tests"]);
    }
}

impl Finished {
    /// Asserts that each error of this report has an edit, or a reason in what `fix` printed.
    #[track_caller]
    fn assert_errors_are_answered_by(&self, fixed: &Finished) {
        let report = self.json();
        let errors: Vec<_> = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["level"] == "error")
            .collect();
        assert!(!errors.is_empty());
        for finding in errors {
            let [kind, path] =
                [&finding["kind"], &finding["at"]["path"]].map(|it| it.as_str().unwrap());
            match finding["fix"].as_str() {
                Some(_) => {
                    fixed.assert_says(&format!("woken[{kind}] {path}:{}:", finding["at"]["line"]))
                }
                None => fixed.assert_says(&format!("left alone[{kind}] {path}:")),
            };
        }
    }
}
