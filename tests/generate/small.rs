//! The default suite: few tests, chosen by the mutants that they kill, and written to be read.

use crate::harness::{compile, generate, greenrot, one_class, small};
use crate::support::{Project, run};

const FEES: &str = r#"
public class Fees {
    private int balance;
    public Fees(int balance) { this.balance = balance; }
    public int getBalance() { return balance; }
    public void withdraw(int amount) {
        if (amount <= 0) throw new IllegalArgumentException("amount is not positive");
        if (amount > balance) throw new IllegalStateException("insufficient funds: " + amount);
        balance -= amount;
    }
    public static boolean isBlank(String text) { return text.trim().isEmpty(); }
    public static int width(String text) {
        if (text == null) throw new NullPointerException("text is required");
        return text.length();
    }
    public static char initial(String text) { return text.charAt(0); }
}
"#;

#[test]
fn few_tests_kill_the_mutants_and_say_what_they_show() {
    let project = one_class("Fees", FEES);
    let suite = small(&project, &[], "Fees --budget 4000evals");
    let (killed, open) = suite.mutants();
    assert_eq!(killed, open);
    suite
        .assert_none_dropped()
        .assert_holds("void withdrawReportsInsufficientFunds")
        .assert_holds("void withdrawReportsAmountIsNotPositiveForZeroAmount()")
        .assert_holds("// Fails if withdraw() is off by one (line 8).")
        .assert_holds(r#"assertEquals('t', Fees.initial("text"));"#)
        // The one null that the code speaks of is tested, and no crash is.
        .assert_holds("Fees.width(null)")
        .assert_lacks("IndexOutOfBounds");
    assert_eq!(suite.source.matches("(null)").count(), 1, "{}", suite.source);
    assert_eq!(suite.tests().len(), suite.report["tests"]);
    assert!(suite.tests().iter().all(|test| test.matches(';').count() <= 4), "{}", suite.source);
    let exhaustive = generate(&project, "Fees --budget 4000evals");
    assert!(2 * suite.source.lines().count() < exhaustive.source.lines().count());
    exhaustive.assert_lacks("// Fails if");
}

/// Covering the condition takes one call, but its effect shows only after two more.
#[test]
fn a_fault_that_only_changes_inner_state_is_detected() {
    let source = "public class Pen { private boolean bold; private final StringBuilder out = new StringBuilder();\n\
        public void style(int code) { if (code == 7) bold = true; }\n\
        public void write(char letter) { out.append(bold ? Character.toUpperCase(letter) : letter); }\n\
        public String take(int length) { return out.substring(0, Math.min(length, out.length())); } }";
    let project = one_class("Pen", source)
        .with("faulty/Pen.java", source.replace("if (code == 7) bold", "bold"));
    compile(&project, "faulty", "faulty-classes");
    small(&project, &[], "Pen --budget 20000evals");
    let words = "trial --tests generated-tests --fixed classes --faulty faulty-classes";
    run(&mut greenrot(&project, 17, words)).assert_code(0).assert_says("The fault is detected");
}

#[test]
fn the_cases_of_a_large_class_share_tests() {
    let method = |it: usize| {
        format!(
            "public static int step{it}(int x) {{ return x < 0 ? -1 : x == 9 ? 40 : x + {it}; }}\n"
        )
    };
    let source = format!("public class Steps {{ {} }}", (1..=24).map(method).collect::<String>());
    let suite = small(&one_class("Steps", &source), &[], "Steps --budget 20000evals");
    let (killed, open) = suite.mutants();
    assert!(killed * 100 >= open * 98, "{killed} of {open}");
    assert_eq!(suite.tests().len(), 24, "{}", suite.source);
}

#[test]
fn mutants_that_loop_or_do_harm_are_contained() {
    let project = Project::empty().with("kept", "mine");
    let source = format!(
        "public class Purge {{ public static int of(int count) {{ int left = count & 7;\n\
         while (left > 0) left--;\n if (left != 0) new java.io.File({:?}).delete();\n return left + 5; }} }}",
        project.root.join("kept")
    );
    project.write("src/Purge.java", source);
    compile(&project, "src", "classes");
    small(&project, &[], "Purge --budget 1000evals")
        .assert_none_dropped()
        .assert_holds("assertEquals(5, Purge.of(");
    assert_eq!(project.read("kept"), "mine");
}

#[test]
fn what_varies_between_runs_is_not_asserted() {
    let source = "public class Stamp { private final long at = System.currentTimeMillis(); private final int size;\n\
        public Stamp(int size) { this.size = size; }\n\
        public long getAt() { return at; } public int getSize() { return size; } }";
    small(&one_class("Stamp", source), &[], "Stamp --budget 1000evals")
        .assert_none_dropped()
        .assert_holds(".getSize()")
        .assert_lacks("175000");
}

#[test]
fn a_preset_is_checked_for_what_sets_it_apart() {
    let source = "public final class Style { public static final Style DEFAULT = new Style(4, 80), WIDE = new Style(4, 120);\n\
        private final int indent, width; private Style(int indent, int width) { this.indent = indent; this.width = width; }\n\
        public int getIndent() { return indent; } public int getWidth() { return width; } }";
    let suite = small(&one_class("Style", source), &[], "Style --budget 500evals");
    let wide = suite.tests().into_iter().find(|it| it.contains("wideHasItsValues")).unwrap();
    assert!(
        wide.contains("assertEquals(120, Style.WIDE.getWidth());") && !wide.contains("getIndent")
    );
}

#[test]
fn a_class_is_tested_through_its_interface_and_a_comparison_by_its_sign() {
    let source = "interface Ranked { int rank(int step); }\n\
        public class Level implements Ranked, Comparable<Level> { private final int height;\n\
        public Level(int height) throws IllegalStateException { this.height = height; }\n\
        public int rank(int step) { return height + step; }\n\
        public int compareTo(Level other) { return 7 * (height - other.height); } }";
    small(&one_class("Level", source), &[], "Level --budget 2000evals")
        .assert_holds("void rankReturns")
        .assert_holds("assertTrue(")
        .assert_lacks("newLevel")
        .assert_lacks("7, ")
        .assert_lacks("throws");
}

#[test]
fn set_up_that_cannot_be_shared_is_written_in_each_test() {
    let source = "public class Risky { public Risky() throws Throwable {}\n\
        public int one(int x) { return x + 1; } public int two(int x) { return x * 3; } public int three(int x) { return x - 4; } }";
    let suite = small(&one_class("Risky", source), &[], "Risky --budget 500evals");
    suite.assert_none_dropped().assert_holds(".three(").assert_lacks("MAX_VALUE");
}
