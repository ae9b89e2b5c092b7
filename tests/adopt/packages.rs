//! Each way to install greenrot, tried outside the checkout on a Python and a Java project.
//!
//! The builds take the debug profile, and the dependencies that `cargo test` has just compiled.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::suites::{junit, pytest};
use crate::support::{Project, repository, run, tool};

fn target() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

/// An empty folder whose path is the same each time, so that old builds do not pile up.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages").join(name);
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

fn build(program: impl AsRef<std::ffi::OsStr>, scratch: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(repository()).env("CARGO_INCREMENTAL", "0");
    command.env("CARGO_TARGET_DIR", scratch.join("target")).env("CARGO_BUILD_BUILD_DIR", target());
    command
}

fn cargo_install(scratch: &Path, source: &[&str]) {
    let home = Project::empty();
    let mut install = build(env!("CARGO"), scratch);
    run(install.args(["install", "--debug", "--locked", "--root"]).arg(&home.root).args(source))
        .assert_code(0);
    std::fs::remove_dir_all(scratch).unwrap();
    assert_checks_both_languages(&home.root.join("bin/greenrot"));
}

fn assert_checks_both_languages(greenrot: &Path) {
    let project = Project::sample("adopt-matrix");
    let java = junit(&project, 17, &["matrix.FirstTest", "matrix.SecondTest"]);
    for (command, place) in
        [(pytest(), "tests/checks.py:8"), (java, "src/test/java/matrix/Checks.java:14")]
    {
        let mut check = project.command(greenrot);
        let finished = run(check.args(["check", "--format", "json", "--"]).args(command));
        let findings = finished.assert_code(1).findings();
        assert!(
            findings.contains(&format!("{place} fully-rotten empty-loop error")),
            "{findings:#?}"
        );
    }
}

#[test]
fn the_wheel() {
    let (scratch, home) = (scratch("wheel"), Project::empty());
    let mut maturin = build(tool("adopt/python/bin/maturin"), &scratch);
    run(maturin.args(["build", "--profile", "dev", "--out"]).arg(scratch.join("dist")))
        .assert_code(0);
    let wheel = scratch.join("dist").read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(wheel.to_str().unwrap().contains("-py3-none-"), "{}", wheel.display());

    let python = tool("adopt/python/bin/python");
    run(home.command(&python).args(["-m", "venv", "--without-pip", "."])).assert_code(0);
    let mut pip = home.command(&python);
    run(pip.args(["-m", "pip", "--python", "bin/python", "install", "--no-index"]).arg(wheel))
        .assert_code(0);
    std::fs::remove_dir_all(scratch).unwrap();
    assert_checks_both_languages(&home.root.join("bin/greenrot"));
}

#[test]
fn a_git_url() {
    let scratch = scratch("git");
    let origin = scratch.join("origin.git");
    run(Command::new("git").args(["init", "--quiet", "--bare"]).arg(&origin)).assert_code(0);
    let identity =
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
    for arguments in
        [&["add", "--all"][..], &["commit", "--quiet", "--no-verify", "--message", "The work tree"]]
    {
        let mut git = Command::new("git");
        git.current_dir(repository()).env("GIT_DIR", &origin).env("GIT_WORK_TREE", repository());
        run(git.env_remove("GIT_INDEX_FILE").args(identity).args(arguments)).assert_code(0);
    }
    cargo_install(&scratch, &["--git", &format!("file://{}", origin.display()), "greenrot"]);
}
