//! What an analyzer sees of a test, and what it can say.

use std::collections::{BTreeMap, BTreeSet};

use greenrot_core::model::{FunctionId, LineIndex, Model, Span, StepKind};
use greenrot_core::trace::{self, Place};
use greenrot_core::verdict::{Level, Location};
use greenrot_harness::run::Run;
use greenrot_report::review::Custom;
use rustc_hash::FxHashMap;

/// A rule of your own. Its findings appear in every format, and `allow` comments and baselines
/// take them like greenrot's.
pub trait Analyzer {
    /// Called once for each test that passed while a probe watched it.
    fn analyze(&self, test: &Test) -> Vec<Remark>;
}

/// A green test.
pub struct Test<'a> {
    run: &'a Run,
    test: &'a trace::Test,
    body: FunctionId,
    entries: &'a FxHashMap<Place, FunctionId>,
}

/// A piece of test code.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    model: &'a Model,
    at: Location,
}

/// An assertion of a test, or of a helper that the test entered.
#[non_exhaustive]
pub struct Assertion<'a> {
    /// The call or the statement.
    pub code: Code<'a>,
    /// Whether it ran for this test, or `None` where no probe could tell.
    pub ran: Option<bool>,
    /// Whether it is written outside the test's own function.
    pub in_helper: bool,
}

/// A problem that an analyzer found in a test. Remarks of one kind at one place form one finding.
pub struct Remark(Custom);

impl<'a> Test<'a> {
    /// The test's id, in the form that its runner accepts.
    pub fn id(&self) -> &'a str {
        &self.test.id
    }

    /// The test's name, where it stands in the definition.
    pub fn name(&self) -> Code<'a> {
        self.code(self.body.file, self.run.model.function(self.body).name_span)
    }

    /// The test's whole definition.
    pub fn definition(&self) -> Code<'a> {
        self.code(self.body.file, self.run.model.function(self.body).span)
    }

    /// The assertions of the test and its helpers, grouped by function and then in source order.
    pub fn assertions(&self) -> Vec<Assertion<'a>> {
        let Run { model, trace, .. } = self.run;
        let entered = self.test.hits.iter().filter_map(|place| self.entries.get(place));
        let functions: BTreeSet<_> =
            model.reachable(entered.copied().chain([self.body]), false).collect();
        let mut assertions = Vec::new();
        for id in functions {
            let in_helper = !model.enclosing(id).any(|id| self.test.bodies.contains(&id));
            model.function(id).body.visit(&mut |step| {
                let ran = step.point.map(|point| (id.file, point)).and_then(|place| {
                    let is_clear = trace.is_watched(place) && !trace.unowned.contains(&place);
                    Some(self.test.hit(place)).filter(|hit| *hit || is_clear)
                });
                if matches!(step.kind, StepKind::Assertion(_)) {
                    assertions.push(Assertion {
                        code: self.code(id.file, step.span),
                        ran,
                        in_helper,
                    });
                }
            });
        }
        assertions
    }

    fn code(&self, file: u32, span: Span) -> Code<'a> {
        Code::new(&self.run.model, Location { file, span })
    }
}

impl<'a> Code<'a> {
    pub(super) fn new(model: &'a Model, at: Location) -> Self {
        Self { model, at }
    }

    /// The file's path, relative to the project's folder and with `/`.
    pub fn path(&self) -> &'a str {
        &self.model.files[self.at.file as usize].path
    }

    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> u32 {
        let before = &self.model.files[self.at.file as usize].text[..self.at.span.start as usize];
        LineIndex::new(before).line(self.at.span.start)
    }

    /// The source as it is written.
    pub fn text(&self) -> &'a str {
        &self.model.files[self.at.file as usize].text[self.at.span.range()]
    }
}

impl Remark {
    /// `kind` is a name such as `repeated-assertion`. `at` must come from the current [`Test`].
    pub fn new(kind: &str, level: Level, at: Code, message: impl Into<String>) -> Self {
        let (kind, message) = (kind.to_owned(), message.into());
        Self(Custom { kind, level, at: at.at, tests: Vec::new(), message, help: String::new() })
    }

    /// Adds advice on how to fix the problem.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self(Custom { help: help.into(), ..self.0 })
    }
}

pub(super) fn consult(analyzers: &[&dyn Analyzer], run: &Run) -> Vec<Custom> {
    let entries =
        run.model.functions().filter_map(|(id, it)| Some(((id.file, it.body.entry?), id)));
    let entries = &entries.collect();
    // An analyzer may return a remark that it kept from another run, whose span may not fit.
    let is_in_this_run = |Location { file, span }: Location| {
        run.model.files.get(file as usize).is_some_and(|file| file.text.get(span.range()).is_some())
    };
    let mut findings: BTreeMap<(Location, String), Custom> = BTreeMap::new();
    for (position, test) in (0..).zip(&run.trace.tests).filter(|(_, test)| test.is_green()) {
        let Some(&body) = test.bodies.first() else { continue };
        let view = Test { run, test, body, entries };
        let remarks = analyzers.iter().flat_map(|analyzer| analyzer.analyze(&view));
        for Remark(remark) in remarks.filter(|remark| is_in_this_run(remark.0.at)) {
            let level = remark.level;
            let finding = findings.entry((remark.at, remark.kind.clone())).or_insert(remark);
            finding.level = finding.level.max(level);
            if finding.tests.last() != Some(&position) {
                finding.tests.push(position);
            }
        }
    }
    findings.into_values().collect()
}
