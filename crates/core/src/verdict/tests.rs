//! Each rule, from a model and a trace to its finding. `sketch.rs` explains the notation.

mod sketch;

use sketch::{findings, findings_without_a_run};

#[test]
fn a_test_whose_assertions_all_ran_has_no_finding() {
    let sketch = "
        + test
        +   loop
        +     assert";
    assert_eq!(findings(sketch), [""; 0]);
}

#[test]
fn a_loop_that_ran_no_round_is_an_error_at_the_loop() {
    let sketch = "
        + test
        +   loop
        -     assert
        -     assert";
    assert_eq!(findings(sketch), ["error empty-loop at 2, sites 3 4"]);
}

#[test]
fn a_loop_that_waits_may_rightly_run_no_round() {
    let sketch = "
        + test
        +   assert
        +   loop waits
        -     assert";
    assert_eq!(findings(sketch), ["note empty-loop at 3, sites 4"]);
}

#[test]
fn a_helper_that_another_test_ran_in_full_is_excused() {
    let helper = "
        + helper check
        +   loop
        -     assert
        + test
        +   call check";
    assert_eq!(findings(helper), ["error empty-loop at 2, sites 3"]);
    let another_test = "
        2 test
        2   call check";
    let shared =
        helper.replace("+ helper", "* helper").replace("+   loop", "*   loop").replace('-', "2");
    assert_eq!(findings(&(shared + another_test)), ["warning empty-loop at 2, sites 3"]);
}

#[test]
fn a_call_to_a_helper_that_did_not_run_is_the_site() {
    let sketch = "
        - helper check
        -   assert
        + test
        +   loop
        -     call check";
    assert_eq!(findings(sketch), ["error empty-loop at 4, sites 5"]);
}

#[test]
fn an_early_return_is_a_missed_skip() {
    let sketch = "
        + test
        +   if
        +     return
        -   assert";
    assert_eq!(findings(sketch), ["warning early-return at 3, sites 4"]);
}

#[test]
fn a_branch_is_only_a_note_where_the_other_one_asserted() {
    let untaken = "
        + test
        +   if
        -     assert";
    assert_eq!(findings(untaken), ["warning branch-not-taken at 2, sites 3"]);
    assert_eq!(
        findings(&untaken.replace("if", "if environment")),
        ["warning environment at 2, sites 3"]
    );
    let other = "
        +   else
        +     assert";
    assert_eq!(
        findings(&format!("{untaken}{other}")),
        ["note other-branch-asserted at 2, sites 3"]
    );
}

#[test]
fn a_handler_that_nothing_entered_is_an_error() {
    let sketch = "
        + test
        +   try
        +     plain
        +   catch
        -     assert";
    assert_eq!(findings(sketch), ["error no-exception at 4, sites 5"]);
}

#[test]
fn an_assertion_behind_the_line_that_raised_points_at_that_line() {
    let sketch = "
        + test
        +   try
        +     plain
        -     assert
        +   catch
        +     plain";
    assert_eq!(findings(sketch), ["error after-exception at 3, sites 4"]);
}

#[test]
fn a_callback_that_nothing_called_is_an_error() {
    let sketch = "
        + test
        -   callback
        -     assert
        +   plain";
    assert_eq!(findings(sketch), ["error never-called at 2, sites 3"]);
}

#[test]
fn a_fail_that_did_not_run_is_fine_but_its_imitation_is_a_warning() {
    let sketch = "
        + test
        +   assert
        +   if
        -     fail";
    assert_eq!(findings(sketch), [""; 0]);
    assert_eq!(
        findings(&sketch.replace("fail", "assert false")),
        ["warning constant-false at 4, sites 4"]
    );
}

#[test]
fn an_assertion_that_cannot_fail_is_reported_only_if_it_ran() {
    let sketch = "
        + test
        +   assert always-true
        +   assert unfinished
        - test
        -   assert always-true";
    assert_eq!(
        findings(sketch),
        ["error always-true at 2, sites 2", "error unfinished at 3, sites 3"]
    );
}

#[test]
fn a_failure_is_swallowed_unless_the_handler_names_it() {
    let sketch = "
        + test
        +   try
        !     assert
        +   catch everything
        +     plain";
    assert_eq!(findings(sketch), ["error caught at 3, sites 3"]);
    assert_eq!(findings(&sketch.replace("everything", "failure")), [""; 0]);
}

#[test]
fn a_test_that_cannot_fail_at_all_is_a_note() {
    let sketch = "
        + test
        +   plain";
    assert_eq!(findings(sketch), ["note smoke at 1"]);
}

#[test]
fn a_lost_test_is_reported_unless_it_ran_after_all() {
    let sketch = "
        + test
        +   assert
        - lost
        -   assert";
    assert_eq!(findings(sketch), ["error not-collected at 3"]);
    assert_eq!(findings(&sketch.replace('-', "+")), [""; 0]);
}

#[test]
fn an_assertion_that_passed_under_a_handler_that_ignores_it_cannot_fail() {
    let sketch = "
        + test
        +   try
        +     assert
        -   catch and ignore";
    assert_eq!(findings(sketch), ["error swallowed at 3, sites 3"]);
}

#[test]
fn a_later_check_may_notice_what_an_ignored_failure_would_skip() {
    let sketch = "
        + test
        +   try
        +     assert
        +     plain
        -   catch and ignore
        +   assert";
    assert_eq!(findings(sketch), [""; 0]);
}

#[test]
fn without_a_run_only_what_every_passing_run_reaches_is_judged() {
    let sketch = "
        - helper check
        -   assert unfinished
        - test
        -   call check
        -   loop
        -     assert always-true
        -   loop never-empty
        -     assert always-true
        -   if
        -     return
        -   assert always-true";
    let expected = ["error unfinished at 2, sites 2", "error always-true at 8, sites 8"];
    assert_eq!(findings_without_a_run(sketch), expected);
}

#[test]
fn without_a_run_an_assertion_that_can_only_fail_is_judged_unless_it_may_be_caught() {
    let sketch = "
        - test
        -   try
        -     plain
        -     assert false
        -   catch other
        -     plain";
    assert_eq!(findings_without_a_run(sketch), ["warning constant-false at 4, sites 4"]);
    assert_eq!(findings_without_a_run(&sketch.replace("other", "everything")), [""; 0]);
}
