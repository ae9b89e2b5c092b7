//! Replaces an assertion that can only fail with the framework's `fail`.

use greenrot_jvm::parser::{NodeExt, chain};
use greenrot_repair::{Edit, Proposal, Repair, refusal};
use tree_sitter::Node;

use super::idiom::{ASSERTJ, Framework, Writer, as_text, is_classic};
use super::tree::{Ancestry, caught_types, holds};
use super::unit::{Unit, string};
use crate::library::is_failure_type;

const DESCRIBING: [&str; 6] = [
    "as",
    "describedAs",
    "withFailMessage",
    "overridingErrorMessage",
    "assertWithMessage",
    "withMessage",
];

pub fn use_fail(unit: &Unit, site: Node) -> Proposal {
    let (source, mut writer) = (unit.source, Writer::at(unit, site));
    let (operands, message) = match site.kind() {
        "assert_statement" => {
            (site.parts()[..1].to_vec(), site.parts().get(1).map(|it| as_text(unit, *it)))
        }
        "method_invocation" => parts_of_call(unit, &writer, site),
        _ => return Err(refusal::NO_PLAIN_ASSERTION.into()),
    };
    let runs_code = |it: Node| match it.kind() {
        "method_invocation" => !["is", "equalTo"].contains(&it.name(source)),
        kind => matches!(
            kind,
            "object_creation_expression" | "assignment_expression" | "update_expression"
        ),
    };
    if operands.iter().any(|operand| holds(*operand, runs_code)) {
        return Err(refusal::CONDITION_RUNS_CODE.into());
    }
    let first = chain(site)[0];
    let class = writer.class_of(first).filter(|class| is_classic(class) || class == ASSERTJ);
    let receiver = first.field("object").map(|it| unit.code(it));
    // Soft assertions have their own `fail`, which also lets the test continue.
    let is_soft =
        receiver.is_some_and(|it| !it.contains('.') && it.starts_with(char::is_lowercase));
    let (fail, fail_class) = match (receiver, &class) {
        (Some(receiver), Some(class)) => (format!("{receiver}.fail"), class.as_str()),
        (Some(receiver), None) if is_soft => (format!("{receiver}.fail"), ASSERTJ),
        (None, None)
            if site.kind() != "assert_statement"
                && first.name(source) != "assertThat"
                && site == first =>
        {
            ("fail".to_owned(), "")
        }
        _ => (writer.member(writer.fail_class(), "fail"), writer.fail_class()),
    };
    let throws_the_same = first.name(source) != "assertEquals"
        && (fail_class.is_empty() || class.as_deref() == Some(fail_class));
    let misses_it = |name: &&str| {
        is_failure_type(name)
            && (*name != "AssertionError" || writer.framework == Framework::JUnit3)
    };
    let mut caught = site.handlers().into_iter().flat_map(|handler| caught_types(handler, source));
    if let Some(name) = caught.find(misses_it).filter(|_| !throws_the_same) {
        return Err(format!("a handler around it catches {name}, which `fail` may not throw"));
    }
    let implied = || match operands[..] {
        [it] if it.kind() == "identifier" => Some(format!("{}.toString()", unit.code(it))),
        [it] if it.kind() == "string_literal" => Some(unit.code(it).to_owned()),
        // Older versions of AssertJ have no `fail` without a message.
        _ => (fail_class == ASSERTJ).then(|| string("this line should not be reached")),
    };
    let semicolon = if site.kind() == "assert_statement" { ";" } else { "" };
    let new = format!("{fail}({}){semicolon}", message.or_else(implied).unwrap_or_default());
    Ok(writer.finish(Repair::new(format!("use `{fail}`"), [Edit::replace(site.byte_range(), new)])))
}

/// What a call or a chain of calls checks, and its message as code.
fn parts_of_call<'t>(
    unit: &Unit,
    writer: &Writer,
    call: Node<'t>,
) -> (Vec<Node<'t>>, Option<String>) {
    let (source, links) = (unit.source, chain(call));
    if links.len() > 1 {
        let (describing, checking): (Vec<Node>, Vec<Node>) =
            links.iter().partition(|it| DESCRIBING.contains(&it.name(source)));
        let message = describing.last().map(|link| match &link.arguments()[..] {
            [only] if only.kind() == "lambda_expression" => {
                only.field("body").map_or(String::new(), |it| unit.code(it).to_owned())
            }
            [only] => unit.code(*only).to_owned(),
            _ => {
                format!("String.format{}", link.field("arguments").map_or("()", |it| unit.code(it)))
            }
        });
        return (checking.into_iter().flat_map(NodeExt::arguments).collect(), message);
    }
    let mut operands = call.arguments();
    let is_truth = |it: &Node| {
        matches!(
            unit.code(it.bare()).trim_start_matches('!'),
            "true" | "false" | "Boolean.TRUE" | "Boolean.FALSE"
        )
    };
    let position = match (call.name(source), &operands[..]) {
        ("assertTrue" | "assertFalse", [first, _]) => Some(usize::from(is_truth(first))),
        ("assertThat", [_, second]) => is_truth(second).then_some(0),
        ("assertNull" | "assertNotNull", [_, _]) | (_, [_, _, _]) => {
            Some(if writer.has_message_first(call) { 0 } else { operands.len() - 1 })
        }
        _ => None,
    };
    let message = position.map(|position| unit.code(operands.remove(position)).to_owned());
    (operands, message)
}
