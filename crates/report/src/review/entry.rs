//! A finding as reports see it, whether from greenrot's rules or from a library user's analyzer.

use greenrot_core::model::Model;
use greenrot_core::verdict::{Finding, Kind, Level, Location, Site, wording};
use greenrot_harness::config::Levels;

use super::identity::{Identity, identify};
use super::subject::Subject;

#[derive(Debug, Clone)]
pub struct Entry {
    pub subject: Subject,
    pub identity: Identity,
}

impl Entry {
    /// Makes an entry of each subject, sorted by path and position.
    pub(super) fn all(model: &Model, mut subjects: Vec<Subject>) -> Vec<Self> {
        subjects.sort_by_key(|it| (&model.files[it.at().file as usize].path, it.at().span));
        let identities = identify(model, &subjects);
        subjects
            .into_iter()
            .zip(identities)
            .map(|(subject, identity)| Self { subject, identity })
            .collect()
    }

    pub fn finding(&self) -> Option<&Finding> {
        match &self.subject {
            Subject::Builtin(finding) => Some(finding),
            Subject::Custom(_) => None,
        }
    }

    pub fn at(&self) -> Location {
        self.subject.at()
    }

    pub fn kind(&self) -> &str {
        &self.identity.key.kind
    }

    /// For an analyzer's finding, the reason is the same as the kind.
    pub fn reason(&self) -> String {
        self.finding().map_or_else(|| self.kind().to_owned(), |it| it.reason.to_string())
    }

    pub fn level(&self) -> Level {
        match &self.subject {
            Subject::Builtin(finding) => finding.level,
            Subject::Custom(custom) => custom.level,
        }
    }

    pub fn sites(&self) -> &[Site] {
        self.finding().map_or(&[], |finding| &finding.sites)
    }

    pub fn tests(&self) -> &[u32] {
        match &self.subject {
            Subject::Builtin(finding) => &finding.tests,
            Subject::Custom(custom) => &custom.tests,
        }
    }

    /// Whether no test has run. Its tests are then known only by their functions, and have no ids.
    pub fn is_from_source(&self) -> bool {
        self.finding().is_some_and(|finding| finding.from_source)
    }

    /// Its tests, if a runner has reported them.
    pub fn tests_run(&self) -> &[u32] {
        if self.is_from_source() { &[] } else { self.tests() }
    }

    pub fn detail(&self) -> Option<&str> {
        self.finding()?.detail.as_deref()
    }

    /// The message of a failure that was swallowed.
    pub fn failure(&self) -> Option<&str> {
        self.finding().filter(|it| it.kind() == Kind::SwallowedFailure)?.detail.as_deref()
    }

    pub fn title(&self) -> String {
        match &self.subject {
            Subject::Builtin(finding) => wording::title(finding),
            Subject::Custom(custom) => custom.message.clone(),
        }
    }

    pub fn cause_label(&self) -> &str {
        self.finding().map_or("", wording::cause_label)
    }

    pub fn site_label(&self) -> &'static str {
        self.finding().map_or("", wording::site_label)
    }

    pub fn help(&self) -> &str {
        match &self.subject {
            Subject::Builtin(finding) => wording::help(finding),
            Subject::Custom(custom) => &custom.help,
        }
    }

    /// A copy of this entry that has only the given tests.
    pub(super) fn for_tests(&self, tests: Vec<u32>) -> Self {
        let mut part = self.clone();
        match &mut part.subject {
            Subject::Builtin(finding) => finding.tests = tests,
            Subject::Custom(custom) => custom.tests = tests,
        }
        part
    }

    /// A copy of this entry that has only the given sites.
    pub(super) fn for_sites(&self, sites: Vec<Site>) -> Self {
        let mut part = self.clone();
        if let Subject::Builtin(finding) = &mut part.subject {
            finding.sites = sites;
        }
        part
    }

    /// Applies the configured level. Returns false if the entry is switched off.
    pub(super) fn take_level(&mut self, levels: &Levels) -> bool {
        let Subject::Builtin(finding) = &mut self.subject else { return true };
        levels.of(finding).map(|level| finding.level = level).is_some()
    }
}
