//! A failure that was swallowed gets through to the runner.

use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{Expr, Stmt, StmtTry, StmtWith};

use super::super::syntax::{blocks, last_name, mentions, statements_of_scope};
use super::callbacks::ends_of_test;
use super::idiom::member;
use super::module::range;
use super::place::{Place, Reach};
use super::raising::move_out;
use crate::mend::{Edit, Mend, Repair, obstacle, remedy};
use crate::verdict::{Finding, Reason};

pub fn mend(site: &Place, finding: &Finding) -> Mend {
    // `pytest.fail` and a `pytest.raises` that saw nothing raise what is no `Exception`.
    let by_pytest = site.call_at(finding.at.span).is_some_and(|call| {
        let name = last_name(&call.func).unwrap_or_default();
        matches!(name, "fail" | "raises" | "warns")
            && site.module.code(&*call.func) == member(site.module, "pytest", name).code
    });
    let failure = match by_pytest {
        true => format!("{}.Exception", member(site.module, "pytest", "fail").code),
        false => "AssertionError".to_owned(),
    };
    let needed = if by_pytest { Reach::Everything } else { Reach::Assertion };
    let catcher_of = |place: &Place<'_>| {
        place
            .catchers()
            .find(|(_, reach)| *reach >= needed)
            .map(|(it, _)| range(it.statement()).start)
    };
    let callers =
        if finding.reason == Reason::Caught { calls_in_tests(site, finding) } else { Vec::new() };
    let caught = [site.clone()]
        .into_iter()
        .chain(callers)
        .find_map(|place| Some((Place::of(site.module, catcher_of(&place)?)?, place)));
    let repair = match caught {
        Some((catcher, place)) => match catcher.statement() {
            Stmt::Try(attempt) => let_through(&place, &catcher, attempt, needed, &failure),
            Stmt::With(with) if only_suppresses(with, &place) => {
                stop_suppressing(&place, &catcher, with)
            }
            _ if place.index() == 0 => {
                Err("nothing but the assertion is in the block that expects an exception".into())
            }
            _ => {
                let (edits, moved) = move_out(&place, place.index(), &catcher)?;
                if moved.is_empty() {
                    return Err(
                        "the block that expects an exception has no need of a `fail`; delete it"
                            .into(),
                    );
                }
                // The failure may be all that satisfied the block's `raises`.
                let also_wakes =
                    Some(range(catcher.statement()).start..range(place.statement()).start);
                let summary = "move the assertion out of the block that swallows its failure";
                Ok(Repair { also_wakes, ..Repair::new(summary, edits) })
            }
        },
        None => hand_back(site, finding, &failure),
    };
    Ok(repair?.importing(member(site.module, "pytest", "fail").import.filter(|_| by_pytest)))
}

/// Whether a `suppress` is there for nothing but the failure: it names that, or the assertion leads.
fn only_suppresses(with: &StmtWith, site: &Place) -> bool {
    let [item] = &with.items[..] else { return false };
    last_name(&item.context_expr) == Some("suppress")
        && (mentions(&item.context_expr, &["AssertionError"])
            || (site.index() == 0 && std::ptr::eq(site.block(), &with.body[..])))
}

fn stop_suppressing(site: &Place, catcher: &Place, with: &StmtWith) -> Mend {
    let module = catcher.module;
    let given = with.items[0].context_expr.as_call_expr().map_or(&[][..], |it| &it.arguments.args);
    let types = match given {
        [Expr::Tuple(tuple)] => &tuple.elts,
        _ => given,
    };
    // The rest of the block may need what else is suppressed.
    if with.body.len() > 1 && types.iter().any(|it| Reach::of(it) > Reach::Assertion) {
        let statement = site.statement();
        if !std::ptr::eq(statement, &with.body[0]) || !module.text.on_one_line(range(statement)) {
            return Err("the rest of its block may need the `suppress`".into());
        }
        let edits = [
            module.before(catcher.statement(), module.code(statement))?,
            module.delete(statement)?,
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

/// The statements of the finding's tests that call the function which holds the site.
fn calls_in_tests<'a>(site: &Place<'a>, finding: &Finding) -> Vec<Place<'a>> {
    let (module, run) = (site.module, site.module.run);
    let Some((_, function)) = site.functions().next() else { return Vec::new() };
    let calls_it = |it: &&Stmt| {
        blocks(it).is_empty()
            && any_over_body(std::slice::from_ref(*it), |expr| {
                last_name(expr) == Some(&function.name)
            })
    };
    let bodies = finding.tests.iter().flat_map(|test| &run.trace.tests[*test as usize].bodies);
    let own = bodies.filter(|id| id.file == finding.at.file);
    let tests =
        own.filter_map(|id| Place::of(module, run.model.function(*id).name_span.start as usize));
    let statements = tests
        .filter_map(|it| it.statement().as_function_def_stmt())
        .flat_map(|it| statements_of_scope(&it.body));
    statements.filter(calls_it).filter_map(|it| Place::of(module, range(it).start)).collect()
}

fn let_through(
    place: &Place,
    catcher: &Place,
    attempt: &StmtTry,
    needed: Reach,
    failure: &str,
) -> Mend {
    let module = place.module;
    let indent = module.indent(attempt)?;
    let last = attempt.body.len() - 1;
    let ends_the_try = last > 0 && std::ptr::eq(place.statement(), &attempt.body[last]);
    if ends_the_try && attempt.orelse.is_empty() && place.never_completes(place.statement()) {
        let (cut, lines) =
            module.cut(&attempt.body, last..last + 1, module.indent(place.statement())?)?;
        let mut clause = super::guards::else_clause(catcher, "")?;
        clause.new += &lines;
        return Ok(Repair::new(
            "move the `fail` to an `else`, out of the handlers' reach",
            [cut, clause],
        ));
    }
    let handler = attempt.handlers.iter().find(|it| Reach::of_handler(it) >= needed);
    let handler = handler.filter(|it| Reach::of_handler(it) > Reach::Assertion && !attempt.is_star);
    let handler = handler.ok_or(obstacle::HANDLER_WANTS_FAILURE)?;
    let top = module.text.top_of_comments(range(handler).start, &module.file.comments);
    let top = if module.text.indent(top) == indent { top } else { range(handler).start };
    let clause = format!("except {failure}:\n{}raise", module.unit(attempt));
    Ok(Repair::new(remedy::LET_THROUGH, [module.text.insert_above(top, indent, &clause)]))
}

/// Keeps the failure where the test can raise it again, whichever thread or code swallows it.
fn hand_back(site: &Place, finding: &Finding, failure: &str) -> Mend {
    let (module, statement) = (site.module, site.statement());
    if site.functions().count() < 2 {
        return Err(match finding.reason {
            Reason::OtherThread => obstacle::OUTSIDE_THE_TEST,
            _ => "its failure is caught outside this function",
        }
        .into());
    }
    let (start, end) = ends_of_test(site, finding)?;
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
    Ok(Repair::new("raise the failure again at the end of the test", edits))
}
