//! Rewrites an unfinished, always-true or disabled assertion into one that checks something.

use greenrot_core::verdict::Finding;
use greenrot_jvm::parser::{NodeExt, chain};
use greenrot_repair::{Edit, Proposal, Repair, refusal};
use tree_sitter::Node;

use super::idiom::{Writer, as_text};
use super::tree::{Ancestry, declared, holds, is_jump};
use super::unit::Unit;
use crate::library::{is_soft, only_describes};

const UNKNOWN: &str = refusal::INTENT_UNKNOWN;

/// The prefixes of methods that return a boolean.
const PREDICATES: [&str; 12] = [
    "is",
    "has",
    "can",
    "contains",
    "equals",
    "matches",
    "startsWith",
    "endsWith",
    "exists",
    "anyMatch",
    "allMatch",
    "noneMatch",
];

pub fn unfinished(unit: &Unit, site: Node) -> Proposal {
    let (source, links) = (unit.source, chain(site));
    if let Some(repair) =
        links[0].field("object").and_then(|receiver| report_all(unit, site, receiver))
    {
        return repair;
    }
    let ending = match links[links.len() - 1].name(source) {
        "assertThatCode" => Some("doesNotThrowAnyException"),
        name if name == "expectComplete"
            || name.starts_with("expectError")
            || name == "forClass" =>
        {
            Some("verify")
        }
        _ => None,
    };
    if let Some(ending) = ending {
        return Ok(Repair::new(
            format!("finish it with `{ending}`"),
            [Edit::insert(site.end_byte(), format!(".{ending}()"))],
        ));
    }
    let subject = links
        .iter()
        .rfind(|it| ["assertThat", "that", "then", "verify"].contains(&it.name(source)));
    let (call, subject) =
        subject.and_then(|call| Some((*call, *call.arguments().first()?))).ok_or(UNKNOWN)?;
    // After a call such as `extracting`, the final check would apply to another value.
    if !links.iter().skip_while(|it| **it != call).skip(1).all(|it| only_describes(it.name(source)))
    {
        return Err(UNKNOWN.into());
    }
    match (call.name(source), subject.field("object")) {
        ("verify", Some(mock)) if subject.kind() == "method_invocation" => {
            let method = mock.end_byte()..subject.end_byte();
            let edits =
                [Edit::delete(method.clone()), Edit::insert(site.end_byte(), &source[method])];
            Ok(Repair::new("call the method on what `verify` returns", edits))
        }
        ("verify", _) => Err("only the test's author can tell which call to verify".into()),
        _ if is_a_condition(unit, subject.bare()) => {
            Ok(Repair::new("finish it with `isTrue`", [Edit::insert(site.end_byte(), ".isTrue()")]))
        }
        _ => Err(UNKNOWN.into()),
    }
}

/// Adds the missing `assertAll`. Returns `None` unless the receiver holds soft assertions.
fn report_all(unit: &Unit, site: Node, receiver: Node) -> Option<Proposal> {
    let (source, name) = (unit.source, unit.code(receiver));
    let declares_it = |it: &Node| declared(*it, source).contains(&name);
    let declaration =
        site.outwards().find_map(|outer| outer.parts().into_iter().find(declares_it))?;
    let is_soft_type = |it: Node| it.kind() == "type_identifier" && is_soft(unit.code(it));
    let reports = |it: Node| {
        it.name(source) == "assertAll" && it.field("object").is_some_and(|it| unit.code(it) == name)
    };
    let block = match declaration.kind() {
        "local_variable_declaration" => declaration.parent()?,
        _ => site.functions().last()?.field("body")?,
    };
    let last = block
        .parts()
        .pop()
        .filter(|_| holds(declaration, is_soft_type) && !holds(block, reports))?;
    let line = format!("{name}.assertAll();");
    let edit = if is_jump(last) { unit.before(last, &line) } else { unit.after(last, &line) };
    Some(
        edit.map(|edit| Repair::new("report the soft assertions with `assertAll`", [edit]))
            .map_err(String::from),
    )
}

/// Repairs `assertNotNull(a == b)`, and an `assertNotNull` whose value and message are swapped.
pub fn always_true(unit: &Unit, site: Node) -> Proposal {
    let (links, mut writer) = (chain(site), Writer::at(unit, site));
    let mut arguments = links[0].arguments();
    if let [first, .., last] = links[..] {
        let is_comparison =
            first.arguments().first().is_some_and(|it| is_a_condition(unit, it.bare()));
        let name = last.field("name").filter(|_| is_comparison).ok_or(UNKNOWN)?;
        return Ok(Repair::new(
            "check the comparison with `isTrue`",
            [Edit::replace(name.byte_range(), "isTrue")],
        ));
    }
    if writer.has_message_first(site) {
        arguments.reverse();
    }
    match arguments[..] {
        [value, ..] if is_a_condition(unit, value.bare()) => {
            let check =
                writer.assert_true(unit.code(value), arguments.get(1).map(|it| unit.code(*it)));
            Ok(writer.finish(Repair::new(
                "assert the comparison itself",
                [Edit::replace(site.byte_range(), check)],
            )))
        }
        [value, message] if message.kind() != "string_literal" => {
            let edits = [(value, message), (message, value)]
                .map(|(at, new)| Edit::replace(at.byte_range(), unit.code(new)));
            Ok(Repair::new("swap the value and the message", edits))
        }
        _ => Err(UNKNOWN.into()),
    }
}

/// Replaces `assert` with the framework's assertion, which works without `-ea`.
pub fn disabled(unit: &Unit, finding: &Finding) -> Proposal {
    let sites = finding.sites.iter().filter_map(|site| unit.at(site.span).ok());
    let sites: Vec<_> = sites.filter(|it| it.kind() == "assert_statement").collect();
    let mut writer = Writer::at(unit, *sites.first().ok_or(UNKNOWN)?);
    let mut edits = Vec::new();
    for site in sites {
        let parts = site.parts();
        let message = parts.get(1).map(|it| as_text(unit, *it));
        let check = writer.assert_true(unit.code(parts[0].bare()), message.as_deref());
        edits.push(Edit::replace(site.byte_range(), check + ";"));
    }
    Ok(writer.finish(Repair::new("use the framework's assertion, which needs no -ea", edits)))
}

pub fn is_a_condition(unit: &Unit, expr: Node) -> bool {
    let operator = expr.field("operator").map_or("", |operator| operator.kind());
    let is_a_predicate = |start: &&str| {
        expr.name(unit.source)
            .strip_prefix(*start)
            .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    match expr.kind() {
        "method_invocation" => PREDICATES.iter().any(is_a_predicate),
        kind => {
            kind == "instanceof_expression"
                || ["==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"].contains(&operator)
        }
    }
}
