//! What an output sees of a judged run.

use std::io::Write;
use std::path::Path;

use greenrot_core::verdict::{Level, Location};
use greenrot_harness::run::{Loaded, Run};
use greenrot_report::formats::{self, Format};
use greenrot_report::review::{Baseline, Entry, Review};

use super::analysis::Code;
use super::error::{Result, in_words};
use crate::languages::GUIDANCE;

/// A form of report. Each of greenrot's own is a [`Format`].
pub trait Output {
    /// Writes the whole report.
    fn write(&self, report: &Report, out: &mut dyn Write) -> Result<()>;
}

/// The findings of a run.
pub struct Report<'a> {
    loaded: &'a Loaded,
    review: Review,
}

/// One cause, with the sites that it kept from counting and the tests that it affects.
#[derive(Clone, Copy)]
pub struct Finding<'a> {
    run: &'a Run,
    entry: &'a Entry,
}

impl<'a> Report<'a> {
    pub(super) fn new(loaded: &'a Loaded, review: Review) -> Self {
        Self { loaded, review }
    }

    /// Leaves out the findings that the baseline in this file accepts.
    pub fn against_baseline(mut self, path: impl AsRef<Path>) -> Result<Self> {
        Baseline::read(path.as_ref()).map_err(in_words)?.apply(&mut self.review, &self.loaded.run);
        Ok(self)
    }

    /// Writes this report's findings as `--write-baseline` does, including those of the analyzers.
    pub fn write_baseline(&self, path: impl AsRef<Path>) -> Result<()> {
        let old = Baseline::read_to_replace(path.as_ref()).map_err(in_words)?;
        old.updated(&self.review, &self.loaded.run).write(path.as_ref()).map_err(in_words)
    }

    /// The findings, including notes, sorted by path and position.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.review.entries.iter().map(|entry| Finding { run: &self.loaded.run, entry })
    }
}

impl<'a> Finding<'a> {
    /// The finding's kind, such as `fully-rotten`.
    pub fn kind(&self) -> &'a str {
        self.entry.kind()
    }

    /// The finding's reason, such as `empty-loop`. For an analyzer's finding, it equals the kind.
    pub fn reason(&self) -> String {
        self.entry.reason()
    }

    /// The finding's level, after the project's configuration is applied.
    pub fn level(&self) -> Level {
        self.entry.level()
    }

    /// Describes the finding in one sentence.
    pub fn message(&self) -> String {
        self.entry.title()
    }

    /// The code that causes the finding.
    pub fn at(&self) -> Code<'a> {
        Code::new(&self.run.model, self.entry.at())
    }

    /// The assertions and helper calls that did not count.
    pub fn sites(&self) -> impl Iterator<Item = Code<'a>> + use<'a> {
        let (model, file) = (&self.run.model, self.entry.at().file);
        self.entry.sites().iter().map(move |it| Code::new(model, Location { file, span: it.span }))
    }

    /// The ids of the affected tests.
    pub fn tests(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let tests = &self.run.trace.tests;
        self.entry.tests().iter().map(|test| tests[*test as usize].id.as_str())
    }
}

impl Output for Format {
    fn write(&self, report: &Report, out: &mut dyn Write) -> Result<()> {
        let Loaded { run, origin, .. } = report.loaded;
        let text = formats::Report::new(run, origin, &report.review, GUIDANCE).render_plain(*self);
        Ok(out.write_all(text.map_err(in_words)?.as_bytes())?)
    }
}
