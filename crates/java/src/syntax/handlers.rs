//! Edits to `try` statements that make a failure reach the runner.

use greenrot_core::model::Span;
use greenrot_harness::display::one_line;
use greenrot_repair::{Edit, Flag, Proposal, Repair, messages};
use tree_sitter::Node;

use super::idiom::Writer;
use super::tree::{Ancestry, handlers_of, is_try, last_of};
use super::unit::Unit;

const THROWN: [&str; 3] = ["thrown", "caught", "failed"];

pub fn fail_after_body(unit: &Unit, handler: Node, message: &str) -> Proposal {
    let (mut writer, last) = (Writer::at(unit, handler), handler.parent().and_then(last_of));
    let edit = unit.after(last.ok_or("the `try` is empty")?, &writer.fail(message))?;
    Ok(writer.finish(Repair::new(messages::GUARD_HANDLER, [edit])))
}

pub fn flag(unit: &Unit, handlers: &[Span], flag: &Flag) -> Proposal {
    let attempt = unit.at(flag.clear_before)?;
    let (mut writer, name) = (Writer::at(unit, attempt), unit.new_name(&THROWN, attempt));
    let mut edits = flag_handlers(unit, attempt, &unit.all_at(handlers), &name)?;
    edits.push(unit.after(attempt, &writer.check(&name, flag.message))?);
    Ok(writer.finish(Repair::new(flag.summary, edits)))
}

pub fn move_fail_out(unit: &Unit, fail: Node) -> Proposal {
    let attempt = fail.outwards().find(|it| is_try(*it)).ok_or("it is in no `try`")?;
    let flag = unit.new_name(&THROWN, attempt);
    let mut edits = flag_handlers(unit, attempt, &handlers_of(attempt), &flag)?;
    edits.push(unit.cut(&[fail], "")?.0);
    edits.push(
        unit.after(attempt, &format!("if (!{flag}) {{\n\t{}\n}}", one_line(unit.code(fail))))?,
    );
    Ok(Repair::new("move the `fail` out of the handler's reach", edits))
}

/// Declares a flag before the `try`, and sets it in these handlers. The flag replaces a `fail`
/// inside the `try`, which the handlers would catch.
fn flag_handlers(
    unit: &Unit,
    attempt: Node,
    handlers: &[Node],
    flag: &str,
) -> Result<Vec<Edit>, &'static str> {
    let mut edits = vec![unit.before(attempt, &format!("boolean {flag} = false;"))?];
    for handler in handlers {
        edits.extend(unit.prepend(*handler, &format!("{flag} = true;"))?);
    }
    Ok(edits)
}

pub fn let_past(unit: &Unit, site: Node, handler: Node) -> Proposal {
    let (mut writer, start) = (Writer::at(unit, site), handler.start_byte());
    let (class, name) =
        (writer.failure_type(site), unit.new_parameter(&["failure", "error"], handler));
    let gap = if unit.text.starts_line(start) { "\n" } else { " " };
    let clause =
        unit.laid_out(handler, &format!("catch ({class} {name}) {{\n\tthrow {name};\n}}{gap}"));
    Ok(writer.finish(Repair::new(messages::LET_THROUGH, [Edit::insert(start, clause)])))
}

/// Saves a failure that a thread or other code would swallow, and throws it at the end of the test.
pub fn throw_at_end(unit: &Unit, site: Node, start: Node, end: Node) -> Proposal {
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
        Some(statement) => edits.extend(unit.in_a_try(statement, &closing)),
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
