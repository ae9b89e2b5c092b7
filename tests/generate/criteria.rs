//! Each criterion leads the search to a goal that random inputs miss, or counts the right goals.

use crate::harness::{generate, one_class, samples};

/// With the same budget and the same pools of constants.
#[track_caller]
fn assert_beats_random(class: &str, criterion: &str, proof: &str) {
    let project = samples();
    let words = format!("sample.{class} --criteria {criterion} --budget 12000evals");
    let searched = generate(&project, &words);
    let random = generate(&project, &format!("{words} --algorithm random"));
    searched.assert_holds(proof);
    random.assert_lacks(proof);
    assert!(searched.goals(criterion).0 > random.goals(criterion).0);
}

#[test]
fn branch_distance_finds_two_nested_values() {
    assert_beats_random("Needle", "branch", r#"assertEquals("needle", Needle.find(30001, 11111))"#);
}

#[test]
fn a_line_is_reached_through_the_branches_above_it() {
    assert_beats_random("Needle", "line", "Needle.find(30001, 11111)");
}

#[test]
fn direct_branch_is_not_met_by_another_methods_call() {
    assert_beats_random("Door", "direct-branch", "assertTrue(Door.check(30001))");
}

#[test]
fn output_distance_finds_a_result_of_zero() {
    assert_beats_random("Offset", "output", "assertEquals(0L, Offset.of(30001))");
}

#[test]
fn weak_mutation_finds_the_boundary_of_a_comparison() {
    assert_beats_random("Edge", "weak-mutation", "assertFalse(Edge.isLow(30001))");
}

#[test]
fn string_distance_finds_a_string_that_is_nowhere_in_the_code() {
    let suite = generate(&samples(), "sample.Password --criteria branch --budget 20000evals");
    suite.assert_holds(r#"assertEquals(2, Password.strength("word"))"#);
}

#[test]
fn dynamic_seeding_alone_finds_a_computed_string() {
    let words = "sample.Computed --criteria branch --budget 3000evals --algorithm random";
    generate(&samples(), words).assert_holds("assertTrue(Computed.accepts(");
}

#[test]
fn whole_suite_search_follows_the_same_distances() {
    let words = "sample.Door --criteria direct-branch --algorithm whole-suite --budget 40000evals";
    generate(&samples(), words).assert_holds("Door.check(30001)");
}

#[test]
fn the_criteria_with_no_gradient_count_exactly_the_right_goals() {
    let words = "sample.Account --criteria method,method-no-exception,exception --budget 1500evals";
    let suite = generate(&samples(), words);
    assert_eq!(suite.report["goals"].as_array().unwrap().len(), 3);
    assert_eq!(suite.goals("method"), (6, 6));
    assert_eq!(suite.goals("method-no-exception"), (5, 6));
    assert_eq!(suite.goals("exception"), (3, 3));
    suite
        .assert_holds("void depositThrowsIllegalArgumentException()")
        .assert_holds(r#"assertEquals("not positive", thrown.getMessage());"#)
        .assert_holds("assertThrows(ArithmeticException.class, () -> account.share(0));")
        .assert_holds("assertEquals(0, account.getBalance());")
        // The JVM words this one, and may word it otherwise in another release.
        .assert_lacks("by zero");
}

#[test]
fn mcdc_needs_each_condition_to_decide() {
    let source = "public class Rule { public static int of(int a, boolean b, int c) {\n\
        if ((a == 70 || b) && c * 3 == 90_003) { return 1; }\n return c > 0 ? 2 : 3; } }";
    let suite = generate(&one_class("Rule", source), "Rule --criteria mcdc --budget 12000evals");
    // The last comparison is a decision of one condition, which `branch` covers.
    assert_eq!(suite.goals("mcdc"), (6, 6));
    // Where `c` is wrong it masks the others, so each of them must be true once with the right `c`.
    suite.assert_holds("assertEquals(1, Rule.of(70, ").assert_holds(", true, 30001))");
}

#[test]
fn boundary_finds_both_sides_of_a_comparison() {
    let source =
        "public class Edge { public static boolean isLow(int x) { return x + 17L < 30_018; } }";
    let suite =
        generate(&one_class("Edge", source), "Edge --criteria boundary --budget 12000evals");
    assert_eq!(suite.goals("boundary"), (2, 2));
    suite
        .assert_holds("assertFalse(Edge.isLow(30001))")
        .assert_holds("assertTrue(Edge.isLow(30000))");
}

#[test]
fn a_special_value_is_tried_in_a_state_that_accepts_it() {
    let source = "public class Gauge { private boolean lax; public void relax() { lax = true; }\n\
        public String show(double x) { if (!lax) throw new IllegalStateException(); return \"\" + x; } }";
    let suite =
        generate(&one_class("Gauge", source), "Gauge --criteria special-value --budget 3000evals");
    assert_eq!(suite.goals("special-value"), (4, 4));
    suite.assert_holds(r#"assertEquals("NaN", gauge.show(Double.NaN))"#);
    suite.assert_holds(r#"assertEquals("-0.0", gauge.show(-0.0))"#);
}

#[test]
fn each_replacement_is_given_a_text_that_it_changes() {
    let source = r##"public class Mask { public static String of(String text) {
        return text.replaceAll("ID-[0-9]{4}[xy]$", "#").replace("<=>", "=").replace('~', '-'); } }"##;
    let suite = generate(&one_class("Mask", source), "Mask --criteria pattern --budget 5000evals");
    assert_eq!(suite.goals("pattern"), (6, 6));
    suite.assert_holds("ID-").assert_holds("#\", Mask.of(").assert_holds("<=>");
}

#[test]
fn beside_branch_a_protected_method_is_called_directly_for_each_of_its_branches() {
    let source = "public class Quiet { public static void run() { part(7); part(0); }\n\
        protected static int part(int x) { return x == 7 ? 1 : 2; } }";
    let words = "Quiet --criteria branch,direct-branch --budget 1000evals";
    generate(&one_class("Quiet", source), words).assert_holds("assertEquals(1, Quiet.part(7))");
}
