use proptest::prelude::*;

use super::{Kind, Tree};

fn parse(text: &str) -> Tree {
    Tree::parse(text.to_owned(), "ts").unwrap()
}

fn origin_of_last_name(text: &str) -> (String, String) {
    let tree = parse(text);
    let origin = tree.nodes().rfind(|it| it.is(Kind::Name)).unwrap().origin();
    (origin.module.to_owned(), origin.path.join("."))
}

#[test]
fn a_name_is_followed_to_its_module() {
    for (text, module, path) in [
        ("import { ok as fine } from 'node:assert'; fine", "node:assert", "ok"),
        ("const chai = require('chai'); const { assert: check } = chai; check", "chai", "assert"),
        ("const check = require('assert').strict; check", "assert", "strict"),
        ("import check from 'assert'; function f(check: number) { check }", "", "check"),
        ("{ var check = require('assert') } check", "assert", ""),
    ] {
        assert_eq!(origin_of_last_name(text), (module.to_owned(), path.to_owned()), "{text}");
    }
}

#[test]
fn comments_are_no_tokens() {
    let tree = parse("a() /* b */ // c \n  d()");
    assert_eq!(tree.end_of_token_before(tree.text.find('d').unwrap()), 3);
}

#[test]
fn an_error_names_its_line() {
    let problem = Tree::parse("a()\nb(]".to_owned(), "js").err().unwrap();
    assert!(problem.starts_with("greenrot cannot parse line 2: "), "{problem}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_nested_spans_or_a_problem(words in prop::collection::vec(prop::sample::select(vec!["a", "é", "(a)", "()", "{}", "=>", ";", "\n", ".b", "`${a}`", "/* c */", " as T", "if (a) ", "await ", "[a]"]), 0..9)) {
        if let Ok(tree) = Tree::parse(words.concat(), "ts") {
            for node in tree.nodes() {
                prop_assert!(node.parent().is_none_or(|it| it.span().contains(node.span())));
                prop_assert!(tree.at(node.span()).span().contains(node.span()));
            }
        }
    }
}
