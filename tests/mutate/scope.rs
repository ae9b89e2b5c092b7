//! `--since` and `--shard`.

use crate::support::{Project, run};
use crate::{mutate_with_pytest, small_project, verdicts};

#[test]
fn since_judges_the_functions_that_changed_or_whose_tests_did() {
    let project = small_project().committed();
    let since_main = || mutate_with_pytest(&project, &["--since", "main"]);
    let unchanged = since_main();
    unchanged.assert_code(0).assert_says("no function and no test has changed");
    assert!(verdicts(&unchanged).is_empty());

    project.edit("shop.py", "2 * n", "n + n");
    project.git("commit -q -a -m second");
    assert_eq!(verdicts(&since_main()), ["double tested"]);

    project.edit("test_shop.py", "shop.warn(1)", "shop.warn(2)");
    project.write("extra.py", "def unused():\n    print()\n");
    assert_eq!(
        verdicts(&since_main()),
        ["unused not-covered", "double tested", "warn pseudo-tested"]
    );

    project.write("conftest.py", "import shop\n");
    assert_eq!(verdicts(&since_main()).len(), 4);
}

#[test]
fn since_judges_a_function_whose_check_was_deleted() {
    let project = small_project().committed();
    project.edit("test_shop.py", "assert shop.double(2) == 4", "pass");
    assert_eq!(
        verdicts(&mutate_with_pytest(&project, &["--since", "main"])),
        ["double not-covered"]
    );
}

#[test]
fn a_revision_that_cannot_be_found_is_explained() {
    let since = |project: &Project| mutate_with_pytest(project, &["--since", "trunk"]);
    since(&small_project())
        .assert_code(2)
        .assert_says("needs the project to be in a git repository");
    let (original, clone) = (small_project().committed(), Project::empty());
    since(&original).assert_code(2).assert_says("git knows no revision `trunk`");
    clone.git(&format!("clone -q --depth 1 file://{} .", original.root.display()));
    since(&clone).assert_code(2).assert_says("this clone is shallow");
}

#[test]
fn shards_merge_into_the_whole_and_a_missing_one_is_named() {
    let project = small_project();
    for (shard, file) in [("1/2", "one.json"), ("2/2", "two.json")] {
        let part = mutate_with_pytest(&project, &["--shard", shard, "--save", file]);
        assert!(verdicts(part.assert_code(0)).len() < 3);
    }
    let report = |runs: &[&str]| run(project.greenrot(&["report", "--format", "json"]).args(runs));
    let merged = report(&["two.json", "one.json"]);
    assert_eq!(verdicts(&merged), ["double tested", "note pseudo-tested", "warn pseudo-tested"]);
    assert_eq!(merged.json()["findings"][1]["tests"][0], "test_shop.py::test_warn");
    assert_eq!(merged.json()["partial"], false);
    run(&mut project.greenrot(&["report", "one.json"]))
        .assert_says("the functions of 1 other shard are not in it");
}
