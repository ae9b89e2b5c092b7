//! Formats the summary that the user sees for one class.

use std::fmt::Write;
use std::path::Path;

use greenrot_harness::display::count;

use crate::difference::Change;
use crate::existing::Survey;
use crate::generated::{Coverage, Generated, Mutants};
use crate::settings::{Criterion, Settings, name_of};

pub fn summary(generated: &Generated, file: Option<&Path>, settings: &Settings) -> String {
    let Generated { class, tests, dropped, evaluations, search_seconds, .. } = generated;
    let is_narrowed = generated.existing_tests.as_ref().is_some_and(Survey::reaches_the_class);
    let mut text = match file {
        Some(file) => format!("{class}: wrote {} to {}\n", count(*tests, "test"), file.display()),
        None if generated.changes.is_some() => {
            format!("{class}: no change of behaviour was found\n")
        }
        None if generated.has_nothing_to_add() => {
            format!("{class}: nothing to add to the existing tests\n")
        }
        None if dropped.total() > 0 => format!("{class}: no test is left\n"),
        None if is_narrowed => {
            format!("{class}: the existing tests could not be tried on most mutants\n")
        }
        None if let Some(mutants) = &generated.mutants => match mutants.total {
            0 => format!("{class}: it has no code that a test could check\n"),
            _ => format!("{class}: no call that a test can make showed an effect of its code\n"),
        },
        None => format!("{class}: no call that a test can make reached its code and ended well\n"),
    };
    for Change { test, subject, before, now, .. } in generated.changes.iter().flatten() {
        let _ = writeln!(text, "\n  {subject}, in {test}\n    before: {before}\n    now:    {now}");
    }
    if generated.changes.as_ref().is_some_and(|changes| !changes.is_empty()) {
        text.push('\n');
    }
    let mut lines = generated.existing_tests.as_ref().map(existing).unwrap_or_default();

    lines.extend(generated.mutants.as_ref().and_then(|it| mutants(it, is_narrowed)));
    // A small suite is not chosen by goals, so it shows only the usual two, or those asked for.
    let is_shown = |goals: &&Coverage| {
        let is_usual =
            matches!(goals.criterion, Criterion::Branch | Criterion::Line) && !is_narrowed;
        generated.mutants.is_none() || is_usual || !settings.criteria.is_all()
    };
    let goals = generated.goals.iter().filter(|it| it.total > 0 && generated.changes.is_none());
    lines.extend(goals.filter(is_shown).map(coverage));
    if *evaluations > 0 {
        let seed = settings.seed;
        lines.push(format!(
            "searched {evaluations} tests in {search_seconds:.1} s, with seed {seed}"
        ));
    }
    let causes = generated.discarded.iter().map(|(cause, times)| format!("{times} {cause}"));
    if !generated.discarded.is_empty() {
        lines.push(format!("not used: {}", causes.collect::<Vec<_>>().join(", ")));
    }
    if dropped.total() > 0 || generated.mutants.is_none() {
        lines.push(format!(
            "dropped: {} not compiling, {} unstable, {} leaving static state changed",
            dropped.not_compiling, dropped.unstable, dropped.leaving_static_state
        ));
    }
    if let Some(example) = dropped.example.as_ref().filter(|_| *tests == 0) {
        lines.push(format!("one failed with: {example}"));
    }
    if generated.tests_changing_static_state > 0 {
        let changers = count(generated.tests_changing_static_state, "test");
        lines.push(format!("changing static state, which is put back: {changers}"));
    }
    if let Some(first) = generated.tests_with_equal_objects_of_unequal_hash.first() {
        lines.push(format!("equal objects have different hash codes, as in {first}"));
    }
    lines.iter().fold(text, |text, line| text + "  " + line + "\n")
}

fn existing(survey: &Survey) -> Vec<String> {
    let Survey { passed, running_the_class, failed, classes_not_run, undecided_mutants, .. } =
        survey;
    let mut lines = vec![format!(
        "existing tests: {passed} passed, and {running_the_class} of them run the class"
    )];
    if *failed > 0 {
        lines.push(format!(
            "{failed} failed or did not run here, perhaps because of the guard; new tests may repeat them"
        ));
    }
    if *classes_not_run > 0 {
        let classes = if *classes_not_run == 1 { "test class" } else { "test classes" };
        lines.push(format!(
            "{classes_not_run} {classes} timed out or crashed; new tests may repeat them"
        ));
    }
    if *undecided_mutants > 0 {
        let mutants = count(*undecided_mutants, "mutant");
        lines.push(format!("{mutants} could not be tried on them to the end, and got no test"));
    }
    lines
}

fn mutants(Mutants { total, open, killed }: &Mutants, is_narrowed: bool) -> Option<String> {
    match is_narrowed {
        _ if *total == 0 => None,
        true if *open == 0 => {
            Some(format!("they were not seen to miss any of {}", count(*total, "mutant")))
        }
        true if *killed == 0 => Some(format!(
            "they miss {open} of {total} mutants, but the search found no test that kills one of those"
        )),
        true => Some(format!(
            "they miss {open} of {total} mutants, and the new tests kill {killed} of those"
        )),
        false => Some(share("mutants killed", *killed, *total)),
    }
}

fn coverage(Coverage { criterion, covered, total }: &Coverage) -> String {
    let name = name_of(criterion);
    match criterion.is_open_ended() {
        true => format!("{name:<19} {covered:>5}"),
        false => share(&name, *covered, *total),
    }
}

fn share(name: &str, part: usize, total: usize) -> String {
    format!("{name:<19} {part:>5} of {total:<5} {:>3}%", part * 100 / total)
}
