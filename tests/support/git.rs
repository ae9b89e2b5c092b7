//! A project in a git repository.

use super::{Project, run};

impl Project {
    /// Runs git with these arguments, which are split at spaces.
    #[track_caller]
    pub fn git(&self, line: &str) {
        let identity = ["-c", "user.name=greenrot", "-c", "user.email=greenrot@example.org"];
        run(self.command("git").args(identity).args(line.split(' '))).assert_code(0);
    }

    /// Commits all its files to `main`, and leaves it on a branch of its own.
    pub fn committed(self) -> Self {
        for line in ["init -q -b main", "add .", "commit -q -m first", "checkout -q -b work"] {
            self.git(line);
        }
        self
    }

    /// Takes back every change to the files that git tracks.
    pub fn revert(&self) {
        self.git("reset -q --hard main");
    }
}
