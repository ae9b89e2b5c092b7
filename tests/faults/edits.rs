//! The user saves a file while the tests run.

use crate::stage::Stage;
use crate::suites::Suite;
use crate::support::run;

fn edited_in_mid_run(suite: Suite) {
    let stage = Stage::new(suite);
    let (path, original) = suite.source();
    let mine = format!("\n\n\n{}", original.replace("an item", "mine"));
    let name = format!("`{path}`");

    // The report is of the text that ran, and `fix` keeps its hands off the new one.
    let check = stage.hold(stage.check(""));
    stage.project.write(path, &mine);
    stage.release();
    assert_eq!(check.finish().assert_code(0).findings(), stage.findings);
    run(&mut stage.greenrot("fix")).assert_code(2).assert_says(&format!("{name} was not edited"));
    assert_eq!(stage.source(), mine);

    stage.project.write(path, &original);
    let fix = stage.hold(stage.greenrot("fix"));
    stage.project.write(path, &mine);
    stage.release();
    fix.finish()
        .assert_code(2)
        .assert_says(&format!("{name} was changed while `greenrot fix` ran"));
    assert_eq!(stage.source(), mine);

    stage.project.write(path, &original);
    let fix = stage.hold(stage.greenrot("fix"));
    stage.project.write(path, &mine);
    fix.signal(libc::SIGKILL);
    stage.assert_no_process_is_left();
    assert_eq!(stage.source(), mine);

    stage.project.write(path, &original);
    let fix = stage.hold(stage.greenrot("fix"));
    std::fs::remove_file(stage.path(path)).unwrap();
    stage.release();
    fix.finish().assert_code(2);
    assert!(!stage.path(path).exists());
    stage.project.write(path, &original);
    stage.assert_unharmed();
}

#[test]
fn in_python() {
    edited_in_mid_run(Suite::Pytest);
}

#[test]
fn in_java() {
    edited_in_mid_run(Suite::Junit);
}

/// The front end has read one text by then, and the runner gets another.
#[test]
fn before_the_file_is_loaded() {
    for suite in [Suite::Pytest, Suite::Junit] {
        let stage = Stage::new(suite);
        let (path, original) = suite.source();
        // The same lines and calls, but now no test runs the helper's loop.
        let mine = original.replace("check_each([1])", "check_each([ ])");
        stage.project.write("mine", mine.replace("checkEach(1)", "checkEach( )"));
        let script = format!("sleep 1; cat mine > {path}; exec \"$@\"");
        let mut command = stage.greenrot("check --format json -- sh -c");
        let finished = run(command.args([&script, "sh"]).args(suite.install(&stage.project)));
        finished.assert_code(2).assert_says(&format!("{path}: ")).assert_says("changed");
    }
}
