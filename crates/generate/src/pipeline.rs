//! Takes one class through all the stages, from its description to a verified suite.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;

use crate::api::Api;
use crate::changes::Comparison;
use crate::conventions::licence;
use crate::existing::{Survey, survey};
use crate::generated::{Generated, Mutants, coverage};
use crate::inputs::Factory;
use crate::mutants::{Mutant, MutantId};
use crate::oracle;
use crate::pool::Pool;
use crate::progress::Progress;
use crate::sandbox::Sandbox;
use crate::search::{self, Found};
use crate::selection::{self, COVERAGE_SHARE, Quest, Reasons, Schedule};
use crate::settings::{Criterion, Settings};
use crate::source::{Style, TestMethod, restored_fields};
use crate::subject::Subject;
use crate::suite::{contracts, minimize, results};
use crate::verify::{self, Dropped};

pub fn generate(
    sandbox: &Sandbox,
    subject: &Subject,
    settings: &Settings,
    progress: &Progress,
) -> Result<Generated> {
    progress.begin(subject.class);
    let generated =
        Stages { sandbox, subject, settings, progress, dropped: Dropped::default() }.run();
    progress.end();
    generated
}

/// The mutants that a small suite is to kill, and what the existing tests do about them.
struct Gaps {
    mutants: Vec<Mutant>,
    wanted: Vec<MutantId>,
    survey: Option<Survey>,
}

struct Stages<'a> {
    sandbox: &'a Sandbox,
    subject: &'a Subject<'a>,
    settings: &'a Settings,
    progress: &'a Progress,
    dropped: Dropped,
}

impl Stages<'_> {
    fn run(mut self) -> Result<Generated> {
        let Self { sandbox, subject, settings, progress, .. } = self;
        let (mut pool, mut api) = Pool::describe(sandbox, subject, settings)?;
        let gaps =
            subject.is_selective(settings).then(|| self.gaps(&mut pool, &mut api)).transpose()?;
        let source = subject.conventions.source_of(subject.class);
        let style = Style {
            framework: settings.framework,
            conventions: gaps.as_ref().map(|_| subject.conventions),
            licence: gaps.as_ref().map(|_| licence(&source)).unwrap_or_default(),
        };
        let mut factory = Factory::new(&api, subject.context, settings.seed);
        let started = Instant::now();
        let (found, mut tests) = match &gaps {
            Some(gaps) if gaps.wanted.is_empty() => (Found::new(&api, settings), Vec::new()),
            Some(gaps) => self.few_tests(&mut pool, &mut factory, gaps, (&style, &source))?,
            None => self.all_tests(&mut pool, &mut factory)?,
        };
        drop(pool);
        progress.stage("compiling the suite and running it");
        let written = verify::verify(
            sandbox,
            subject,
            settings,
            &api,
            &style,
            &mut tests,
            &mut self.dropped,
        )?;
        let names = written.iter().flat_map(|it| &it.tests).map(|it| &it.name);
        let named = tests.iter().zip(names);
        let named = || {
            named.clone().flat_map(|(test, name)| test.cases.iter().map(|it| (it, name.clone())))
        };
        let breaches = named()
            .filter(|(case, _)| case.has_equals_with_other_hash())
            .map(|it| it.1)
            .dedup()
            .collect();
        let changes =
            named().filter_map(|(case, name)| Some(case.change.clone()?.shown_by(name))).collect();
        Ok(Generated {
            class: subject.class.to_owned(),
            tests: tests.len(),
            tests_with_equal_objects_of_unequal_hash: breaches,
            changes: subject.earlier.and(Some(changes)),
            tests_changing_static_state: named()
                .filter(|it| it.0.candidate.outcome.changed_statics)
                .count(),
            source: written.map(|it| it.text),
            restores_static_state: !restored_fields(&tests).is_empty(),
            dropped: self.dropped,
            goals: coverage(&api, settings, &found.archive, &tests),
            mutants: gaps.as_ref().map(|gaps| gaps.tally(&tests)),
            existing_tests: gaps.and_then(|it| it.survey),
            evaluations: found.evaluations,
            search_seconds: found.seconds,
            finish_seconds: started.elapsed().as_secs_f64() - found.seconds,
            discarded: found.discarded,
        })
    }

    /// Also narrows the search's goals to the methods that have gaps.
    fn gaps(&self, pool: &mut Pool, api: &mut Api) -> Result<Gaps> {
        let Self { sandbox, subject, settings, progress, .. } = self;
        let mutants = pool.mutate(false)?;
        let survey = survey(sandbox, subject, &mutants, settings, progress)?;
        let survey = Some(survey).filter(|it| it.passed + it.failed + it.classes_not_run > 0);
        // A class that no test reaches gets the whole of a small suite.
        let narrowing = survey.as_ref().filter(|it| it.reaches_the_class());
        let is_wanted = |id: &MutantId| {
            let (mutant, operator) = (&mutants[*id], mutants[*id].operator);
            match narrowing {
                Some(survey) => survey.is_gap(*id, mutant) && !mutant.is_in_hash(api),
                // One or two hash codes are enough to pin the formula.
                None => !mutant.is_in_hash(api) || operator.is_major() && !operator.is_condition(),
            }
        };
        let wanted: Vec<_> = (0..mutants.len()).filter(is_wanted).collect();
        let routines: BTreeSet<_> = wanted.iter().map(|id| mutants[*id].routine).collect();
        for probe in api.probes.iter_mut().filter(|_| narrowing.is_some()) {
            probe.criterion.take_if(|_| !routines.contains(&probe.routine));
        }
        Ok(Gaps { mutants, wanted, survey })
    }

    fn few_tests(
        &mut self,
        pool: &mut Pool,
        factory: &mut Factory,
        gaps: &Gaps,
        (style, source): (&Style, &str),
    ) -> Result<(Found, Vec<TestMethod>)> {
        let (Self { settings, progress, .. }, api) = (&*self, factory.api);
        let Gaps { mutants, wanted, survey } = gaps;
        let quest = Quest { mutants, wanted, is_whole: !gaps.are_narrowed() };
        let schedule = Schedule { budget: settings.budget, started: Instant::now(), progress };
        let mut found = search::search(pool, factory, None, settings, COVERAGE_SHARE, progress)?;
        let killers = selection::find_killers(pool, factory, &found.archive, &quest, &schedule)?;
        found.seconds = schedule.started.elapsed().as_secs_f64();
        progress.stage("choosing assertions");
        let observed =
            selection::observe(pool, api, (&killers, &quest), &schedule, &mut self.dropped)?;
        let (survey, source) = (survey.as_ref(), source.lines().collect());
        let mut reasons = Reasons { api, mutants, survey, source, given: BTreeSet::new() };
        Ok((found, selection::arrange(observed, &quest, &mut reasons, style)))
    }

    /// A test for each goal, or for each change in a comparison.
    fn all_tests(
        &mut self,
        pool: &mut Pool,
        factory: &mut Factory,
    ) -> Result<(Found, Vec<TestMethod>)> {
        let (Self { subject, settings, progress, .. }, api) = (&*self, factory.api);
        let earlier =
            subject.earlier.map(|classpath| pool.on_version(classpath, subject, settings));
        let mut comparison = earlier.map(|old| Comparison::new(old?, api)).transpose()?;
        let found = search::search(pool, factory, comparison.as_mut(), settings, 1.0, progress)?;
        progress.stage("minimizing");
        let mut tests = match comparison {
            Some(comparison) => comparison.into_tests(pool, api)?,
            None => {
                let mut suite = minimize::minimize(pool, api, &found.archive)?;
                if settings.criteria.has(Criterion::Result) {
                    results::add_variants(pool, factory, &mut suite)?;
                }
                if settings.criteria.has(Criterion::Contract) {
                    contracts::add_tests(pool, factory, &mut suite)?;
                }
                progress.stage("choosing assertions");
                let count = suite.len();
                let tests = oracle::observe(pool, api, suite, &|| false)?;
                self.dropped.unstable = count - tests.len();
                tests
            }
        };
        self.dropped.leaving_static_state = tests.extract_if(.., |test| test.leaves_state).count();
        Ok((found, tests.into_iter().map(TestMethod::from).collect()))
    }
}

impl Gaps {
    fn are_narrowed(&self) -> bool {
        self.survey.as_ref().is_some_and(Survey::reaches_the_class)
    }

    fn tally(&self, tests: &[TestMethod]) -> Mutants {
        let killed = tests.iter().map(|test| test.kills.len()).sum();
        let judged = self.mutants.iter().filter(|it| it.can_be_a_gap()).count();
        let total = if self.are_narrowed() { judged } else { self.mutants.len() };
        Mutants { total, open: self.wanted.len(), killed }
    }
}
