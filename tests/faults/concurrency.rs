//! Two runs at once in one checkout.

use crate::stage::Stage;
use crate::suites::Suite;
use crate::support::run;

fn two_runs_at_once(suite: Suite) {
    let stage = Stage::new(suite);
    std::fs::remove_dir_all(stage.project.state("cache")).unwrap();
    let checks = [stage.hold(stage.check("")), stage.hold(stage.check(""))];
    run(&mut stage.greenrot("fix")).assert_code(2).assert_says("`greenrot check` is running");
    run(&mut stage.greenrot("fix --diff")).assert_code(0).assert_says("1 edit in the patch");
    stage.release();
    for check in checks {
        assert_eq!(check.finish().assert_code(0).findings(), stage.findings);
    }
    stage.assert_unharmed();

    let fix = stage.hold(stage.greenrot("fix"));
    let refusals = [
        (stage.greenrot("fix"), "another `greenrot fix` is at work"),
        (stage.greenrot("fix --undo"), "another `greenrot fix` is at work"),
        (stage.check(""), "`greenrot fix` is editing this project"),
    ];
    std::thread::scope(|scope| {
        for (mut command, refusal) in refusals {
            scope.spawn(move || _ = run(&mut command).assert_code(2).assert_says(refusal));
        }
    });
    assert_eq!(run(&mut stage.greenrot("report --format json")).findings(), stage.findings);
    stage.release();
    fix.finish().assert_code(0).assert_says("1 edit in 1 file");
    stage.assert_no_process_is_left();
}

#[test]
fn in_python() {
    two_runs_at_once(Suite::Pytest);
}

#[test]
fn in_java() {
    two_runs_at_once(Suite::Junit);
}

#[test]
fn a_check_right_after_a_killed_fix_sees_none_of_its_edits() {
    let stage = Stage::new(Suite::Pytest);
    stage.hold(stage.greenrot("fix")).signal(libc::SIGKILL);
    stage.release();
    assert_eq!(run(&mut stage.check("")).findings(), stage.findings);
    stage.assert_unharmed();
}
