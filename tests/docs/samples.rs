//! The code, settings and output that the manual shows.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::manual::{Page, pages};
use crate::support::jdk::{CONSOLE, Jdk};
use crate::support::{Finished, Project, run};
use crate::{shell, shop};

const PRELUDE: &str = "\
import os, pytest, shop
@pytest.fixture
def cart():
    cart = shop.Cart()
    cart.add('tea', 4)
    return cart
";

#[test]
fn the_example_of_a_pseudo_tested_function_is_one_until_it_is_repaired() {
    let page = Page::read("docs/kinds/pseudo-tested.md");
    let [code, weak, repaired] = page.blocks_in("python")[..] else { panic!("three examples") };
    let findings = [weak, repaired].map(|test| {
        let project = Project::empty()
            .with("cart.py", code)
            .with("test_cart.py", format!("from cart import Cart\n{test}"));
        shell(&project, "greenrot mutate --format json -- python -m pytest").findings().len()
    });
    assert_eq!(findings, [1, 0]);
}

/// A kind's page shows a test that has it, and then that test repaired.
#[test]
fn each_kinds_example_has_that_kind_and_its_repair_has_none() {
    let listed = run(&mut Project::empty().greenrot(&["explain"])).stdout;
    let kinds: Vec<_> = listed.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert!(!kinds.is_empty());
    let (project, mut expected) = (shop(), BTreeSet::new());
    let mut failing = BTreeSet::new();
    // What greenrot cannot watch has no example that it could judge, and `mutate` has its own test.
    for kind in kinds.into_iter().filter(|it| !["not-observed", "pseudo-tested"].contains(it)) {
        let page = Page::read(&format!("docs/kinds/{kind}.md"));
        let [rotten, repaired] = page.blocks_in("python")[..] else { panic!("{kind}") };
        let path = |form: &str| format!("kinds/test_{}_{form}.py", kind.replace('-', "_"));
        project.write(&path("rotten"), format!("{PRELUDE}{rotten}"));
        project.write(&path("repaired"), format!("{PRELUDE}{repaired}"));
        expected.insert((path("rotten"), kind.to_owned()));
        failing.extend(repaired.contains(" fails").then(|| path("repaired")));
    }
    let report = shell(&project, "greenrot check --format json -- python -m pytest kinds").json();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let findings = report["findings"].as_array().unwrap().iter();
    let found: BTreeSet<_> =
        findings.map(|it| (text(&it["at"]["path"]), text(&it["kind"]))).collect();
    assert_eq!(found, expected);
    let red = report["tests"].as_array().unwrap().iter().filter(|it| it["outcome"] == "failed");
    let red = red.map(|test| text(&test["id"]).split("::").next().unwrap().to_owned());
    assert_eq!(red.collect::<BTreeSet<_>>(), failing);
}

#[test]
fn the_output_shown_is_what_greenrot_prints() {
    let project = shop();
    let check = shell(&project, "greenrot check --write-baseline baseline -- python -m unittest");
    check.assert_code(0);
    assert_eq!(project.read("baseline"), Page::block_with("{\"greenrot-baseline\":1}"));
    let shown = Page::read("README.md").blocks_in("text")[0].to_owned();
    shell(&project, "greenrot report").assert_code(1).assert_says(shown.trim_end());
    let woken = shell(&project, "greenrot fix --wake");
    assert_eq!(woken.assert_code(1).stdout, Page::read("docs/fix.md").blocks_in("text")[0]);
}

/// A sample may leave out fields and items.
fn is_part_of(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(part), _) => part.iter().all(|(key, it)| is_part_of(it, &whole[key])),
        (Value::Array(part), Value::Array(whole)) => {
            part.iter().all(|item| whole.iter().any(|it| is_part_of(item, it)))
        }
        _ => part == whole,
    }
}

#[test]
fn the_json_shown_is_part_of_the_real_report() {
    let shown = serde_json::from_str(&Page::block_with("\"schema\": 1")).unwrap();
    let report = shell(&shop(), "greenrot check --format json -- pytest").json();
    assert!(is_part_of(&shown, &report), "{report:#}");
}

#[test]
fn the_configurations_load() {
    let project = shop();
    shell(&project, "greenrot check --write-baseline greenrot-baseline.jsonl").assert_code(0);
    let pages = pages();
    let samples: Vec<_> = pages
        .iter()
        .filter(|page| page.path != "docs/editors.md")
        .flat_map(|page| page.blocks_in("toml"))
        .collect();
    assert!(!samples.is_empty());
    for sample in samples {
        project.write("greenrot.toml", sample);
        let finished = shell(&project, "greenrot report");
        assert!((0..=1).contains(&finished.code), "{sample}\n{}", finished.stderr);
    }
}

#[track_caller]
fn assert_one_is_allowed(finished: &Finished) {
    let report = finished.assert_code(0).json();
    let count = |key: &str| report[key].as_array().unwrap().len();
    assert_eq!(["findings", "accepted", "notices"].map(count), [0, 1, 0], "{report:#}");
}

#[test]
fn the_allow_comments_allow_their_findings() {
    let page = Page::read("docs/baseline.md");
    let body = page.blocks_in("python")[0].replace('\n', "\n    ");
    let python =
        Project::empty().with("test_it.py", format!("plugins = list\ndef test_it():\n    {body}"));
    assert_one_is_allowed(&shell(&python, "greenrot check --format json -- pytest"));

    let head = "import static org.junit.jupiter.api.Assertions.*;\n\
                import java.io.File;\nimport org.junit.jupiter.api.Test;\nclass ItTest {";
    let java = Project::empty()
        .with("test/ItTest.java", format!("{head}\n{}}}", page.blocks_in("java")[0]));
    assert_one_is_allowed(&Jdk::new(17, &["junit5"]).compile(&java, &[]).check(&java, &CONSOLE));

    let class = "Class {\n\t#name : #ItTest,\n\t#superclass : #TestCase\n}\n\n\
                 { #category : #tests }\nItTest >> plugins [\n^ #()\n]\n\n\
                 { #category : #tests }\nItTest >> testIt [";
    let source = format!("{class}\n{}]\n", page.blocks_in("smalltalk")[0]);
    let pharo = Project::empty().with("src/It-Tests/ItTest.class.st", source);
    let pharo = pharo.with_pharo_image("My.image");
    assert_one_is_allowed(&shell(&pharo, "greenrot check --format json -- pharo My.image"));
}
