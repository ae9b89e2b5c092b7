//! `greenrot.toml`, and comments that allow a finding.

use crate::support::Project;
use crate::{A_TEST, check, class, load, with_methods};

const ROTTEN: &str = "testRotten\n\t#() do: [ :each | self assert: each ]";
const MARK: &str = " \"expect: fully-rotten empty-loop error\"";

#[test]
fn configured_assertions_are_sites() {
    let methods = format!(
        "testA\n\t#() do: [ :each | each mustBe: 1 ]{MARK}\n\n\
         testB\n\t#() do: [ :each | Checker confirm: each ]{MARK}\n\n\
         testC\n\t#() do: [ :each | each confirm: 1 ].\n\tself assert: 1 < 2"
    );
    let settings = "assertions = ['mustBe:', 'Checker>>confirm:']";
    let project = with_methods(&methods).with("greenrot.toml", settings);
    project.assert_scores(check(&project, &[]).assert_code(1));
}

#[test]
fn tests_outside_the_roots_or_excluded_do_not_run() {
    let project = Project::empty()
        .with(A_TEST, class("ATest", &format!("{ROTTEN}{MARK}")))
        .with("src/A-Tests/BTest.class.st", class("BTest", ROTTEN))
        .with("vendor/C-Tests/CTest.class.st", class("CTest", ROTTEN))
        .with("greenrot.toml", "test-roots = ['src']\nexclude = ['**/BTest.class.st']");
    let project = load(project);
    let finished = check(&project, &[]);
    project.assert_scores(finished.assert_code(1));
    assert_eq!(finished.json()["tests"].as_array().unwrap().len(), 1);
}

#[test]
fn a_comment_allows_a_finding() {
    let allowed =
        ROTTEN.replace('\t', "\t\"greenrot: allow(fully-rotten) no \"\"items\"\" yet\"\n\t");
    check(&with_methods(&allowed), &[]).assert_code(0);
    check(&with_methods(ROTTEN), &[]).assert_code(1);
}
