//! For `--against`: runs the search's tests on an earlier version too, and keeps those that differ.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::Result;

use crate::api::{Api, MemberId};
use crate::case::TestCase;
use crate::class_names::simple_name;
use crate::difference::{Change, Kind};
use crate::oracle::{self, CheckedTest, Expected, Note, first_look};
use crate::pool::Pool;
use crate::search::Candidate;
use crate::source::{shown, text_literal};
use crate::suite::minimize::{MOST_ROUNDS, simpler};

/// Comparing is slow, so tests are sampled: 3% of them, or 30% of those that ran changed code.
const SHARE_COMPARED: [f64; 2] = [0.03, 0.3];
const MOST_LEADS: usize = 120;
const MOST_FOR_A_MEMBER: usize = 3;

pub struct Comparison<'sandbox> {
    old: Pool<'sandbox>,
    /// For each routine, whether it is new or its code differs from the earlier version's.
    pub is_changed: Vec<bool>,
    /// The cheapest differing test for each kind of change and set of changed routines that ran.
    leads: BTreeMap<(Kind, BTreeSet<usize>), Rc<Candidate>>,
}

impl<'sandbox> Comparison<'sandbox> {
    pub fn new(mut old: Pool<'sandbox>, api: &Api) -> Result<Self> {
        let routines = old.routines()?;
        let is_changed = api.routines.iter().map(|it| !routines.contains(it)).collect();
        Ok(Self { old, is_changed, leads: BTreeMap::new() })
    }

    fn changed_routines(&self, api: &Api, candidate: &Candidate) -> BTreeSet<usize> {
        let routines =
            candidate.outcome.hits.iter().map(|hit| api.probes[hit.probe as usize].routine);
        routines.filter(|routine| self.is_changed[*routine]).collect()
    }

    /// The probability with which this test is picked for comparison.
    pub fn promise(&self, api: &Api, candidate: &Candidate) -> f64 {
        SHARE_COMPARED[usize::from(!self.changed_routines(api, candidate).is_empty())]
    }

    fn differing(
        &mut self,
        pool: &mut Pool,
        api: &Api,
        tests: Vec<TestCase>,
    ) -> Result<Vec<(Rc<Candidate>, Change)>> {
        let now: Vec<_> = first_look(pool, api, tests)?.into_iter().flatten().collect();
        let before = first_look(
            &mut self.old,
            api,
            now.iter().map(|it| it.candidate.test.clone()).collect(),
        )?;
        let pairs = now.iter().zip(before);
        Ok(pairs
            .filter_map(|(now, before)| {
                Some((now.candidate.clone(), difference(api, &before?, now)?))
            })
            .collect())
    }

    pub fn offer(&mut self, pool: &mut Pool, api: &Api, tests: Vec<TestCase>) -> Result<()> {
        for (candidate, change) in self.differing(pool, api, tests)? {
            let key = (change.kind, self.changed_routines(api, &candidate));
            if self.leads.get(&key).is_none_or(|old| candidate.cost < old.cost) {
                self.leads.insert(key, candidate);
            }
        }
        Ok(())
    }

    /// A short test for each change that is stable on both versions.
    pub fn into_tests(mut self, pool: &mut Pool, api: &Api) -> Result<Vec<CheckedTest>> {
        let mut leads: Vec<_> = std::mem::take(&mut self.leads).into_iter().collect();
        // Shrink the cheapest test of each kind of change first, then the others.
        leads.sort_by_key(|(_, candidate)| candidate.cost);
        let mut kinds = BTreeSet::new();
        let (first, others): (Vec<_>, Vec<_>) =
            leads.into_iter().partition(|it| kinds.insert(it.0.0.clone()));
        let mut found: BTreeMap<Option<MemberId>, BTreeMap<Kind, Rc<Candidate>>> = BTreeMap::new();
        for (_, lead) in first.into_iter().chain(others).take(MOST_LEADS) {
            if let Some((short, change)) = self.shrink(pool, api, &lead)? {
                let last = short.test.statements.last().and_then(|it| it.member());
                let kinds = found.entry(last).or_default();
                if kinds.len() < MOST_FOR_A_MEMBER {
                    kinds.entry(change.kind).or_insert(short);
                }
            }
        }
        let suite = found.into_values().flat_map(BTreeMap::into_values).collect();
        let mut tests = oracle::observe(pool, api, suite, &|| false)?;
        let before = first_look(
            &mut self.old,
            api,
            tests.iter().map(|it| it.candidate.test.clone()).collect(),
        )?;
        let before = before.into_iter().map(|seen| seen.map(|it| it.candidate)).collect::<Vec<_>>();
        let stable = oracle::observe(
            &mut self.old,
            api,
            before.iter().flatten().cloned().collect(),
            &|| false,
        )?;
        for (test, before) in tests.iter_mut().zip(before) {
            let before =
                before.and_then(|it| stable.iter().find(|old| Rc::ptr_eq(&old.candidate, &it)));
            test.change = before.and_then(|before| difference(api, before, test));
        }
        tests.retain(|test| test.change.is_some());
        Ok(tests)
    }

    fn shrink(
        &mut self,
        pool: &mut Pool,
        api: &Api,
        lead: &Candidate,
    ) -> Result<Option<(Rc<Candidate>, Change)>> {
        let Some(mut best) = self.differing(pool, api, vec![lead.test.clone()])?.pop() else {
            return Ok(None);
        };
        for _ in 0..MOST_ROUNDS {
            let variants = self.differing(pool, api, simpler(api, &best.0.test))?.into_iter();
            let better = variants.filter(|it| it.0.cost < best.0.cost && it.1.kind == best.1.kind);
            match better.min_by_key(|it| it.0.cost) {
                Some(better) => best = better,
                None => break,
            }
        }
        Ok(Some(best))
    }
}

fn differs(before: &Note, now: &Note) -> bool {
    let is_comparison =
        |note: &Note| matches!(note.expected, Expected::Equal(..) | Expected::Unequal(_));
    (before.variable, before.at_end, &before.path) == (now.variable, now.at_end, &now.path)
        && is_comparison(before) == is_comparison(now)
        && before.expected != now.expected
        && (now.expected != Expected::Some || before.expected == Expected::Null)
}

/// How a statement ended: its exception's class ("" if it returned), and a description.
fn ending(checked: &CheckedTest, at: usize) -> (String, String) {
    let outcome = &checked.candidate.outcome;
    match outcome.thrown().filter(|_| outcome.at == at) {
        Some(thrown) => {
            let message = checked.message.as_ref().map(|it| format!("({})", text_literal(it)));
            (
                thrown.class.clone(),
                format!("throws {}{}", simple_name(&thrown.class), message.unwrap_or_default()),
            )
        }
        None => {
            let own = checked.result_note(at);
            let first = checked.candidate.test.statements[at].variables().next();
            let words = match own.map(|note| &note.expected) {
                None => "returns".to_owned(),
                Some(Expected::Same(it)) if Some(*it) == first => {
                    "returns the same object".to_owned()
                }
                Some(other) => format!("returns {}", shown(other)),
            };
            (String::new(), words)
        }
    }
}

/// The first difference between the two versions that the test would notice.
fn difference(api: &Api, before: &CheckedTest, now: &CheckedTest) -> Option<Change> {
    let change = |at: usize, path: &str, [before, after]: [(String, String); 2]| {
        let member = now.candidate.test.statements[at].member();
        let subject = member.map_or("an input".to_owned(), |id| api.call_name(id)) + path;
        let kind = (member, path.to_owned(), [before.0, after.0]);
        Change { test: String::new(), subject, before: before.1, now: after.1, kind }
    };
    let mut notes = now
        .notes
        .iter()
        .filter_map(|new| Some((before.notes.iter().find(|old| differs(old, new))?, new)));
    let endings = |at: usize| [ending(before, at), ending(now, at)];
    if let Some((_, new)) = notes.clone().find(|(_, new)| !new.at_end) {
        return Some(change(new.variable, "", endings(new.variable)));
    }
    // The earlier version's test is cut off where it threw.
    let last = before.candidate.test.len() - 1;
    let [old, new] = endings(last);
    if old.0 != new.0
        || before.message.is_some() && now.message.is_some() && before.message != now.message
    {
        return Some(change(last, "", [old, new]));
    }
    let (old, new) = notes.next().filter(|_| last + 1 == now.candidate.test.len())?;
    let state =
        [old, new].map(|note| (String::new(), format!("ends as {}", shown(&note.expected))));
    Some(change(new.variable, &new.path, state))
}
