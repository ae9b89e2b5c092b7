//! What the calls and annotations of the known test libraries mean.

mod callbacks;
pub mod chains;

use greenrot_core::model::{Catches, Role};
use greenrot_jvm::parser::simple_name;

pub use callbacks::{callback_of, expects_a_throw};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Library {
    JUnit3,
    JUnit4,
    Jupiter,
    TestNg,
    Hamcrest,
    AssertJ,
    Truth,
    Mockito,
    EasyMock,
    /// A library whose argument order greenrot does not know, or a configured assertion.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// The call itself checks.
    Checks,
    /// The call starts a chain, and a later call checks.
    Starts,
    Fails,
    Skips,
}

/// A call of a library's method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Known {
    pub library: Library,
    pub meaning: Meaning,
}

/// A name ending in `*` is a prefix, and a name starting with it a suffix.
type Patterns = &'static [&'static str];

struct Row {
    library: Library,
    classes: Patterns,
    /// The first entry that matches a method wins.
    methods: &'static [(Patterns, Meaning)],
}

#[rustfmt::skip]
const CLASSIC: &[(Patterns, Meaning)] = &[
    (&[
        "assertTrue", "assertFalse", "assertNull", "assertNotNull", "assertSame", "assertNotSame",
        "assertEquals*", "assertNotEquals*", "assertArrayEquals", "assertIterableEquals", "assertLinesMatch",
        "assertThat", "assertAll", "assertThrows*", "expectThrows", "assertDoesNotThrow", "assertTimeout*",
        "assertInstanceOf", "assertListContains*", "assertListNotContains*",
    ], Meaning::Checks),
    (&["fail", "failNotEquals", "failSame", "failNotSame"], Meaning::Fails),
];

#[rustfmt::skip]
const TABLE: &[Row] = &[
    Row { library: Library::JUnit3, classes: &["junit.framework.Assert", "junit.framework.TestCase"], methods: CLASSIC },
    Row { library: Library::JUnit4, classes: &["org.junit.Assert"], methods: CLASSIC },
    Row { library: Library::JUnit4, classes: &["org.junit.rules.ExpectedException"],
          methods: &[(&["expect", "expectMessage", "expectCause"], Meaning::Checks)] },
    Row { library: Library::JUnit4, classes: &["org.junit.rules.ErrorCollector"],
          methods: &[(&["checkThat", "checkSucceeds", "checkThrows"], Meaning::Checks)] },
    Row { library: Library::Jupiter, classes: &["org.junit.jupiter.api.Assertions"], methods: CLASSIC },
    Row { library: Library::Jupiter, classes: &["org.junit.jupiter.api.Assumptions"], methods: &[(&["abort"], Meaning::Skips)] },
    Row { library: Library::TestNg, methods: CLASSIC,
          classes: &["org.testng.Assert", "org.testng.AssertJUnit", "org.testng.asserts.SoftAssert", "org.testng.asserts.Assertion"] },
    Row { library: Library::Hamcrest, classes: &["org.hamcrest.MatcherAssert", "org.hamcrest.junit.MatcherAssert"],
          methods: &[(&["assertThat"], Meaning::Checks)] },
    Row { library: Library::AssertJ,
          classes: &[
              "org.assertj.core.api.Assertions*", "org.assertj.core.api.BDDAssertions", "org.assertj.core.api.WithAssertions",
              "org.assertj.core.api.Java6*", "org.assertj.core.api.Fail", "org.assertj.core.api.SoftAssertions",
              "org.assertj.core.api.BDDSoftAssertions", "org.assertj.core.api.AutoCloseable*", "org.assertj.core.api.JUnit*",
              "org.assertj.core.api.StandardSoftAssertionsProvider",
              "net.javacrumbs.jsonunit.assertj.JsonAssertions", "org.xmlunit.assertj*",
              "org.assertj.guava.api.Assertions", "org.assertj.db.api.Assertions", "org.assertj.jodatime.api.Assertions",
              "org.fest.assertions.Assertions", "org.fest.assertions.api.Assertions",
          ],
          methods: &[
              (&["assertThatThrownBy", "thenThrownBy", "assertWith", "thenWith", "assertAll", "assertSoftly", "thenSoftly"], Meaning::Checks),
              (&["assertThat*", "then*"], Meaning::Starts),
              (&["fail", "failBecauseExceptionWasNotThrown", "shouldHaveThrown"], Meaning::Fails),
          ] },
    Row { library: Library::AssertJ, classes: &["org.assertj.core.api.Abstract*"],
          methods: &[(&["failWithMessage", "failWithActualExpectedAndMessage"], Meaning::Fails)] },
    Row { library: Library::Truth, classes: &["com.google.common.truth.Expect", "com.google.common.truth.StandardSubjectBuilder"],
          methods: &[(&["that", "withMessage", "about"], Meaning::Starts)] },
    Row { library: Library::Truth, classes: &["com.google.common.truth.Truth", "com.google.common.truth.Truth8", "com.google.common.truth.extensions.*"],
          methods: &[(&["assertThat", "assertWithMessage", "assertAbout", "assert_"], Meaning::Starts)] },
    Row { library: Library::Mockito, classes: &["org.mockito.Mockito", "org.mockito.BDDMockito", "org.mockito.InOrder"],
          methods: &[
              (&["verify"], Meaning::Starts),
              (&["verifyNoMoreInteractions", "verifyNoInteractions", "verifyZeroInteractions"], Meaning::Checks),
          ] },
    Row { library: Library::Mockito, classes: &["org.mockito.BDDMockito"], methods: &[(&["then"], Meaning::Starts)] },
    Row { library: Library::Mockito, classes: &["org.mockito.MockedStatic"],
          methods: &[(&["verify", "verifyNoMoreInteractions", "verifyNoInteractions"], Meaning::Checks)] },
    Row { library: Library::EasyMock,
          classes: &["org.easymock.EasyMock", "org.easymock.classextension.EasyMock", "org.easymock.IMocksControl", "org.easymock.EasyMockSupport"],
          methods: &[(&["verify", "verifyAll", "verifyRecording", "verifyAllRecordings", "verifyUnexpectedCalls", "verifyAllUnexpectedCalls"], Meaning::Checks)] },
    Row { library: Library::Other, classes: &["org.powermock.api.*"], methods: &[(&["verify*"], Meaning::Checks)] },
    Row { library: Library::Other, methods: &[(&["assert*"], Meaning::Checks), (&["fail"], Meaning::Fails)],
          classes: &[
              "org.skyscreamer.jsonassert.JSONAssert", "net.javacrumbs.jsonunit.JsonAssert", "org.custommonkey.xmlunit.XMLAssert",
              "org.springframework.test.util.AssertionErrors", "org.springframework.test.web.ModelAndViewAssert",
              "com.microsoft.playwright.assertions.PlaywrightAssertions", "com.google.testing.compile.CompilationSubject",
              "org.jmock.Mockery", "org.jmock.integration.*", "org.apache.camel.component.mock.MockEndpoint",
          ] },
    Row { library: Library::Other, methods: &[(&["verify*"], Meaning::Checks)],
          classes: &[
              "com.github.tomakehurst.wiremock.*", "org.mockserver.*", "org.approvaltests.*",
              "org.springframework.test.web.client.MockRestServiceServer",
          ] },
];

/// Chained calls that check nothing: they configure the final check, or describe its failure.
#[rustfmt::skip]
const DESCRIBING: Patterns = &[
    "as", "describedAs", "withFailMessage", "overridingErrorMessage", "withRepresentation", "withThreadDumpOnError",
    "using*", "ignoring*", "comparing*", "withStrictTypeChecking", "withComparatorFor*", "withEqualsFor*",
    "inHexadecimal", "inBinary", "inUnicode", "that", "withMessage", "about", "named", "isWithin", "isNotWithin",
];

/// Chained calls that only select what the final check is about. `singleElement` and `first` are
/// not here, as they also check that the element exists.
const NAVIGATING: Patterns =
    &["extracting*", "flatExtracting", "filteredOn*", "map", "flatMap", "size", "asString"];

#[rustfmt::skip]
const FAILURES: Patterns = &[
    "*AssertionError", "AssertionFailedError", "*ComparisonFailure", "*MultipleFailuresError", "WantedButNotInvoked",
    "ArgumentsAreDifferent", "NeverWantedButInvoked", "NoInteractionsWanted", "VerificationInOrderFailure",
    "TooFewActualInvocations", "TooLittleActualInvocations", "TooManyActualInvocations",
];

/// Words with which the checks of libraries that are not in the table tend to start.
#[rustfmt::skip]
const CHECKING: Patterns = &[
    "assert*", "verify*", "check*", "expect*", "andExpect*", "should*", "must*", "ensure*", "validate*", "require*",
    "until*", "fail*", "test*", "then", "approve*", "hasSize", "isEqualTo",
];

/// A quick filter by name, which saves resolving the class of most calls.
pub fn may_know(method: &str) -> bool {
    let starts = ["assert", "verify", "fail", "expect", "check", "th", "abo", "should", "withMes"];
    starts.iter().any(|start| method.starts_with(start))
}

pub fn look_up(class: &str, method: &str) -> Option<Known> {
    TABLE.iter().filter(|row| fits(row.classes, class)).find_map(|row| {
        let (_, meaning) = row.methods.iter().find(|(methods, _)| fits(methods, method))?;
        Some(Known { library: row.library, meaning: *meaning })
    })
}

/// Whether the method is one of JUnit's assertions, which a base class from a jar often provides.
pub fn is_classic_assertion(method: &str) -> bool {
    method.starts_with("assert") && method != "assertThat" && fits(CLASSIC[0].0, method)
}

/// The method in a configured `name`, `Class.name` or `package.Class#name`.
pub fn configured_method(entry: &str) -> &str {
    entry.rsplit(['.', '#', ':']).next().unwrap_or(entry)
}

/// Whether a configured entry means this method, of a class that may have any of these names.
pub fn is_configured(entry: &str, method: &str, classes: &[String]) -> bool {
    let class =
        entry[..entry.len() - configured_method(entry).len()].trim_end_matches(['.', '#', ':']);
    let class = class.replace('$', ".");
    let is_it = |name: &String| {
        name.strip_suffix(&class).is_some_and(|it| it.is_empty() || it.ends_with('.'))
    };
    configured_method(entry) == method && (class.is_empty() || classes.iter().any(is_it))
}

/// The class of what a library's method returns, where checks are called on that.
pub fn returned_class(method: &str) -> Option<&'static str> {
    match method {
        "inOrder" => Some("org.mockito.InOrder"),
        "mockStatic" => Some("org.mockito.MockedStatic"),
        "createControl" | "createStrictControl" | "createNiceControl" => {
            Some("org.easymock.IMocksControl")
        }
        _ => None,
    }
}

/// The class of the parameter of a lambda that is passed to this method.
pub fn lambda_parameter_class(method: &str) -> Option<&'static str> {
    matches!(method, "assertSoftly" | "thenSoftly").then_some("org.assertj.core.api.SoftAssertions")
}

/// Whether these calls, made on the start of a chain, check anything.
pub fn completes(library: Library, start: &str, calls: &[&str]) -> bool {
    match library {
        Library::Mockito if start == "then" => calls.iter().any(|call| *call != "should"),
        Library::Mockito => !calls.is_empty(),
        _ => calls.iter().any(|call| !only_describes(call) && !fits(NAVIGATING, call)),
    }
}

pub fn only_describes(call: &str) -> bool {
    fits(DESCRIBING, call)
}

/// Whether the class collects failures, and reports them only on `assertAll`.
pub fn is_soft(class: &str) -> bool {
    ["SoftAssertions", "BDDSoftAssertions", "JUnitSoftAssertions", "SoftAssert"]
        .contains(&simple_name(class))
}

/// Whether a lambda as this assertion's last argument only supplies the failure message.
pub fn takes_a_message_supplier(method: &str, arguments: usize) -> bool {
    match method {
        "assertAll" => false,
        "as" | "describedAs" | "withFailMessage" | "overridingErrorMessage" | "orElseThrow" => true,
        "assertThrows" | "assertThrowsExactly" | "assertTimeout" | "assertTimeoutPreemptively" => {
            arguments > 2
        }
        _ => arguments > 1 && (method.starts_with("assume") || is_classic_assertion(method)),
    }
}

pub fn looks_like_a_check(method: &str) -> bool {
    fits(CHECKING, method)
}

pub fn reads_the_clock(method: &str) -> bool {
    fits(
        &[
            "sleep*",
            "park*",
            "currentTimeMillis",
            "nanoTime",
            "now",
            "wait",
            "onSpinWait",
            "elapsed",
        ],
        method,
    )
}

pub fn is_failure_type(class: &str) -> bool {
    fits(FAILURES, simple_name(class))
}

pub fn is_skip_type(class: &str) -> bool {
    ["SkipException", "AssumptionViolatedException", "TestAbortedException"]
        .contains(&simple_name(class))
}

pub fn catches(class: &str) -> Catches {
    match simple_name(class) {
        "Throwable" | "Error" => Catches::Everything,
        "ClassNotFoundException" | "NoClassDefFoundError" => Catches::FailedImport,
        _ if is_failure_type(class) => Catches::FailureByName,
        _ => Catches::Other,
    }
}

pub fn role_of_annotation(name: &str) -> Option<Role> {
    match simple_name(name) {
        "Before" | "After" | "BeforeEach" | "AfterEach" | "BeforeMethod" | "AfterMethod" => {
            Some(Role::Fixture)
        }
        "BeforeClass" | "AfterClass" | "BeforeAll" | "AfterAll" | "BeforeSuite" | "AfterSuite"
        | "BeforeTest" | "AfterTest" | "BeforeGroups" | "AfterGroups" | "Parameters"
        | "DataProvider" => Some(Role::SharedFixture),
        _ => None,
    }
}

/// Whether a subclass of this class is a rule, an extension or a listener, run around tests.
pub fn wraps_tests(class: &str) -> bool {
    let Some((package, name)) = class.rsplit_once('.') else { return false };
    let names: Patterns = match package {
        "org.junit.rules" => {
            &["*Rule", "ExternalResource", "TestWatch*", "Verifier", "TemporaryFolder"]
        }
        "org.junit.runners.model" => &["Statement"],
        "org.junit.jupiter.api.extension" => {
            &["*Callback", "*Interceptor", "*Handler", "*Resolver", "TestWatcher"]
        }
        "org.testng" => &["IHookable", "*Listener", "*ListenerAdapter"],
        _ => &[],
    };
    fits(names, name)
}

fn fits(patterns: &[&str], name: &str) -> bool {
    patterns.iter().any(|pattern| match (pattern.strip_suffix('*'), pattern.strip_prefix('*')) {
        (Some(prefix), _) => name.starts_with(prefix),
        (_, Some(suffix)) => name.ends_with(suffix),
        _ => name == *pattern,
    })
}

#[cfg(test)]
mod tests {
    use super::{TABLE, is_configured, may_know};

    #[test]
    fn the_quick_test_lets_every_method_of_the_table_through() {
        let methods = TABLE.iter().flat_map(|row| row.methods).flat_map(|(names, _)| *names);
        let stopped: Vec<_> = methods.filter(|name| !may_know(name)).collect();
        assert!(stopped.is_empty(), "{stopped:?}");
    }

    #[test]
    fn a_configured_name_may_be_plain_or_qualified() {
        let classes = ["com.shop.Checks".to_owned()];
        let meaning_it = ["ok", "Checks.ok", "com.shop.Checks#ok"];
        assert!(meaning_it.iter().all(|entry| is_configured(entry, "ok", &classes)));
        let others = ["okay", "hecks.ok", "org.shop.Checks.ok"];
        assert!(!others.iter().any(|entry| is_configured(entry, "ok", &classes)));
    }
}
