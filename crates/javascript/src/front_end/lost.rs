//! Tests that a `.only`, their place or their file's name keeps from running.

use greenrot_core::model::names::is_set_aside;
use greenrot_core::model::{Loss, LostTest, Obstacle};

use super::layout::stem;
use super::survey::Survey;
use crate::library::{Declaration, Declared};
use crate::tree::{Kind, Node};

pub fn lost_tests(survey: &Survey, all: &[Survey]) -> Vec<LostTest> {
    let is_off = |test: &Declaration| {
        test.is_skipped
            || test
                .call
                .and_ancestors()
                .any(|it| survey.declared(it).is_some_and(|it| it.is_skipped))
    };
    let tests: Vec<_> =
        survey.declarations.iter().filter(|it| it.what == Declared::Test && !is_off(it)).collect();
    let index = |test: &&Declaration| survey.indices.get(&test.body?.id).copied();
    let lost = |at: Node, functions, loss| LostTest {
        name: at.text().to_owned(),
        name_span: at.span(),
        functions,
        loss,
        doubtful: false,
    };
    let is_focused = |test: &Declaration| {
        test.focus.is_some()
            || test
                .call
                .and_ancestors()
                .any(|it| survey.declared(it).is_some_and(|it| it.focus.is_some()))
    };
    let mut found = Vec::new();
    for (focus, call) in survey.declarations.iter().filter_map(|it| Some((it.focus?, it.call))) {
        let silenced = tests.iter().filter(|it| !is_focused(it)).filter_map(index).collect();
        // `node:test` ignores a focus, unless it is told otherwise.
        let doubtful = survey.source.imports(&["node:test"]) || !survey.is_always_declared(call);
        found.push(LostTest { doubtful, ..lost(focus, silenced, Loss::Focused) });
    }
    // Only `node:test` has subtests.
    let is_nested = |test: &&&Declaration| {
        test.call.function().is_some_and(|it| survey.is_test(it))
            && test.call.first().is(Kind::Name)
            && test
                .call
                .parent_if(Kind::ExpressionStatement)
                .and_then(|it| it.parent()?.parent())
                .is_some_and(Node::is_function)
    };
    for test in tests.iter().filter(is_nested).filter(|_| !survey.source.imports(&["node:test"])) {
        let loss = Loss::NotCollected {
            why: "it is declared inside another test".to_owned(),
            obstacle: Obstacle::Other,
        };
        found.push(lost(
            test.title.unwrap_or(test.call.first()),
            index(test).into_iter().collect(),
            loss,
        ));
    }
    let plain: Vec<_> = tests
        .iter()
        .copied()
        .filter(|it| {
            it.call.and_ancestors().all(|it| !it.is_function() || survey.declared(it).is_some())
        })
        .collect();
    if let Some(first) = plain.first().filter(|_| is_misnamed(survey, all)) {
        found.push(lost(
            first.title.unwrap_or(first.call.first()),
            plain.iter().filter_map(index).collect(),
            Loss::Suspected,
        ));
    }
    found
}

/// Whether the file lacks the `.test` of its neighbours, and nothing imports it.
fn is_misnamed(survey: &Survey, all: &[Survey]) -> bool {
    let path = &survey.source.path;
    let folder = |path: &'_ str| path.rsplit_once('/').map_or(0, |(it, _)| it.len());
    let others = || all.iter().filter(|it| it.source.path != *path);
    let neighbours = || {
        others().filter(|it| {
            it.source.path[..folder(&it.source.path)] == path[..folder(path)]
                && !it.declarations.is_empty()
        })
    };
    let is_marked =
        |it: &Survey| it.source.path.contains(".test.") || it.source.path.contains(".spec.");
    !is_marked(survey)
        && !is_set_aside(stem(path))
        && !path.contains("__tests__/")
        && !has_another_mark(path)
        && neighbours().filter(|it| is_marked(it)).count()
            > neighbours().filter(|it| !is_marked(it)).count()
        && !others().any(|it| {
            it.source.tree.text.contains(&format!("./{}", stem(path)))
                && it
                    .source
                    .tree
                    .nodes()
                    .filter_map(Node::quoted)
                    .any(|it| it.starts_with("./") && stem(it) == stem(path))
        })
}

/// A name such as `cart.integration.js` sets a file apart for another command.
fn has_another_mark(path: &str) -> bool {
    let marks = path.rsplit('/').next().unwrap_or(path).split('.').skip(1).collect::<Vec<_>>();
    marks[..marks.len().saturating_sub(1)]
        .iter()
        .any(|it| !it.starts_with("spec") && !greenrot_core::model::names::is_misspelt_test(it))
}
