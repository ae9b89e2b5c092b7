//! What the source alone shows to be wrong with an assertion.

use greenrot_core::model::Flaw;
use greenrot_jvm::parser::{NodeExt, annotations, has_modifier};
use tree_sitter::Node;

use super::declarations::{declarators, is_field};
use super::scope::Scope;
use crate::library::{self, Known, Library, Meaning};

/// The flaw of a call chain that starts with a library's call. A chain that is not a whole
/// statement may be finished elsewhere.
pub fn of_chain(scope: &Scope, known: Known, links: &[Node], is_statement: bool) -> Option<Flaw> {
    let source = scope.source;
    let names: Vec<&str> = links.iter().map(|link| link.name(source)).collect();
    if known.library == Library::Other {
        return None;
    }
    if links[0].field("object").is_some_and(|it| is_never_reported(scope, it)) {
        return Some(Flaw::Unfinished);
    }
    if known.meaning == Meaning::Checks {
        return of_call(scope, known.library, names[0], &links[0].arguments());
    }
    if is_statement && !library::completes(known.library, names[0], &names[1..]) {
        let goes_on = known.library == Library::Mockito && is_called_next(links[0], source);
        return (!goes_on).then_some(Flaw::Unfinished);
    }
    let (last, before) = links.split_last()?;
    let holds_subject = |link: &&Node| ["assertThat", "then", "that"].contains(&link.name(source));
    let subject = *before.iter().rfind(holds_subject)?.arguments().first()?;
    if !names[1..before.len()].iter().all(|name| library::only_describes(name))
        || known.library == Library::Mockito
    {
        return None;
    }
    let check = match last.name(source) {
        "isTrue" => "assertTrue",
        "isFalse" => "assertFalse",
        "isNull" => "assertNull",
        "isNotNull" => "assertNotNull",
        "isEqualTo" => "assertEquals",
        _ => return None,
    };
    let arguments: Vec<Node> = [subject].into_iter().chain(last.arguments()).collect();
    of_call(scope, Library::Jupiter, check, &arguments)
}

/// The flaw of `assert CONDITION`.
pub fn of_condition(condition: Node, source: &str) -> Option<Flaw> {
    truth(condition, source).map(constant)
}

/// Whether the next statement calls the mock, which Mockito then takes as the call to verify.
fn is_called_next(verify: Node, source: &str) -> bool {
    let mut following = std::iter::successors(verify.parent(), Node::next_named_sibling).skip(1);
    let next = following.find(|node| !node.is_extra()).and_then(|it| it.part("method_invocation"));
    let mock = verify.arguments().first().map(|mock| mock.text(source));
    mock.is_some() && next.and_then(|call| call.field("object")).map(|it| it.text(source)) == mock
}

fn of_call(scope: &Scope, library: Library, name: &str, arguments: &[Node]) -> Option<Flaw> {
    let source = scope.source;
    let message_is_first = matches!(library, Library::JUnit3 | Library::JUnit4 | Library::Hamcrest);
    let operands = |count: usize| {
        let spare = arguments.len().checked_sub(count).filter(|spare| *spare <= 1)?;
        Some(&arguments[if message_is_first { spare } else { 0 }..][..count])
    };
    // A message is never a boolean, so the order of the arguments does not matter here.
    let condition = || arguments.iter().find_map(|argument| truth(*argument, source));
    match name {
        "assertTrue" => condition().map(constant),
        "assertFalse" => condition().map(|value| constant(!value)),
        // TestNG has both argument orders, in `Assert` and `AssertJUnit`.
        "assertNull" | "assertNotNull" if library != Library::TestNg || arguments.len() == 1 => {
            of_null_check(scope, operands(1)?[0].bare(), name == "assertNull")
        }
        "assertEquals" | "assertNotEquals"
            if arguments.len() == 2 || library != Library::TestNg =>
        {
            let [one, other] = operands(2)? else { return None };
            // A third argument that is a number is a tolerance, not a message.
            let is_number = |it: &Node| scope.written_type(*it).is_none_or(|name| name != "String");
            let spare = if message_is_first { arguments.first() } else { arguments.last() };
            if arguments.len() == 3 && spare.is_some_and(is_number) && truth(*one, source).is_none()
            {
                return None;
            }
            are_equal(*one, *other, source).map(|equal| constant(equal == (name == "assertEquals")))
        }
        "assertThat" => {
            let [subject, matcher] = operands(2)? else { return None };
            if arguments.len() == 2
                && let Some(value) = truth(*matcher, source)
            {
                return Some(constant(value));
            }
            let is_equality = matcher.kind() == "method_invocation"
                && ["is", "equalTo"].contains(&matcher.name(source));
            are_equal(*subject, *matcher.arguments().first().filter(|_| is_equality)?, source)
                .map(constant)
        }
        _ => None,
    }
}

fn of_null_check(scope: &Scope, value: Node, wants_null: bool) -> Option<Flaw> {
    let operator = value.field("operator").map_or("", |operator| operator.kind());
    let is_comparison = value.kind() == "binary_expression" && ["==", "!="].contains(&operator);
    match value.kind() {
        "null_literal" => Some(constant(wants_null)),
        "identifier" if wants_null => {
            scope.local(value.text(scope.source))?.is_caught.then_some(Flaw::ConstantFalse)
        }
        kind if kind == "string_literal" || is_comparison => {
            Some(if wants_null { Flaw::ConstantFalse } else { Flaw::AlwaysTrue })
        }
        _ => None,
    }
}

fn constant(passes: bool) -> Flaw {
    if passes { Flaw::ConstantTrue } else { Flaw::ConstantFalse }
}

fn truth(node: Node, source: &str) -> Option<bool> {
    let node = node.bare();
    match node.text(source) {
        "true" | "Boolean.TRUE" => Some(true),
        "false" | "Boolean.FALSE" => Some(false),
        text if text.starts_with('!') => truth(node.field("operand")?, source).map(|it| !it),
        _ => None,
    }
}

/// Compares two literals of the same kind. Others, such as `0x10` or `"\n"`, give `None`.
fn are_equal(one: Node, other: Node, source: &str) -> Option<bool> {
    if let (Some(one), Some(other)) = (truth(one, source), truth(other, source)) {
        return Some(one == other);
    }
    let is_plain = |node: Node| match node.kind() {
        "decimal_integer_literal" => node.text(source).bytes().all(|byte| byte.is_ascii_digit()),
        "string_literal" => !node.text(source).contains(['\\', '\n']),
        _ => false,
    };
    (one.kind() == other.kind() && is_plain(one) && is_plain(other))
        .then(|| one.text(source) == other.text(source))
}

/// Whether this is a soft-assertions variable whose failures are never reported: it is created
/// where it is declared, and is only ever used to make more assertions.
fn is_never_reported(scope: &Scope, receiver: Node) -> bool {
    let source = scope.source;
    let name = receiver.text(source);
    if receiver.kind() != "identifier"
        || !scope.written_type(receiver).is_some_and(|it| library::is_soft(&it))
    {
        return false;
    }
    let mut scopes = std::iter::successors(receiver.parent(), Node::parent);
    let declared = scopes.find_map(|scope| {
        let declares =
            |it: &Node| is_field(*it) && declarators(*it).iter().any(|it| it.name(source) == name);
        Some((scope, scope.parts().into_iter().find(declares)?))
    });
    let Some((sight, declaration)) = declared else { return false };
    let is_local = declaration.kind() == "local_variable_declaration";
    let is_made_here = declarators(declaration).iter().all(|declarator| {
        declarator.field("value").is_some_and(|it| {
            it.kind() == "object_creation_expression" && it.part("class_body").is_none()
        })
    });
    let is_own = is_local
        || (scope.local(name).is_none()
            && (has_modifier(declaration, "private", source)
                || declaration.text(source).contains("JUnitSoft")));
    let mut only_asserts = is_own && is_made_here && annotations(declaration).is_empty();
    sight.descend(|node| {
        if node.kind() == "identifier"
            && node.text(source) == name
            && !declaration.span().contains(node.span())
        {
            let call = node
                .parent()
                .filter(|it| it.kind() == "method_invocation" && it.field("object") == Some(node));
            let asserts = |name: &str| {
                library::may_know(name)
                    && !name.starts_with("assertAl")
                    && !name.starts_with("assertion")
            };
            only_asserts &= call.is_some_and(|call| asserts(call.name(source)));
        }
        only_asserts
    });
    only_asserts
}
