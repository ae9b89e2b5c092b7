//! What greenrot knows of SUnit. It is the same from Pharo 8 to 13.

use greenrot_core::model::{Catches, Flaw};

use crate::ast::{Expr, ExprKind, Send, is_global};

/// Selector endings that follow both `assert` and `deny`, as in `assert:equals:`.
const PAIRED: [&str; 12] = [
    ":",
    ":description:",
    ":description:resumable:",
    ":equals:",
    ":identicalTo:",
    ":closeTo:",
    ":closeTo:precision:",
    "Empty:",
    "Collection:equals:",
    "Collection:hasSameElements:",
    "Collection:includesAll:",
    "Collection:includesAny:",
];

/// Selector endings that follow both `should` and `shouldnt`, as in `should:raise:`.
const OF_BLOCKS: [&str; 6] = [
    ":",
    ":description:",
    ":raise:",
    ":raise:description:",
    ":raise:whoseDescriptionIncludes:description:",
    ":raise:whoseDescriptionDoesNotInclude:description:",
];

const OTHERS: [&str; 4] = [
    "should:raise:withExceptionDo:",
    "should:notTakeMoreThan:",
    "should:notTakeMoreThanMilliseconds:",
    "shouldFix:",
];

pub fn is_assertion(selector: &str) -> bool {
    let is = |starts: [&str; 2], ends: &[&str]| {
        starts.iter().any(|start| selector.strip_prefix(start).is_some_and(|it| ends.contains(&it)))
    };
    is(["assert", "deny"], &PAIRED)
        || is(["should", "shouldnt"], &OF_BLOCKS)
        || OTHERS.contains(&selector)
}

pub fn is_fail(selector: &str) -> bool {
    matches!(selector, "fail" | "fail:" | "signalFailure:")
}

pub fn is_skip(selector: &str) -> bool {
    matches!(selector, "skip" | "skip:")
}

pub fn is_test(selector: &str) -> bool {
    selector.starts_with("test") && !selector.contains(':')
}

/// The superclass of one of SUnit's own classes.
pub fn parent_of(class: &str) -> Option<&'static str> {
    match class {
        "ParametrizedTestCase" => Some("TestCase"),
        "TestCase" | "TestResource" => Some("TestAsserter"),
        "TestAsserter" => Some("Object"),
        _ => None,
    }
}

/// Whether a variable's name says that it holds a test. Sends to other variables are not
/// assertions: `assert:` means something else to a solver, and `deny:` to an access list.
pub fn holds_a_test(variable: &str) -> bool {
    let name = variable.to_lowercase();
    !is_global(variable)
        && (name.ends_with("testcase") || name.ends_with("asserter") || name == "atest")
}

/// Whether a message whose method is unknown sounds as if it checks something.
pub fn sounds_like_a_check(selector: &str) -> bool {
    let starts = ["assert", "deny", "should", "verify", "check", "expect", "validate", "test"];
    starts.iter().any(|start| selector.starts_with(start))
}

/// Whether the assertion certainly evaluates a block that it is given at this place.
pub fn evaluates(selector: &str, position: usize) -> bool {
    match position {
        0 => selector.starts_with("should") || takes_a_boolean(selector).is_some(),
        _ => selector == "should:raise:withExceptionDo:" && position == 2,
    }
}

/// The value that the assertion wants its first argument to have, if that is all it checks.
pub fn takes_a_boolean(selector: &str) -> Option<bool> {
    let plain = selector.strip_suffix("resumable:").unwrap_or(selector);
    match plain.strip_suffix("description:").unwrap_or(plain) {
        "assert:" | "should:" => Some(true),
        "deny:" | "shouldnt:" => Some(false),
        _ => None,
    }
}

/// Detects a constant assertion. `caught` names the exception parameters of enclosing handlers.
pub fn flaw(send: &Send, caught: &[String]) -> Option<Flaw> {
    let first = send.arguments.first()?;
    let passes = match send.selector.as_str() {
        "assert:equals:" => constant(first, &[])? == constant(&send.arguments[1], &[])?,
        "deny:equals:" => constant(first, &[])? != constant(&send.arguments[1], &[])?,
        selector => {
            let value = match first.block().map(|block| &block.body.statements[..]) {
                Some([only]) => only,
                _ => first,
            };
            let passes = takes_a_boolean(selector)? == constant(value, caught)?;
            // Do not report `self assert: error notNil` in a handler, though it always passes.
            (!passes || value.variable().is_some()).then_some(passes)?
        }
    };
    Some(if passes { Flaw::ConstantTrue } else { Flaw::ConstantFalse })
}

fn constant(expr: &Expr, caught: &[String]) -> Option<bool> {
    match &expr.kind {
        ExprKind::Variable(name) => name.parse().ok(),
        ExprKind::Send(send) if caught.iter().any(|it| send.receiver.variable() == Some(it)) => {
            match send.selector.as_str() {
                "isNil" => Some(false),
                "notNil" | "isNotNil" => Some(true),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether the expression is exactly SUnit's failure class, such as `TestFailure`.
pub fn names_failure(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Variable(name) => matches!(&**name, "TestFailure" | "ResumableTestFailure"),
        ExprKind::Send(send) => match send.selector.as_str() {
            "defaultTestFailure" => true,
            "failure" | "resumableFailure" => {
                send.receiver.variable() == Some("TestResult")
                    || send.receiver.send().is_some_and(|it| it.selector == "classForTestResult")
            }
            _ => false,
        },
        _ => false,
    }
}

/// `TestFailure` is not an `Error`, so only `Exception` catches it without naming it.
pub fn catches(classes: &Expr) -> Catches {
    if excludes_failures(classes) {
        Catches::Other
    } else if classes.any(&names_failure) {
        Catches::FailureByName
    } else if classes.mentions("Exception") {
        Catches::Everything
    } else {
        Catches::Other
    }
}

/// Whether the classes have the form `Exception - TestFailure`.
pub fn excludes_failures(classes: &Expr) -> bool {
    classes.send().is_some_and(|send| send.selector == "-" && names_failure(&send.arguments[0]))
}

/// `TestSkipped` is not an `Error` either, so a handler for `Error` lets it through.
pub fn may_catch_a_skip(classes: &Expr) -> bool {
    let names = ["Exception", "TestSkip", "TestSkipped"];
    !names_classes(classes) || names.iter().any(|name| classes.mentions(name))
}

/// Whether the source shows which exceptions these are: `ZeroDivide`, or `Error , Warning`.
pub fn names_classes(expr: &Expr) -> bool {
    match expr.send() {
        Some(send) if matches!(&*send.selector, "," | "-") => expr.children().all(names_classes),
        Some(send) if send.selector == "defaultTestError" => true,
        _ => expr.variable().is_some_and(is_global) || names_failure(expr),
    }
}

/// Whether the message may catch a failure on purpose, as running a test inside a test does.
pub fn may_expect_failure(send: &Send) -> bool {
    let guards = send.selector.starts_with("should:") || send.selector.starts_with("on:do:");
    let unknown_class = |(keyword, argument): (&str, &Expr)| {
        guards && matches!(keyword, "raise:" | "on:") && !names_classes(argument)
    };
    matches!(&*send.selector, "shouldFix:" | "run" | "run:" | "runCase:")
        || send.parts().any(unknown_class)
}
