//! Bisects a round's changes to find the ones that break tests or have no effect.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use greenrot_core::verdict::Applicability;
use greenrot_harness::display::count;
use greenrot_harness::run::Run;

use super::affected::entered;
use super::attempt::{Attempt, Breakage, Success};
use super::change::{Change, Identity, targets};
use super::effect::{Effect, Guard};
use super::regressions::{Regression, Subject, line_to_quote, ran_an_older_build};
use super::session::Session;
use super::test_keys::find_test;

/// The most extra runs spent on guessed repairs that an earlier failure in their test has hidden.
const MOST_RUNS_FOR_GUESSES: usize = 3;

const STILL_DORMANT: &str = "the test still passes, and the assertion still does not count";

pub struct Round {
    pub kept: Vec<Change>,
    pub rolled_back: Vec<(Change, Rejection)>,
    /// The successful rerun with the kept changes, if any were kept.
    pub success: Option<Box<Success>>,
}

pub struct Rejection {
    pub why: String,
    pub fault: Fault,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The tests did not compile, or could not be collected.
    Unbuilt,
    /// The change's own test raises an error, rather than failing an assertion.
    Raises,
    Harmful,
    Useless,
    Untested,
}

/// Rejections, keyed by the position of the change in the round.
type Rejections = BTreeMap<usize, Rejection>;

/// A change that is being tested, with its position in the round.
#[derive(Clone, Copy)]
struct Tried<'a> {
    position: usize,
    change: &'a Change,
    effect: &'a Effect,
}

impl Session<'_> {
    /// Tries all changes at once, and splits any group that breaks tests to find the culprit.
    pub(super) fn bisect(&mut self, before: &Run, mut changes: Vec<Change>) -> Result<Round> {
        let (mut kept, mut rejected, mut last) = (Vec::new(), Rejections::new(), None);
        let mut groups = vec![BTreeSet::from_iter(0..changes.len())];
        let mut harmful: BTreeMap<Vec<usize>, Breakage> = BTreeMap::new();
        while let Some(mut group) = groups.pop() {
            if group.is_empty() {
                continue;
            }
            // Keep the plan's order, because it decides the order of insertions at one place.
            let mut positions: Vec<_> = kept.iter().chain(&group).copied().collect();
            positions.sort_unstable();
            let attempt = match harmful.get(&positions) {
                Some(breakage) => Attempt::Broken(breakage.clone()),
                None => self.try_out(before, &select(&changes, &positions))?,
            };
            let rejections = match attempt {
                Attempt::Clean(success) => {
                    let tried = suspects(&changes, &positions, &success.effects, &group);
                    let mut rejections = self.without_effect(before, &success.run, &tried);
                    let hidden = tried.iter().filter(|it| it.is_a_hidden_guess());
                    let hidden =
                        hidden.map(|it| it.position).filter(|it| !rejections.contains_key(it));
                    let hidden = hidden.collect();
                    rejections.extend(self.test_guesses(before, &mut changes, hidden)?);
                    if rejections.is_empty() {
                        (kept, last) = (positions, Some(success));
                        continue;
                    }
                    rejections
                }
                Attempt::Broken(breakage) => {
                    let tried = suspects(&changes, &positions, &breakage.effects, &group);
                    let rejections = breakage.culprits(&tried);
                    if rejections.is_empty() {
                        groups.extend(breakage.split(before, &tried));
                        harmful.insert(positions, breakage);
                        continue;
                    }
                    rejections
                }
            };
            for (position, rejection) in rejections {
                if changes[position].fall_back(rejection.fault) {
                    harmful.clear();
                } else {
                    group.remove(&position);
                    rejected.insert(position, rejection);
                }
            }
            groups.push(group);
        }
        let mut round = Round { kept: Vec::new(), rolled_back: Vec::new(), success: last };
        for (position, change) in changes.into_iter().enumerate() {
            match rejected.remove(&position) {
                Some(rejection) => round.rolled_back.push((change, rejection)),
                None => round.kept.push(change),
            }
        }
        Ok(round)
    }

    /// Rejects changes that were not tested or had no effect. An untested edit might break a test,
    /// and an edit that leaves its finding in place would be repeated by every `fix`.
    fn without_effect(&self, before: &Run, after: &Run, tried: &[Tried]) -> Rejections {
        let tally = |run: &Run| {
            let mut times: BTreeMap<Identity, usize> = BTreeMap::new();
            for target in targets(run, &(self.findings_of)(run)) {
                *times.entry(target.identity).or_default() += 1;
            }
            times
        };
        let (old, new) = (tally(before), tally(after));
        let reject = |Tried { position, change, effect }: &Tried| {
            let identity = &change.target.identity;
            let is_dormant =
                effect.guard == Guard::Misses || new.get(identity) >= old.get(identity);
            let (fault, why) = if change.applicability.is_none() {
                return None;
            } else if ran_an_older_build(before, after, &identity.path) {
                let why = "not tested, as the command does not compile it; check with one that \
                    does, or apply the patch of `--diff`";
                (Fault::Untested, why.to_owned())
            } else if let Some(why) = self.why_untestable(effect) {
                (Fault::Untested, why)
            } else if change.repair.new_test.is_some() && effect.tests.is_empty() {
                (Fault::Useless, "the runner still does not run the test".to_owned())
            } else if change.applicability == Some(Applicability::Wake) && is_dormant {
                (Fault::Useless, STILL_DORMANT.to_owned())
            } else {
                return None;
            };
            Some((*position, Rejection { why, fault }))
        };
        tried.iter().filter_map(reject).collect()
    }

    /// Explains why a change cannot be tested, if all of its tests are broken even without it.
    fn why_untestable(&self, effect: &Effect) -> Option<String> {
        let regressions = effect.tests.iter().map(|it| self.broken.get(&Subject::Test(it.clone())));
        Some(match regressions.collect::<Option<Vec<_>>>()?.first()? {
            Regression::Fails { test, message, .. } => {
                format!("not tested, as {} fails without it too{}", test.0, below(message.as_ref()))
            }
            _ => format!("not tested, as {} no longer runs even without it", effect.tests[0].0),
        })
    }

    /// Reruns the `hidden` guesses without the other changes, whose failures kept them from
    /// running. A guess that no run confirms is rejected, so that its fallback is tried.
    fn test_guesses(
        &mut self,
        before: &Run,
        changes: &mut [Change],
        mut hidden: Vec<usize>,
    ) -> Result<Rejections> {
        let mut wrong = Vec::new();
        for _ in 0..MOST_RUNS_FOR_GUESSES {
            if hidden.is_empty() {
                break;
            }
            let effects = match self.try_out(before, &select(changes, &hidden))? {
                Attempt::Clean(success) => success.effects,
                Attempt::Broken(breakage) => breakage.effects,
            };
            for (position, effect) in std::mem::take(&mut hidden).into_iter().zip(effects) {
                match effect.guard {
                    Guard::Works => changes[position].repair.is_guess = false,
                    Guard::Misses => wrong.push(position),
                    Guard::Unreached => hidden.push(position),
                }
            }
        }
        let rejection = || Rejection { why: STILL_DORMANT.to_owned(), fault: Fault::Useless };
        Ok(wrong.into_iter().chain(hidden).map(|position| (position, rejection())).collect())
    }
}

fn select<'a>(changes: &'a [Change], positions: &[usize]) -> Vec<&'a Change> {
    positions.iter().map(|position| &changes[*position]).collect()
}

/// The applied changes that are in `group`, which leaves out those that were already kept.
fn suspects<'a>(
    changes: &'a [Change],
    positions: &[usize],
    effects: &'a [Effect],
    group: &BTreeSet<usize>,
) -> Vec<Tried<'a>> {
    let own = positions.iter().zip(effects).filter(|(position, _)| group.contains(position));
    own.map(|(&position, effect)| Tried { position, change: &changes[position], effect }).collect()
}

/// Formats a message to go on the lines below a reason.
fn below(message: Option<&String>) -> String {
    message.map(|it| format!("\n{it}")).unwrap_or_default()
}

impl Tried<'_> {
    fn is_a_hidden_guess(&self) -> bool {
        self.change.repair.is_guess && self.effect.guard == Guard::Unreached
    }
}

impl Change {
    /// Switches to the repair's fallback if that may avoid this fault. Returns whether it did.
    fn fall_back(&mut self, fault: Fault) -> bool {
        let misfits = matches!(fault, Fault::Useless | Fault::Raises) && self.repair.is_guard;
        let next = self.repair.fallback.take_if(|_| fault == Fault::Unbuilt || misfits);
        next.map(|next| self.repair = *next).is_some()
    }
}

impl Breakage {
    fn is_unbuilt(&self) -> bool {
        self.regressions.iter().any(|regression| {
            matches!(regression, Regression::IsMissing { .. } | Regression::DoesNotCompile)
        })
    }

    /// The compiler's errors in the changed files, by path and line.
    fn compile_errors<'a>(&self, tried: &[Tried<'a>]) -> BTreeMap<&'a str, BTreeMap<u32, &String>> {
        let paths: BTreeSet<_> = tried.iter().map(|it| &*it.change.target.identity.path).collect();
        let errors = |path: &str| {
            let errors = self.errors.iter().rev().filter(|_| self.is_unbuilt());
            errors.filter(|it| it.is_in(path)).map(|it| (it.line, &it.message)).collect()
        };
        paths.into_iter().map(|path| (path, errors(path))).collect()
    }

    /// Finds the changes that can be blamed without another run: the only change in the group, a
    /// change whose own line does not compile, or the only change to a test that now raises.
    fn culprits(&self, tried: &[Tried]) -> Rejections {
        let errors = self.compile_errors(tried);
        let mut owners: BTreeMap<_, Vec<&Tried>> = BTreeMap::new();
        let mut rejections = Rejections::new();
        for it in tried {
            let (errors, lines) =
                (&errors[&*it.change.target.identity.path], &it.effect.placement.written_lines);
            if let Some((_, error)) = lines.iter().find_map(|it| errors.range(it.clone()).next()) {
                let why = format!("it breaks compilation\n{error}");
                rejections.insert(it.position, Rejection { why, fault: Fault::Unbuilt });
            }
            if it.change.applicability == Some(Applicability::Wake) {
                it.effect.tests.iter().for_each(|test| owners.entry(test).or_default().push(it));
            }
        }
        for regression in &self.regressions {
            if let Regression::Fails { test, is_error: true, .. } = regression
                && let Some([owner]) = owners.get(test).map(Vec::as_slice)
            {
                rejections.insert(owner.position, self.blame(owner, regression, 0));
            }
        }
        if let ([only], [first, rest @ ..], true) =
            (tried, &self.regressions[..], rejections.is_empty())
        {
            let others =
                rest.iter().filter(|regression| regression.subject() != Subject::Command).count();
            rejections.insert(only.position, self.blame(only, first, others));
        }
        rejections
    }

    /// Splits the changes into the likeliest culprits and the rest, or else into halves.
    fn split(&self, before: &Run, tried: &[Tried]) -> [BTreeSet<usize>; 2] {
        let errors = self.compile_errors(tried);
        let harmed: Vec<_> = (self.regressions.iter())
            .filter_map(|regression| match regression {
                Regression::Fails { test, .. } | Regression::IsSkipped { test } => {
                    find_test(before, test)
                }
                _ => None,
            })
            .collect();
        let suspicion = |it: &Tried| {
            let errors = &errors[&*it.change.target.identity.path];
            let is_in_scope =
                errors.range(it.effect.placement.scope_lines.clone()).next().is_some();
            let was_entered = harmed.iter().any(|test| entered(test, it.change));
            (is_in_scope || was_entered, !errors.is_empty())
        };
        let highest = tried.iter().map(suspicion).max();
        let (mut suspects, mut others): (Vec<&Tried>, Vec<&Tried>) =
            tried.iter().partition(|it| Some(suspicion(it)) == highest);
        if others.is_empty() {
            others = suspects;
            suspects = others.split_off(others.len() / 2);
        }
        [suspects, others].map(|group| group.iter().map(|it| it.position).collect())
    }

    fn blame(&self, culprit: &Tried, regression: &Regression, others: usize) -> Rejection {
        let others =
            if others > 0 { format!(" (and {})", count(others, "other")) } else { String::new() };
        let path = &culprit.change.target.identity.path;
        let error = || {
            line_to_quote(&self.output, path).map(|it| format!("\n{it:.400}")).unwrap_or_default()
        };
        let is_woken = |test| {
            culprit.change.applicability == Some(Applicability::Wake)
                && culprit.effect.tests.contains(test)
        };
        let (fault, why) = match regression {
            Regression::Fails { test, message, is_error } if is_woken(test) => {
                let message = below(message.as_ref());
                let why = format!("{} fails with it, but at no woken assertion{message}", test.0);
                (if *is_error { Fault::Raises } else { Fault::Harmful }, why)
            }
            Regression::Fails { test, message, .. } => (
                Fault::Harmful,
                format!("it turns {} red{others}{}", test.0, below(message.as_ref())),
            ),
            Regression::IsSkipped { test } => {
                (Fault::Harmful, format!("{} is skipped with it{others}", test.0))
            }
            Regression::IsMissing { test } => {
                let lost = format!("{} no longer runs{others}{}", test.0, error());
                (Fault::Unbuilt, format!("it breaks compilation or collection, so that {lost}"))
            }
            Regression::DoesNotCompile => {
                (Fault::Unbuilt, format!("it breaks compilation{}", error()))
            }
            Regression::CommandFails(failure) => {
                (Fault::Harmful, format!("with it, the test command {failure}{}", error()))
            }
        };
        Rejection { why, fault }
    }
}
