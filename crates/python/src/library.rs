//! What the calls and decorators of the known test libraries mean.

use Meaning::{Checks, Fails, Skips};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Checks,
    Fails,
    Skips,
}

/// The library name that `CALLS` uses for methods that a test case inherits.
pub const INHERITED: &str = "<inherited>";
/// The library name that `CALLS` uses for methods that are recognized on any receiver.
pub const ANY_RECEIVER: &str = "<any>";

/// The calls that are not named `assert...`, by the top-level name of their library.
#[rustfmt::skip]
const CALLS: &[(&str, Meaning, &[&str])] = &[
    (INHERITED, Fails, &["fail"]),
    (INHERITED, Skips, &["skipTest"]),
    (INHERITED, Checks, &["successResultOf", "failureResultOf", "expectThat", "expectFailure"]),
    // These are the checks of pytester's `LineMatcher`.
    (ANY_RECEIVER, Checks, &[
        "fnmatch_lines", "fnmatch_lines_random", "no_fnmatch_line", "re_match_lines",
        "re_match_lines_random", "no_re_match_line",
    ]),
    ("pytest", Fails, &["fail"]),
    ("pytest", Skips, &["skip", "xfail"]),
    ("pytest_check", Fails, &["fail"]),
    ("pytest", Checks, &["raises", "warns", "deprecated_call", "RaisesGroup", "assume"]),
    ("trio", Checks, &["RaisesGroup"]),
    ("testtools", Checks, &["ExpectedException"]),
    ("pytest_regressions", Checks, &["check"]),
    ("approvaltests", Checks, &["verify", "verify_all", "verify_as_json", "verify_file", "verify_all_combinations"]),
    ("mockito", Checks, &["verify", "verifyNoMoreInteractions", "verifyZeroInteractions", "verifyStubbedInvocationsAreUsed"]),
    ("playwright", Checks, &["expect"]),
    ("expects", Checks, &["expect"]),
    ("sure", Checks, &["expect"]),
    ("delayed_assert", Checks, &["expect"]),
    ("nose", Checks, &["eq_", "ok_"]),
    ("testfixtures", Checks, &["compare", "ShouldRaise", "ShouldWarn", "ShouldNotWarn"]),
    ("pytest_check", Checks, &[
        "equal", "not_equal", "is_", "is_not", "is_true", "is_false", "is_none", "is_not_none", "is_nan", "is_not_nan",
        "is_in", "is_not_in", "is_instance", "is_not_instance", "almost_equal", "not_almost_equal", "greater",
        "greater_equal", "less", "less_equal", "between", "between_equal", "raises",
    ]),
    ("hamcrest", Checks, &["assert_that"]),
    ("assertpy", Checks, &["assert_that"]),
];

/// Plugins' fixtures that are checks or have check methods, by library.
#[rustfmt::skip]
const PLUGIN_FIXTURES: &[(&str, &[&str])] = &[
    ("pytest_check", &["check"]),
    ("pytest_regressions", &["data_regression", "dataframe_regression", "file_regression", "image_regression",
                             "ndarrays_regression", "num_regression"]),
];

pub fn look_up(module: &str, name: &str) -> Option<Meaning> {
    let top = module.split('.').next()?;
    CALLS.iter().find(|(library, _, names)| *library == top && names.contains(&name)).map(|it| it.1)
}

pub fn is_check(module: &str, name: &str) -> bool {
    look_up(module, name) == Some(Checks)
}

pub fn is_test_library(module: &str) -> bool {
    let top = module.split('.').next().unwrap_or_default();
    top == "unittest" || top == "mock" || CALLS.iter().any(|(library, ..)| *library == top)
}

/// The dotted name of the plugin fixture that has this name, if there is one.
pub fn plugin_fixture(name: &str) -> Option<String> {
    let (library, _) = PLUGIN_FIXTURES.iter().find(|(_, fixtures)| fixtures.contains(&name))?;
    Some(format!("{library}.{name}"))
}

/// Mock assertions that lack their `assert_`. A mock invents such attributes, and they are true.
pub const MOCK_SLIPS: [&str; 9] = [
    "called_once",
    "called_once_with",
    "called_with",
    "not_called",
    "has_calls",
    "any_call",
    "awaited_once",
    "awaited_once_with",
    "awaited_with",
];

pub const MOCK_CHECKS: [&str; 6] = [
    "assert_called",
    "assert_called_once",
    "assert_not_called",
    "assert_awaited",
    "assert_awaited_once",
    "assert_not_awaited",
];

/// Checks that only return a context manager when given at most this many arguments.
pub const CONTEXT_CHECKS: [(&str, usize); 12] = [
    ("raises", 1),
    ("warns", 1),
    ("deprecated_call", 0),
    ("assertRaises", 1),
    ("assertRaisesRegex", 2),
    ("assertRaisesRegexp", 2),
    ("assertRaisesMessage", 2),
    ("assertWarns", 1),
    ("assertWarnsRegex", 2),
    ("assertLogs", 2),
    ("assertNoLogs", 2),
    ("assertNumQueries", 1),
];

/// Decorators and calls that work from a function's bytecode or source, which a probe would break.
pub const COMPILERS: &[&str] = &[
    "jit",
    "njit",
    "vectorize",
    "guvectorize",
    "cfunc",
    "stencil",
    "script",
    "compile",
    "kernel",
    "function",
    "typechecked",
    "run_in_pyodide",
    "dis",
    "Bytecode",
];

/// Calls that retry a function until it passes. The names come from tenacity, retrying, retry,
/// backoff, stamina, pytest-qt, polling, busypie and Selenium, and from projects' own helpers.
pub const RETRIERS: &[&str] = &[
    "retry",
    "Retrying",
    "AsyncRetrying",
    "retry_call",
    "retry_context",
    "RetryingCaller",
    "AsyncRetryingCaller",
    "on_exception",
    "waitUntil",
    "wait_until",
    "wait_for",
    "poll",
    "poll_decorator",
    "until",
    "until_not",
    "until_asserted",
    "until_asserted_async",
    "eventually",
    "assert_eventually",
];

pub const FIXTURE_NAMES: [&str; 10] = [
    "setUp",
    "tearDown",
    "asyncSetUp",
    "asyncTearDown",
    "setup",
    "teardown",
    "setup_method",
    "teardown_method",
    "setup_function",
    "teardown_function",
];

pub const SHARED_FIXTURE_NAMES: [&str; 9] = [
    "setUpClass",
    "tearDownClass",
    "setUpModule",
    "tearDownModule",
    "setUpTestData",
    "setup_class",
    "teardown_class",
    "setup_module",
    "teardown_module",
];

pub const MOCK_CLASSES: [&str; 6] = [
    "Mock",
    "MagicMock",
    "AsyncMock",
    "NonCallableMock",
    "NonCallableMagicMock",
    "create_autospec",
];

pub fn makes_a_mock(dotted: &str) -> bool {
    dotted.rsplit_once('.').is_some_and(|(module, name)| {
        matches!(module, "unittest.mock" | "mock") && MOCK_CLASSES.contains(&name)
    })
}
