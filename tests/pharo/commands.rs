//! The forms that the test command can take.

use crate::support::{Project, run};
use crate::{A_TEST, IMAGE, check, class, greenrot, load, shim, with_methods};

const ROTTEN: &str =
    "testRotten\n\t#() do: [ :each | self assert: each ] \"expect: fully-rotten empty-loop error\"";

fn with_script(project: Project, name: &str) -> Project {
    use std::os::unix::fs::PermissionsExt;
    project.write(name, format!("#!/bin/sh\nexec '{}' \"$@\"\n", shim()));
    std::fs::set_permissions(project.root.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    project
}

#[test]
fn the_test_subcommand_picks_packages() {
    let project = Project::empty()
        .with(A_TEST, class("ATest", ROTTEN))
        .with("src/B-Tests/BTest.class.st", class("BTest", "testFails\n\tself assert: 1 > 2"));
    let project = load(project)
        .with("src/C-Tests/CTest.class.st", class("CTest", "testC\n\tself assert: 1 < 2"));
    let finished =
        check(&project, &["--no-default-preferences", "test", "--fail-on-failure", "A.*"]);
    project.assert_scores(finished.assert_code(1));
    assert_eq!(finished.unobserved(""), [""; 0]);
    check(&project, &["test", "Nothing"]).assert_code(2).assert_says("must match the whole name");
}

#[test]
fn the_only_image_in_the_folder_is_the_usual_command() {
    let project = with_script(with_methods(ROTTEN), "pharo").with(".gitignore", "*.image\n");
    let finished = run(&mut greenrot(&project, &["check", "--format", "json"]));
    project.assert_scores(finished.assert_code(1).assert_says("running `./pharo My.image`"));
}

#[test]
fn any_launcher_will_do_if_it_is_given_the_image() {
    let project = with_script(with_methods(ROTTEN), "launch");
    let finished =
        run(&mut greenrot(&project, &["check", "--format", "json", "--", "./launch", IMAGE]));
    project.assert_scores(finished.assert_code(1));
    let finished = run(&mut greenrot(&project, &["check", "--", "true"]));
    finished.assert_code(2).assert_says("only if the command names the image");
}

#[test]
fn odd_folder_names_reach_the_driver_intact() {
    let project = load(
        Project::named("it's here!").with("é \"!'/A-Tests/ATest.class.st", class("ATest", ROTTEN)),
    );
    std::fs::create_dir(project.root.join("t'mp!")).unwrap();
    let mut command = greenrot(&project, &["check", "--format", "json", "--", &shim(), IMAGE]);
    project.assert_scores(run(command.env("TMPDIR", project.root.join("t'mp!"))).assert_code(1));
}

#[test]
fn a_command_that_cannot_work_is_refused_with_the_reason() {
    let project = with_methods(ROTTEN);
    for (command, reason) in [
        (&["pharo"][..], "the command names no image"),
        (&["pharo", "Other.image"], "there is no image"),
        (&["pharo", IMAGE, "eval", "1"], "cannot run `eval`"),
        (&["pharo", IMAGE, "test", "--junit-xml-output"], "cannot honour `--junit-xml-output`"),
    ] {
        project.check(command).assert_code(2).assert_says(reason);
    }
    let empty = Project::empty().with(IMAGE, "");
    empty.check(["pharo", IMAGE]).assert_code(2).assert_says("found no SUnit tests in Tonel files");
}

#[test]
fn since_runs_only_the_tests_that_use_a_changed_helper() {
    let base = class("BaseTest", "check: size\nself assert: size > 0\n\nother\nself assert: 2 > 1");
    let tests = "testUser\nself check: 1\n\ntestOld\n#() do: [ :each | self assert: each ]";
    let tests = class("ATest", tests).replace("#TestCase", "#BaseTest");
    let project = Project::empty()
        .with(".gitignore", "*.image\n")
        .with("src/A-Tests/BaseTest.class.st", base);
    let project = project.with(A_TEST, tests).committed();
    project.edit("src/A-Tests/BaseTest.class.st", "size > 0", "size >= 1");
    let project = load(project);
    let arguments = ["check", "--since", "main", "--format", "json", "--", &shim(), IMAGE];
    let finished = run(&mut greenrot(&project, &arguments));
    assert_eq!(finished.assert_code(0).test_names(), ["testUser"]);
}
