//! Compiles as much of a suite as possible, by removing the tests that do not compile.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use greenrot_harness::language::CompileError;
use greenrot_harness::scratch::Scratch;
use greenrot_harness::text::read_text;
use greenrot_jvm::javac::compile;
use greenrot_jvm::parser::{NodeExt, annotations, parse_leniently};
use tree_sitter::Node;

use crate::sandbox::Sandbox;

pub struct Compiled {
    pub classes: PathBuf,
    pub first_error: Option<String>,
    /// The error that removed each test, by `class#method`.
    removed: BTreeMap<String, String>,
    _scratch: Scratch,
}

impl Compiled {
    /// Compiles copies of the sources, and leaves the originals untouched.
    pub fn new(sandbox: &Sandbox, sources: &[PathBuf], classpath: &[PathBuf]) -> Result<Self> {
        let scratch = sandbox.scratch()?;
        let (mut copies, mut texts) = (Vec::new(), Vec::new());
        for (index, source) in sources.iter().enumerate() {
            copies.push(
                scratch.folder(&index.to_string())?.join(source.file_name().unwrap_or_default()),
            );
            let text =
                read_text(source).with_context(|| format!("cannot read `{}`", source.display()))?;
            texts.push(text);
        }
        let classpath = [classpath, &[sandbox.junit_jar()]].concat();
        let (mut removed, mut first_error) = (BTreeMap::new(), None);
        for round in 0.. {
            copies.iter().zip(&texts).try_for_each(|(copy, text)| std::fs::write(copy, text))?;
            let classes = scratch.folder(&format!("classes-{round}"))?;
            let errors = compile(&sandbox.jdk, &classpath, &copies, &classes)?;
            let Some(first) = errors.first() else {
                return Ok(Self { classes, first_error, removed, _scratch: scratch });
            };
            first_error.get_or_insert_with(|| {
                let source = copies
                    .iter()
                    .position(|it| *it == first.path)
                    .map_or(&first.path, |it| &sources[it]);
                format!("{}:{}: {}", source.display(), first.line, first.message)
            });
            ensure!(copies.contains(&first.path), "`javac` failed: {}", first.message);
            for (copy, text) in copies.iter().zip(&mut texts) {
                let own: Vec<_> = errors.iter().filter(|error| error.path == *copy).collect();
                if !own.is_empty() {
                    *text = without_errors(text, &own, &mut removed);
                }
            }
        }
        unreachable!("each round removes something")
    }

    pub fn removed_tests(&self) -> &BTreeMap<String, String> {
        &self.removed
    }

    pub fn why_missing(&self, id: &str) -> Option<String> {
        self.removed.get(id).or(self.first_error.as_ref()).cloned()
    }
}

/// Blanks out the `Part` around each error; its users fail in the next round. An error elsewhere
/// blanks the whole file, since a test could fail just for lack of its set-up or a helper.
fn without_errors(
    text: &str,
    errors: &[&CompileError],
    removed: &mut BTreeMap<String, String>,
) -> String {
    let tree = parse_leniently(text);
    let mut parts = Vec::new();
    find_parts(tree.root_node(), text, &mut String::new(), &mut parts);
    let mut bytes = text.as_bytes().to_vec();
    for error in errors {
        let around: Vec<&Part> =
            parts.iter().filter(|part| part.lines.contains(&(error.line as usize))).collect();
        let lost = if around.is_empty() { parts.iter().collect() } else { around.clone() };
        for id in lost.iter().filter_map(|part| part.test.clone()) {
            removed.entry(id).or_insert_with(|| error.message.clone());
        }
        if around.is_empty() {
            bytes.iter_mut().for_each(|byte| *byte = b' ');
        }
        for part in around {
            bytes[part.bytes.clone()]
                .iter_mut()
                .filter(|it| **it != b'\n')
                .for_each(|it| *it = b' ');
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A removable part of a file: a test, an import, or a static class with no test in it.
struct Part {
    test: Option<String>,
    lines: Range<usize>,
    bytes: Range<usize>,
}

/// `scope` is the package and the classes around the node, each with its separator.
fn find_parts(node: Node, text: &str, scope: &mut String, parts: &mut Vec<Part>) {
    for child in node.parts() {
        let (lines, bytes) =
            (child.start_position().row + 1..child.end_position().row + 2, child.byte_range());
        match child.kind() {
            "package_declaration" => {
                *scope = format!("{}.", child.parts().pop().map_or("", |name| name.text(text)));
            }
            "import_declaration" => parts.push(Part { test: None, lines, bytes }),
            "method_declaration" if is_test(child, text) => {
                let test = Some(format!("{}#{}", scope.trim_end_matches('$'), child.name(text)));
                parts.push(Part { test, lines, bytes });
            }
            "class_declaration" => {
                let (count, head) = (parts.len(), text[bytes.clone()].split('{').next());
                find_parts(child, text, &mut format!("{scope}{}$", child.name(text)), parts);
                if parts.len() == count && head.is_some_and(|it| it.contains("static ")) {
                    parts.push(Part { test: None, lines, bytes });
                }
            }
            "class_body" => find_parts(child, text, scope, parts),
            _ => {}
        }
    }
}

fn is_test(method: Node, text: &str) -> bool {
    method.name(text).starts_with("test")
        || annotations(method).iter().any(|it| it.name(text).contains("Test"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUITE: &str = "package a;\nimport b.Gone;\nclass T {\n  @BeforeEach void setUp() {}\n  \
        @Test void one() { /* é */ }\n  class In {\n    @Test void two() {}\n  }\n}\n";

    fn after_error_on(line: u32) -> (String, Vec<String>) {
        let (error, mut removed) =
            (CompileError { path: PathBuf::new(), line, message: String::new() }, BTreeMap::new());
        let text = without_errors(SUITE, &[&error], &mut removed);
        (text, removed.into_keys().collect())
    }

    #[test]
    fn an_error_in_a_test_removes_only_that_test() {
        let (text, removed) = after_error_on(7);
        assert_eq!(removed, ["a.T$In#two"]);
        assert!(text.contains("one()") && !text.contains("two()"));
        assert_eq!(text.lines().count(), SUITE.lines().count());
    }

    #[test]
    fn an_error_in_set_up_removes_every_test() {
        let (text, removed) = after_error_on(4);
        assert_eq!(removed, ["a.T#one", "a.T$In#two"]);
        assert_eq!(text.trim(), "");
    }
}
