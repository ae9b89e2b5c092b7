//! `greenrot check` and `fix` on JavaScript and TypeScript projects, with real runners.

mod bad_input;
mod findings;
mod fixes;
mod packages;
mod since;
mod soundness;
#[path = "../support/mod.rs"]
mod support;
mod transparency;

use std::process::Command;

use support::{Finished, Project, run, tool};

/// A version of Node, and a set of runners from `tests/setup/javascript.sh`.
#[derive(Clone, Copy)]
struct Tools {
    node: &'static str,
    runners: &'static str,
}

const OLDER: Tools = Tools { node: "node20", runners: "older" };
const NEWER: Tools = Tools { node: "node24", runners: "newer" };
const BOTH: [Tools; 2] = [OLDER, NEWER];

impl Tools {
    /// Gives the project these runners, as if it had installed them.
    fn install(self, project: Project) -> Project {
        let installed = tool(&format!("javascript/{}/node_modules", self.runners));
        let own = project.root.join("node_modules");
        std::fs::create_dir(&own).unwrap();
        // Runners keep their caches in this folder, so it is not shared as a whole.
        for entry in installed.read_dir().unwrap().flatten() {
            std::os::unix::fs::symlink(entry.path(), own.join(entry.file_name())).unwrap();
        }
        project
    }

    fn sample(self, name: &str) -> Project {
        self.install(Project::sample(name))
    }

    fn run(self, project: &Project, command: &mut Command) -> Finished {
        let (node, runners) = (
            tool(&format!("javascript/{}/bin", self.node)),
            project.root.join("node_modules/.bin"),
        );
        run(command
            .env("PATH", format!("{}:{}:/usr/bin:/bin", node.display(), runners.display()))
            .env("NO_COLOR", "1"))
    }

    fn plain(self, project: &Project, command: &str) -> Finished {
        self.run(project, project.command("sh").args(["-c", command]))
    }

    fn greenrot(self, project: &Project, arguments: &str) -> Finished {
        self.run(project, &mut project.greenrot(&arguments.split(' ').collect::<Vec<_>>()))
    }

    fn check(self, project: &Project, command: &str) -> Finished {
        self.greenrot(project, &format!("check --format json -- {command}"))
    }
}

const ROTTEN: &str = "\
it('is rotten', () => {
  for (const item of []) {
    expect(item).toBe(1); // expect: fully-rotten empty-loop error
  }
});
";

fn rotten_project(tools: Tools) -> Project {
    tools.install(
        Project::empty()
            .with("package.json", r#"{"scripts": {"test": "jest"}}"#)
            .with("a.test.js", ROTTEN),
    )
}
