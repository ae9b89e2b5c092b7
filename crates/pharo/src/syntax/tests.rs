//! Random methods, with random points hit, go through probes, verdicts and repairs.

use std::collections::BTreeSet;

use greenrot_core::model::{Model, Span};
use greenrot_core::trace::{ProcessTrace, combine};
use greenrot_core::verdict::judge;
use greenrot_harness::run::Run;
use greenrot_repair::{
    Case, Edit, FileContext, FileIndex, Overview, Repair, Syntax, Text, propose,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::Pharo;
use crate::ast::parse_body;
use crate::front_end::{Classes, Source, Suite, Treatment};

const LEAVES: [&str; 10] = [
    "self assert: x \"why\"",
    "self assert: false description: 'it''s'",
    "self deny: true \"a\" description: [ 'b' ] resumable: false",
    "self assert: x; foo; deny: (self check: 1)",
    "x := self check: 'a\n\tb'",
    "self assert: (x at: 1 ifAbsent: [ ^ 1 ])",
    "x foo",
    "x ifNil: [ ^ self ]",
    "(x > 1) ifFalse: [^x foo: 1]",
    "self fail",
];

const NESTS: [&str; 10] = [
    "x do: [ :each | @ ]",
    "y := x collect: [:each|@]",
    "x foo\n\t\tifTrue: [ @ ]\n\t\tifFalse: [ @ ]",
    "Smalltalk foo ifNotNil: [ @ ]",
    "[ @ ] on: Error do: [ :error | @ ]",
    "[ @ ] on: Exception do: [ :error ]",
    "self should: [\n\t\t@ ] raise: Error",
    "x when: [ | t | @ ]",
    "[ @ ]",
    "[ @. x ] whileTrue: [ @ ]",
];

fn statements() -> impl Strategy<Value = String> {
    let joined = |items: BoxedStrategy<String>| {
        let separators = prop::sample::select(vec![". ", ".\n\t", ". \"note\"\n\t\t"]);
        (prop::collection::vec(items, 1..4), separators).prop_map(|(items, it)| items.join(it))
    };
    let leaf = || prop::sample::select(&LEAVES[..]).prop_map(str::to_owned);
    joined(leaf().boxed()).prop_recursive(3, 12, 2, move |inner| {
        let nest = (prop::sample::select(&NESTS[..]), inner.clone(), inner)
            .prop_map(|(nest, one, other)| nest.replacen('@', &one, 1).replacen('@', &other, 1));
        joined(prop_oneof![leaf(), nest].boxed())
    })
}

fn read(text: &str) -> (Source, Suite) {
    let source = Source::new("A/ATest.class.st", Ok(text.into()));
    let sources = [Source { asserts: true, ..source }];
    let suite = Suite::read(&sources, &Classes::of(&sources), &[]);
    let [source] = sources;
    (source, suite)
}

fn file_with(body: &str) -> String {
    format!(
        "Class {{ #name : #ATest, #superclass : #TestCase }}\n\
         ATest >> testA [\n\t{body}\n]\nATest >> check: x [\n\tself assert: x\n]\n"
    )
}

/// A run in which the first method passed as a test, with the points that `hit` picks.
fn run_of(model: Model, hit: &[bool]) -> Run {
    let file = &model.files[0];
    let hits: Vec<_> =
        (0..file.points).filter(|it| *it == 0 || hit[*it as usize % hit.len()]).collect();
    let (path, hash) = (&file.path, &file.hash);
    let records = [
        serde_json::json!({"type": "file", "path": path, "hash": hash, "base": 0}),
        serde_json::json!({"type": "start", "case": "1", "test": "a", "body": [{"path": path, "index": 0}]}),
        serde_json::json!({"type": "failure", "case": "1", "at": hits.last(), "message": ""}),
        serde_json::json!({"type": "end", "case": "1", "outcome": "passed", "hits": hits}),
    ];
    let lines = records.map(|it| format!("{it}\n")).concat();
    let trace =
        combine(vec![ProcessTrace::read(lines.as_bytes(), &model, &model.positions()).unwrap()]);
    Run { command: Vec::new(), failure: None, model, trace }
}

fn apply(text: &str, edits: &[&Edit]) -> String {
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let mut text = text.to_owned();
    edits.iter().rev().for_each(|edit| text.replace_range(edit.range.clone(), &edit.new));
    text
}

fn repaired(text: &str, repairs: &[&Repair]) -> String {
    let text = apply(text, &repairs.iter().flat_map(|repair| &repair.edits).collect::<Vec<_>>());
    let imports: BTreeSet<_> = repairs.iter().flat_map(|repair| &repair.imports).collect();
    let edits = Pharo.add_imports(&text, &mut imports.into_iter().map(String::as_str).collect());
    apply(&text, &edits.iter().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn instrumented_methods_parse_and_hit_each_point_in_one_place(body in statements()) {
        let (source, suite) = read(&file_with(&body));
        prop_assert!(suite.model.is_consistent());
        let plan = &suite.plans[0][0];
        let Treatment::Instrument(probes) = &plan.treatment else { panic!("not instrumented") };
        let code = probes.apply(&source.text, source.outline.unwrap().methods[0].body, 100);
        let mut hits = Vec::new();
        parse_body(&code, Span::new(0, code.len())).expect(&code).visit(&mut |expr| {
            let parts = expr.send().into_iter().flat_map(|send| send.parts());
            let numbers = parts.filter(|(keyword, _)| matches!(*keyword, "hit:" | "check:"));
            hits.extend(numbers.filter_map(|it| code[it.1.span.range()].parse::<u32>().ok()?.checked_sub(100)));
        });
        hits.sort_unstable();
        prop_assert_eq!(hits, plan.points.clone().collect::<Vec<_>>());
    }

    #[test]
    fn repairs_parse_alone_and_together_and_keep_every_comment(
        body in statements(),
        hit in prop::collection::vec(prop::bool::weighted(0.7), 1..20),
    ) {
        let text = file_with(&body);
        let run = run_of(read(&text).1.model, &hit);
        let (overview, index) = (&Overview::of(&run), &FileIndex::of(&run.model.files[0]));
        let context = FileContext { run: &run, overview, file: &run.model.files[0], index, text: Text(&text) };
        let (file, terms) = (&*Pharo.parse(context).unwrap(), Pharo.terms());
        let findings = judge(&run.model, &run.trace).findings;
        let repairs: Vec<_> = findings.iter().filter_map(|finding| propose(Case { finding, file, context, terms }).ok()).collect();
        let mut together: Vec<&Repair> = Vec::new();
        for repair in &repairs {
            let mut taken = together.iter().flat_map(|other| &other.edits);
            if !taken.any(|taken| repair.edits.iter().any(|edit| edit.overlaps(taken))) {
                together.push(repair);
            }
        }
        for repairs in repairs.iter().map(|repair| vec![repair]).chain([together]) {
            let fixed = repaired(&text, &repairs);
            prop_assert!(Pharo.outline(&fixed).is_ok(), "{fixed}");
            prop_assert_eq!(fixed.matches('"').count(), text.matches('"').count(), "{}", fixed);
        }
    }
}
