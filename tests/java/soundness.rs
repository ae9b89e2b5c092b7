//! Random Java tests, whose report must name exactly the assertions that did not run.

use crate::jdk::{JUNIT4, Jdk, QUICK_START};
use crate::support::soundness::Grammar;
use crate::support::{Project, tool};

const FILE: &str = r#"import static org.junit.Assert.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import org.junit.*;

public class RandomTest {
  static final boolean ALWAYS = true, NEVER = false;
  static final Set<Integer> RAN = new TreeSet<>();
  static final Map<Integer, Integer> TURNS = new HashMap<>();
  static class Boom extends RuntimeException {}
  static class Door implements AutoCloseable {
    final boolean jams;
    Door(boolean jams) { this.jams = jams; }
    public void close() { if (jams) throw new Boom(); }
  }
  enum Side { LEFT, RIGHT }
  boolean yes = true, no = false;

  @Rule public org.junit.rules.TestRule tolerant = (test, description) -> new org.junit.runners.model.Statement() {
    public void evaluate() throws Throwable { try { test.evaluate(); } catch (Boom expected) {} }
  };
  @AfterClass public static void writeLog() throws Exception {
    Files.write(Paths.get("ran.log"), RAN.stream().map(String::valueOf).collect(Collectors.toList()));
  }
  static boolean ran(int site) { RAN.add(site); return true; }
  static Class<Boom> boomAt(int site) { ran(site); return Boom.class; }
  static boolean boom() { throw new Boom(); }
  static int turn(int place) { return TURNS.merge(place, 1, Integer::sum); }
  static boolean again(int place) { return turn(place) % 3 != 0; }
  static int pick(boolean one, boolean two) { return (one ? 1 : 0) + (two ? 2 : 0); }
  static void runIf(boolean wanted, Runnable action) { if (wanted) action.run(); }
  static boolean ok(boolean value) { assertTrue(value); return value; }
TESTS}
"#;

const STATEMENTS: [&str; 16] = [
    "$SassertTrue(ran($N));",
    "$SassertTrue(ran($N));",
    "$SassertTrue(ran($N)); $SassertTrue(ran($N));",
    "$SassertEquals(\n  ran($N),\n  yes);",
    "$SAssert.assertNotNull(ran($N) ? \"\" : null);",
    "$Sassert ran($N);",
    "$Sassert ran($N) : \"why\";",
    "$SassertTrue(ran($N) && ($C || boom()));",
    "$Sok(ran($N));",
    "boolean value$U = $C;",
    "int value$U = pick($C, $C);",
    "if ($C) $SassertTrue(ran($N)); else $SassertTrue(ran($N));",
    "if ($C) boom();",
    "runIf($C, () -> $SassertTrue(ran($N)));",
    "Stream.of(1).filter(a$U -> $C).map(b$U -> ran($P)).forEach($SAssert::assertTrue);",
    "turn(0);",
];

const SHAPES: [&str; 27] = [
    "if ($C) {\n  $J\n}",
    "if ($C) {\n  $J\n} else {\n  $B\n}",
    "if ($C) {\n  $B\n} else if ($C) {\n  $J\n} else {\n  $J\n}",
    "label$U: for (int i$U = 0; i$U < pick($C, no); i$U++) {\n  $L\n}",
    "label$U: for (int i$U = 0; i$U < 2; i$U += 1 + pick($C, no)) {\n  $L\n}",
    "label$U: for (int item$U : new int[pick(no, $C)]) {\n  $L\n}",
    "label$U: for (String item$U : Collections.nCopies(pick($C, no), \"\")) {\n  $L\n}",
    "label$U: while (again($U) && $C) {\n  $L\n}",
    "label$U: while (true) {\n  if (!again($U)) break;\n  $L\n}",
    "label$U: do {\n  $D\n} while (again($U) && $C);",
    "label$U: {\n  $T\n}",
    "switch (pick($C, $C)) {\ncase 0:\n  $K\ncase 1:\n  $K\n  break;\ndefault:\n  $K\n}",
    "switch (\"\" + $C) {\ncase \"true\":\n  $K\n  break;\ncase \"other\":\ncase \"false\":\n  $K\n}",
    "switch ($C ? Side.LEFT : Side.RIGHT) {\ncase LEFT -> {\n  $K\n}\ncase RIGHT -> $SassertTrue(ran($N));\n}",
    "boolean value$U = switch (pick($C, $C)) {\ncase 0 -> $Sok(ran($N));\ncase 1, 2 -> {\n  $X\n  yield $C;\n}\ndefault -> $C;\n};",
    "try {\n  $J\n} catch (Boom e$U) {\n  $B\n}",
    "try {\n  $B\n} catch (IllegalStateException | ArithmeticException e$U) {\n  $E\n} catch (Boom e$U) {\n  $E\n}",
    "try {\n  $B\n} finally {\n  $B\n}",
    "try {\n  $J\n} catch (Boom e$U) {\n  $B\n} finally {\n  $B\n}",
    "try (Door door$U = new Door(no)) {\n  $B\n}",
    "try (Door a$U = new Door($C); Door b$U = new Door(no)) {\n  $J\n} catch (Boom e$U) {\n  $B\n}",
    "synchronized (this) {\n  $B\n}",
    "runIf($C, () -> {\n  $F\n});",
    "runIf($C, new Runnable() {\n  public void run() {\n    $F\n  }\n});",
    "$SassertThrows(boomAt($N), () -> {\n  $X\n  boom();\n});",
    "$S$H(ran($N));",
    "if ($C) $S$H(ran($N));",
];

const JAVA: Grammar = Grammar {
    file: FILE,
    test: "@Test public void test_$U() {\n  $F\n}\n",
    helper: "void helper$U(boolean called) {\n  $SassertTrue(ran($N));\n  $F\n}\n",
    statements: &STATEMENTS,
    shapes: &SHAPES,
    plain_conditions: &["yes", "yes", "yes", "no", "no", "(turn($U) % 2 == 0)"],
    conditions: &[
        "($C && $C)",
        "($C || $C)",
        "($C\n  ? $C\n  : $C)",
        "!$C",
        "$Sok(ran($N))",
        "(yes && $Sok(ran($N)))",
        "($C || $Sok(ran($N)))",
        "($C ? $Sok(ran($N)) : !$Sok(ran($N)))",
        "ALWAYS",
        "NEVER",
        "false",
    ],
    guarded: "if ($C) JUMP",
    raise: "throw new Boom();",
    terminator: ";",
    is_free_form: true,
};

fn assert_sound(version: u32, compile: impl Fn(&Jdk, &Project)) {
    let jdk = Jdk::new(version, &["junit4"]);
    for program in JAVA.programs(150) {
        let project = Project::empty().with("test/RandomTest.java", &program.text);
        compile(&jdk, &project);
        let finished = jdk.check(&project, &[JUNIT4, "RandomTest"]);
        program.assert_agrees(&project.read("ran.log"), &finished);
    }
}

#[test]
fn with_javac_17() {
    assert_sound(17, |jdk, project| _ = jdk.compile(project, &[]));
}

#[test]
fn with_javac_25() {
    assert_sound(25, |jdk, project| _ = jdk.compile(project, &[]));
}

#[test]
fn with_the_eclipse_compiler() {
    let ecj = tool("java/jars/ecj/ecj.jar");
    assert_sound(17, |jdk, project| {
        let ecj = ecj.to_str().unwrap();
        jdk.compile_with(
            project,
            &[&jdk.program("java"), QUICK_START, "-jar", ecj, "-17", "-nowarn"],
        );
    });
}

#[test]
fn lint_reports_only_what_check_does() {
    let statements = [
        "$SassertTrue(ran($N) || true);",
        "$SassertTrue(\"$N\", true);",
        "\"a\".equals(turn(0));",
        "if (no) $SassertTrue(\"$N\", false);",
        "if ($C) boom();",
    ];
    let shapes = [&SHAPES[..], &["label$U: for (int i$U = 0; i$U < 2; i$U++) {\n  $L\n}"]].concat();
    let helper = "void helper$U(boolean called) {\n  $SassertTrue(ran($N) || true);\n  $F\n}\n";
    let (file, jdk) = (FILE.replace("@Rule", ""), Jdk::new(17, &["junit4"]));
    for program in (Grammar {
        file: &file,
        helper,
        statements: &statements,
        shapes: &shapes,
        is_free_form: false,
        ..JAVA
    })
    .programs(300)
    {
        let project = Project::empty().with("test/RandomTest.java", &program.text);
        jdk.compile(&project, &[]);
        let finished = jdk.check(&project, &[JUNIT4, "RandomTest"]);
        project.assert_lint_is_within_passing_tests("test/RandomTest.java", &finished);
    }
}
