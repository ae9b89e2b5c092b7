//! Functions and files that hold checks, and whose name or place keeps every runner away.

use greenrot_core::model::names::{first_word, is_misspelt_test, is_set_aside, words};
use greenrot_core::model::{Loss, LostTest, Obstacle};
use greenrot_harness::text::read_text;
use ruff_python_ast::StmtFunctionDef;
use ruff_python_ast::helpers::any_over_body;

use super::layout::ancestors;
use super::resolve::{At, Resolver};
use super::scopes::{MODULE, Scope, ScopeKind};
use crate::ast::{extends_a_test_case, fixture_decorator, last_name, span, statements_of_scope};

/// A path with one of these words holds tests that are meant to run by another command, or never.
#[rustfmt::skip]
const APART: [&str; 30] = [
    "example", "sample", "demo", "doc", "bench", "perf", "integ", "e2e", "functional", "acceptance", "system", "manual", "stress",
    "slow", "live", "smoke", "script", "tool", "typing", "mypy", "template", "vendor", "third", "fixture", "data", "resource",
    "contrib", "fuzz", "base", "mixin",
];

/// The files in which a project writes its other test commands.
const RECIPES: [&str; 7] = [
    "tox.ini",
    "noxfile.py",
    "Makefile",
    "justfile",
    "pyproject.toml",
    "setup.cfg",
    ".gitlab-ci.yml",
];

/// Functions that assert, stand where tests do, and are named by nothing.
pub fn misnamed(resolver: &Resolver, file: u32) -> Vec<LostTest> {
    let (source, scopes) = (&resolver.layout.sources[file as usize], resolver.scopes(file));
    let finds_by_name = ["getattr(", "globals()", "dir(", "inspect.", "vars("]
        .iter()
        .any(|it| source.text.contains(it));
    let counts = std::cell::LazyCell::new(|| {
        let mut counts = rustc_hash::FxHashMap::<&str, usize>::default();
        words(&source.text).for_each(|(_, word)| *counts.entry(word).or_default() += 1);
        counts
    });
    let lost = |scope: &Scope| {
        let ScopeKind::Function(function) = scope.kind else { return None };
        let name = function.name.as_str();
        let is_a_test = resolver.conventions.is_named_like_a_test(name);
        let is_a_fixture =
            is_a_test && name.starts_with("test_") && fixture_decorator(function).is_some();
        if (is_a_test && !is_a_fixture)
            || is_set_aside(name)
            || resolver.is_named(file, name)
            || !only_checks(function)
        {
            return None;
        }
        let is_a_slip = !is_a_test && is_misspelt_test(name);
        let is_a_sentence = name.ends_with("_test") || ["should", "it"].contains(&first_word(name));
        let takes_nothing = function.parameters.iter().all(|it| it.name() == "self")
            && name != "main"
            && !name.starts_with("pytest_");
        let (is_among_tests, may_be_a_hook) = match scopes.get(scope.parent).kind {
            ScopeKind::Class(class) => {
                let is_plain = class
                    .bases()
                    .iter()
                    .all(|it| matches!(last_name(it), Some("TestCase" | "object")));
                (resolver.runs_tests(At { file, scope: scope.parent }), !is_plain)
            }
            _ => (scope.parent == MODULE && source.holds_tests, false),
        };
        let only_marks = function
            .decorator_list
            .iter()
            .all(|it| source.text[span(it).range()].contains("mark."));
        let is_plausible = is_a_fixture
            || (only_marks
                && ((is_a_slip && !(may_be_a_hook && resolver.is_used(name)))
                    || ((is_a_sentence || takes_nothing) && !finds_by_name && !may_be_a_hook)));
        let is_named_once = || {
            counts.get(name) == Some(&1)
                && !(is_a_fixture
                    && resolver
                        .layout
                        .sources
                        .iter()
                        .flat_map(|it| it.text.matches(name))
                        .nth(1)
                        .is_some())
        };
        let (why, obstacle) = match is_a_fixture {
            true => ("it is a fixture, and no test asks for it", Obstacle::Other),
            false => ("its name does not start with `test`, and nothing calls it", Obstacle::Name),
        };
        (is_among_tests
            && is_plausible
            && is_named_once()
            && !source.text[span(function).range()].contains("autouse"))
        .then(|| LostTest {
            name: name.to_owned(),
            name_span: span(&function.name),
            functions: scope.function.into_iter().collect(),
            loss: Loss::NotCollected { why: why.to_owned(), obstacle },
            doubtful: !is_a_slip,
        })
    };
    scopes.all.iter().filter_map(lost).collect()
}

/// Whether the function asserts, and gives nothing back.
fn only_checks(function: &StmtFunctionDef) -> bool {
    let statements = statements_of_scope(&function.body);
    let is_a_check = |name: &str| name.starts_with("assert") || name == "raises";
    let asserts = statements.iter().any(|it| it.is_assert_stmt())
        || any_over_body(&function.body, |it| {
            it.is_call_expr() && last_name(it).is_some_and(is_a_check)
        });
    asserts
        && !statements.iter().filter_map(|it| it.as_return_stmt()).any(|it| it.value.is_some())
        && !any_over_body(&function.body, |it| it.is_yield_expr())
}

/// All the tests of a file that nothing imports or names. The runner says whether it passed it over.
pub fn whole_file(resolver: &Resolver, file: u32) -> Option<LostTest> {
    let (source, scopes) = (&resolver.layout.sources[file as usize], resolver.scopes(file));
    let stem = source.path.rsplit('/').next()?.strip_suffix(".py")?;
    let is_a_test = |scope: &&Scope| {
        let is_in_sight = match scopes.get(scope.parent).kind {
            ScopeKind::Class(class) => class.name.starts_with("Test") || extends_a_test_case(class),
            _ => scope.parent == MODULE,
        };
        matches!(scope.kind, ScopeKind::Function(it) if is_in_sight && it.name.starts_with("test") && fixture_decorator(it).is_none())
    };
    let tests: Vec<_> = scopes.all.iter().filter(is_a_test).collect();
    let first = tests.first()?;
    let name = match (scopes.get(first.parent).kind, first.kind) {
        (ScopeKind::Class(class), _) => &class.name,
        (_, ScopeKind::Function(function)) => &function.name,
        _ => return None,
    };
    let is_usual = stem.starts_with("test_");
    let telling =
        if is_usual { ancestors(&source.path).next()? } else { &source.path }.to_lowercase();
    let is_named_elsewhere = || {
        resolver.layout.sources.iter().any(|it| it.path != source.path && it.text.contains(stem))
    };
    let test_paths = &resolver.conventions.test_paths;
    let is_outside =
        !test_paths.is_empty() && !test_paths.iter().any(|it| source.path.starts_with(it));
    let is_apart = APART.iter().any(|it| telling.contains(it))
        || is_set_aside(stem.trim_start_matches("test_").split('_').next()?)
        || ["conftest", "__init__"].contains(&stem)
        || resolver.is_used(stem)
        || (!is_usual && is_named_elsewhere())
        || ((is_outside || !is_usual) && has_its_own_command(resolver, &source.path, is_outside));
    (!is_apart).then(|| LostTest {
        name: String::new(),
        name_span: span(name),
        functions: tests.iter().filter_map(|it| it.function).collect(),
        loss: Loss::Suspected,
        doubtful: true,
    })
}

/// Whether it belongs to an inner project, or a recipe names the file or, if asked, its folder.
fn has_its_own_command(resolver: &Resolver, path: &str, by_folder: bool) -> bool {
    let project = resolver.project;
    let mut folders = ancestors(path).filter(|it| !it.is_empty());
    let is_a_project = |folder: &str| {
        ["pyproject.toml", "setup.py", "pytest.ini"]
            .iter()
            .any(|it| project.has(&format!("{folder}/{it}")))
    };
    let workflows =
        std::fs::read_dir(project.root.join(".github/workflows")).into_iter().flatten().flatten();
    let recipes =
        RECIPES.iter().map(|it| project.root.join(it)).chain(workflows.map(|it| it.path()));
    let names_it = |text: String| {
        text.contains(path)
            || (by_folder
                && ancestors(path).next().is_some_and(|it| !it.is_empty() && text.contains(it)))
    };
    folders.any(is_a_project) || recipes.filter_map(|it| read_text(&it).ok()).any(names_it)
}
