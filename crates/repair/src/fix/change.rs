//! A finding that `fix` works on, and the repair that it has chosen for it.

use std::collections::BTreeMap;

use greenrot_core::model::{File, LineIndex, Point, Role, Span};
use greenrot_core::verdict::{Applicability, Blocker, Finding, Reason, What};
use greenrot_harness::run::Run;

use super::test_keys::{Key, key};
use crate::index::FileIndex;
use crate::repair::Repair;

/// Identifies a finding across runs, even after edits have moved it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub path: String,
    pub reason: Reason,
    function: String,
    /// The source of the finding's cause and sites, with whitespace normalised.
    code: String,
}

impl Identity {
    pub fn of(file: &File, index: &FileIndex, finding: &Finding) -> Self {
        let holder = index.outermost.around(finding.at.span);
        let spans = [finding.at.span].into_iter().chain(finding.sites.iter().map(|it| it.span));
        let words: Vec<_> = spans.flat_map(|it| file.text[it.range()].split_whitespace()).collect();
        Self {
            path: file.path.clone(),
            reason: finding.reason,
            function: holder.map(|it| it.name.clone()).unwrap_or_default(),
            code: words.join(" "),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Target {
    pub identity: Identity,
    pub file: u32,
    pub line: u32,
    pub tests: Vec<Key>,
    /// The outermost function around the cause, or the cause itself if there is none.
    pub scope: Span,
    /// The entry point of the `scope` function.
    pub entry: Option<Point>,
    pub is_in_shared_fixture: bool,
    /// The code whose checks never ran, or could not fail the test.
    pub dormant: Vec<Span>,
    /// Whether some of the dormant checks are in helpers, outside `scope`.
    pub calls_helpers: bool,
}

impl Target {
    fn of(run: &Run, finding: &Finding, index: &FileIndex, lines: &LineIndex) -> Self {
        let (file, cause) = (&run.model.files[finding.at.file as usize], finding.at.span);
        let holder = index.outermost.around(cause);
        let scope = holder.map_or(cause, |it| it.span);
        // A `fail` call is not a site, so the code around it counts as dormant too.
        let around = match finding.blocker {
            Some(Blocker::Jump) => Some(Span { start: cause.end, end: scope.end }),
            Some(Blocker::Function) => {
                finding.sites.first().map(|site| run.model.function(site.function).span)
            }
            _ => None,
        };
        Self {
            identity: Identity::of(file, index, finding),
            file: finding.at.file,
            line: lines.line(cause.start),
            tests: finding.tests.iter().map(|it| key(&run.trace.tests[*it as usize])).collect(),
            scope,
            entry: holder.and_then(|it| it.body.entry),
            is_in_shared_fixture: holder.is_some_and(|it| it.role == Role::SharedFixture),
            dormant: finding.sites.iter().map(|site| site.span).chain(around).collect(),
            calls_helpers: finding.sites.iter().any(|site| site.what == What::HelperCall),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Change {
    pub target: Target,
    /// `None` for a TODO comment.
    pub applicability: Option<Applicability>,
    pub repair: Repair,
    /// Other findings that the same edits repair.
    pub also_fixes: Vec<Identity>,
}

impl Change {
    pub fn absorb(&mut self, other: Target) {
        self.target.tests.extend(other.tests);
        self.target.dormant.extend(other.dormant);
        self.target.calls_helpers |= other.calls_helpers;
        self.also_fixes.push(other.identity);
    }
}

/// Makes a target for each finding, in order.
pub fn targets(run: &Run, findings: &[Finding]) -> Vec<Target> {
    let mut files = BTreeMap::new();
    let target = |finding: &Finding| {
        let file = &run.model.files[finding.at.file as usize];
        let indexed = || (FileIndex::of(file), LineIndex::new(&file.text));
        let (index, lines) = files.entry(finding.at.file).or_insert_with(indexed);
        Target::of(run, finding, index, lines)
    };
    findings.iter().map(target).collect()
}
