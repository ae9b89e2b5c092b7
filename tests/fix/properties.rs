//! Random rotten tests in random layouts: the fixed files compile, keep their comments, and settle.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::java::{JUNIT4, commands, shell, till_with};
use crate::support::{Project, run};
use crate::{pytest, python};

/// A tab is one level of indentation. `@` is a comment, `%` a number of its own, and a line that
/// is `A` or `B` a block.
struct Grammar {
    simple: &'static [&'static str],
    compound: &'static [&'static str],
    comment: &'static str,
}

const PYTHON: Grammar = Grammar {
    simple: &[
        "assert ONE",
        "assert ONE == 2  @",
        "@\nassert ONE, '''a\n~  text'''",
        "boom()",
        "x = boom()  @\nassert x",
        "x = 1; assert x",
        "assert (ONE == 1,  @\n\t'why')",
        "if not ONE: assert False, (  @\n\t'why')",
        "if NONE is None:\n\treturn  @",
        "for x in NOTHING: assert x  @",
        "pytest.raises(KeyError)\nlen('')",
        "keep(lambda: spy.assert_called())",
        "\n@\npass",
    ],
    compound: &[
        "A\nB",
        "for x in NOTHING:  @\n\tA",
        "for x in [1]:\n\tA\nelse:\n\tB",
        "while NONE:\n\tA\nB",
        "if ONE:\n\tA\nelse:\n\tB",
        "with contextlib.suppress(ValueError):\n\tA\n\tB",
        "with pytest.raises(ValueError):  @\n\tA\n\tboom()\n\n\tB",
        "try:\n\tA\nexcept ValueError:\n\tB",
        "try:\n\tA\n\tB\n@\nexcept Exception: pass",
        "try:\n\tlen('')\nexcept KeyError:\n\tA\nfinally:\n\tB",
        "def call%():\n\t'''Doc.'''\n\tA\nkeep(call%)",
        "def call%():\n\tA\nquietly(call%)\nB",
        "A\ndef test_inner%():\n\tB",
    ],
    comment: "#",
};

const PYTHON_START: &str = "\
import contextlib
from unittest import mock

import pytest

ONE, NONE, NOTHING, spy, keep = 1, None, [], mock.Mock(), id


def boom():
\traise ValueError


def quietly(call):
\twith contextlib.suppress(BaseException):
\t\tcall()
";

const JAVA: Grammar = Grammar {
    simple: &[
        "assertEquals(1, one);",
        "assertEquals(2, one); @",
        "@\nassertEquals(\n\t1, one);",
        "till.charge(-1);",
        "int x% = till.charge(-1); @\nassertEquals(1, x%);",
        "int x% = 1; assertEquals(1, x%);",
        "if (one == 2) assertTrue(\"why\", @\n\tfalse);",
        "if (one == 1) { @\n\treturn;\n}",
        "for (int x% : till.refunds()) assertEquals(1, x%); @",
        "till.subscribe(x% -> assertEquals(1, x%));",
        "assertNotNull(one == 1);",
    ],
    compound: &[
        "A\nB",
        "for (int x% : till.refunds()) { @\n\tA\n}",
        "for (int x% = 0; x% < 1; x%++)\n{\n\tA\n}\nB",
        "if (one == 1) {\n\tA\n} else {\n\tB\n}",
        "assertThrows(RuntimeException.class, () -> { @\n\tA\n\ttill.charge(-1);\n\n\tB\n});",
        "try {\n\tA\n} catch (IllegalArgumentException e%) {\n\tB\n}",
        "try {\n\tA\n\tB\n}\n@\ncatch (Throwable e%) {}",
        "till.subscribe(new Till.Listener() {\n\tpublic void charged(int x%) {\n\t\tA\n\t}\n});",
        "java.util.concurrent.CompletableFuture.runAsync(() -> {\n\tA\n}).exceptionally(e% -> null).join();",
    ],
    comment: "//",
};

const JAVA_START: &str = "\
import static org.junit.Assert.*;

import org.junit.Test;

public class TillTest {
\tfinal Till till = new Till();
\tint one = 1;
";

fn indented(lines: &str, indent: &str) -> String {
    let line = |it: &str| {
        if it.is_empty() || it.starts_with('~') { it.to_owned() } else { format!("{indent}{it}") }
    };
    lines.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

impl Grammar {
    fn block(&self) -> impl Strategy<Value = String> + use<> {
        let numbered = |(shape, number): (&str, u32)| shape.replace('%', &number.to_string());
        let compound = self.compound;
        (select(self.simple), any::<u32>()).prop_map(numbered).prop_recursive(
            3,
            12,
            2,
            move |inner| {
                let shape = (select(compound), any::<u32>()).prop_map(numbered);
                (shape, inner.clone(), inner).prop_map(|(shape, first, second)| {
                    let fill = |line: &str| match line.trim_start() {
                        "A" => indented(&first, &line[..line.len() - 1]),
                        "B" => indented(&second, &line[..line.len() - 1]),
                        _ => line.to_owned(),
                    };
                    shape.split('\n').map(fill).collect::<Vec<_>>().join("\n")
                })
            },
        )
    }

    /// Runs the property on files of this many tests, each of which `test` makes of a body.
    fn for_files(
        &self,
        files: u32,
        tests: usize,
        test: fn(usize, &str) -> String,
        frame: (&str, &str),
        property: impl Fn(&str),
    ) {
        let layout = (select(&["\t", "  ", "    "][..]), select(&["\n", "\r\n"][..]));
        let strategy = (prop::collection::vec(self.block(), tests), layout);
        let seed = std::env::var("GREENROT_TEST_SEED").map_or(4, |seed| seed.parse().unwrap());
        let config = ProptestConfig {
            cases: files,
            rng_seed: RngSeed::Fixed(seed),
            max_shrink_iters: 0,
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let outcome = TestRunner::new(config).run(&strategy, |(bodies, (unit, line_end))| {
            let tests: String =
                bodies.iter().enumerate().map(|(number, body)| test(number, body)).collect();
            let parts = tests.split('@').enumerate().map(|(number, part)| match number {
                0 => part.to_owned(),
                _ => format!("{} note {number}.{part}", self.comment),
            });
            let text = [frame.0, &parts.collect::<String>().replace('¤', "@"), frame.1].concat();
            property(&text.replace('~', "").replace('\t', unit).replace('\n', line_end));
            Ok(())
        });
        assert!(outcome.is_ok(), "the panic above names the cause");
    }
}

/// `compile` fails unless the language's own compiler takes the file.
fn assert_sound(project: Project, path: &str, command: Vec<String>, compile: Vec<String>) {
    let old = project.read(path);
    project.check(&command);
    let finished = project.fix("--wake --todo");
    let new = project.read(path);
    let context = format!("{}\n{}\n{old}", finished.stdout, finished.stderr);
    assert!(finished.code <= 1 && finished.stdout.matches("woken[").count() > 10, "{context}");
    for sign in ["after its edit", "overlap", "breaks compilation", "has to follow"] {
        assert!(!finished.stdout.contains(sign), "{sign}: {context}");
    }
    run(project.command(&compile[0]).args(&compile[1..])).assert_code(0);
    let notes = |text: &str| {
        let mut notes: Vec<_> = text
            .split(" note ")
            .skip(1)
            .map(|it| it.split('.').next().unwrap().to_owned())
            .collect();
        notes.sort();
        notes
    };
    assert_eq!(notes(&old), notes(&new));
    let line_ends = if old.contains('\r') { new.matches('\n').count() } else { 0 };
    assert_eq!(new.matches("\r\n").count(), line_ends);
    project.check(&command);
    project.assert_settled("--wake --todo");
}

#[test]
fn fixed_python_parses_and_settles() {
    let test = |number: usize, body: &str| {
        format!("\n\ndef test_{}():\n{}\n", number * 19 / 20, indented(body, "\t"))
    };
    PYTHON.for_files(2, 80, test, (PYTHON_START, ""), |source| {
        let project = Project::empty().with("test_it.py", source);
        assert_sound(
            project,
            "test_it.py",
            pytest("--tb=line"),
            python("oldest", "-m py_compile test_it.py"),
        );
    });
}

#[test]
fn fixed_java_compiles_and_settles() {
    let test = |number: usize, body: &str| {
        let annotation = if number.is_multiple_of(5) {
            "¤Test(expected = RuntimeException.class)"
        } else {
            "¤Test"
        };
        format!(
            "\n\t{annotation}\n\tpublic void test{number}() {{\n{}\n\t}}\n",
            indented(body, "\t\t")
        )
    };
    JAVA.for_files(1, 150, test, (JAVA_START, "}\n"), |source| {
        let [compile, test] = commands(17, "", &["junit4"], JUNIT4);
        assert_sound(
            till_with(source),
            "src/test/java/TillTest.java",
            shell(format!("{compile} && {test}")),
            shell(compile),
        );
    });
}
