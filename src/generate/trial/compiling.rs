//! Compiles as much of a suite as can be: one test that does not compile must not take the rest.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tree_sitter::{Node, Parser};

use crate::generate::javac::{CompileError, compile};
use crate::generate::jvm::{Jdk, Scratch};

pub struct Compiled {
    pub classes: PathBuf,
    pub first_error: Option<String>,
    /// The error that removed each test, by `class#method`.
    removed: BTreeMap<String, String>,
    _scratch: Scratch,
}

impl Compiled {
    /// Works on copies of the sources.
    pub fn new(jdk: &Jdk, sources: &[PathBuf], classpath: &[PathBuf]) -> Result<Self> {
        let scratch = jdk.scratch()?;
        let (mut copies, mut texts) = (Vec::new(), Vec::new());
        for (index, source) in sources.iter().enumerate() {
            copies.push(
                scratch.folder(&index.to_string())?.join(source.file_name().unwrap_or_default()),
            );
            let text = crate::user_text::read(source)
                .with_context(|| format!("cannot read `{}`", source.display()))?;
            texts.push(text);
        }
        let classpath = [classpath, &[jdk.junit_jar()]].concat();
        let (mut removed, mut first_error) = (BTreeMap::new(), None);
        for round in 0.. {
            copies.iter().zip(&texts).try_for_each(|(copy, text)| std::fs::write(copy, text))?;
            let classes = scratch.folder(&format!("classes-{round}"))?;
            let errors = compile(jdk, &classpath, &copies, &classes)?;
            let Some(first) = errors.first() else {
                return Ok(Self { classes, first_error, removed, _scratch: scratch });
            };
            first_error.get_or_insert_with(|| {
                format!("{}:{}: {}", sources[first.file].display(), first.line, first.message)
            });
            for (file, text) in texts.iter_mut().enumerate() {
                let own: Vec<_> = errors.iter().filter(|error| error.file == file).collect();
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

/// Blanks the part around each error, and what uses that part fails in turn. An error anywhere else blanks the file: with
/// its set-up or a helper gone, a test could fail for that reason alone.
fn without_errors(
    text: &str,
    errors: &[&CompileError],
    removed: &mut BTreeMap<String, String>,
) -> String {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into()).expect("the grammar fits");
    let tree = parser.parse(text, None).expect("nothing cancels the parse");
    let mut parts = Vec::new();
    find_parts(tree.root_node(), text, &mut String::new(), &mut parts);
    let mut bytes = text.as_bytes().to_vec();
    for error in errors {
        let around: Vec<&Part> =
            parts.iter().filter(|part| part.lines.contains(&error.line)).collect();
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

/// A test, an import, or a static class with no test in it.
struct Part {
    test: Option<String>,
    lines: Range<usize>,
    bytes: Range<usize>,
}

/// `scope` is the package and the classes around the node, each with its separator.
fn find_parts(node: Node, text: &str, scope: &mut String, parts: &mut Vec<Part>) {
    let name =
        |node: Node| node.child_by_field_name("name").map_or("", |name| &text[name.byte_range()]);
    for child in node.named_children(&mut node.walk()) {
        let (lines, bytes) =
            (child.start_position().row + 1..child.end_position().row + 2, child.byte_range());
        match child.kind() {
            "package_declaration" => {
                let last = child.named_children(&mut child.walk()).last();
                *scope = format!("{}.", last.map_or("", |name| &text[name.byte_range()]));
            }
            "import_declaration" => parts.push(Part { test: None, lines, bytes }),
            "method_declaration" if is_test(child, name(child), text) => {
                let test = Some(format!("{}#{}", scope.trim_end_matches('$'), name(child)));
                parts.push(Part { test, lines, bytes });
            }
            "class_declaration" => {
                let (count, head) = (parts.len(), text[bytes.clone()].split('{').next());
                find_parts(child, text, &mut format!("{scope}{}$", name(child)), parts);
                if parts.len() == count && head.is_some_and(|it| it.contains("static ")) {
                    parts.push(Part { test: None, lines, bytes });
                }
            }
            "class_body" => find_parts(child, text, scope, parts),
            _ => {}
        }
    }
}

fn is_test(method: Node, name: &str, text: &str) -> bool {
    let start =
        method.child_by_field_name("name").map_or(method.start_byte(), |it| it.start_byte());
    let mut annotations = text[method.start_byte()..start].split('@').skip(1);
    name.starts_with("test")
        || annotations
            .any(|it| it.split(['(', ' ', '\n']).next().is_some_and(|it| it.contains("Test")))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUITE: &str = "package a;\nimport b.Gone;\nclass T {\n  @BeforeEach void setUp() {}\n  \
        @Test void one() { /* é */ }\n  class In {\n    @Test void two() {}\n  }\n}\n";

    fn after_error_on(line: usize) -> (String, Vec<String>) {
        let (error, mut removed) =
            (CompileError { file: 0, line, message: String::new() }, BTreeMap::new());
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
