//! How a project writes its tests, so that new ones look like them.

use std::path::{Path, PathBuf};

use greenrot_harness::files::read_at_most;
use greenrot_harness::text::{Encoding, LARGEST_MIB};
use greenrot_jvm::classpath::jar_in;
use greenrot_jvm::javac::sources_in;
use itertools::Itertools;

use crate::class_names::test_file;
use crate::output::is_written_by_us;

const MOST_FILES_READ: usize = 200;
pub const USUAL_INDENT: &str = "    ";

#[derive(Default)]
pub struct Conventions {
    pub has_assertj: bool,
    /// One level of indentation, if the existing tests show it.
    pub indent: Option<String>,
    /// The folders of the main sources.
    sources: Vec<PathBuf>,
}

impl Conventions {
    pub fn read(tests: &Path, sources: &[PathBuf], classpath: &[PathBuf]) -> Self {
        let files = sources_in(tests).into_iter().take(MOST_FILES_READ);
        let texts = files.filter_map(|file| text_of(&file));
        let texts: Vec<_> = texts.filter(|text| !is_written_by_us(text)).collect();
        let using = |names: &[&str]| {
            texts.iter().filter(|text| names.iter().any(|name| text.contains(name))).count()
        };
        let junit = using(&["org.junit.Assert", "org.junit.jupiter.api.Assertions"]);
        let indents = texts.iter().filter_map(|text| first_indent(text)).counts();
        Self {
            has_assertj: jar_in(classpath, "assertj-core").is_some()
                && using(&["org.assertj"]) >= junit,
            indent: indents.into_iter().max_by_key(|it| (it.1, it.0)).map(|it| it.0.to_owned()),
            sources: sources.to_vec(),
        }
    }

    /// The text of the class's source file, or "" if there is none.
    pub fn source_of(&self, class: &str) -> String {
        let file = test_file(class.split('$').next().unwrap_or(class));
        self.sources.iter().find_map(|it| text_of(&it.join(&file))).unwrap_or_default()
    }
}

/// A byte that is not UTF-8 spoils only its own line.
fn text_of(file: &Path) -> Option<String> {
    let bytes = read_at_most(file, LARGEST_MIB).ok()?;
    // For javac, a lone carriage return ends a line too.
    Some(Encoding::of(&bytes).decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The indentation of a file's first `@Test`.
fn first_indent(source: &str) -> Option<&str> {
    let indent = source.lines().find_map(|line| line.trim_end().strip_suffix("@Test"))?;
    Some(indent).filter(|it| !it.is_empty() && it.trim_matches([' ', '\t']).is_empty())
}

/// The licence at the top of a source file, which some builds demand of every file.
pub fn licence(source: &str) -> Vec<String> {
    let comment = source.trim_start().split_inclusive("*/").next().unwrap_or_default();
    let is_licence = ["copyright", "licen"].iter().any(|it| comment.to_lowercase().contains(it));
    // The copy is written in UTF-8, which is right only if the original is in UTF-8 too.
    let is_whole =
        comment.starts_with("/*") && comment.ends_with("*/") && !comment.contains('\u{fffd}');
    let lines = comment.lines().filter(|_| is_licence && is_whole && !comment.contains("\\u"));
    lines.map(|line| line.trim_end().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_licence_is_taken() {
        let source = "\r\n/*\r\n * Copyright Acme \r\n */\r\npackage a; /* License */";
        assert_eq!(licence(source), ["/*", " * Copyright Acme", " */"]);
        assert_eq!(licence("/* Copyright Jürgen */"), ["/* Copyright Jürgen */"]);
        for other in [
            "/* Copyright J\u{fffd}rgen */",
            "/** A cart. */ class Cart {}",
            "package a; /* License */",
            "/* License",
        ] {
            assert_eq!(licence(other), [""; 0], "{other}");
        }
    }

    #[test]
    fn lines_are_numbered_as_javac_does_in_any_encoding() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("A.java"), b"// \xfc\r\nclass A {\r}\n").unwrap();
        let conventions = Conventions::read(folder.path(), &[folder.path().to_owned()], &[]);
        assert_eq!(conventions.source_of("A$Inner").lines().nth(2), Some("}"));
    }

    #[test]
    fn the_indent_is_that_of_a_test() {
        assert_eq!(first_indent("class A {\r\n\t@Test \r\n\tvoid a() {}"), Some("\t"));
        assert_eq!(first_indent("// @Test\nclass A {}"), None);
    }
}
