//! Chooses the functions to judge, by `--since` and `--shard`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use greenrot_core::model::names::{last_name, words};
use greenrot_core::model::{File, Function, LineIndex};
use greenrot_core::mutation::Shard;
use greenrot_harness::changes::{self, Change, Changes, indent_of};
use greenrot_harness::project::Project;
use itertools::Itertools;

use crate::catalog::{Catalog, Number};
use crate::survey::{Survey, Test, TestId};

pub struct Scope {
    changes: Option<Changes>,
    shard: Option<Shard>,
}

impl Scope {
    pub fn new(
        project: &Project,
        catalog: &Catalog,
        since: Option<&str>,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let is_source = |path: &str| catalog.languages.iter().any(|it| it.reads(path));
        let changes =
            since.map(|revision| changes::since(project, revision, is_source)).transpose()?;
        Ok(Self { changes, shard })
    }

    pub fn is_unchanged(&self) -> bool {
        self.changes.as_ref().is_some_and(Changes::is_empty)
    }

    /// Whether a file whose functions are not known may have one that is in scope.
    pub fn may_hold(&self, path: &str) -> bool {
        self.changes.as_ref().is_none_or(|changes| changes.contains_key(path))
    }

    pub fn functions(&self, project: &Project, catalog: &Catalog, survey: &Survey) -> Vec<Number> {
        let mut chosen: Vec<_> = catalog.numbers().collect();
        if let Some(shard) = self.shard {
            chosen.retain(|it| shard.holds(&catalog.file(*it).path, catalog.id(*it).index));
        }
        if let Some(changes) = &self.changes {
            let test_code =
                catalog.languages.iter().flat_map(|it| it.read(project).files).collect_vec();
            let (mut tests, mut lost_words) = (BTreeSet::new(), BTreeSet::new());
            for (path, file) in changes {
                // A deleted file is in no model, so its name has to tell.
                let is_gone = !project.has(path) && path.to_lowercase().contains("test");
                if is_gone || test_code.iter().any(|it| it.path == *path) {
                    tests.extend(tests_changed_by(path, &file.changes, &test_code, survey));
                    lost_words.extend(file.lost_words.iter().map(String::as_str));
                }
            }
            chosen.retain(|&number| {
                let (file, function) = (catalog.file(number), catalog.function(number));
                let own = changes.get(&file.path).map_or(&[][..], |it| &it.changes);
                !changes_in(own, file, function).is_empty()
                    || !survey.reach[number].tests.is_disjoint(&tests)
                    || has_lost_a_mention(number, &lost_words, catalog)
            });
        }
        chosen
    }
}

/// A test that no longer checks a function may no longer reach it either. So this looks for the
/// function's name, and for the `TABLE` of a line such as `TABLE = build()` in its file.
fn has_lost_a_mention(function: Number, lost_words: &BTreeSet<&str>, catalog: &Catalog) -> bool {
    if lost_words.is_empty() {
        return false;
    }
    let name = catalog.plain_name(function);
    let mut assignments =
        catalog.file(function).text.lines().filter_map(|line| line.split_once(" = "));
    lost_words.contains(name)
        || assignments.any(|(target, value)| {
            value.strip_prefix(name).is_some_and(|rest| rest.starts_with('('))
                && words(target)
                    .any(|(_, word)| lost_words.contains(word) && word == word.to_uppercase())
        })
}

fn changes_in(changes: &[Change], file: &File, function: &Function) -> Vec<Change> {
    if changes.is_empty() {
        return Vec::new();
    }
    let index = LineIndex::new(&file.text);
    let lines = index.line(function.span.start)..=index.line(function.span.end.saturating_sub(1));
    let indent = indent_of(index.text_of(*lines.start()));
    changes.iter().copied().filter(|change| change.is_in(&lines, indent)).collect()
}

/// A change inside tests affects those tests. Any other change to test code, such as an edited
/// helper or a deleted test, affects the tests of its file and of the files that use that file.
fn tests_changed_by(
    path: &str,
    changes: &[Change],
    test_code: &[File],
    survey: &Survey,
) -> Vec<TestId> {
    let is_in = |test: &Test, path: &str| {
        test.path.as_ref().is_some_and(|it| Path::new(path).ends_with(it))
    };
    let tests_where =
        |holds: &dyn Fn(&Test) -> bool| survey.tests.iter().positions(holds).collect_vec();
    let folder = Path::new(path).parent().unwrap_or(Path::new(""));
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let file = test_code.iter().find(|file| file.path == path);

    let users =
        test_code.iter().filter(|it| it.path == path || it.text.contains(&*stem)).collect_vec();
    let of_users = tests_where(&|test| users.iter().any(|file| is_in(test, &file.path)));
    let (mut names, mut in_tests) = (BTreeSet::new(), Vec::new());
    for (file, function) in
        file.iter().flat_map(|file| file.functions.iter().map(move |it| (file, it)))
    {
        if function.test
            && let own @ [_, ..] = &changes_in(changes, file, function)[..]
        {
            names.insert(&file.text[function.name_span.range()]);
            in_tests.extend_from_slice(own);
        }
    }
    if changes.iter().all(|change| in_tests.contains(change)) {
        let is_named = |test: &TestId| names.contains(last_name(&survey.tests[*test].id));
        return of_users.into_iter().filter(is_named).collect();
    }
    if !of_users.is_empty() && stem != "conftest" {
        return of_users;
    }
    let beside =
        test_code.iter().filter(|it| Path::new(&it.path).starts_with(folder)).collect_vec();
    tests_where(&|test| beside.iter().any(|file| is_in(test, &file.path)))
}
