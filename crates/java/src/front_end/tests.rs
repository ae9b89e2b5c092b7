//! Properties of the front end that need no JVM.

use greenrot_core::model::{Helpers, StepKind};
use greenrot_harness::project::{Project, Settings};
use greenrot_harness::stacks::with_deep_stacks;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::layout::Layout;
use super::sources::{Sources, Text};

fn project(files: &[(&str, &str)], settings: Settings) -> (tempfile::TempDir, Project) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let project = Project::open(folder.path(), settings).unwrap();
    (folder, project)
}

fn read(text: &str, configured: &[String]) -> Sources {
    let (_folder, project) = project(&[("T.java", text)], Settings::default());
    let read = |path: &String| Text::read(&project, path, None);
    let texts: Vec<Text> = project.files.iter().map(read).collect();
    let mut sources = with_deep_stacks(|| Ok(Sources::of(&texts, configured))).unwrap();
    sources.finish(texts, &Layout::of(&project));
    sources
}

fn in_a_test(body: &str) -> String {
    format!("import static org.junit.Assert.*;\nclass T {{ @Test void t() {{\n{body}\n}} }}")
}

/// The text of each assertion and helper call.
fn sites(sources: &Sources) -> Vec<&str> {
    let (helpers, file) = (Helpers::of(&sources.model), &sources.model.files[0]);
    let mut found = Vec::new();
    for function in &file.functions {
        function.body.visit(&mut |step| {
            found.extend(helpers.is_site(step).then(|| &file.text[step.span.range()]));
        });
    }
    found
}

/// Statements that nest in every way, with `CHECK` wherever an assertion stands.
fn statements() -> impl Strategy<Value = String> {
    let simple =
        prop::sample::select(vec!["CHECK;", "x++;", "return;", "break;", "int é = f(g());", ";"]);
    let compound = prop::sample::select(vec![
        "if (a) { 1 } else { 2 }",
        "if (a) { 1 } else if (b()) { 2 }",
        "for (var e : all) { 1 } 2",
        "do { 1 } while (a); /* c */ 2",
        "out: while (true) { 1 2 }",
        "try (var r = open()) { 1 } catch (E | F e) { 2 }",
        "try { 1 } finally { 2 }",
        "switch (k) { case A: 1 default: 2 }",
        "k = switch (k) { case A -> { 1 yield 0; } default -> { 2 yield 0; } };",
        "run(() -> { 1 }, new R() { { 2 } void m() { CHECK; } });",
        "class L { L() { 1 } } synchronized (a) { 2 }",
    ]);
    simple.prop_map(str::to_owned).prop_recursive(5, 40, 2, move |inner| {
        (compound.clone(), inner.clone(), inner, "[ \n]").prop_map(|(shape, one, two, gap)| {
            shape.replace(" 1", &format!("{gap}{one}")).replace(" 2", &format!("{gap}{two}"))
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_assertion_is_one_site_with_a_point_of_its_own(body in statements()) {
        let sources = read(&in_a_test(&body.replace("CHECK", "assertTrue(a)")), &[]);
        prop_assert_eq!(&sources.model.files[0].problem, &None);
        prop_assert!(sources.model.is_consistent());
        let mut points = std::collections::BTreeSet::new();
        for (_, function) in sources.model.functions() {
            function.body.visit(&mut |step| {
                points.extend(step.point.filter(|_| matches!(step.kind, StepKind::Assertion(_))));
            });
        }
        prop_assert_eq!(points.len(), body.matches("CHECK").count());
    }

    #[test]
    fn a_damaged_file_gives_a_sound_model_or_a_problem(start in 0..4000_usize, length in 1..60_usize) {
        let whole = include_str!("../../../../tests/projects/java-bytecode/src/test/java/shapes/HelperTest.java");
        let sources = read(&[&whole[..start], &whole[start + length..]].concat(), &[]);
        let file = &sources.model.files[0];
        prop_assert!(sources.model.is_consistent());
        prop_assert_eq!(file.problem.is_some(), file.functions.is_empty());
    }
}

#[test]
fn deep_nesting_is_read_or_refused_and_never_overflows_the_stack() {
    let sum = |terms: usize| in_a_test(&format!("assertTrue(a{});", " && b()".repeat(terms)));
    assert_eq!(sites(&read(&sum(3000), &[])).len(), 1);
    let problem = read(&sum(12_000), &[]).model.files.remove(0).problem;
    assert_eq!(
        problem.as_deref(),
        Some("it chains more than 10000 operators or calls, greenrot's limit")
    );
}

#[test]
fn configured_assertions_are_sites_and_make_helpers() {
    let text = "import com.shop.Rules;\nclass T { void t() { Rules.holds(1); other.holds(2); h(); }\n\
                void h() { sound(3); } }";
    let configured = ["com.shop.Rules.holds", "sound"].map(str::to_owned);
    assert_eq!(sites(&read(text, &configured)), ["Rules.holds(1)", "h()", "sound(3)"]);
}

#[test]
fn a_namesake_of_an_assertion_is_none() {
    let text = "import static com.shop.Guards.assertTrue;\nimport static org.junit.Assert.*;\n\
                class T { void t() { assertTrue(a); signature.verify(b); assertNull(c); assertFalse(d); }\n\
                void assertNull(Object any) {} }";
    assert_eq!(sites(&read(text, &[])), ["assertFalse(d)"]);
}

#[test]
fn comments_and_bases_are_in_the_model() {
    let text = "package p; /* a */ class A {} class B extends A { String s = \"// no\"; } // b";
    let file = read(text, &[]).model.files.remove(0);
    let comments: Vec<_> = file.comments.iter().map(|span| &text[span.range()]).collect();
    assert_eq!(comments, ["/* a */", "// b"]);
    assert_eq!(
        (file.classes[1].name.as_str(), &file.classes[1].bases[..]),
        ("p.B", &["p.A".to_owned()][..])
    );
}

#[test]
fn test_code_is_found_by_source_set_build_file_or_import() {
    let junit = "import org.junit.Test;";
    let pom = "<project><build><testSourceDirectory>${basedir}/checks</testSourceDirectory></build></project>";
    let tests = [
        ("a/src/integrationTest/java/B.java", ""),
        ("a/src/testFixtures/java/C.java", ""),
        ("checks/A.java", ""),
        ("src/flat/D.java", junit),
        ("src/test/java/main/E.java", ""),
        ("support/src/main/java/F.java", ""),
    ];
    let others = [
        ("pom.xml", pom),
        ("a/build.gradle", "testImplementation project(':support')\napi project(':lib')"),
        ("support/build.gradle", ""),
        ("lib/build.gradle", ""),
        ("lib/src/main/java/test/G.java", junit),
        ("a/src/latest/java/H.java", ""),
        ("src/test/resources/I.java", junit),
        ("target/generated/J.java", junit),
        ("src/com/shop/test/K.java", ""),
    ];
    let all = [&tests[..], &others[..]].concat();
    assert_eq!(
        Layout::of(&project(&all, Settings::default()).1).files,
        tests.map(|(path, _)| path)
    );
    let settings = Settings { test_roots: vec!["lib".to_owned()], ..Settings::default() };
    assert_eq!(Layout::of(&project(&all, settings).1).files, ["lib/src/main/java/test/G.java"]);
}
