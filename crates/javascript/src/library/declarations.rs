//! The calls that declare tests, suites and hooks.

use greenrot_core::model::Role;

use crate::tree::{Chain, Kind, Node};

const TESTS: [&str; 6] = ["it", "test", "specify", "fit", "xit", "xtest"];
const SUITES: [&str; 6] = ["describe", "suite", "context", "fdescribe", "xdescribe", "xcontext"];
const HOOKS_OF_EACH: [&str; 4] = ["beforeEach", "afterEach", "setup", "teardown"];
const SHARED_HOOKS: [&str; 6] =
    ["before", "after", "beforeAll", "afterAll", "suiteSetup", "suiteTeardown"];
#[rustfmt::skip]
const MODIFIERS: [&str; 13] = ["", "only", "skip", "todo", "each", "for", "concurrent", "sequential", "shuffle", "failing", "fails", "skipIf", "runIf"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Declared {
    Test,
    Suite,
    Hook(Role),
}

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub what: Declared,
    pub call: Node<'a>,
    pub title: Option<Node<'a>>,
    /// The callback, which may be inside a wrapper such as `fakeAsync(...)`.
    pub body: Option<Node<'a>>,
    /// The callee up to its `.only`, or the `fit`.
    pub focus: Option<Node<'a>>,
    pub is_skipped: bool,
}

pub fn declaration_of(call: Node) -> Option<Declaration> {
    if !call.is(Kind::Call) || !call.ends_a_chain() {
        return None;
    }
    let chain = Chain::of(call);
    let mut names = chain.links.iter().map(|it| it.name).skip_while(|it| it.is_empty()).peekable();
    let name = match names.next_if(|it| kind_of(it).is_some()) {
        Some(name)
            if chain.call.is_none()
                && (root_name(chain.root, 2).is_some() || chain.root.parameter_of().is_some()) =>
        {
            name
        }
        Some(_) => return None,
        None => root_name(chain.root, 2)?,
    };
    let what = kind_of(name).filter(|_| names.all(|it| MODIFIERS.contains(&it)))?;
    let wrapped = || {
        call.arguments()
            .skip(1)
            .filter(|it| it.is(Kind::Call))
            .find_map(|it| it.arguments().find(|it| it.is_function()))
    };
    let body = call.arguments().find(|it| it.is_function()).or_else(wrapped);
    let title = call
        .arguments()
        .next()
        .filter(|it| !it.is_function() && !matches!(what, Declared::Hook(_)));
    let only = chain.links.iter().find(|it| it.name == "only").map(|it| it.member);
    let focus = only.or(matches!(name, "fit" | "fdescribe").then_some(chain.root));
    let is_skipped = name.starts_with('x') || chain.has(&["skip", "todo", "skipIf", "runIf"]);
    // A regular expression has a `test` too.
    (body.is_some() || chain.root.parameter_of().is_none()).then_some(Declaration {
        what,
        call,
        title,
        body,
        focus,
        is_skipped,
    })
}

fn kind_of(name: &str) -> Option<Declared> {
    let kinds = [
        (&TESTS[..], Declared::Test),
        (&SUITES, Declared::Suite),
        (&HOOKS_OF_EACH, Declared::Hook(Role::Fixture)),
        (&SHARED_HOOKS, Declared::Hook(Role::SharedFixture)),
    ];
    kinds.into_iter().find(|(names, _)| names.contains(&name)).map(|(_, what)| what)
}

/// The runner's own name for a variable, which may be made by `test.extend(...)` or `ok ? it : it.skip`.
fn root_name(root: Node<'_>, aliases: u8) -> Option<&str> {
    if root.is(Kind::Conditional) && aliases > 0 {
        return root_name(Chain::of(root.last()).root, aliases - 1);
    }
    let origin = root.is(Kind::Name).then(|| root.origin())?;
    let own = origin.path.iter().copied().find(|it| kind_of(it).is_some());
    match root.only_value() {
        Some(value) if value.is_function() => None,
        _ if own.is_some()
            && (root.binding().is_none()
                || root.parameter_of().is_none()
                || TESTS.contains(&root.text())) =>
        {
            own
        }
        _ if origin.module == "node:test" && origin.path.is_empty() => Some("test"),
        Some(value) if aliases > 0 => root_name(Chain::of(value).root, aliases - 1),
        _ => None,
    }
}
