//! The counts of one language in one project.

use std::collections::{BTreeMap, BTreeSet};

use greenrot_core::model::{FunctionId, Helpers, Model, Span, Step, StepKind};
use greenrot_core::trace::Test;
use greenrot_core::verdict::{Finding, Kind, Level, Site, What, judge};
use greenrot_harness::run::Run;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::distance::{Distance, Hierarchy};

/// The papers' four categories. A test with a finding of any of them is rotten.
pub const ROTTEN: [Kind; 4] =
    [Kind::MissedFail, Kind::MissedSkip, Kind::ContextDependent, Kind::FullyRotten];

#[derive(Default)]
pub struct Census {
    /// Tells projects apart, whatever their names.
    pub project: usize,
    pub name: String,
    pub language: String,
    pub tests: usize,
    /// The green tests whose code a probe watched.
    pub judged: usize,
    pub rotten: usize,
    /// How many tests have a finding of each kind.
    pub labels: BTreeMap<Kind, usize>,
    /// For each kind and type of site, the number of affected tests and of missed sites.
    pub sites: BTreeMap<(Kind, What), (usize, usize)>,
    pub calls: BTreeMap<Distance, Calls>,
}

/// Calls to helpers, each counted once for each test that holds it.
#[derive(Default, Clone, Copy)]
pub struct Calls {
    pub all: usize,
    pub not_run: usize,
    /// The calls that ran, but missed a site in the helper or in one that it calls.
    pub rotten_inside: usize,
}

pub fn take(project: usize, name: &str, run: &Run, level: Level) -> Vec<Census> {
    let Run { model, trace, .. } = run;
    let mut findings = judge(model, trace).findings;
    findings.retain(|finding| finding.level >= level);
    let mut of_test = vec![Vec::new(); trace.tests.len()];
    let mut censuses: BTreeMap<&str, Census> = BTreeMap::new();
    for finding in &findings {
        finding.tests.iter().for_each(|test| of_test[*test as usize].push(finding));
        // A `never-run` finding has no test in the trace, so it is counted here.
        if finding.tests.is_empty() {
            let census = censuses.entry(&model.files[finding.at.file as usize].language);
            *census.or_default().labels.entry(finding.kind()).or_default() += 1;
        }
    }
    let counter = Counter { model, helpers: Helpers::of(model), hierarchy: Hierarchy::of(model) };
    let mut seen_sites = BTreeSet::new();
    for ((test, findings), language) in trace.tests.iter().zip(of_test).zip(languages(run)) {
        let census = censuses.entry(language).or_default();
        census.tests += 1;
        if !test.is_green() || test.bodies.is_empty() {
            continue;
        }
        census.judged += 1;
        let labels: BTreeSet<_> = findings.iter().map(|finding| finding.kind()).collect();
        census.rotten += usize::from(labels.iter().any(|kind| ROTTEN.contains(kind)));
        labels.into_iter().for_each(|kind| *census.labels.entry(kind).or_default() += 1);

        let missed = counter.missed_sites(test, &findings);
        for group in missed.iter().map(|(kind, site)| (*kind, site.what)).collect::<BTreeSet<_>>() {
            census.sites.entry(group).or_default().0 += 1;
        }
        for (kind, site) in missed.iter().filter(|it| seen_sites.insert(**it)) {
            census.sites.entry((*kind, site.what)).or_default().1 += 1;
        }
        counter.count_calls(test, &missed, &mut census.calls);
    }
    let named = |(language, census): (&str, Census)| Census {
        project,
        name: name.to_owned(),
        language: language.to_owned(),
        ..census
    };
    censuses.into_iter().map(named).collect()
}

/// The language of each test. A test with no known file gets the most common language.
fn languages(Run { model, trace, .. }: &Run) -> Vec<&str> {
    let by_path: FxHashMap<_, _> = model.files.iter().map(|file| (&file.path, file)).collect();
    let known = trace.tests.iter().map(|test| {
        let own = test.bodies.first().map(|body| &model.files[body.file as usize]);
        own.or_else(|| by_path.get(test.path.as_ref()?).copied()).map(|file| &*file.language)
    });
    let known: Vec<_> = known.collect();
    let counts = known.iter().flatten().counts().into_iter();
    let usual =
        counts.max_by_key(|(language, count)| (*count, **language)).map_or("unknown", |it| it.0);
    known.into_iter().map(|language| language.unwrap_or(usual)).collect()
}

struct Counter<'a> {
    model: &'a Model,
    helpers: Helpers,
    hierarchy: Hierarchy<'a>,
}

impl Counter<'_> {
    /// The sites that this test missed. A finding may also list sites that only other tests missed.
    fn missed_sites(&self, test: &Test, findings: &[&Finding]) -> Vec<(Kind, Site)> {
        let ran = |site: &Site| {
            self.model.function(site.function).body.any(&|step| {
                step.span == site.span
                    && self.helpers.is_site(step)
                    && step.point.is_some_and(|point| test.hit((site.function.file, point)))
            })
        };
        let rotten = findings.iter().filter(|finding| ROTTEN.contains(&finding.kind()));
        let sites = rotten.flat_map(|finding| {
            // A site that is the cause counts even if it ran, like a call that nothing awaited.
            let missed =
                finding.sites.iter().filter(|site| site.span == finding.at.span || !ran(site));
            missed.map(|site| (finding.kind(), *site))
        });
        sites.collect()
    }

    fn count_calls(
        &self,
        test: &Test,
        missed: &[(Kind, Site)],
        calls: &mut BTreeMap<Distance, Calls>,
    ) {
        let is_missed = |function: FunctionId, span: Span| {
            missed.iter().any(|(_, site)| site.function == function && site.span == span)
        };
        for function in self.model.reachable(test.bodies.clone(), false) {
            self.model.function(function).body.visit(&mut |step: &Step| {
                let StepKind::Call { targets } = &step.kind else { return };
                if !self.helpers.is_site(step) {
                    return;
                }
                let calls = calls.entry(self.hierarchy.distance(function, targets)).or_default();
                calls.all += 1;
                if is_missed(function, step.span) {
                    calls.not_run += 1;
                } else if !missed.is_empty() {
                    let inside: FxHashSet<_> =
                        self.model.reachable(targets.clone(), true).collect();
                    let is_rotten = missed.iter().any(|(_, site)| inside.contains(&site.function));
                    calls.rotten_inside += usize::from(is_rotten);
                }
            });
        }
    }
}
