//! A failure that was swallowed gets through to the runner.

use tree_sitter::Node;

use super::super::library::catches;
use super::super::syntax::NodeExt;
use super::callbacks::ends_of_test;
use super::guards::{THROWN, flag_handlers};
use super::idiom::Writer;
use super::tree::{Ancestry, caught_types, following, handlers_of};
use super::unit::Unit;
use crate::mend::{Edit, Mend, Repair, obstacle, one_line, remedy};
use crate::model::Catches;
use crate::verdict::{Finding, Reason};

pub fn mend(unit: &Unit, site: Node, finding: &Finding) -> Mend {
    let callers = if finding.reason == Reason::Caught {
        calls_in_tests(unit, site, finding)
    } else {
        Vec::new()
    };
    let takes = |handler: Node, what: Catches| {
        caught_types(handler, unit.source).iter().any(|it| catches(it) == what)
    };
    let mut handlers = [site].into_iter().chain(callers).flat_map(Ancestry::handlers);
    match handlers.find(|it| takes(*it, Catches::Everything) || takes(*it, Catches::FailureByName))
    {
        Some(handler) if takes(handler, Catches::FailureByName) => {
            fail_outside(unit, site, handler)
        }
        Some(handler) => {
            let mut writer = Writer::at(unit, site);
            let (class, name) =
                (writer.failure_type(site), unit.new_parameter(&["failure", "error"], handler));
            let clause =
                unit.laid_out(handler, &format!("catch ({class} {name}) {{\n\tthrow {name};\n}}"));
            let gap = if unit.text.starts_line(handler.start_byte()) {
                unit.laid_out(handler, "\n")
            } else {
                " ".into()
            };
            Ok(writer.finish(Repair::new(
                remedy::LET_THROUGH,
                [Edit::insert(handler.start_byte(), clause + &gap)],
            )))
        }
        None => hand_back(unit, site, finding),
    }
}

/// The calls, in the finding's tests, to the method that holds the site.
fn calls_in_tests<'t>(unit: &'t Unit, site: Node, finding: &Finding) -> Vec<Node<'t>> {
    let name = site.functions().next().map_or("", |method| method.name(unit.source));
    let mut calls = Vec::new();
    let bodies = finding.tests.iter().flat_map(|it| &unit.run.trace.tests[*it as usize].bodies);
    let own = bodies.filter(|id| id.file == finding.at.file);
    for test in own.filter_map(|id| unit.node_at(unit.run.model.function(*id).span)) {
        test.descend(|it| {
            calls.extend(
                (it.kind() == "method_invocation" && it.name(unit.source) == name).then_some(it),
            );
            true
        });
    }
    calls
}

/// The `fail` at the end of a `try` that expects an assertion to fail.
fn fail_outside(unit: &Unit, site: Node, handler: Node) -> Mend {
    let (Some(attempt), Some(statement)) = (handler.parent(), site.statement()) else {
        return Err("it is in no `try`".into());
    };
    if statement.parent() != attempt.field("body")
        || !following(statement).is_empty()
        || !unit.always_fails(statement)
    {
        return Err(obstacle::HANDLER_WANTS_FAILURE.into());
    }
    let flag = unit.new_name(&THROWN, attempt);
    let mut edits = flag_handlers(unit, attempt, &handlers_of(attempt), &flag)?;
    edits.push(unit.cut(&[statement], "")?.0);
    let fail = one_line(unit.code(statement));
    edits.push(unit.after(attempt, &format!("if (!{flag}) {{\n\t{fail}\n}}"))?);
    Ok(Repair::new("move the `fail` out of the handler's reach", edits))
}

/// Keeps the failure where the test can throw it again, whichever thread or code swallows it.
fn hand_back(unit: &Unit, site: Node, finding: &Finding) -> Mend {
    if site.functions().count() < 2 {
        return Err(match finding.reason {
            Reason::OtherThread => obstacle::OUTSIDE_THE_TEST,
            _ => "its failure is caught outside this method",
        }
        .into());
    }
    let (start, end) = ends_of_test(unit, site, finding)?;
    let mut writer = Writer::at(unit, end);
    let (class, holder) =
        (writer.failure_type(site), writer.class("java.util.concurrent.atomic.AtomicReference"));
    let failure = unit.new_name(&["failure", "otherFailure", "thirdFailure"], site);
    let error = unit.new_parameter(&["error", "caught"], site);
    let (modifier, argument) =
        if unit.has("lambdas") { ("", "") } else { ("final ", class.as_str()) };
    let mut edits = vec![unit.before(
        start,
        &format!("{modifier}{holder}<{class}> {failure} = new {holder}<{argument}>();"),
    )?];
    let gap = if unit.brace_gap(site) == " " { " " } else { "\n" };
    let closing = format!(
        "\n}}{gap}catch ({class} {error}) {{\n\t{failure}.set({error});\n\tthrow {error};\n}}"
    );
    match site.statement() {
        Some(statement) if statement.kind() == "local_variable_declaration" => {
            return Err("it declares a variable, which a `try` around it would hide".into());
        }
        Some(statement) => {
            let end = statement.end_byte();
            edits.push(Edit::insert(statement.start_byte(), unit.laid_out(statement, "try {\n\t")));
            edits.extend(unit.deepen(statement, statement.start_byte() + 1..end));
            edits.push(Edit::insert(
                if unit.ends_line(end) { unit.text.line_end(end) } else { end },
                unit.laid_out(statement, &closing),
            ));
        }
        None if site.parent().is_some_and(|it| it.kind() == "lambda_expression") => {
            edits.extend(unit.in_braces(site, "try {\n\t", &closing))
        }
        None => return Err("it is part of a larger expression; give its lambda a block".into()),
    }
    edits.push(
        unit.after(end, &format!("if ({failure}.get() != null) {{\n\tthrow {failure}.get();\n}}"))?,
    );
    Ok(writer.finish(Repair::new("throw the failure again at the end of the test", edits)))
}
