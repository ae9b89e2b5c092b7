//! The best test so far for each goal.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::api::{Api, MemberId};
use crate::case::TestCase;
use crate::protocol::{Outcome, Thrown};
use crate::settings::Criterion;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Probe(usize),
    Exception(Thrown),
    /// A test's last call, with the shape of its result or the class of its exception.
    /// The flag says that the call is given null.
    Result(MemberId, bool, i32, Option<String>),
}

impl Goal {
    pub fn criterion(&self, api: &Api) -> Option<Criterion> {
        match self {
            Self::Probe(id) => api.probes[*id].criterion,
            Self::Exception(_) => Some(Criterion::Exception),
            Self::Result(..) => Some(Criterion::Result),
        }
    }
}

/// A test that has run, cut off where it ended.
pub struct Candidate {
    pub test: TestCase,
    pub outcome: Outcome,
    /// Lower is better. Length, exceptions, and use of the clock or static state all add cost.
    pub cost: usize,
}

impl Candidate {
    pub fn new(mut test: TestCase, outcome: Outcome) -> Option<Self> {
        test.statements.truncate(outcome.useful_length()?);
        let cost = test.size()
            + 30 * usize::from(outcome.thrown().is_some())
            + 500 * usize::from(outcome.consulted_world)
            + 1000 * usize::from(outcome.changed_statics);
        Some(Self { test, outcome, cost })
    }

    fn met_probes(&self) -> impl Iterator<Item = usize> {
        self.outcome.hits.iter().filter(|hit| hit.distance == 0.0).map(|hit| hit.probe as usize)
    }

    fn exception(&self) -> Option<&Thrown> {
        self.outcome.thrown().filter(|thrown| thrown.routine.is_some())
    }

    /// Every goal that the test meets, whether or not its criterion was requested.
    pub fn goals(&self) -> impl Iterator<Item = Goal> {
        let exception = self.exception().cloned().map(Goal::Exception);
        self.met_probes().map(Goal::Probe).chain(exception).chain(self.result())
    }

    pub fn meets(&self, goals: &BTreeSet<Goal>) -> bool {
        self.goals().filter(|goal| goals.contains(goal)).count() == goals.len()
    }

    pub fn result(&self) -> Option<Goal> {
        let class = self.outcome.thrown().map(|thrown| thrown.class.clone());
        let last = self.test.statements.last()?;
        Some(Goal::Result(last.member()?, last.takes_null(), self.outcome.shape, class))
    }

    /// Whether the test uses no clock or random numbers, and changes no static state.
    pub fn is_tame(&self) -> bool {
        !self.outcome.consulted_world && !self.outcome.changed_statics
    }
}

pub struct Archive {
    by_probe: Vec<Option<Rc<Candidate>>>,
    /// `None` unless the `exception` criterion is on.
    by_exception: Option<BTreeMap<Thrown, Rc<Candidate>>>,
    /// The probes that have a test, goals or not, in the order in which they were covered.
    met: Vec<usize>,
    probe_goals: usize,
    open_goals: usize,
}

impl Archive {
    pub fn new(api: &Api, with_exceptions: bool) -> Self {
        let goals = api.probes.iter().filter(|probe| probe.criterion.is_some()).count();
        Self {
            by_probe: vec![None; api.probes.len()],
            by_exception: with_exceptions.then(BTreeMap::new),
            met: Vec::new(),
            probe_goals: goals,
            open_goals: goals,
        }
    }

    pub fn offer(&mut self, api: &Api, candidate: &Rc<Candidate>) {
        for probe in candidate.met_probes() {
            match &self.by_probe[probe] {
                Some(old) if old.cost <= candidate.cost => continue,
                Some(_) => {}
                None => {
                    self.met.push(probe);
                    self.open_goals -= usize::from(api.probes[probe].criterion.is_some());
                }
            }
            self.by_probe[probe] = Some(Rc::clone(candidate));
        }
        if let (Some(all), Some(thrown)) = (&mut self.by_exception, candidate.exception())
            && all.get(thrown).is_none_or(|old| candidate.cost < old.cost)
        {
            all.insert(thrown.clone(), Rc::clone(candidate));
        }
    }

    pub fn has(&self, probe: usize) -> bool {
        self.by_probe[probe].is_some()
    }

    pub fn met_probes(&self) -> usize {
        self.met.len()
    }

    pub fn open_goals(&self) -> usize {
        self.open_goals
    }

    pub fn covered(&self) -> usize {
        self.probe_goals - self.open_goals + self.by_exception.as_ref().map_or(0, BTreeMap::len)
    }

    /// Picks a random archived test, favouring recently covered goals, which tend to lie deepest.
    pub fn any(&self, rng: &mut fastrand::Rng) -> Option<Rc<Candidate>> {
        let back = (rng.f64().powi(3) * self.met.len() as f64) as usize;
        self.by_probe[*self.met.iter().rev().nth(back)?].clone()
    }

    /// Each covered goal with its test.
    pub fn entries(&self, api: &Api) -> Vec<(Goal, Rc<Candidate>)> {
        let probes = self.by_probe.iter().enumerate();
        let probes = probes.filter_map(|(id, test)| Some((Goal::Probe(id), test.clone()?)));
        let exceptions = self.by_exception.iter().flatten();
        let exceptions =
            exceptions.map(|(thrown, test)| (Goal::Exception(thrown.clone()), test.clone()));
        probes.chain(exceptions).filter(|(goal, _)| goal.criterion(api).is_some()).collect()
    }
}
