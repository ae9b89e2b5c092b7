//! Compares `lint` with `check`, which must report all that `lint` does.

use super::{Finished, Project, run};

impl Project {
    pub fn lint(&self, paths: &[&str]) -> Finished {
        run(self.greenrot(&["lint", "--format", "json"]).args(paths))
    }

    /// `checked` is the JSON report of a check of the whole project.
    #[track_caller]
    pub fn assert_lint_is_within(&self, checked: &Finished) {
        let linted = self.lint(&[]);
        if !linted.stderr.contains("found no test code") {
            let (linted, checked) = (linted.findings(), checked.findings());
            let beyond: Vec<_> = linted.difference(&checked).collect();
            assert!(beyond.is_empty(), "`lint` reports what `check` does not: {beyond:#?}");
        }
    }

    /// The same for a random program in one file, with no lines joined. Its tests are named `test_N`, and some of them
    /// fail, which `lint` cannot know. Each of its helpers, `helperN`, has one caller.
    #[track_caller]
    pub fn assert_lint_is_within_passing_tests(&self, path: &str, checked: &Finished) {
        let (text, report, found) = (self.read(path), checked.json(), checked.findings());
        let lines: Vec<_> = text.lines().collect();
        let passed = |name: &str| {
            let mut tests = report["tests"].as_array().unwrap().iter();
            tests.any(|it| it["outcome"] == "passed" && it["id"].as_str().unwrap().ends_with(name))
        };
        let linted = self.lint(&[]).findings();
        let mut compared = 0;
        for row in &linted {
            let line: usize = row.split([':', ' ']).nth(1).unwrap().parse().unwrap();
            if passed(test_around(&lines, line - 1)) {
                assert!(
                    found.contains(row),
                    "only `lint` reports {row}:\n{}",
                    lines[line.saturating_sub(30)..line].join("\n")
                );
                compared += 1;
            }
        }
        assert!(compared > 20, "only {compared} of {} findings are in passing tests", linted.len());
    }
}

/// The name of the test that this line is in, or that calls the helper which it is in.
fn test_around<'a>(lines: &[&'a str], line: usize) -> &'a str {
    let name_in = |line: &'a str, start: &str| {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.find(|word| word.starts_with(start))
    };
    let is_a_head = |it: &usize| lines[*it].contains("called)") || lines[*it].contains("test_");
    let head = (0..=line).rfind(is_a_head).unwrap();
    name_in(lines[head], "test_").unwrap_or_else(|| {
        let call = format!("{}(", name_in(lines[head], "helper").unwrap());
        test_around(
            lines,
            (0..lines.len()).find(|it| *it != head && lines[*it].contains(&call)).unwrap(),
        )
    })
}
