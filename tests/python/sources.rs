//! Sources as people and their editors write them give the same findings as clean ones.

use crate::support::Project;
use crate::{ALL_ENVIRONMENTS, python};

const SOURCE: &str = "\
def test_café():
    crème = 'é'; assert crème
    for item in []:
        assert item  # expect: fully-rotten empty-loop error
    '''é
    é'''; [check(é) for é in 'é']; never = lambda: check('é')  # expect: fully-rotten never-called error
def check(item):
    assert item
";

#[test]
fn every_encoding_line_end_and_indentation_scores() {
    let latin1: Vec<u8> =
        format!("# -*- coding: latin-1 -*-\n{SOURCE}").chars().map(|it| it as u8).collect();
    let windows = [b"#!/usr/bin/python\n# coding=cp1252\n# \x80\n", &latin1[..]].concat();
    let variants = [
        ("clean", SOURCE.into()),
        ("bom", format!("\u{feff}{SOURCE}").into_bytes()),
        ("crlf", SOURCE.replace('\n', "\r\n").into_bytes()),
        ("tabs", SOURCE.replace("    ", "\t").into_bytes()),
        ("form_feed", format!("\x0c\n\x0c{SOURCE}").into_bytes()),
        ("no_last_line_end", SOURCE.trim_end().into()),
        ("latin1", latin1),
        ("windows", windows),
        ("größe", SOURCE.into()),
    ];
    for environment in ALL_ENVIRONMENTS {
        let project = Project::named("my prøject (1)");
        for (name, bytes) in &variants {
            project.write(&format!("my tests/test_{name}.py"), bytes);
        }
        let finished = project.check(python(environment, "-m pytest"));
        project.assert_scores(finished.assert_code(1));
        assert_eq!(finished.json()["not_observed"], serde_json::json!([]));
        let lambda = &finished.json()["findings"][1]["sites"][0];
        assert_eq!((&lambda["line"], &lambda["column"]), (&6.into(), &52.into()));
    }
}

#[test]
fn a_folder_is_test_code_by_its_tests_and_not_by_its_name() {
    let helper = "def check(items):\n    for item in items:\n        assert item\n";
    let test =
        "from shop.test.tools import check\ndef test_it():\n    check([])\n    assert check\n";
    let context = "class _Counting:\n    def test(self):\n        assert self\n";
    let project = Project::empty().with("shop/test/tools.py", helper).with("test_it.py", test);
    project.write("shop/test/testcases.py", context);
    project.assert_scores(project.check(python("newest", "-m pytest")).assert_code(0));
}

#[test]
fn a_project_inside_an_ignored_folder_is_watched() {
    let project = crate::rotten_project().with("../.gitignore", "*\n");
    project.assert_scores(project.check(python("newest", "-m pytest")).assert_code(1));
}
