//! Keeps the few assertions of a test that notice its mutants and show what its call does.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::assay::Assay;
use super::cover::{NO_WITNESSES, Row, cover};
use crate::api::{Api, Member};
use crate::mutants::{Mutant, MutantId};
use crate::oracle::{CheckedTest, Expected, Note};
use crate::source::shown;

/// How many assertions to add for mutants that other tests kill too.
const MOST_EXTRA: usize = 2;
const MOST_VERIFIED: usize = 2;

/// For each mutant that the test still kills, the stable notes that fail. The list is empty if the
/// test ends in another way.
pub fn stable_kills(checked: &CheckedTest, assay: &Assay) -> BTreeMap<MutantId, Vec<usize>> {
    let place = |note: &Note| checked.notes.iter().position(|stable| stable == note);
    let places: Vec<_> = assay.notes.iter().map(place).collect();
    let kills = assay.kills.iter().filter_map(|(id, failing)| {
        let stable: Vec<_> = failing.iter().flatten().filter_map(|it| places[*it]).collect();
        (failing.is_none() || !stable.is_empty()).then_some((*id, stable))
    });
    kills.collect()
}

/// How hard an assertion is to read, and how likely to fail after a harmless change.
fn cost(api: &Api, checked: &CheckedTest, note: &Note) -> usize {
    let kind = match &note.expected {
        Expected::Called(called) => {
            let stubs = |it: &Member| it.answer().is_some_and(|it| it.key == called.key);
            let is_stubbed =
                checked.candidate.test.statements.iter().any(|it| it.calls(api, stubs));
            if is_stubbed { 30 } else { 4 }
        }
        Expected::Some | Expected::Unequal(_) => 12,
        Expected::Equal(..) => 8,
        other => shown(other).len() / 12,
    };

    10 + kind
        + 4 * note.path.matches('.').count()
        + 6 * usize::from(is_blunt(note))
        + 8 * usize::from(note.cast.is_some())
        + 4 * usize::from(!is_about_focus(checked, note))
}

fn is_blunt(note: &Note) -> bool {
    note.path.ends_with(".toString()") || note.path.ends_with(".getClass()")
}

fn is_about_focus(checked: &CheckedTest, note: &Note) -> bool {
    let focus = &checked.candidate.test.statements[checked.focus];
    note.variable == checked.focus || focus.variables().any(|it| it == note.variable)
}

/// Whether the note is about what the call returns, or else what it changes, and not a default.
fn shows_the_effect(checked: &CheckedTest, note: &Note) -> bool {
    let has_result = checked.candidate.test.statements[checked.focus].result.is_some();
    let is_changed = is_about_focus(checked, note) && !checked.unchanged.contains(&note.variable);
    (note.variable == checked.focus || !has_result && is_changed)
        && !matches!(
            note.expected,
            Expected::Null
                | Expected::Some
                | Expected::Number(_, 0)
                | Expected::Unequal(_)
                | Expected::Same(_)
        )
}

/// `duties` are the mutants that no other test of the suite is relied on to kill.
pub fn choose(
    api: &Api,
    checked: &mut CheckedTest,
    (mutants, kills): (&[Mutant], &BTreeMap<MutantId, Vec<usize>>),
    duties: &[MutantId],
) {
    let mut kept = plain_results(api, checked);
    let notes = 0..checked.notes.len();
    let costs: Vec<_> = checked.notes.iter().map(|note| cost(api, checked, note)).collect();
    let newly_killed = |kept: &BTreeSet<usize>, note: usize, id: &MutantId| {
        kills[id].contains(&note) && kills[id].iter().all(|it| !kept.contains(it))
    };
    let row = |note: usize| Row {
        cost: costs[note],
        items: duties.iter().copied().filter(|id| newly_killed(&kept, note, id)).collect(),
    };
    let rows: Vec<_> = notes.clone().map(row).collect();
    kept.extend(cover(&rows, |_| 1.0, &NO_WITNESSES).into_iter().map(|it| it.0));

    let throws = checked.candidate.outcome.thrown().is_some();
    for _ in 0..if throws { 0 } else { MOST_EXTRA } {
        let gain = |note: usize| kills.keys().filter(|id| newly_killed(&kept, note, id)).count();
        let is_fit = |it: &usize| {
            let note = &checked.notes[*it];
            costs[*it] < 30
                && shows_the_effect(checked, note)
                && !(is_blunt(note) && kept.len() > 1)
        };
        let merits = notes.clone().filter(is_fit).map(|it| (100 * gain(it) / costs[it], it));
        let best = merits.filter(|it| it.0 > 0).max_by_key(|it| (it.0, std::cmp::Reverse(it.1)));
        kept.extend(best.map(|it| it.1));
    }
    // A test whose mutants all crash still has to say what the call does.
    if !throws && kept.iter().all(|it| !is_about_focus(checked, &checked.notes[*it])) {
        let is_fit = |note: &Note| is_about_focus(checked, note) && note.called().is_none();
        let about = notes.filter(|it| is_fit(&checked.notes[*it]));
        let sensitivity = |note: &usize| kills.values().filter(|it| it.contains(note)).count();
        let on_result = |note: &usize| checked.notes[*note].variable == checked.focus;
        kept.extend(about.min_by_key(|it| (sensitivity(it) == 0, !on_result(it), costs[*it])));
    }
    // What the call itself does comes first, and gives the test its name.
    let focus = &checked.candidate.test.statements[checked.focus];
    let is_own =
        |id: &MutantId| focus.calls(api, |it| it.name == api.routines[mutants[*id].routine].name);
    let shows_own =
        |note: &usize| kills.iter().any(|(id, failing)| is_own(id) && failing.contains(note));
    let place = |it: &usize| (checked.notes[*it].called().is_some(), !shows_own(it));
    checked.notes =
        kept.into_iter().sorted_by_key(place).map(|index| checked.notes[index].clone()).collect();
}

/// The notes that cost no statement of their own, and the commands that mocks have received.
fn plain_results(api: &Api, checked: &CheckedTest) -> BTreeSet<usize> {
    let test = &checked.candidate.test;
    let is_result = |note: &Note| {
        !note.at_end
            && !matches!(note.expected, Expected::Some | Expected::Same(_))
            && test.statements[note.variable].calls(api, |it| it.leads_in())
            && !test.is_used(note.variable)
    };
    let is_command = |note: &Note| {
        note.called()
            .is_some_and(|it| it.times > 0 && it.key.ends_with(")V") && it.is_worth_verifying())
    };
    let those = |is_wanted: &dyn Fn(&Note) -> bool| -> Vec<usize> {
        (0..checked.notes.len()).filter(|it| is_wanted(&checked.notes[*it])).collect()
    };
    those(&is_result)
        .into_iter()
        .chain(those(&is_command).into_iter().take(MOST_VERIFIED))
        .collect()
}
