use greenrot_core::model::{
    Arm, Assertion, Block, File, Function, FunctionId, Model, Span, Step, StepKind,
};
use greenrot_core::trace::Trace;
use greenrot_core::verdict::judge;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::merge;
use crate::run::{Loaded, Origin, Run};

/// One test, which asserts in a branch: point 0 is its entry, and point 1 the assertion.
fn file(number: usize, line_end: &str) -> File {
    let text = ["def test():", " if x:", "  assert y", ""].join(line_end);
    let at = |word: &str| text.find(word).map(|at| Span::new(at, at + word.len())).unwrap();
    let kind = StepKind::Assertion(Assertion::default());
    let block =
        Block { entry: Some(1), steps: vec![Step { span: at("assert y"), point: Some(1), kind }] };
    let kind = StepKind::Choice { arms: vec![Arm { span: at("if x"), environment: false, block }] };
    let body =
        Block { entry: Some(0), steps: vec![Step { span: at("if x"), point: Some(0), kind }] };
    let (name_span, span) = (at("test"), Span::new(0, text.len()));
    let functions =
        vec![Function { name: "test".into(), name_span, span, body, ..Function::default() }];
    File { path: format!("test_{number}.py"), text, points: 2, functions, ..File::default() }
}

/// Builds a run from pairs of a file's number and whether that file's test took the branch.
fn run(files: &[(usize, bool)], windows: bool) -> Loaded {
    let line_end = if windows { "\r\n" } else { "\n" };
    let model = Model { files: files.iter().map(|(number, _)| file(*number, line_end)).collect() };
    let mut trace = Trace::default();
    for (file, (number, taken)) in (0..).zip(files) {
        let hits = &[(file, 0), (file, 1)][..1 + usize::from(*taken)];
        let test = serde_json::json!({
            "id": format!("test_{number}.py"),
            "outcomes": {"passed": 1},
            "bodies": [FunctionId { file, index: 0 }],
            "hits": hits,
        });
        trace.watched.insert(file, Default::default());
        trace.tests.push(serde_json::from_value(test).unwrap());
    }
    trace.tests.sort_by(|a, b| a.id.cmp(&b.id));
    let run = Run { command: Vec::new(), failure: None, model, trace };
    Loaded { name: "run".into(), version: "1".into(), origin: Origin::default(), run }
}

fn accused(Loaded { run, .. }: Loaded) -> Vec<(String, String)> {
    let findings = judge(&run.model, &run.trace).findings.into_iter();
    let rows = findings.map(|finding| {
        let file = &run.model.files[finding.at.file as usize];
        assert_eq!(run.trace.tests[finding.tests[0] as usize].id, file.path);
        (file.path.clone(), file.text[finding.sites[0].span.range()].to_owned())
    });
    rows.collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), cases: 128, ..Config::default() })]

    #[test]
    fn what_is_left_ran_nowhere_in_any_order_and_grouping(plans in prop::collection::vec(
        (prop::collection::btree_map(0..5_usize, any::<bool>(), 1..5).prop_map(Vec::from_iter).prop_shuffle(), any::<bool>()),
        2..5,
    )) {
        let anywhere = |number, taken| plans.iter().any(|(files, _)| files.contains(&(number, taken)));
        let nowhere = (0..5).filter(|number| anywhere(*number, false) && !anywhere(*number, true));
        let expected: Vec<_> = nowhere.map(|it| (format!("test_{it}.py"), "assert y".to_owned())).collect();
        let runs: Vec<_> = plans.iter().map(|(files, windows)| run(files, *windows)).collect();
        let reversed = runs.iter().rev().cloned().collect();
        let grouped = vec![runs[0].clone(), merge(runs[1..].iter().cloned().map(Ok)).unwrap()];
        for runs in [runs, reversed, grouped] {
            prop_assert_eq!(&accused(merge(runs.into_iter().map(Ok)).unwrap()), &expected);
        }
    }
}

#[test]
fn points_of_another_release_are_refused() {
    let (old, mut new) = (run(&[(0, false)], false), run(&[(0, true)], false));
    new.version = "2".into();
    new.run.model.files[0].functions[0].body.entry = Some(1);
    let message = merge([Ok(old), Ok(new)]).unwrap_err().to_string();
    assert!(
        message.contains("greenrot 1 made one and 2 the other\n  test_0.py differs"),
        "{message}"
    );
}
