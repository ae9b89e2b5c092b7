//! A test fails unless its loop runs, or unless its exception comes.

use ruff_python_ast::{ExceptHandler, Expr, Stmt};

use super::idiom::Idiom;
use super::module::range;
use super::place::{Place, Reach};
use crate::mend::{Edit, Mend, Repair, obstacle, one_line, remedy};
use crate::verdict::Finding;

/// A flag is right for every iterable, where a test of its length would consume an iterator.
pub fn empty_loop(place: &Place, finding: &Finding) -> Mend {
    let (module, statement) = (place.module, place.statement());
    let (body, message) = match statement {
        _ if range(statement).start != finding.at.span.range().start
            || statement.is_expr_stmt() =>
        {
            return comprehension(place, finding);
        }
        Stmt::For(it) => (&it.body, remedy::is_empty(&one_line(module.code(&*it.iter)))),
        Stmt::While(it) => (&it.body, remedy::never_held(&one_line(module.code(&*it.test)))),
        _ => return comprehension(place, finding),
    };
    // In nested loops, one round of the inner one is all that the assertions need.
    let is_loop = |it: &Place| matches!(it.statement(), Stmt::For(_) | Stmt::While(_));
    let outermost = place.around().map(|(outer, _)| outer).take_while(is_loop).last();
    // The guard has to be out of the reach of any handler that would swallow it.
    let catcher = place.catchers().filter(|(_, reach)| *reach > Reach::Nothing).last();
    let candidates =
        outermost.into_iter().chain(catcher.map(|(it, _)| it)).map(|it| it.statement());
    let outermost = candidates.min_by_key(|it| range(*it).start).unwrap_or(statement);
    let flag = module.new_name("looped", "_", place.scope());
    let edits = [
        module.before(outermost, &format!("{flag} = False"))?,
        module.prepend(statement, &body[0], &format!("{flag} = True"))?,
        module.after(outermost, &Idiom::at(place).assert(module, &flag, &message))?,
    ];
    Ok(Repair::new(remedy::GUARD_LOOP, edits))
}

/// One whose result is thrown away has an item for each round.
fn comprehension(place: &Place, finding: &Finding) -> Mend {
    let (module, statement) = (place.module, place.statement());
    let value = statement.as_expr_stmt().map(|it| &*it.value);
    let clauses = match value.filter(|value| range(*value) == finding.at.span.range()) {
        Some(Expr::ListComp(it)) => &it.generators[..],
        Some(Expr::SetComp(it)) => &it.generators[..],
        Some(Expr::DictComp(it)) => &it.generators[..],
        _ => return Err("the loop is inside an expression; write it as a `for` statement".into()),
    };
    module.indent(statement)?;
    let message = remedy::is_empty(&one_line(module.code(&clauses[0].iter)));
    let results = module.new_name("checked", "_", place.scope());
    let edits = [
        Edit::insert(range(statement).start, format!("{results} = ")),
        module.after(statement, &Idiom::at(place).assert(module, &results, &message))?,
    ];
    Ok(Repair::new("fail unless the comprehension runs", edits))
}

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
