//! Makes the mutants of the chosen functions, and turns their fates into each function's verdict.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use greenrot_core::mutation::{Judgement, Mutation, Replacement, Verdict};
use greenrot_core::trace::Unobserved;
use greenrot_harness::display::some_of;
use itertools::Itertools;

use crate::catalog::{Catalog, Number};
use crate::judge::{Fate, Mutant, Results};
use crate::ranking::Rankings;
use crate::survey::{Reach, Survey};

const LEFT_OUT: &str = "these tests were left out, as they are flaky or fail in the sandbox; if they \
    need a server, try `--allow-network`";

/// The mutants are sorted by function.
pub fn mutants(catalog: &Catalog, survey: &Survey, chosen: &[Number]) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for (&function, reach) in chosen.iter().map(|it| (it, &survey.reach[*it])) {
        if reach.is_covered() {
            let bodies = catalog.replacements(function, &reach.returned).into_iter().enumerate();
            mutants.extend(bodies.map(|(variant, code)| Mutant { function, variant, code }));
        }
    }
    mutants
}

pub fn judgements(
    catalog: &Catalog,
    survey: &Survey,
    rankings: &Rankings,
    chosen: &[Number],
    mutants: &[Mutant],
    fates: &[Fate],
) -> Vec<Judgement> {
    let tried = mutants.iter().zip(fates).into_group_map_by(|(mutant, _)| mutant.function);
    let judgement = |&number: &Number| {
        let (own, reach) = (tried.get(&number).map_or(&[][..], |it| it), &survey.reach[number]);
        // Where the function also ran without its switch, a test may have checked it there.
        let noticed = |fate: &Fate| fate.noticed().filter(|it| *it || reach.unwatched.is_none());
        let replacements: Vec<_> = (own.iter())
            .map(|(mutant, fate)| Replacement { code: mutant.code.clone(), noticed: noticed(fate) })
            .collect();
        let verdict = match () {
            _ if catalog.subject(number).trivial => Verdict::Skipped,
            _ if reach.unwatched.is_none() && !reach.is_covered() => Verdict::NotCovered,
            _ => Verdict::of(&replacements),
        };
        let why = reach.unwatched.clone().or_else(|| own.iter().find_map(|(_, fate)| fate.doubt()));
        let tests =
            (verdict == Verdict::PseudoTested).then(|| rankings.nearest_first(number, survey));
        Judgement {
            function: catalog.id(number),
            verdict,
            why: why.filter(|_| verdict == Verdict::Unknown),
            replacements,
            tests: tests
                .iter()
                .flatten()
                .map(|it| &survey.tests[*it].id)
                .unique()
                .cloned()
                .collect(),
        }
    };
    chosen.iter().map(judgement).collect()
}

pub fn left_out(results: &Results, survey: &Survey) -> Unobserved {
    let ids: BTreeSet<_> = results.left_out.iter().map(|it| survey.tests[*it].id.clone()).collect();
    (!ids.is_empty()).then(|| (LEFT_OUT.to_owned(), ids)).into_iter().collect()
}

/// A run that could judge no function must never look like a clean report.
pub fn require_one(mutation: &Mutation, survey: &Survey, left_out: &Unobserved) -> Result<()> {
    let is_judged =
        |it: &Judgement| mutation.has_judged(it.function) && it.verdict != Verdict::Skipped;
    if mutation.judgements.iter().any(is_judged) {
        return Ok(());
    }
    let doubts = mutation.judgements.iter().filter_map(|it| it.why.clone()).unique().take(3);
    let tests = left_out
        .iter()
        .map(|(cause, ids)| format!("{cause}: {}", some_of(&Vec::from_iter(ids), 3)));
    let causes = doubts.chain(tests).join("\n  ");
    ensure!(causes.is_empty(), "no function could be judged:\n  {causes}");
    ensure!(
        survey.reach.iter().any(Reach::is_covered)
            || !mutation.counts().contains_key(&Verdict::NotCovered),
        "the tests ran none of the project's functions, except perhaps trivial ones; if they use a \
         copy that was installed or built from other sources, install or build it again"
    );
    Ok(())
}
