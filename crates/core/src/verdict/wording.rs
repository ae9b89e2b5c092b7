//! What a finding says, in any format.

use super::finding::{Blocker, Finding, Kind, Reason, What};
use crate::model::{Obstacle, Sign};

/// Longer code is not quoted in a label, which stands right beside it.
const LONGEST_QUOTE: usize = 50;

pub fn title(finding: &Finding) -> String {
    if let Some(title) = title_from_source(finding) {
        return title.to_owned();
    }
    let (subject, its) = match finding.tests.len() {
        1 => ("this test passes".to_owned(), "its"),
        tests => (format!("{tests} tests pass"), "their"),
    };
    let sites = finding.sites.len();
    let all = |what| finding.sites.iter().all(|site| site.what == what);
    let assertions = match sites {
        1 if all(What::HelperCall) => "a call to a helper that asserts".to_owned(),
        1 if all(What::AssertionInHelper) => format!("an assertion in {its} helper"),
        _ if all(What::AssertionInHelper) => format!("{sites} assertions in {its} helper"),
        _ => format!("{sites} of {its} assertions"),
    };
    match finding.reason {
        Reason::ConstantFalse => "an assertion that can only fail stands in for `fail`".into(),
        Reason::EarlyReturn => format!("{subject} by returning early, so {assertions} never ran"),
        Reason::Disabled => format!("{subject} with `assert` switched off"),
        Reason::AlwaysTrue => format!("{subject}, but this assertion cannot fail"),
        Reason::Unfinished => {
            format!("{subject}, but this assertion is unfinished and checks nothing")
        }
        Reason::Constant => "this assertion is of a constant".into(),
        Reason::DroppedResult => format!("{subject}, but this result is never asserted"),
        Reason::WrongArgument => {
            format!("{subject}, but this assertion has an argument in the wrong place")
        }
        Reason::BroadRaises => format!("{subject} on an exception that {its} own code raised"),
        Reason::UnreachedCall => {
            format!("{subject}, but never tried all that is expected to raise")
        }
        Reason::Vacuous => format!("{subject}, but this assertion looked at no item"),
        Reason::MockOnly => format!("{subject} by checking {its} own mock"),
        Reason::NeverExercised => format!("{subject} without using the project's code"),
        Reason::Swallowed => format!("{subject}, and would also pass if this assertion failed"),
        Reason::OtherThread | Reason::Caught => {
            format!("{subject}, although this assertion failed")
        }
        Reason::Shadowed => "this test never runs: a later one has the same name".into(),
        Reason::Focused => "this focus keeps other tests from running".into(),
        Reason::NotCollected => "this is written as a test, but the runner cannot see it".into(),
        Reason::Smoke => format!("{subject} with no assertion"),
        Reason::Empty => format!("{subject} with an empty body"),
        Reason::UnwatchedFile | Reason::UnwatchedTest => match finding.tests.len() {
            0 => "greenrot could not watch this test code".into(),
            1 => "greenrot could not watch this test, so it may be rotten".into(),
            tests => format!("greenrot could not watch {tests} tests, so they may be rotten"),
        },
        Reason::PseudoTested => match finding.tests.len() {
            0 => "this function runs outside the tests, and no test would miss its body".into(),
            1 => "1 test runs this function, but would not miss its body".into(),
            tests => format!("{tests} tests run this function, but none would miss its body"),
        },
        _ => format!("{subject}, but {assertions} never ran"),
    }
}

/// The titles that differ where no test has run, and so none is known to pass.
fn title_from_source(finding: &Finding) -> Option<&'static str> {
    Some(match finding.reason {
        _ if !finding.from_source => return None,
        Reason::EarlyReturn => "this test returns before its assertions",
        Reason::AlwaysTrue => "this assertion cannot fail",
        Reason::Unfinished => "this assertion is unfinished and checks nothing",
        Reason::DroppedResult => "this result is never asserted",
        Reason::WrongArgument => "this assertion has an argument in the wrong place",
        Reason::MockOnly => "this test checks its own mock",
        Reason::NeverExercised => "this test does not use the project's code",
        Reason::Smoke => "this test has no assertion",
        Reason::Empty => "this test has an empty body",
        _ => return None,
    })
}

/// The label that is shown beside the cause.
pub fn cause_label(finding: &Finding) -> &str {
    match (finding.blocker, finding.reason) {
        _ if finding.sign.is_some() || finding.reason == Reason::PseudoTested => {
            finding.detail.as_deref().unwrap_or_default()
        }
        (Some(Blocker::Loop), _) => "this loop ran 0 times",
        (Some(Blocker::Handler), Reason::NoException) => {
            "nothing was raised, so this handler never ran"
        }
        (Some(Blocker::Handler), _) => "this handler never ran",
        (Some(Blocker::Arm), Reason::Environment) => "not taken in this environment",
        (Some(Blocker::Arm), Reason::OtherBranchAsserted) => "not taken; another branch asserted",
        (Some(Blocker::Arm), _) => "this branch was never taken",
        (Some(Blocker::Jump), _) if finding.from_source => "the test always returns here",
        (Some(Blocker::Jump), Reason::EarlyReturn) => "the test returned here",
        (Some(Blocker::Jump), _) => "this skipped what follows",
        (Some(Blocker::Raise), Reason::Environment) => "this needs a library that is missing here",
        (Some(Blocker::Raise), _) => "this raised, and skipped what follows",
        (Some(Blocker::Function), _) => finding.detail.as_deref().unwrap_or("this was never run"),
        (Some(Blocker::Suspension), _) => "it never went on from here",
        (Some(Blocker::LazyCall), _) => {
            "nothing awaited or iterated the result, so the helper never ran"
        }
        (None, Reason::ConstantFalse) => "can only fail",
        (None, Reason::AlwaysTrue | Reason::Constant) => "always true",
        (None, Reason::Unfinished) => "nothing completes this",
        (None, Reason::Disabled) => "compiled out",
        (None, Reason::OtherThread) => "failed outside the test's own thread, unseen",
        (None, Reason::Caught) => "failed, and the failure was caught",
        (None, Reason::Shadowed) => "replaced before it can run",
        (
            None,
            Reason::NotCollected | Reason::Focused | Reason::UnwatchedFile | Reason::UnwatchedTest,
        ) => finding.detail.as_deref().unwrap_or_default(),
        (None, _) => "checks only that nothing is raised",
    }
}

/// The label that is shown beside a site, unless the site is itself the cause.
pub fn site_label(finding: &Finding) -> &'static str {
    match finding.reason {
        Reason::Disabled => "compiled out",
        _ if finding.kind() == Kind::CannotFail => "the same holds here",
        _ if finding.from_source => "never runs",
        _ => "never ran",
    }
}

/// Why a check cannot fail. `code` is what the sign is about, and `class` is the type that was seen.
pub fn evidence(sign: Sign, code: &str, class: &str) -> String {
    let is_short = code.len() <= LONGEST_QUOTE && !code.contains(['\n', '\r']);
    let it = if is_short { format!("`{code}`") } else { "this".to_owned() };
    match sign {
        Sign::Method => format!("{it} is a method, and was never called"),
        Sign::Coroutine => format!("{it} is a coroutine, and was never awaited"),
        Sign::Promise => format!("{it} is a promise, and was never awaited"),
        Sign::Collection => format!("{it} is an array, which is true even when it is empty"),
        Sign::UncalledMatcher => "the matcher is never called".into(),
        Sign::UnknownMatcher => "the library has no such matcher".into(),
        Sign::Unawaited => "nothing awaits this, so the test does not get its outcome".into(),
        Sign::Unsettled => {
            "nothing awaits this, and the test ended before it had an outcome".into()
        }
        Sign::Iterator => format!("{it} is a lazy iterator, whose items were never looked at"),
        Sign::MockAttribute => format!("a mock made {it} up, and what it makes up is always true"),
        Sign::SameValue => format!("{it} is compared with itself"),
        Sign::NeverNull => format!("{it} is of a type that is never null"),
        Sign::BothNothing => format!("{it} returns nothing, and so does the other side"),
        Sign::UnrelatedTypes => "the two values are of types that are never equal".into(),
        Sign::NeverNegative => format!("{it} cannot be negative"),
        Sign::OrTrue => format!("{it} makes the whole condition true"),
        Sign::ListOfConditions => {
            "a list with any items is true, even if they are all false".into()
        }
        Sign::DroppedFalse => "this was false, and nothing read it".into(),
        Sign::Dropped => "nothing reads this result".into(),
        Sign::ExpectedValue | Sign::ExpectedClass | Sign::NoMessage => {
            format!("{it} is taken for the failure's message, and is compared with nothing")
        }
        Sign::NotCallable => {
            format!("{it} had returned before the check began, and calling its result raised")
        }
        Sign::OwnError => format!("this raised `{class}` in the test itself"),
        Sign::UnreachedCall => "this never began, because the statement before it raised".into(),
        Sign::FirstRound => "the first round raised, so the other items were never tried".into(),
        Sign::NoItems => "there were no items, so this is true whatever it asks of them".into(),
        Sign::OwnStub => format!("{it} gives what the test told it to give"),
        Sign::OwnCall => format!("the test made the call to {it} itself"),
        Sign::IdleMock => format!("the mock {it} was never handed to any code"),
        Sign::NoProductionCode => "the test works this out by itself".into(),
        Sign::Handled => format!("{it} would ignore its failure"),
        Sign::Detached => "it runs in a thread or task whose outcome nothing reads".into(),
    }
}

pub fn help(finding: &Finding) -> &str {
    if let Some(help) = &finding.help {
        return help;
    }
    match finding.sign.map(|(sign, _)| sign) {
        Some(Sign::Method | Sign::UncalledMatcher) => return "call it",
        Some(Sign::UnknownMatcher) => return "correct the matcher's name",
        Some(Sign::Coroutine | Sign::Promise | Sign::Unawaited | Sign::Unsettled) => {
            return "await it";
        }
        Some(Sign::Iterator | Sign::Collection | Sign::ListOfConditions) => {
            return "assert something about its items";
        }
        Some(Sign::MockAttribute) => return "use one of the mock's real assertions",
        Some(Sign::SameValue | Sign::NeverNull | Sign::NeverNegative) => {
            return "compare it with the expected value";
        }
        Some(Sign::UnrelatedTypes) => {
            return "compare values of one type, or put the object whose `equals` is tested first";
        }
        Some(Sign::NotCallable) => return "pass the function and its arguments, not its result",
        Some(Sign::BothNothing) => return "compare the values, not what the calls return",
        Some(Sign::Detached) => return "hand the failure back to the test's thread",
        _ => {}
    }
    match finding.reason {
        Reason::DroppedResult => "assert it",
        Reason::WrongArgument => "use an assertion that compares the two",
        Reason::BroadRaises => "correct the test, and expect the exact type of exception",
        Reason::UnreachedCall => {
            "expect an exception of each call by itself, and move set-up out of the block"
        }
        Reason::Vacuous => "assert that the collection is not empty",
        Reason::MockOnly => "call the code under test, and check what it does with the mock",
        Reason::NeverExercised => "call the code under test, or remove the test",
        Reason::Swallowed => "catch only what the code under test raises",
        Reason::ConstantFalse => "use the framework's `fail`",
        Reason::EarlyReturn => "skip the test instead, so that the runner says it checked nothing",
        Reason::OtherBranchAsserted => "add a case that takes this branch, or remove it",
        Reason::Environment => "skip the test where it cannot check anything",
        Reason::BranchNotTaken => "assert the condition, or add a case that meets it",
        Reason::EmptyLoop => "assert that the collection is not empty",
        Reason::NoException => "make the test fail when the exception does not come",
        Reason::AfterException => {
            "move the assertion out from behind the line that raises, or delete it"
        }
        Reason::NeverCalled if finding.blocker == Some(Blocker::LazyCall) => {
            "await or iterate the call"
        }
        Reason::NeverCalled if finding.detail.is_some() => {
            "make the test wait for it, or assert that it was run"
        }
        Reason::NeverCalled => "run it, or assert that it was run",
        Reason::AlwaysTrue => "assert the condition itself",
        Reason::Unfinished => "complete the check",
        Reason::Disabled => "run the tests with assertions enabled",
        Reason::Constant => "assert something that the code under test decides",
        Reason::OtherThread => "hand the failure back to the test's thread",
        Reason::Caught => "catch only what the code under test raises",
        Reason::Shadowed => "rename one of the two",
        Reason::Focused => "remove the focus",
        Reason::NotCollected => match finding.obstacle {
            Obstacle::FileName => "rename the file, or remove it",
            Obstacle::Path => {
                "move the file to where the runner searches, or have the runner search its folder"
            }
            Obstacle::NoCases => "correct the list of cases, or skip the test with a reason",
            _ => "declare it as the runner expects, or remove it",
        },
        Reason::Smoke => "assert something about the result",
        Reason::PseudoTested => "assert something that this function returns, changes or raises",
        Reason::Empty => "write the test, or skip it",
        Reason::UnwatchedFile | Reason::UnwatchedTest => {
            "remove the cause, or accept it: `exclude` the file, or `allow(not-observed)` in it"
        }
    }
}
