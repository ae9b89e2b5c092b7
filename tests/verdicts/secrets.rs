//! What people share, or a CI runner reads, holds no secret and no command.

use crate::FORMATS;
use crate::support::python::pytest;
use crate::support::{Project, run};

/// All three are made up.
const SECRETS: [&str; 3] = ["tok-4f9a71c2e8", "hunter2hunter2", "q81hZr0PwXk3mN5tLc92"];

#[test]
fn the_tests_get_the_secrets_and_no_report_does() {
    let test = "\
import os
def test_it():
    values = [os.environ[name] for name in ['SHOP_TOKEN', 'DATABASE', 'CI_SECRET']]
    assert '***' not in str(values)
    try:
        assert not values, ' '.join(values)
    except Exception:
        pass
globals()['test_left_out_' + os.environ['CI_SECRET']] = lambda: None
";
    let project = Project::empty().with("test_it.py", test);
    let given =
        [format!("SHOP_TOKEN={}", SECRETS[0]), format!("DATABASE=db://me:{}@db", SECRETS[1])];
    let mut check = project.greenrot(&["check", "--save", "run.json", "--", "env"]);
    let checked = run(check
        .args(given)
        .args(pytest("--deselect test_it.py::test_left_out"))
        .env("CI_SECRET", SECRETS[2]));
    checked.assert_code(1).assert_says("*** db://me:***@db ***");
    let reports = FORMATS.map(|format| project.report(&format!("--format {format}")).stdout);
    let fixed = run(project.greenrot(&["fix", "--wake"]).env("CI_SECRET", SECRETS[2]));
    fixed.assert_code(1).assert_says("AssertionError: *** db://me:***@db ***");
    let others = [checked.stdout, fixed.stdout, project.read("run.json"), project.last_run()];
    for text in reports.iter().chain(&others) {
        assert!(SECRETS.iter().all(|secret| !text.contains(secret)), "{text}");
    }
}

#[test]
fn no_line_of_a_tests_text_is_a_workflow_command() {
    let test = "\
def test_it():
    try:
        assert len('') == 1, 'first\\n' + ':' * 2 + 'error' + ':' * 2 + 'obeyed'
    except Exception:
        pass
";
    let project = Project::empty().with("test_it.py", test);
    project.check(pytest("")).assert_code(1);
    let reports = FORMATS.map(|format| project.report(&format!("--format {format}")));
    for said in reports.into_iter().chain([run(&mut project.greenrot(&["fix", "--wake"]))]) {
        let mut lines = said.assert_says("obeyed").stdout.lines();
        assert!(lines.all(|line| !line.trim_start().starts_with("::error::")), "{}", said.stdout);
    }
}
