//! A test fails unless its exception comes.

use ruff_python_ast::ExceptHandler;

use super::idiom::Idiom;
use super::module::range;
use super::place::Place;
use crate::mend::{Edit, Mend, Repair, obstacle, one_line, remedy};

/// The `fail` goes in an `else`, where no handler of this `try` can catch it.
pub fn no_exception(place: &Place) -> Mend {
    let (module, statement) = (place.module, place.statement());
    let attempt = statement.as_try_stmt().ok_or("it is no `try` statement")?;
    if [&attempt.body, &attempt.orelse]
        .iter()
        .filter_map(|it| it.last())
        .any(|it| place.never_completes(it))
    {
        return Err(obstacle::TRY_LEAVES.into());
    }
    let handlers = attempt.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
    let expected = handlers.clone().filter(|it| {
        !it.body.last().is_some_and(|last| {
            last.is_raise_stmt() || place.has_step(last, |step| step.always_fails())
        })
    });
    let names: Option<Vec<_>> =
        expected.map(|it| Some(one_line(module.code(it.type_.as_deref()?)))).collect();
    let message = match names.filter(|names| !names.is_empty()) {
        Some(names) => format!("{} was not raised", names.join(" or ")),
        None => "no exception was raised".to_owned(),
    };
    let fail = Idiom::at(place).fail(module);
    let call = fail.with_message(module, &message);
    let edit = match attempt.orelse.last() {
        Some(last) => module.after(last, &call)?,
        None => else_clause(place, &format!("{}{call}", module.unit(statement)))?,
    };
    Ok(Repair::new(remedy::GUARD_HANDLER, [edit]).importing(fail.import))
}

/// An `else` for the `try` at this place. Its lines are indented relative to the `try`.
pub fn else_clause(place: &Place, lines: &str) -> Result<Edit, &'static str> {
    let attempt = place.statement().as_try_stmt();
    let last = attempt.and_then(|it| it.handlers.last()).ok_or("the `try` has no handler")?;
    let indent = place.module.indent(place.statement())?;
    Ok(place
        .module
        .text
        .insert_below(range(last).end, indent, &format!("else:\n{lines}"))
        .into_clause())
}
