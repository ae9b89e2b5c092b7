//! Edits to `try` statements and context managers that make a failure reach the runner.

use greenrot_core::model::Span;
use greenrot_core::verdict::Finding;
use greenrot_repair::{Edit, Proposal, Repair, messages};
use ruff_python_ast::{Expr, Stmt, StmtWith};

use super::idiom::{Idiom, Opening, member};
use super::module::{Module, range};
use super::place::{Place, Reach};
use crate::ast::{last_name, mentions};

/// The `fail` goes in an `else`, where no handler of this `try` can catch it.
pub fn fail_in_else(place: &Place, message: &str) -> Proposal {
    let (module, statement) = (place.module, place.statement());
    let fail = Idiom::at(place).fail(module);
    let call = fail.with_message(module, message);
    let edit = match statement.as_try_stmt().and_then(|it| it.orelse.last()) {
        Some(last) => module.after(last, &call)?,
        None => else_clause(place, &format!("{}{call}", module.unit(statement)))?,
    };
    Ok(Repair::new(messages::GUARD_HANDLER, [edit]).importing(fail.import))
}

pub fn move_fail_to_else(fail: &Place) -> Proposal {
    let (module, which) = (fail.module, fail.index()..fail.index() + 1);
    let (cut, lines) = module.cut(fail.block(), which, module.indent(fail.statement())?)?;
    let mut clause = else_clause(&fail.parent().ok_or("it is in no `try`")?, "")?;
    clause.new += &lines;
    Ok(Repair::new("move the `fail` to an `else`, out of the handlers' reach", [cut, clause]))
}

/// Whether the site is `pytest.fail`, `raises` or `warns`, whose failure is not an `Exception`.
pub fn fails_through_pytest(module: &Module, site: Span) -> bool {
    module.at(site).ok().and_then(|place| place.call_at(site)).is_some_and(|call| {
        let name = last_name(&call.func).unwrap_or_default();
        matches!(name, "fail" | "raises" | "warns")
            && module.code(&*call.func) == member(module, "pytest", name).code
    })
}

/// The type of the exception with which the finding's assertion fails.
fn failure_type(module: &Module, finding: &Finding) -> Opening {
    let fail = member(module, "pytest", "fail");
    match fails_through_pytest(module, finding.at.span) {
        true => Opening { code: format!("{}.Exception", fail.code), ..fail },
        false => Opening { code: "AssertionError".into(), import: None },
    }
}

pub fn let_past(finding: &Finding, place: &Place, handler: Span) -> Proposal {
    let (module, start) = (place.module, handler.range().start);
    let catcher = module.at(handler)?;
    if let Stmt::With(with) = catcher.statement() {
        return stop_suppressing(place, &catcher, with);
    }
    let (indent, failure) = (module.indent(catcher.statement())?, failure_type(module, finding));
    let top = module.text.top_of_comments(start, &module.file.comments);
    let top = if module.text.indent(top) == indent { top } else { start };
    let clause = format!("except {}:\n{}raise", failure.code, module.unit(catcher.statement()));
    let edit = module.text.insert_above(top, indent, &clause);
    Ok(Repair::new(messages::LET_THROUGH, [edit]).importing(failure.import))
}

/// Whether a `suppress` only hides the failure: it names `AssertionError`, or the site comes first.
pub fn only_suppresses(with: &StmtWith, site: &Place) -> bool {
    let [item] = &with.items[..] else { return false };
    last_name(&item.context_expr) == Some("suppress")
        && (mentions(&item.context_expr, &["AssertionError"])
            || (site.index() == 0 && std::ptr::eq(site.block(), &with.body[..])))
}

fn stop_suppressing(site: &Place, catcher: &Place, with: &StmtWith) -> Proposal {
    let module = catcher.module;
    let given = with.items[0].context_expr.as_call_expr().map_or(&[][..], |it| &it.arguments.args);
    let types = match given {
        [Expr::Tuple(tuple)] => &tuple.elts,
        _ => given,
    };
    // The other statements in the block may rely on the broad `suppress`.
    if with.body.len() > 1 && types.iter().any(|it| Reach::of(it) > Reach::Assertion) {
        let statement = site.statement();
        if !std::ptr::eq(statement, &with.body[0]) || !module.text.on_one_line(range(statement)) {
            return Err("the rest of its block may need the `suppress`".into());
        }
        let edits = [
            module.before(catcher.statement(), module.code(statement))?,
            module.remove(statement)?,
        ];
        return Ok(Repair::new("move the assertion above the `suppress`", edits));
    }
    let others = types.iter().filter(|it| Reach::of(it) == Reach::Nothing);
    let others: Vec<_> = others.map(|it| module.code(it)).collect();
    Ok(match given {
        [first, .., last] | [first @ last] if !others.is_empty() => {
            let edit = Edit::replace(range(first).start..range(last).end, others.join(", "));
            Repair::new("leave the failure out of what `suppress` takes", [edit])
        }
        _ => Repair::new("remove the `suppress`", module.unwrap(catcher.statement(), &with.body)?),
    })
}

/// Saves a failure that a thread or other code would swallow, and raises it at the end of the test.
pub fn raise_at_end(finding: &Finding, start: &Place, end: &Place) -> Proposal {
    let (module, site) = (start.module, start.module.at(finding.at.span)?);
    let (statement, Opening { code: failure, import }) =
        (site.statement(), failure_type(module, finding));
    let (indent, unit, own) = (module.indent(statement)?, module.unit(statement), range(statement));
    site.block().get(site.index() + 1).map(|next| module.indent(next)).transpose()?;
    let holder = site.functions().next().map_or("", |(_, it)| it.name.trim_matches('_'));
    let wishes = ["failures", &format!("{holder}_failures"), "errors"];
    let failures = module.names.pick_for_scope(&wishes, site.scope(), own.start);
    let error = module.names.pick(&["error", "failure", "exc"], site.scope(), own.clone());
    let handler =
        format!("except {failure} as {error}:\n{unit}{failures}.append({error})\n{unit}raise");
    let mut edits = vec![
        module.before(start.statement(), &format!("{failures} = []"))?,
        module.text.insert_above(own.start, indent, "try:"),
    ];
    edits.extend(module.deepen(statement, own.end, module.text.line_start(own.start))?);
    edits.push(module.after(statement, &handler)?.into_clause());
    edits.push(
        module.after(end.statement(), &format!("if {failures}:\n{unit}raise {failures}[0]"))?,
    );
    Ok(Repair::new("raise the failure again at the end of the test", edits).importing(import))
}

/// An `else` for the `try` at this place. Its lines are indented relative to the `try`.
fn else_clause(place: &Place, lines: &str) -> Result<Edit, &'static str> {
    let attempt = place.statement().as_try_stmt();
    let last = attempt.and_then(|it| it.handlers.last()).ok_or("the `try` has no handler")?;
    let indent = place.module.indent(place.statement())?;
    Ok(place
        .module
        .text
        .insert_below(range(last).end, indent, &format!("else:\n{lines}"))
        .into_clause())
}
