//! Minimizes the archive to a short suite of short tests that covers the same goals.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::Result;

use crate::api::Api;
use crate::case::{TestCase, Value};
use crate::inputs::{integer, real};
use crate::pool::Pool;
use crate::protocol::Job;
use crate::search::{Archive, Candidate, Goal};
use crate::settings::Criterion;
use crate::types::Primitive;

/// The most rounds of shrinking for one test. Each round tries every simpler form.
pub const MOST_ROUNDS: usize = 60;

pub fn minimize(pool: &mut Pool, api: &Api, archive: &Archive) -> Result<Vec<Rc<Candidate>>> {
    let mut entries = archive.entries(api);
    let wanted: BTreeSet<Goal> = entries.iter().map(|(goal, _)| goal.clone()).collect();
    // Take a plain call of each method first, so that each becomes a test of its own.
    entries.sort_by_key(|(goal, candidate)| {
        (goal.criterion(api) != Some(Criterion::MethodNoException), candidate.cost)
    });
    let mut open = wanted.clone();
    let mut suite = Vec::new();
    for (goal, candidate) in entries {
        if !open.contains(&goal) {
            continue;
        }
        let short = shrink(pool, api, candidate, &BTreeSet::from([goal]), with_fewer_statements)?;
        let gained: BTreeSet<Goal> = short.goals().filter(|goal| open.contains(goal)).collect();
        let simple = simplest(pool, api, short, &gained)?;
        simple.goals().for_each(|goal| _ = open.remove(&goal));
        suite.push(simple);
    }
    Ok(without_redundant(suite, &wanted))
}

pub fn simplest(
    pool: &mut Pool,
    api: &Api,
    test: Rc<Candidate>,
    goals: &BTreeSet<Goal>,
) -> Result<Rc<Candidate>> {
    shrink(pool, api, test, goals, simpler)
}

fn shrink(
    pool: &mut Pool,
    api: &Api,
    mut best: Rc<Candidate>,
    goals: &BTreeSet<Goal>,
    variants: fn(&Api, &TestCase) -> Vec<TestCase>,
) -> Result<Rc<Candidate>> {
    for _ in 0..MOST_ROUNDS {
        let tests = variants(api, &best.test);
        let outcomes = pool.run(api, &tests.iter().map(Job::of).collect::<Vec<_>>())?;
        let candidates = tests.into_iter().zip(outcomes);
        let better = candidates
            .filter_map(|(test, outcome)| Candidate::new(test, outcome))
            .filter(|candidate| candidate.cost < best.cost)
            .filter(|candidate| candidate.meets(goals))
            .min_by_key(|candidate| candidate.cost);
        match better {
            Some(better) => best = Rc::new(better),
            None => break,
        }
    }
    Ok(best)
}

fn with_fewer_statements(api: &Api, test: &TestCase) -> Vec<TestCase> {
    let without = |at: usize| {
        let mut shorter = test.clone();
        shorter.remove(api, at);
        shorter
    };
    (0..test.len()).map(without).collect()
}

pub fn simpler(api: &Api, test: &TestCase) -> Vec<TestCase> {
    let mut variants = with_fewer_statements(api, test);
    for (at, statement) in test.statements.iter().enumerate() {
        for (index, input) in statement.inputs.iter().enumerate() {
            for value in simpler_values(&input.value) {
                variants.push(test.clone());
                variants.last_mut().expect("just pushed").statements[at].inputs[index].value =
                    value;
            }
            if let Some(width) = statement.element_width().filter(|width| index % width == 0) {
                let mut shorter = test.clone();
                shorter.statements[at].inputs.drain(index..index + width);
                variants.push(shorter);
            }
        }
    }
    variants
}

/// Simpler values to try. They avoid 0 and "", which buggy code too often gets right.
fn simpler_values(value: &Value) -> Vec<Value> {
    match value {
        Value::Number(Primitive::Boolean | Primitive::Char, _) => Vec::new(),
        Value::Number(kind, bits) if kind.is_real() => {
            let old = f64::from_bits(*bits as u64);
            let rounded = [1.0, 10.0, 1000.0].map(|scale| (old * scale).round() / scale);
            let values = [2.5, -2.5].into_iter().chain(rounded).filter(|_| old.is_finite());
            values.filter(|it| *it != 0.0).map(|it| real(*kind, it)).collect()
        }
        Value::Number(kind, old) => {
            let values = [old % 10, old / 10, old / 1000, 7, -7].into_iter();
            values.filter(|it| *it != 0).map(|it| integer(*kind, it)).collect()
        }
        Value::Text(text) => shorter_texts(text).into_iter().map(Value::Text).collect(),
        Value::Null | Value::Class(_) | Value::Variable(_) => Vec::new(),
    }
}

/// A plain word, and the text without each half, quarter, eighth and character.
pub fn shorter_texts(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let count = characters.len();
    let mut texts = vec!["abc".to_owned()];
    let widths = [count / 2, count / 4, count / 8, 1].into_iter().filter(|it| *it > 0);
    for width in widths.collect::<BTreeSet<_>>().into_iter().filter(|it| *it < count) {
        for start in (0..count).step_by(width) {
            let rest = &characters[count.min(start + width)..];
            texts.push(characters[..start].iter().chain(rest).collect());
        }
    }
    texts
}

/// Drops each test whose goals the others meet, the costliest first.
fn without_redundant(mut suite: Vec<Rc<Candidate>>, wanted: &BTreeSet<Goal>) -> Vec<Rc<Candidate>> {
    let goals =
        |test: &Candidate| test.goals().filter(|it| wanted.contains(it)).collect::<Vec<_>>();
    let mut tests_for: BTreeMap<Goal, usize> = BTreeMap::new();
    suite
        .iter()
        .flat_map(|test| goals(test))
        .for_each(|goal| *tests_for.entry(goal).or_default() += 1);
    suite.sort_by_key(|test| std::cmp::Reverse(test.cost));
    suite.retain(|test| {
        let is_needed = goals(test).iter().any(|goal| tests_for[goal] == 1);
        for goal in goals(test).into_iter().filter(|_| !is_needed) {
            tests_for.entry(goal).and_modify(|count| *count -= 1);
        }
        is_needed
    });
    suite.reverse();
    suite
}
