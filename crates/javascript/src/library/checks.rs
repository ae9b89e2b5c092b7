//! The chains that assert, fail or skip.

use greenrot_core::model::names::first_word;

use crate::tree::{Chain, Kind, Link, Node};

#[rustfmt::skip]
const ASSERT_MODULES: [&str; 6] = ["assert", "assert/strict", "node:assert", "node:assert/strict", "power-assert", "uvu/assert"];
const HTTP_METHODS: [&str; 9] =
    ["get", "post", "put", "patch", "delete", "del", "head", "options", "query"];
const QUERIES: [&str; 4] = ["getBy", "getAllBy", "findBy", "findAllBy"];
#[rustfmt::skip]
const QUERIED: [&str; 8] = ["Role", "Text", "LabelText", "PlaceholderText", "AltText", "DisplayValue", "Title", "TestId"];
#[rustfmt::skip]
const THROWS: [&str; 9] = ["toThrow", "toThrowError", "throw", "throws", "Throw", "rejects", "rejectedWith", "toThrowErrorMatchingSnapshot", "toThrowErrorMatchingInlineSnapshot"];
#[rustfmt::skip]
const EQUALS: [&str; 10] = ["toBe", "toEqual", "toStrictEqual", "equal", "equals", "eq", "eql", "strictEqual", "deepEqual", "deepStrictEqual"];
/// These settle later, and fail only through the promise that they return.
#[rustfmt::skip]
const PROMISED: [&str; 11] = ["rejects", "resolves", "doesNotReject", "eventually", "rejected", "rejectedWith", "fulfilled", "become", "becomes", "isRejected", "isFulfilled"];

pub enum Meaning<'a> {
    Check(Check<'a>),
    Fail,
    Skip,
    /// It may fail the test, but it is no fault if it does not run.
    MayCheck,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    Expect,
    Should,
    Assert,
    Supertest,
    /// A query of Testing Library, or one of the project's own assertions.
    Call,
}

#[derive(Clone)]
pub struct Check<'a> {
    pub style: Style,
    pub chain: Chain<'a>,
    /// The call of `expect` or of the `assert` function.
    pub opening: Option<Node<'a>>,
    pub subject: Option<Node<'a>>,
    /// The matcher or the `assert` function. It is empty for a bare `expect(x)`.
    pub matcher: &'a str,
    pub expected: Option<Node<'a>>,
}

/// What a check says of its subject, where that is one of the simple claims.
#[derive(PartialEq)]
pub enum Claim<'a> {
    Truthy,
    Defined,
    Equals(Node<'a>),
    Falsy,
    AtLeast(Node<'a>),
    Throws,
}

/// `own` names the project's extra assertions.
pub fn meaning_of<'a>(whole: Node<'a>, own: &[String]) -> Option<Meaning<'a>> {
    let chain = whole.ends_a_chain().then(|| Chain::of(whole))?;
    let origin = if chain.root.is(Kind::Name) { chain.root.origin() } else { Default::default() };
    let is_assert_module = ASSERT_MODULES.contains(&origin.module);
    let root_name = if is_assert_module || origin.path.contains(&"assert") {
        "assert"
    } else {
        origin.path.last().copied().unwrap_or(chain.root.last_name())
    };
    let root = Link { name: root_name, member: chain.root, call: chain.call };
    let links: Vec<_> = [root].into_iter().chain(chain.links.iter().copied()).collect();
    let first_call = links.iter().position(|it| it.call.is_some()).unwrap_or(links.len());
    let before_calls = |name: &str| {
        links.iter().take(first_call + 1).position(|it| it.name == name).filter(|it| *it < 2)
    };
    let last = links[links.len() - 1];
    let check = |style, opening, subject, matcher: Link<'a>| Check {
        style,
        chain: chain.clone(),
        opening,
        subject,
        matcher: matcher.name,
        expected: matcher.argument(0),
    };
    if let Some(start) = before_calls("expect").filter(|it| *it == 0 || links[0].name != "this") {
        let opening = links.get(first_call)?;
        return match opening.name {
            "fail" | "unreachable" => Some(Meaning::Fail),
            "assertions" | "hasAssertions" => Some(Meaning::MayCheck),
            "expect" | "soft" | "poll" | "element" if first_call <= start + 1 => {
                let matcher = links[first_call + 1..]
                    .iter()
                    .rfind(|it| !super::PROMISE_LINKS.contains(&it.name));
                let matcher = matcher.copied().unwrap_or(Link { name: "", call: None, ..last });
                // `request.expect(200)` goes on with a request that was begun elsewhere.
                let is_a_request =
                    start == 1 && !matcher.name.starts_with("to") && origin.module != "chai";
                Some(if is_a_request {
                    Meaning::MayCheck
                } else {
                    Meaning::Check(check(Style::Expect, opening.call, opening.argument(0), matcher))
                })
            }
            _ => None,
        };
    }
    if before_calls("assert").is_some() && first_call < links.len() && links[0].name != "console" {
        let opening = links[first_call];
        let imported = origin
            .path
            .last()
            .copied()
            .filter(|it| first_call == 0 && !matches!(*it, "assert" | "strict"));
        let name = imported.unwrap_or(if matches!(opening.name, "assert" | "strict") {
            "ok"
        } else {
            opening.name
        });
        return match name {
            "fail" => Some(Meaning::Fail),
            // It is how callbacks pass an error on, mostly on a path that is not meant to be taken.
            "ifError" => Some(Meaning::MayCheck),
            "call" | "apply" | "bind" | "expose" | "CallTracker" => Some(Meaning::MayCheck),
            _ => Some(Meaning::Check(Check {
                matcher: name,
                expected: opening.argument(1),
                ..check(Style::Assert, opening.call, opening.argument(0), opening)
            })),
        };
    }
    if let Some(at) = links
        .iter()
        .position(|it| it.name == "should")
        .filter(|it| it + 1 < links.len() && links[0].name != "cy")
    {
        let subject = if at == 0 {
            links[first_call.min(links.len() - 1)].argument(0)
        } else {
            Some(links[at].member.first())
        };
        let is_used = whole.is(Kind::Call)
            || whole
                .parent()
                .is_some_and(|it| it.is_statement() || it.is_function() || it.is(Kind::Await));
        return is_used.then(|| {
            if last.name == "fail" {
                Meaning::Fail
            } else {
                Meaning::Check(check(Style::Should, None, subject, last))
            }
        });
    }
    if chain.has(&["expect"]) && chain.has(&HTTP_METHODS) {
        return Some(Meaning::Check(check(Style::Supertest, None, None, last)));
    }
    let call = last.call?;
    let (callee, name) = (call.first().text(), last.name);
    let is_of_the_test =
        links.len() == 2 && (chain.root.is(Kind::This) || chain.root.parameter_of().is_some());
    let hands_an_error_over = matches!(callee, "done" | "reject")
        && last.argument(0).is_some_and(|it| matches!(it.kind(), Kind::New | Kind::Text));
    if (callee == "fail" && chain.root.binding().is_none()) || callee == "done.fail" {
        Some(Meaning::Fail)
    } else if (is_of_the_test && matches!(name, "skip" | "todo"))
        || (matches!(callee, "skip" | "pending") && chain.root.only_value().is_none())
    {
        Some(Meaning::Skip)
    } else if own.iter().any(|it| it == name || it == callee)
        || (is_a_query(name)
            && whole.parent_if(Kind::Await).unwrap_or(whole).dropped_by().is_some())
    {
        Some(Meaning::Check(check(Style::Call, None, None, last)))
    } else {
        let is_named_so = |it: &Link| {
            matches!(
                first_word(it.name),
                "assert" | "expect" | "check" | "verify" | "should" | "must"
            ) || is_a_query(it.name)
        };
        (hands_an_error_over || links.iter().any(is_named_so) || (is_of_the_test && name == "plan"))
            .then_some(Meaning::MayCheck)
    }
}

fn is_a_query(name: &str) -> bool {
    QUERIES.iter().filter_map(|it| name.strip_prefix(it)).any(|it| QUERIED.contains(&it))
}

impl<'a> Check<'a> {
    pub fn claim(&self) -> Option<Claim<'a>> {
        if self.is_promised() && self.matcher != "rejects" {
            return None;
        }
        let claim = match (self.matcher, self.expected) {
            ("toBeTruthy" | "ok" | "isOk", _) => Claim::Truthy,
            ("toBeDefined" | "exist" | "exists" | "isDefined", _) => Claim::Defined,
            (
                "toBeFalsy" | "toBeUndefined" | "toBeNull" | "undefined" | "null" | "isUndefined"
                | "isNull" | "notOk",
                _,
            ) => Claim::Falsy,
            ("toBeGreaterThanOrEqual" | "least" | "gte" | "isAtLeast", Some(bound)) => {
                Claim::AtLeast(bound)
            }
            (name, Some(expected)) if EQUALS.contains(&name) => Claim::Equals(expected),
            (name, _) if THROWS.contains(&name) => Claim::Throws,
            _ => return None,
        };
        // Chai's `property` and its like change the subject on the way.
        let calls = self
            .chain
            .links
            .iter()
            .filter(|it| it.call.is_some() && it.call != self.opening)
            .count();
        match (self.chain.has(&["not"]), claim) {
            _ if calls > 1 && self.style != Style::Should => None,
            (false, claim) => Some(claim),
            (true, Claim::Falsy) if self.matcher != "toBeFalsy" => Some(Claim::Defined),
            (true, Claim::Defined | Claim::Truthy) => Some(Claim::Falsy),
            (true, _) => None,
        }
    }

    /// Whether the check fails only through the promise that it returns.
    pub fn is_promised(&self) -> bool {
        (self.chain.has(&PROMISED)
            || PROMISED.contains(&self.matcher)
            || self.matcher.starts_with("find"))
            && !self.chain.has(&["notify"])
    }

    /// Whether the subject is meant to throw or to be rejected.
    pub fn expects_a_throw(&self) -> bool {
        (self.chain.has(&THROWS) || THROWS.contains(&self.matcher)) && !self.chain.has(&["not"])
    }

    /// Whether the subject throws by itself, as a query of Testing Library does.
    pub fn has_a_checking_subject(&self) -> bool {
        self.subject.is_some_and(|it| {
            it.descendants().any(|it| it.is(Kind::Call) && is_a_query(it.last_name()))
        })
    }
}
