use std::path::Path;

use greenrot_core::model::{Model, StepKind};
use greenrot_harness::project::{Project, Settings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::source::decode;

fn model_of(source: &[u8]) -> Model {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("test_it.py"), source).unwrap();
    model_in(folder.path())
}

/// Also asserts that thinned trees give the same model as whole ones.
fn model_in(root: &Path) -> Model {
    let project = Project::open(root, Settings::default()).unwrap();
    let [thinned, whole] = [0, usize::MAX].map(|budget| super::read(&project, budget).0);
    assert!(thinned == whole, "thinning changes the model of {}", root.display());
    whole
}

#[test]
fn thinning_changes_no_sample_project() {
    let samples =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/projects").read_dir().unwrap();
    let models = samples.map(|entry| entry.unwrap().path()).filter(|it| it.is_dir());
    assert!(models.map(|root| assertions(&model_in(&root))).sum::<usize>() > 100);
}

fn assertions(model: &Model) -> usize {
    let mut count = 0;
    for (_, function) in model.functions() {
        function.body.visit(&mut |step| {
            count +=
                usize::from(matches!(step.kind, StepKind::Assertion(_)) && step.point.is_some());
        });
    }
    count
}

/// A block of statements, each line indented by one level.
fn block() -> impl Strategy<Value = String> {
    let simple = prop::sample::select(vec![
        "assert x\n",
        "x = f(x)\n",
        "return\n",
        "x and self.assertTrue(x)\n",
        "f(lambda: self.assertTrue(x))\n",
        "[self.assertTrue(y) for y in x if y]\n",
    ]);
    let indent = |text: &str| text.lines().map(|line| format!("    {line}\n")).collect::<String>();
    simple.prop_map(indent).prop_recursive(4, 24, 3, move |inner| {
        let shape = prop::sample::select(vec![
            "A\nB",
            "if x:\nA\nelif y:\nB",
            "for y in x:\nA\nelse:\nB",
            "try:\nA\nexcept E:\nB",
            "with x:\nA\nwhile x:\nB",
            "def g():\nA\nclass C:\n  def m(this):\nB",
        ]);
        (shape, inner.clone(), inner).prop_map(move |(shape, first, second)| {
            let filled =
                shape.replacen('B', second.trim_end(), 1).replacen('A', first.trim_end(), 1);
            if shape == "A\nB" { filled + "\n" } else { indent(&filled) }
        })
    })
}

#[test]
fn a_coding_line_counts_only_at_the_top() {
    assert_eq!(decode(b"# coding: latin-1\n\xe9\x80").unwrap(), "# coding: latin-1\n\u{e9}\u{80}");
    assert!(decode(b"x = 1\n# coding: latin-1\n\xe9").unwrap_err().contains("not UTF-8"));
    assert!(decode(b"# coding: klingon\n").unwrap_err().contains("klingon"));
}

#[test]
fn cycles_of_aliases_and_bases_end() {
    let source =
        b"a = b\nb = a\nclass A(B): pass\nclass B(A):\n  def test(self): a(); self.m(); assert a\n";
    assert_eq!(assertions(&model_of(source)), 1);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_assertion_becomes_one_watched_site(body in block()) {
        let model = model_of(format!("def test_it(self):\n{body}").as_bytes());
        prop_assert_eq!(&model.files[0].problem, &None);
        prop_assert!(model.is_consistent());
        prop_assert_eq!(assertions(&model), body.matches("assert").count());
    }

    #[test]
    fn a_damaged_source_gives_a_problem_or_a_sound_model(
        body in block(),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..3),
    ) {
        let mut source = format!("def test_it(self):\n{body}").into_bytes();
        for (at, byte) in damage {
            *at.get_mut(&mut source) = byte;
        }
        prop_assert!(model_of(&source).is_consistent());
    }
}

#[test]
fn only_a_symmetric_comparison_is_contradicted_by_its_mirror_image() {
    let test =
        |code: &str| assertions(&model_of(format!("def test_it():\n    {code}\n").as_bytes()));
    assert_eq!(test("if a < b: assert b >= a"), 1);
    assert_eq!(test("if a != b: assert b == a"), 0);
}
