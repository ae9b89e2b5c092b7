use greenrot_core::model::{File, Flaw, StepKind};
use proptest::prelude::*;

use super::describe;
use super::layout::Source;
use crate::tree::Tree;

fn lower(path: &str, text: &str) -> (File, String) {
    let (mut model, mut plans) = describe(&[Source::of(path, Ok(text.into()))], &[]);
    assert!(model.is_consistent());
    (model.files.remove(0), plans.remove(0).probed)
}

fn flaw_of(statement: &str) -> Option<Flaw> {
    let (file, _) = lower("a.test.js", &format!("it('a', () => {{ {statement} }})"));
    let is_a_check =
        |kind: &StepKind| if let StepKind::Assertion(it) = kind { Some(it.flaw) } else { None };
    file.functions[0].body.steps.iter().find_map(|it| is_a_check(&it.kind)).expect(statement)
}

#[test]
fn a_chain_is_unfinished_only_if_nothing_can_complete_it() {
    for statement in [
        "expect(a)",
        "expect(a).not",
        "expect(a).toBeNull",
        "a.should.be",
        "request(app).get('/').expect(200)",
    ] {
        assert_eq!(flaw_of(statement), Some(Flaw::Unfinished), "{statement}");
    }
    for statement in [
        "const b = expect(a)",
        "expect(a).to.be.true",
        "expect(getByText('a'))",
        "request(app).get('/').expect(200, done)",
    ] {
        assert_eq!(flaw_of(statement), None, "{statement}");
    }
}

#[test]
fn tests_with_one_title_have_names_of_their_own() {
    let (file, _) = lower(
        "a.test.js",
        "describe('cart', () => { it('adds', () => {}); it('adds', () => {}) })",
    );
    assert_eq!(
        file.functions.iter().map(|it| &it.name).collect::<Vec<_>>(),
        ["cart > adds", "cart > adds #2"]
    );
}

#[rustfmt::skip]
const STATEMENTS: [&str; 16] = [
    "expect(a).toBe(1)", "expect(f()).toBeTruthy();", "if (a) expect(b).toBe(1)\nelse return", "for (const é of a) assert(é)", "a && assert.ok(b as T)",
    "try { expect(a).toBe(1) } catch {}", "f(() => expect(a).to.be.true)", "f((): T => (assert(a), 1))", "// a comment", "x: while (a) { break x }",
    "switch (a) { case 1: assert(a); break\n default: }", "expect(a).toMatchInlineSnapshot()", "f(() => expect(a).toMatchInlineSnapshot())", "a === b",
    "function g() { assert(a) }", "do assert(a); while (b)",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_probed_text_parses_and_moves_no_line_and_no_snapshot(statements in prop::collection::vec(prop::sample::select(&STATEMENTS[..]), 0..6), line_end in prop::sample::select(vec!["\n", "\r\n"])) {
        let text = format!("it('a', () => {{\n{}\n}})", statements.join("\n")).replace('\n', line_end);
        let (file, probed) = lower("a.test.ts", &text);
        prop_assert_eq!(file.problem, None);
        prop_assert_eq!(Tree::parse(probed.clone(), "ts").err(), None, "{}", probed);
        let columns = |text: &str| text.lines().map(|it| it.find("toMatchInlineSnapshot")).take(statements.join("\n").lines().count() + 2).collect::<Vec<_>>();
        prop_assert_eq!(columns(&probed), columns(&text), "{}", probed);
    }
}

#[test]
fn an_assertion_of_the_projects_own_is_known_by_its_definition() {
    let sites = |definition: &str| {
        let (file, _) =
            lower("a.test.ts", &format!("{definition}; it('a', () => {{ assert(a, b) }})"));
        file.functions[0]
            .body
            .all_steps()
            .iter()
            .filter(|it| matches!(it.kind, StepKind::Assertion(_)))
            .count()
    };
    assert_eq!(sites("function assert(a, b) { if (a !== b) throw new Error() }"), 1);
    assert_eq!(sites("const assert = <T>(_a: T, _b: T): void => {}"), 0);
}
