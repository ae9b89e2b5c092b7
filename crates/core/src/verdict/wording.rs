//! What a finding says, in any format.

use super::finding::{Blocker, Finding, Kind, Reason, What};

pub fn title(finding: &Finding) -> String {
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
        Reason::OtherThread | Reason::Caught => {
            format!("{subject}, although this assertion failed")
        }
        Reason::Shadowed => "this test never runs: a later one has the same name".into(),
        Reason::NotCollected => "this is written as a test, but the runner cannot see it".into(),
        Reason::Smoke => format!("{subject} with no assertion"),
        Reason::Empty => format!("{subject} with an empty body"),
        Reason::UnwatchedFile | Reason::UnwatchedTest => match finding.tests.len() {
            0 => "greenrot could not watch this test code".into(),
            1 => "greenrot could not watch this test, so it may be rotten".into(),
            tests => format!("greenrot could not watch {tests} tests, so they may be rotten"),
        },
        _ => format!("{subject}, but {assertions} never ran"),
    }
}

/// The label that is shown beside the cause.
pub fn cause_label(finding: &Finding) -> &str {
    match (finding.blocker, finding.reason) {
        (Some(Blocker::Loop), _) => "this loop ran 0 times",
        (Some(Blocker::Handler), Reason::NoException) => {
            "nothing was raised, so this handler never ran"
        }
        (Some(Blocker::Handler), _) => "this handler never ran",
        (Some(Blocker::Arm), Reason::Environment) => "not taken in this environment",
        (Some(Blocker::Arm), Reason::OtherBranchAsserted) => "not taken; another branch asserted",
        (Some(Blocker::Arm), _) => "this branch was never taken",
        (Some(Blocker::Jump), Reason::EarlyReturn) => "the test returned here",
        (Some(Blocker::Jump), _) => "this skipped what follows",
        (Some(Blocker::Raise), Reason::Environment) => "this needs a library that is missing here",
        (Some(Blocker::Raise), _) => "this raised, and skipped what follows",
        (Some(Blocker::Function), _) => "this was never run",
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
        (None, Reason::NotCollected | Reason::UnwatchedFile | Reason::UnwatchedTest) => {
            finding.detail.as_deref().unwrap_or_default()
        }
        (None, _) => "checks only that nothing is raised",
    }
}

/// The label that is shown beside a site, unless the site is itself the cause.
pub fn site_label(finding: &Finding) -> &'static str {
    if finding.kind() == Kind::CannotFail { "compiled out" } else { "never ran" }
}

pub fn help(finding: &Finding) -> &str {
    if let Some(help) = &finding.help {
        return help;
    }
    match finding.reason {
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
        Reason::NeverCalled => "run it, or assert that it was run",
        Reason::AlwaysTrue => "assert the condition itself",
        Reason::Unfinished => "complete the check",
        Reason::Disabled => "run the tests with assertions enabled",
        Reason::Constant => "assert something that the code under test decides",
        Reason::OtherThread => "hand the failure back to the test's thread",
        Reason::Caught => "catch only what the code under test raises",
        Reason::Shadowed => "rename one of the two",
        Reason::NotCollected => "declare it as the runner expects, or remove it",
        Reason::Smoke => "assert something about the result",
        Reason::Empty => "write the test, or skip it",
        Reason::UnwatchedFile | Reason::UnwatchedTest => {
            "remove the cause, or accept it: `exclude` the file, or `allow(not-observed)` in it"
        }
    }
}
