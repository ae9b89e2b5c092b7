//! Groups violations into one finding for each cause.

use rustc_hash::FxHashMap;

use super::finding::{Blocker, Finding, Level, Location, Reason, Site};
use super::wording;
use crate::model::{Model, Sign, Span};

/// A problem that one rule found in one test.
pub struct Violation {
    pub reason: Reason,
    pub level: Level,
    pub at: Location,
    pub blocker: Option<Blocker>,
    pub site: Option<Site>,
    pub detail: Option<String>,
    pub sign: Option<(Sign, Span)>,
}

impl Violation {
    /// A violation whose cause is the site itself.
    pub fn at_site(reason: Reason, site: Site) -> Self {
        let at = Location { file: site.function.file, span: site.span };
        Self {
            reason,
            level: reason.level(),
            at,
            blocker: None,
            site: Some(site),
            detail: None,
            sign: None,
        }
    }

    /// A violation whose evidence is a sign. `class` is the type that the probe saw, if any.
    pub fn of_sign(
        model: &Model,
        site: Site,
        (sign, subject): (Sign, Span),
        class: Option<&str>,
    ) -> Self {
        let code = &model.files[site.function.file as usize].text[subject.range()];
        let detail = Some(wording::evidence(sign, code, class.unwrap_or("an error")));
        Self {
            detail,
            sign: Some((sign, subject)),
            level: Level::Warning,
            ..Self::at_site(sign.into(), site)
        }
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
                sign: violation.sign,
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
