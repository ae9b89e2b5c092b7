//! A file for each format. They only present findings: no rule lives here.

mod json;
mod summary;
mod terminal;
pub mod wording;

use std::borrow::Cow;
use std::sync::OnceLock;

use anyhow::Result;
use serde::Serialize;

use crate::model::LineIndex;
use crate::run::Run;
use crate::verdict::{Finding, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people: each finding with its source, then a summary
    #[value(alias = "text")]
    Terminal,
    /// For programs: every finding and every test
    Json,
}

pub struct Report<'a> {
    run: &'a Run,
    verdict: &'a Verdict,
    /// Show what is otherwise only counted.
    notes: bool,
    lines: Vec<OnceLock<LineIndex<'a>>>,
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Serialize)]
struct Position<'a> {
    path: &'a str,
    line: u32,
    column: u32,
}

impl<'a> Report<'a> {
    pub fn new(run: &'a Run, verdict: &'a Verdict, notes: bool) -> Self {
        let lines = run.model.files.iter().map(|_| OnceLock::new()).collect();
        Self { run, verdict, notes, lines }
    }

    /// The terminal format holds colour codes, for the writer to keep or strip.
    pub fn render(&self, format: Format) -> Result<String> {
        match format {
            Format::Terminal => Ok(terminal::render(self)),
            Format::Json => json::render(self),
        }
    }

    pub fn summary(&self) -> String {
        summary::render(self)
    }

    fn lines(&self, file: u32) -> &LineIndex<'a> {
        let text = &self.run.model.files[file as usize].text;
        self.lines[file as usize].get_or_init(|| LineIndex::new(text))
    }

    fn position(&self, file: u32, offset: u32) -> Position<'a> {
        let (lines, path) = (self.lines(file), &self.run.model.files[file as usize].path);
        Position { path, line: lines.line(offset), column: lines.column(offset) }
    }

    fn test_ids(&self, finding: &Finding) -> impl Iterator<Item = &'a str> {
        let tests = &self.run.trace.tests;
        finding.tests.iter().map(|test| tests[*test as usize].id.as_str())
    }
}

impl std::fmt::Display for Position<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}:{}", printable(self.path), self.line, self.column)
    }
}

/// Text from a project, with the control characters that would drive a terminal spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spell = |c: char| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
