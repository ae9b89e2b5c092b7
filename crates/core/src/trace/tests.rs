use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Trace;
use super::read::{ProcessTrace, combine};
use super::record::Outcome;
use crate::model::{Block, File, Function, Model};

const HEAD: &str = r#"{"type":"process","format":1}
{"type":"file","path":"t","hash":"h","base":100}
"#;

fn model() -> Model {
    let body = Block { entry: Some(0), steps: Vec::new() };
    let functions = vec![Function { name: "f".into(), body, ..Function::default() }];
    let file =
        File { path: "t".into(), hash: "h".into(), points: 20, functions, ..File::default() };
    Model { files: vec![file] }
}

fn read(files: &[impl AsRef<[u8]>]) -> anyhow::Result<Trace> {
    let model = model();
    let read = |bytes: &[u8]| ProcessTrace::read(bytes, &model, &model.positions());
    Ok(combine(files.iter().map(|file| read(file.as_ref())).collect::<Result<_, _>>()?))
}

fn case(case: &str, test: u8, outcome: &str, hits: &[u8]) -> String {
    let hits: Vec<u32> = hits.iter().map(|hit| 100 + u32::from(*hit)).collect();
    format!(
        "{{\"type\":\"start\",\"case\":\"{case}\",\"test\":\"t{test}\",\"body\":[{{\"path\":\"t\",\"name\":\"f\"}}]}}\n\
         {{\"type\":\"end\",\"case\":\"{case}\",\"outcome\":\"{outcome}\",\"hits\":{hits:?}}}\n"
    )
}

/// A case's test number, outcome and hits.
type Case = (u8, &'static str, Vec<u8>);

/// Generates the text of a trace file for each of several processes.
fn processes() -> impl Strategy<Value = Vec<String>> {
    let outcome = prop::sample::select(vec!["passed", "failed", "skipped"]);
    let cases =
        prop::collection::vec((0..4u8, outcome, prop::collection::vec(0..20u8, 0..5)), 0..6);
    prop::collection::vec(cases, 1..4).prop_map(|processes| {
        let file = |(process, cases): (usize, &Vec<Case>)| {
            let cases = cases.iter().enumerate().map(|(number, (test, outcome, hits))| {
                case(&format!("{process}-{number}"), *test, outcome, hits)
            });
            HEAD.to_owned() + &cases.collect::<String>()
        };
        processes.iter().enumerate().map(file).collect()
    })
}

#[test]
fn the_documented_sample_of_format_1_opens() {
    let manual = include_str!("../../../../docs/trace-format.md");
    let sample = manual.split("```").nth(1).unwrap().trim_start_matches("json\n");
    let sample = sample.replace("tests/test_cart.py", "t").replace("9f2c4e01b7a35d68", "h");
    let trace = read(&[sample]).unwrap();
    let [test] = &trace.tests[..] else { panic!("{trace:?}") };
    assert_eq!((test.id.as_str(), test.outcome()), ("t::test_total", Outcome::Passed));
    assert_eq!(test.hits, [(0, 0), (0, 1), (0, 2)]);
    assert_eq!(
        (test.failures[0].at, test.failures[0].message.as_str()),
        ((0, 2), "assert 10 == 11")
    );
}

#[test]
fn a_newer_format_is_refused() {
    let error = read(&["{\"type\":\"process\",\"format\":2}\n"]).unwrap_err();
    assert!(error.to_string().contains("trace format 2"), "{error}");
}

#[test]
fn another_version_of_a_file_is_not_watched() {
    let trace = read(&[HEAD.replace("\"h\"", "\"x\"") + &case("c", 0, "passed", &[0])]).unwrap();
    assert!(trace.tests[0].bodies.is_empty());
    assert!(trace.unobserved["the file changed during the run"].contains("t"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn merging_gives_one_result_in_any_order(files in processes()) {
        let mut merged = Trace::default();
        for file in files.iter().rev() {
            merged.merge(read(&[file]).unwrap());
        }
        prop_assert_eq!(merged, read(&files).unwrap());
    }

    #[test]
    fn a_cut_off_file_never_has_a_pass_without_its_hits(cut in 0..400usize) {
        let whole = HEAD.to_owned() + &case("a", 0, "passed", &[1, 2]) + &case("b", 1, "passed", &[1, 2]);
        let trace = read(&[&whole[..cut.min(whole.len())]]).unwrap();
        for test in trace.tests.iter().filter(|test| test.is_green()) {
            prop_assert_eq!(&test.hits, &[(0, 1), (0, 2)]);
        }
    }

    #[test]
    fn damage_never_yields_a_point_that_the_model_lacks(
        files in processes(),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = files[0].clone().into_bytes();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        for test in read(&[bytes]).map_or(Vec::new(), |trace| trace.tests) {
            prop_assert!(test.hits.iter().all(|(file, point)| *file == 0 && *point < 20));
        }
    }
}
