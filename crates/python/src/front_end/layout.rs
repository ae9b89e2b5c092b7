//! Which files are test code: those that hold tests or fixtures, and all else in a test folder.

use greenrot_harness::project::Project;
use memchr::memmem;
use rayon::prelude::*;
use ruff_python_ast::{Stmt, StmtClassDef};
use rustc_hash::FxHashSet;

use super::source::Source;
use super::thinning::Budget;
use crate::ast::{extends_a_test_case, fixture_decorator, last_name, statements_of_scope};
use crate::conventions::Conventions;
use crate::library::MOCK_SLIPS;

pub struct Layout {
    /// Sorted by path.
    pub sources: Vec<Source>,
    /// Production functions that are named like an assertion, or like one of the `MOCK_SLIPS`.
    pub production_names: FxHashSet<String>,
    /// The functions of the project's own testing modules that end in an `assert`, such as `eq_`.
    pub shipped_checks: FxHashSet<String>,
    /// Some Python file of the project is no test code.
    pub has_production_code: bool,
}

enum Sighting {
    TestCode(Box<Source>),
    /// `mixins` are the classes that may have tests for others to inherit.
    Other {
        path: String,
        names: Vec<String>,
        mixins: Vec<String>,
    },
}

impl Layout {
    pub fn of(project: &Project, conventions: &Conventions, budget: &Budget) -> Self {
        let sightings: Vec<_> = (project.files.par_iter())
            .filter(|path| path.ends_with(".py"))
            .map(|path| sight(project, conventions, budget, path))
            .collect();
        let folders = test_folders(project, conventions, &sightings);
        let in_test_folder = |path: &str| {
            let by_folder = || ancestors(path).any(|folder| folders.contains(folder));
            project.in_test_roots(path).unwrap_or_else(by_folder)
        };
        let (mut sources, mut companions, mut support) = (Vec::new(), Vec::new(), Vec::new());
        let (mut production_names, bases) = (FxHashSet::default(), bases_of_tests(&sightings));
        for sighting in sightings {
            match sighting {
                Sighting::TestCode(source) => sources.push(*source),
                Sighting::Other { path, .. } if in_test_folder(&path) => companions.push(path),
                Sighting::Other { path, mixins, .. }
                    if mixins.iter().any(|it| bases.contains(it))
                        && project.in_test_roots(&path) != Some(false) =>
                {
                    companions.push(path)
                }
                Sighting::Other { path, .. } if is_test_support(&path) => support.push(path),
                Sighting::Other { names, .. } => production_names.extend(names),
            }
        }
        let read = |path: &String| budget.admit(Source::read(project, path));
        sources.par_extend(companions.par_iter().map(read));
        // Drop the unparsable files in data folders: they are samples that no runner imports.
        sources.retain(|source| {
            source.tree.is_ok()
                || source.holds_tests
                || source.path.ends_with("conftest.py")
                || !ancestors(&source.path).any(|folder| is_data_folder(file_name(folder)))
        });
        sources.sort_by(|a, b| a.path.cmp(&b.path));
        let support = support.par_iter().map(|path| Source::read(project, path));
        let shipped_checks = support.flat_map_iter(|source| checks_in(&source)).collect();
        let has_production_code =
            project.files.iter().filter(|path| path.ends_with(".py")).count() > sources.len();
        Self { sources, production_names, shipped_checks, has_production_code }
    }
}

/// Whether a module looks like a library's helpers for its users' tests, such as `numpy.testing`.
pub fn is_test_support(module: &str) -> bool {
    module.split(['/', '.']).any(|part| part.trim_start_matches('_').starts_with("test"))
}

/// The folders that hold a file, innermost first, ending with the root's empty name.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_data_folder(name: &str) -> bool {
    ["data", "fixtures", "samples", "examples", "resources"].iter().any(|it| name.ends_with(it))
}

fn sight(project: &Project, conventions: &Conventions, budget: &Budget, path: &str) -> Sighting {
    let named = conventions.is_named_like_a_test_file(path);
    let is_conftest = file_name(path) == "conftest.py";
    let bytes = project.read(path);
    let mentions =
        |word: &str| bytes.as_ref().is_ok_and(|it| memmem::find(it, word.as_bytes()).is_some());
    let promising = named
        || is_conftest
        || (mentions("def test") && (mentions("TestCase") || mentions("import pytest")))
        || (mentions("fixture") && mentions("pytest"))
        || mentions("from pytest_bdd import");
    if promising && project.in_test_roots(path) != Some(false) {
        let mut source = Source::of(path, bytes.as_deref());
        let statements = statements_of_scope(source.body());
        let is_test = |statement: &&Stmt| match statement {
            Stmt::FunctionDef(function) => {
                (named || mentions("import pytest"))
                    && conventions.is_named_like_a_test(&function.name)
            }
            Stmt::ClassDef(class) => {
                holds_tests(class, named, conventions)
                    || (is_plainly_named(path) && inherits_tests(class, conventions))
            }
            _ => false,
        };
        let is_fixture = |statement: &&Stmt| {
            statement.as_function_def_stmt().is_some_and(|it| fixture_decorator(it).is_some())
        };
        // A file that defines pytest hooks is a plugin, and its fixtures are production code.
        let holds_fixtures =
            (statements.iter().any(is_fixture) || mentions("@then(")) && !mentions("def pytest_");
        let holds_tests = statements.iter().any(is_test)
            || (named && (source.tree.is_err() || mentions("pytest_bdd")));
        if holds_tests || holds_fixtures || is_conftest {
            source.holds_tests = holds_tests;
            return Sighting::TestCode(Box::new(budget.admit(source)));
        }
    }
    let source = mentions("    def test").then(|| Source::of(path, bytes.as_deref()));
    let classes = source.iter().flat_map(Source::body).filter_map(Stmt::as_class_def_stmt);
    let mixins = classes.filter(|class| holds_tests(class, true, conventions));
    Sighting::Other {
        path: path.to_owned(),
        mixins: mixins.map(|class| class.name.to_string()).collect(),
        names: assertion_like_names(&bytes.unwrap_or_default()),
    }
}

/// Whether the file is named like `test_x.py`, and not like a library's `testing.py`.
fn is_plainly_named(path: &str) -> bool {
    let name = file_name(path);
    name.starts_with("test_") || name == "tests.py" || !name.starts_with("test")
}

fn inherits_tests(class: &StmtClassDef, conventions: &Conventions) -> bool {
    let is_named_so = conventions.is_named_like_a_test_class(&class.name)
        || ["Test", "Tests"].iter().any(|end| class.name.ends_with(end));
    !class.bases().is_empty()
        && (is_named_so || (extends_a_test_case(class) && class.bases().len() > 1))
}

/// The names of the test classes' bases. Other classes' bases may be production code.
fn bases_of_tests(sightings: &[Sighting]) -> FxHashSet<String> {
    let bodies = sightings.iter().flat_map(|sighting| match sighting {
        Sighting::TestCode(source) => source.body(),
        Sighting::Other { .. } => &[],
    });
    let classes = bodies.filter_map(Stmt::as_class_def_stmt).filter(|it| it.name.contains("Test"));
    classes.flat_map(|class| class.bases()).filter_map(last_name).map(String::from).collect()
}

fn holds_tests(class: &StmtClassDef, in_test_file: bool, conventions: &Conventions) -> bool {
    let is_test_case =
        class.bases().iter().filter_map(last_name).any(|base| base.ends_with("TestCase"));
    // In a private class of a testing library, a method named just `test` is not a test.
    let is_verb = |name: &str| name == "test" && class.name.starts_with('_') && !is_test_case;
    let has_tests = class.body.iter().any(|member| match member {
        Stmt::FunctionDef(method) => {
            conventions.is_named_like_a_test(&method.name) && !is_verb(&method.name)
        }
        Stmt::ClassDef(inner) => holds_tests(inner, in_test_file, conventions),
        _ => false,
    });
    has_tests && (in_test_file || is_test_case)
}

fn checks_in(source: &Source) -> Vec<String> {
    let functions = source.body().iter().filter_map(Stmt::as_function_def_stmt);
    let checks =
        functions.filter(|function| function.body.last().is_some_and(Stmt::is_assert_stmt));
    checks.map(|function| function.name.to_string()).collect()
}

fn assertion_like_names(bytes: &[u8]) -> Vec<String> {
    let names = memmem::find_iter(bytes, b"def ").filter_map(|at| {
        let rest = &bytes[at + "def ".len()..];
        let length = rest.iter().position(|it| !it.is_ascii_alphanumeric() && *it != b'_')?;
        std::str::from_utf8(&rest[..length]).ok()
    });
    let names = names.filter(|name| name.starts_with("assert") || MOCK_SLIPS.contains(name));
    names.map(String::from).collect()
}

/// Finds the folders of test code. A name is not enough: `django/test` is production code.
fn test_folders(
    project: &Project,
    conventions: &Conventions,
    sightings: &[Sighting],
) -> FxHashSet<String> {
    let mut folders = FxHashSet::default();
    for sighting in sightings {
        let Sighting::TestCode(source) = sighting else { continue };
        for (depth, folder) in ancestors(&source.path).enumerate().filter(|_| source.holds_tests) {
            let name = file_name(folder).trim_matches('_').to_ascii_lowercase();
            let named = matches!(name.as_str(), "test" | "tests" | "unittests" | "t")
                || ["tests_", "test_"].iter().any(|start| name.starts_with(start))
                || ["_tests", "-tests"].iter().any(|end| name.ends_with(end))
                || (name == "testing" && (depth == 0 || folder == "testing"));
            // `testpaths` may name the package itself, for its doctests or its inline tests.
            let configured = conventions.test_paths.iter().any(|path| path == folder)
                && folder != "src"
                && !project.has(&format!("{folder}/__init__.py"))
                && depth == 0;
            if named || configured {
                folders.insert(folder.to_owned());
            }
        }
    }
    folders.remove("");
    folders
}
