//! A check that could not fail becomes the one that was meant.

use crate::java::{commands, shell};
use crate::pytest;
use crate::support::Project;

#[test]
fn python() {
    let project = Project::sample("python-toothless").checked(pytest(""));
    let before = project.sources();
    let account = project.account(&before, project.fix("--wake").assert_code(1));
    // pytest's explanations hold the addresses of objects.
    let lines: Vec<_> = account.lines().filter(|line| !line.contains(" +  ")).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn java() {
    let runner = "org.junit.platform.console.ConsoleLauncher execute --scan-class-path=target";
    let command = commands(17, "", &["junit5", "libraries"], runner).join(" && ");
    let project = Project::sample("java-toothless").checked(shell(command));
    let before = project.sources();
    let finished = project.fix("--wake");
    insta::assert_snapshot!(project.account(&before, finished.assert_code(1)));
}
