//! Groups violations into one finding for each cause.

use rustc_hash::FxHashMap;

use super::finding::{Blocker, Finding, Level, Location, Reason, Site};

/// A problem that one rule found in one test.
pub struct Violation {
    pub reason: Reason,
    pub level: Level,
    pub at: Location,
    pub blocker: Option<Blocker>,
    pub site: Option<Site>,
    pub detail: Option<String>,
}

impl Violation {
    /// A violation whose cause is the site itself.
    pub fn at_site(reason: Reason, site: Site) -> Self {
        let at = Location { file: site.function.file, span: site.span };
        Self { reason, level: reason.level(), at, blocker: None, site: Some(site), detail: None }
    }
}

/// Groups `(test, violation)` pairs, which must be sorted by test. A finding gets its worst level.
pub fn group(violations: Vec<(u32, Violation)>) -> Vec<Finding> {
    let mut findings: FxHashMap<_, Finding> = FxHashMap::default();
    for (test, violation) in violations {
        // One switch disables every `assert` in a file, so they all share one finding.
        let span = (violation.reason != Reason::Disabled).then_some(violation.at.span);
        let finding =
            findings.entry((violation.reason, violation.at.file, span)).or_insert(Finding {
                level: violation.level,
                blocker: violation.blocker,
                detail: violation.detail,
                ..Finding::new(violation.reason, violation.at)
            });
        finding.level = finding.level.max(violation.level);
        finding.certain = finding.level == Level::Error;
        finding.at = finding.at.min(violation.at);
        if let Some(site) = violation.site
            && let Err(position) = finding.sites.binary_search_by_key(&site.span, |it| it.span)
        {
            finding.sites.insert(position, site);
        }
        if finding.tests.last() != Some(&test) {
            finding.tests.push(test);
        }
    }
    findings.into_values().collect()
}
