//! Entry points, particular types, and the lambdas, stubs and sample classes written into a suite.

use crate::harness::{compile, generate};
use crate::support::Project;

fn library() -> Project {
    let project = Project::sample("generate-library");
    compile(&project, "src", "classes");
    project
}

#[test]
fn an_internal_class_is_reached_from_outside_with_annotated_and_generic_fixtures() {
    let words = "form.internal.Labels --criteria direct-branch,entry-point --budget 3000evals";
    let suite = generate(&library(), words);
    assert_eq!(suite.goals("entry-point").0, suite.goals("direct-branch").0 - 1, "all but `new`");
    suite
        .assert_none_dropped()
        .assert_holds(r#"assertEquals("<label>", Forms.render("#)
        .assert_holds(r#"assertEquals("styled", Labels.of("#)
        .assert_holds(r#"@Label(value = "label", style = StyleStub.class)"#)
        .assert_holds("class StyleStub implements Style {")
        // Only the fixtures that tests use are written.
        .assert_lacks("SampleNode");
}

#[test]
fn class_and_type_arguments_are_of_every_kind() {
    let suite = generate(&library(), "form.Kinds --criteria branch --budget 2000evals");
    for kind in ["parameterized", "primitive", "interface", "abstract", "generic", "plain"] {
        suite.assert_holds(&format!("assertEquals(\"{kind}\", Kinds.of("));
    }
}

#[test]
fn callbacks_get_lambdas_or_stubs_and_an_abstract_class_a_subclass() {
    let (project, words) = (library(), "form.Walker --criteria branch,line --budget 3000evals");
    let suite = generate(&project, words);
    assert_eq!(suite.goals("branch").0, suite.goals("branch").1);
    suite
        .assert_none_dropped()
        .assert_holds("Walker.Filter filter = arg -> true;")
        .assert_holds(r#"assertEquals("failed", Walker.sift(filter))"#)
        .assert_holds("new WalkerStub(77)")
        .assert_holds(r#"assertEquals(Arrays.asList("width", "apply wide"), styleStub.calls)"#);
    generate(&project, &format!("{words} --framework junit4"))
        .assert_holds("new FilterStub(true)")
        .assert_lacks("->");
}

#[test]
fn a_method_that_a_subclass_does_not_inherit_is_called_through_a_cast() {
    let project = Project::empty()
        .with("src/a/Base.java", "package a; public class Base { protected Base() { throwIfBare(); }
            private void throwIfBare() { if (getClass() == Base.class) throw new IllegalStateException(); }
            int secret(int x) { return 5; } }")
        .with("src/b/Child.java", "package b; public class Child extends a.Base {}");
    compile(&project, "src", "classes");
    generate(&project, "a.Base --criteria method --budget 300evals")
        .assert_none_dropped()
        .assert_holds("assertEquals(5, ((Base) ");
}
