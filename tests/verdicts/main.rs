//! What an exit code of 0 promises, and what greenrot never does to a user's files and secrets.

#![cfg(unix)]

mod excuses;
mod files;
mod looking;
mod secrets;
#[path = "../support/mod.rs"]
mod support;

use support::python::pytest;
use support::{Finished, Project, run};

const SOUND: &str = "def test_sound():\n    assert len('tea') == 3\n";
const ROTTEN: &str = "def test_rotten():\n    for line in []:\n        assert line\n";
const FORMATS: [&str; 8] =
    ["terminal", "json", "html", "markdown", "sarif", "github", "gitlab", "junit"];

impl Project {
    /// Both take their words split at spaces.
    fn check_with(&self, options: &str, arguments: &str) -> Finished {
        let mut check = self.greenrot(&["check"]);
        run(check.args(options.split_whitespace()).arg("--").args(pytest(arguments)))
    }

    fn report(&self, options: &str) -> Finished {
        run(self.greenrot(&["report"]).args(options.split_whitespace()))
    }
}
