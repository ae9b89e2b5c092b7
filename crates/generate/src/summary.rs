//! Formats the summary that the user sees for one class.

use std::fmt::Write;
use std::path::Path;

use greenrot_harness::display::count;

use crate::difference::Change;
use crate::pipeline::Generated;
use crate::settings::name_of;

pub fn summary(generated: &Generated, file: Option<&Path>, seed: u64) -> String {
    let Generated { class, tests, dropped, evaluations, search_seconds, .. } = generated;
    let mut text = match file {
        Some(file) => format!("{class}: wrote {} to {}\n", count(*tests, "test"), file.display()),
        None if generated.changes.is_some() => {
            format!("{class}: no change of behaviour was found\n")
        }
        None if dropped.not_compiling + dropped.unstable + dropped.leaving_static_state > 0 => {
            format!("{class}: no test is left\n")
        }
        None => format!("{class}: no call that a test can make reached its code and ended well\n"),
    };
    for Change { test, subject, before, now, .. } in generated.changes.iter().flatten() {
        let _ = writeln!(text, "\n  {subject}, in {test}\n    before: {before}\n    now:    {now}");
    }
    if generated.changes.as_ref().is_some_and(|changes| !changes.is_empty()) {
        text.push('\n');
    }
    for goals in generated.goals.iter().filter(|it| it.total > 0 && generated.changes.is_none()) {
        let (name, covered, total) = (name_of(&goals.criterion), goals.covered, goals.total);
        let _ =
            match (covered * 100).checked_div(total).filter(|_| !goals.criterion.is_open_ended()) {
                Some(percent) => {
                    writeln!(text, "  {name:<19} {covered:>5} of {total:<5} {percent:>3}%")
                }
                None => writeln!(text, "  {name:<19} {covered:>5}"),
            };
    }
    let _ =
        writeln!(text, "  searched {evaluations} tests in {search_seconds:.1} s, with seed {seed}");
    let causes = generated.discarded.iter().map(|(cause, times)| format!("{times} {cause}"));
    if !generated.discarded.is_empty() {
        let _ = writeln!(text, "  not used: {}", causes.collect::<Vec<_>>().join(", "));
    }
    let _ = writeln!(
        text,
        "  dropped: {} not compiling, {} unstable, {} leaving static state changed",
        dropped.not_compiling, dropped.unstable, dropped.leaving_static_state
    );
    if generated.tests_changing_static_state > 0 {
        let changers = generated.tests_changing_static_state;
        let _ = writeln!(
            text,
            "  changing static state, which is put back: {}",
            count(changers, "test")
        );
    }
    if let Some(first) = generated.tests_with_equal_objects_of_unequal_hash.first() {
        let _ = writeln!(text, "  equal objects have different hash codes, as in {first}");
    }
    text
}
