//! A finding as reports take it, be it of greenrot's rules or of a library user's analyzer.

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
    /// In the order of their paths and positions.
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

    /// An analyzer's kind is its own reason.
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

    /// The same cause, for some of its tests alone.
    pub(super) fn for_tests(&self, tests: Vec<u32>) -> Self {
        let mut part = self.clone();
        match &mut part.subject {
            Subject::Builtin(finding) => finding.tests = tests,
            Subject::Custom(custom) => custom.tests = tests,
        }
        part
    }

    /// The same cause, for some of its sites alone.
    pub(super) fn for_sites(&self, sites: Vec<Site>) -> Self {
        let mut part = self.clone();
        if let Subject::Builtin(finding) = &mut part.subject {
            finding.sites = sites;
        }
        part
    }

    /// Returns false if the entry is switched off.
    pub(super) fn take_level(&mut self, levels: &Levels) -> bool {
        let Subject::Builtin(finding) = &mut self.subject else { return true };
        levels.of(finding).map(|level| finding.level = level).is_some()
    }
}
