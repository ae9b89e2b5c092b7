//! One finding for each cause.

use rustc_hash::FxHashMap;

use super::{Blocker, Finding, Level, Location, Reason, Site};

/// What one rule holds against one test.
pub struct Charge {
    pub reason: Reason,
    pub level: Level,
    pub at: Location,
    pub blocker: Option<Blocker>,
    pub site: Option<Site>,
    pub detail: Option<String>,
}

impl Charge {
    /// A charge whose cause is the site itself.
    pub fn at_site(reason: Reason, site: Site) -> Self {
        let at = Location { file: site.function.file, span: site.span };
        Self { reason, level: reason.level(), at, blocker: None, site: Some(site), detail: None }
    }
}

/// Takes each charge with its test, in the order of the tests. A finding has its worst level.
pub fn group(charges: Vec<(u32, Charge)>) -> Vec<Finding> {
    let mut findings: FxHashMap<_, Finding> = FxHashMap::default();
    for (test, charge) in charges {
        // One switch turned off every assertion of the file.
        let span = (charge.reason != Reason::Disabled).then_some(charge.at.span);
        let finding = findings.entry((charge.reason, charge.at.file, span)).or_insert(Finding {
            level: charge.level,
            blocker: charge.blocker,
            detail: charge.detail,
            ..Finding::new(charge.reason, charge.at)
        });
        finding.level = finding.level.max(charge.level);
        finding.certain = finding.level == Level::Error;
        finding.at = finding.at.min(charge.at);
        if let Some(site) = charge.site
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
