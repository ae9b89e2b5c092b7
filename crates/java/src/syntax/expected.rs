//! Narrows an exception that is expected of a whole test to the line that throws it.

use greenrot_core::verdict::Finding;
use greenrot_jvm::parser::{NodeExt, annotations, simple_name};
use greenrot_repair::{Edit, Proposal, Repair, refusal};
use tree_sitter::Node;

use super::idiom::{Framework, Writer};
use super::raising::never_bound;
use super::tree::{Ancestry, assigned, declared, following, holds, is_jump, is_loop, uses};
use super::unit::Unit;

struct Expectation<'t> {
    /// The class literal.
    class: Node<'t>,
    /// The text that the exception's message must contain.
    message: Option<Node<'t>>,
    removal: Vec<Edit>,
}

/// Returns `None` if the test does not declare an expected exception.
pub fn expect_exception(unit: &Unit, raising: Node, finding: &Finding) -> Option<Proposal> {
    let method = raising.functions().next()?;
    if method.kind() == "lambda_expression" {
        return Some(Err("the exception is caught outside this lambda".into()));
    }
    let expectation = by_annotation(unit, method).or_else(|| by_rule(unit, raising))?;
    Some(
        expectation.map_err(String::from).and_then(|it| narrow(unit, it, raising, method, finding)),
    )
}

fn narrow(
    unit: &Unit,
    expectation: Expectation,
    raising: Node,
    method: Node,
    finding: &Finding,
) -> Proposal {
    let Expectation { class, message, removal: mut edits } = expectation;
    let later = following(raising);
    if raising.around().any(|(outer, _)| is_loop(outer))
        || finding.sites.iter().any(|it| raising.span().contains(it.span))
    {
        return Err("the assertion shares a loop or a statement with the line that throws".into());
    } else if let Some(name) = never_bound(unit, raising, &later) {
        return Err(refusal::never_bound(name, "throwing"));
    }
    for marker in later.iter().filter(|it| unit.always_fails(**it)) {
        edits.push(unit.cut(&[*marker], "")?.0);
    }
    let mut writer = Writer::at(unit, raising);
    let name = class.parts().first().map_or("", |it| unit.code(*it));
    let caught = unit.new_name(&["thrown", "expected", "caught"], raising);
    let check = message.map(|it| {
        writer.assert_true(&format!("{caught}.getMessage().contains({})", unit.code(it)), None)
            + ";"
    });
    let class_with_it = match writer.framework {
        Framework::JUnit4 if unit.has("junit-4.13") => Some("org.junit.Assert"),
        Framework::TestNg if unit.has("testng-assert-throws") => Some("org.testng.Assert"),
        _ => None,
    };
    let summary =
        match (class_with_it.filter(|_| unit.has("lambdas")), as_lambda(unit, raising, method)) {
            (Some(library), Some(code)) => {
                let variable =
                    if check.is_some() { format!("{name} {caught} = ") } else { String::new() };
                let call = writer.member(library, "assertThrows");
                edits.push(Edit::replace(
                    raising.start_byte()..code.start_byte(),
                    format!("{variable}{call}({}, () -> ", unit.code(class)),
                ));
                edits.push(Edit::replace(code.end_byte()..raising.end_byte(), ");"));
                edits.extend(check.map(|check| unit.after(raising, &check)).transpose()?);
                "expect the exception of the line that throws it, with `assertThrows`"
            }
            _ if is_jump(raising) || matches!(name, "Throwable" | "Error" | "AssertionError") => {
                return Err(
                    "it cannot be put in a `try` that tells its exception from a `fail`".into()
                );
            }
            _ => {
                let fail = writer.fail(&format!("{} was not thrown", simple_name(name)));
                let handler = check.unwrap_or_else(|| "// The test goes on.".to_owned());
                let closing = format!(
                    "\n\t{fail}\n}}{}catch ({name} {caught}) {{\n\t{handler}\n}}",
                    if unit.brace_gap(raising) == " " { " " } else { "\n" }
                );
                edits.extend(unit.in_a_try(raising, &closing));
                "expect the exception of the line that throws it, with a `try`"
            }
        };
    Ok(writer.finish(Repair::new(summary, edits)))
}

/// `@Test(expected = X.class)`, or TestNG's `expectedExceptions`.
fn by_annotation<'t>(
    unit: &Unit,
    method: Node<'t>,
) -> Option<Result<Expectation<'t>, &'static str>> {
    let annotation =
        annotations(method).into_iter().find(|it| simple_name(it.name(unit.source)) == "Test")?;
    let (list, pairs) = (annotation.field("arguments")?, annotation.arguments());
    let key = |pair: &Node| pair.field("key").map_or("", |key| unit.code(key));
    let position =
        pairs.iter().position(|it| matches!(key(it), "expected" | "expectedExceptions"))?;
    let value = pairs[position].field("value")?;
    let classes = if value.kind() == "class_literal" { vec![value] } else { value.parts() };
    let ([class], false) = (&classes[..], pairs.iter().any(|it| key(it).ends_with("RegExp")))
    else {
        return Some(Err("its annotation expects more than `assertThrows` can say"));
    };
    let removal = match (position.checked_sub(1), pairs.get(position + 1)) {
        (_, Some(next)) => pairs[position].start_byte()..next.start_byte(),
        (Some(previous), None) => pairs[previous].end_byte()..pairs[position].end_byte(),
        (None, None) => annotation.field("name")?.end_byte()..list.end_byte(),
    };
    Some(Ok(Expectation { class: *class, message: None, removal: vec![Edit::delete(removal)] }))
}

/// The calls to an `ExpectedException` that come before the line that throws.
fn by_rule<'t>(unit: &Unit, raising: Node<'t>) -> Option<Result<Expectation<'t>, &'static str>> {
    let earlier = raising.parent()?.parts().into_iter().take_while(|it| *it != raising);
    let calls = earlier
        .filter(|it| it.kind() == "expression_statement")
        .filter_map(|it| Some((it, it.parts().pop()?)));
    let is_of_the_rule = |call: &Node| {
        call.field("object").is_some()
            && ["expect", "expectMessage", "expectCause"].contains(&call.name(unit.source))
    };
    let has_a_rule = unit.overview.some_file_holds("ExpectedException");
    let calls: Vec<_> = calls.filter(|(_, call)| has_a_rule && is_of_the_rule(call)).collect();
    let argument = |name: &str, kind: &str| {
        let mut own = calls.iter().filter(|(_, call)| call.name(unit.source) == name);
        own.find_map(|(_, call)| call.arguments().pop().filter(|it| it.kind() == kind))
    };
    calls.first()?;
    let message = argument("expectMessage", "string_literal");
    let class = argument("expect", "class_literal")
        .filter(|_| calls.len() == 1 + usize::from(message.is_some()));
    let removal: Result<Vec<_>, &str> =
        calls.iter().map(|(statement, _)| Ok(unit.cut(&[*statement], "")?.0)).collect();
    Some(
        class
            .ok_or("its rule expects more than `assertThrows` can say")
            .and_then(|class| Ok(Expectation { class, message, removal: removal? })),
    )
}

/// The statement's expression, if it can be the body of a lambda.
fn as_lambda<'t>(unit: &Unit, statement: Node<'t>, method: Node) -> Option<Node<'t>> {
    let source = unit.source;
    let code = match (statement.kind(), &declared(statement, source)[..]) {
        ("expression_statement", _) => statement.parts().pop()?,
        (_, [_]) => statement.field("declarator")?.field("value")?,
        _ => return None,
    };
    // A lambda can capture only variables that are effectively final.
    let is_local = |name: &&str| {
        holds(method, |it| {
            matches!(it.kind(), "variable_declarator" | "formal_parameter")
                && it.name(source) == *name
        })
    };
    let changes =
        assigned(method, source).into_iter().filter(is_local).any(|name| uses(code, name, source));
    (!changes
        && matches!(
            code.kind(),
            "method_invocation" | "object_creation_expression" | "assignment_expression"
        ))
    .then_some(code)
}
