//! A test fails unless its exception comes.

use tree_sitter::Node;

use super::super::library::catches;
use super::super::syntax::NodeExt;
use super::idiom::Writer;
use super::tree::{caught_types, handlers_of, is_jump, statements_of};
use super::unit::Unit;
use crate::mend::{Edit, Mend, Repair, obstacle, remedy};
use crate::model::Catches;

pub const THROWN: [&str; 3] = ["thrown", "caught", "failed"];

pub fn no_exception(unit: &Unit, handler: Node) -> Mend {
    let (source, mut writer) = (unit.source, Writer::at(unit, handler));
    let attempt =
        handler.parent().filter(|_| handler.kind() == "catch_clause").ok_or("it is no `catch`")?;
    let last_of = |clause: Node<'_>| {
        clause
            .field("body")
            .and_then(|body| statements_of(body).pop())
            .map(|it| (is_jump(it), it.kind() == "throw_statement" || unit.always_fails(it)))
    };
    if last_of(attempt).is_some_and(|(jumps, _)| jumps) {
        return Err(obstacle::TRY_LEAVES.into());
    }
    let all = handlers_of(attempt);
    let expected: Vec<_> =
        all.iter().copied().filter(|it| !last_of(*it).is_some_and(|(_, fails)| fails)).collect();
    let expected = if expected.is_empty() { &all } else { &expected };
    let names: Vec<_> = expected.iter().flat_map(|it| caught_types(*it, source)).collect();
    let message = format!("{} was not thrown", names.join(" or "));
    let edits = if all.iter().any(|it| takes_a_failure(unit, *it)) {
        let flag = unit.new_name(&THROWN, attempt);
        let mut edits = flag_handlers(unit, attempt, expected, &flag)?;
        edits.push(unit.after(attempt, &writer.check(&flag, &message))?);
        edits
    } else {
        let last = attempt
            .field("body")
            .and_then(|body| body.parts().pop())
            .ok_or("the `try` is empty")?;
        vec![unit.after(last, &writer.fail(&message))?]
    };
    Ok(writer.finish(Repair::new(remedy::GUARD_HANDLER, edits)))
}

/// Declares a flag before the `try`, and sets it in these handlers. It takes the place of a `fail`
/// inside the `try`, which they would catch.
pub fn flag_handlers(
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

pub fn takes_a_failure(unit: &Unit, handler: Node) -> bool {
    let mut reach = caught_types(handler, unit.source).into_iter().map(catches);
    reach.any(|it| matches!(it, Catches::Everything | Catches::FailureByName))
}
