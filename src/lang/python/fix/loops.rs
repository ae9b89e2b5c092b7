//! A test fails unless its loop runs.

use ruff_python_ast::{Expr, Stmt, StmtFor};

use super::super::syntax::{last_name, statements_of_scope};
use super::idiom::Idiom;
use super::module::range;
use super::place::{Place, Reach};
use crate::mend::names::{noun, plural, result_of};
use crate::mend::{Edit, Mend, Repair, is_one_of, obstacle, one_line, remedy};
use crate::verdict::Finding;

/// Each has items whenever its first argument has.
const WRAPPERS: [&str; 7] = ["enumerate", "sorted", "reversed", "list", "tuple", "set", "iter"];
const VIEWS: [&str; 3] = ["items", "keys", "values"];
/// An array of these libraries has no truth value.
const ARRAY_LIBRARIES: [&str; 5] = ["numpy", "pandas", "torch", "polars", "scipy"];

pub fn mend(place: &Place, finding: &Finding) -> Mend {
    let statement = place.statement();
    let is_the_cause = range(statement).start == finding.at.span.range().start;
    match statement {
        Stmt::For(it) if is_asserted_empty(place, it) => Err(obstacle::ASSERTED_EMPTY.into()),
        Stmt::For(it) if is_the_cause => {
            let flag = with_a_flag(place, &it.body, Some(it));
            let stands_alone = std::ptr::eq(outermost(place), statement) && !it.is_async;
            match stands_alone.then(|| above(place, it)).flatten() {
                Some(repair) => Ok(repair.or_else(flag.ok())),
                None => flag,
            }
        }
        Stmt::While(it) if is_the_cause => with_a_flag(place, &it.body, None),
        _ => comprehension(place, finding),
    }
}

/// Whether the statement before or after the loop asserts that it has nothing to go over.
fn is_asserted_empty(place: &Place, the_loop: &StmtFor) -> bool {
    let Some(items) = source_of(&the_loop.iter).map(|it| place.module.code(it)) else {
        return false;
    };
    let forms = [
        "assert not X",
        "assert X == []",
        "assert X == {}",
        "assert len(X) == 0",
        "self.assertFalse(X)",
        "self.assertEqual(X, [])",
        "self.assertEqual([], X)",
        "self.assertEqual(len(X), 0)",
        "self.assertEqual(0, len(X))",
    ];
    let positions = [place.index().wrapping_sub(1), place.index() + 1];
    let mut neighbours = positions.iter().filter_map(|it| place.block().get(*it));
    neighbours.any(|it| is_one_of(place.module.code(it), &forms, items))
}

/// `assert lines` above the loop. An iterator passes that, so the fallback makes a list of it.
fn above(place: &Place, the_loop: &StmtFor) -> Option<Repair> {
    let (module, idiom) = (place.module, Idiom::at(place));
    let source = source_of(&the_loop.iter)?;
    let (variable, code) = (variable_of(the_loop), module.code(source));
    let message = remedy::no_items(variable, &one_line(code));
    let has_arrays = ARRAY_LIBRARIES.iter().any(|library| module.imports_from(library));
    let check = |name: &str| {
        let condition = if has_arrays { format!("len({name})") } else { name.to_owned() };
        idiom.assert_has_items(module, &condition, &message)
    };
    let guard = |lines: String, renaming: Option<Edit>| {
        let edits = [module.before(place.statement(), &lines).ok()?].into_iter().chain(renaming);
        Some(Repair { is_guess: true, ..Repair::guard(remedy::GUARD_LOOP, edits) })
    };
    // Only a loop that is left early can go over an endless iterator.
    let leaves = |it: &Stmt| matches!(it, Stmt::Break(_) | Stmt::Return(_));
    let can_be_listed = !statements_of_scope(&the_loop.body).into_iter().any(leaves)
        && !is_viewed(&the_loop.iter, source);
    if is_a_name(source) {
        let listed = source.is_name_expr() && can_be_listed;
        let listed = listed.then(|| guard(format!("{code} = list({code})\n{}", check(code)), None));
        return Some(guard(check(code), None)?.or_else(listed.flatten()));
    }
    if !module.text.on_one_line(range(source)) || source.is_named_expr() {
        return None;
    }
    let wishes = [
        variable.and_then(noun).map(plural).unwrap_or_default(),
        last_name(source).map(result_of).unwrap_or_default(),
    ];
    let wishes = [&wishes[0], &wishes[1], "items", "entries", "values", "results"];
    let name = module.names.pick(&wishes, place.scope(), range(the_loop));
    let bind = |value: &str| {
        let renaming = Edit::replace(range(source), &name);
        guard(format!("{name} = {value}\n{}", check(&name)), Some(renaming))
    };
    let listed = match source {
        Expr::Generator(it) if it.parenthesized => format!("list{code}"),
        _ => format!("list({code})"),
    };
    let listed = can_be_listed.then(|| bind(&listed)).flatten();
    let is_lazy = matches!(last_name(source), Some("zip" | "map" | "filter" | "finditer"));
    if is_lazy || source.is_generator_expr() { listed } else { Some(bind(code)?.or_else(listed)) }
}

/// What must have items for the loop to run. A `range` of numbers has no such thing.
fn source_of(iterable: &Expr) -> Option<&Expr> {
    let Expr::Call(call) = iterable else { return Some(iterable) };
    match (&*call.func, &call.arguments.args[..]) {
        (Expr::Name(name), [Expr::Call(length)])
            if name.id == "range" && last_name(&length.func) == Some("len") =>
        {
            length.arguments.args.first()
        }
        (Expr::Name(name), _) if name.id == "range" => None,
        (Expr::Name(name), [first, ..])
            if WRAPPERS.contains(&name.id.as_str()) && !first.is_starred_expr() =>
        {
            source_of(first)
        }
        (Expr::Attribute(view), []) if VIEWS.contains(&view.attr.as_str()) => Some(&view.value),
        _ => Some(iterable),
    }
}

/// Whether the loop calls a method of the source, which a list would not have.
fn is_viewed(iterable: &Expr, source: &Expr) -> bool {
    ruff_python_ast::helpers::any_over_expr(iterable, |part| {
        part.as_attribute_expr().is_some_and(|it| std::ptr::eq(&*it.value, source))
    })
}

/// Whether writing it a second time does nothing but read it again.
fn is_a_name(expr: &Expr) -> bool {
    match expr {
        Expr::Name(_) => true,
        Expr::Attribute(it) => is_a_name(&it.value),
        Expr::Subscript(it) => {
            is_a_name(&it.value) && (it.slice.is_literal_expr() || is_a_name(&it.slice))
        }
        _ => false,
    }
}

/// The variable that holds an item: `line` of `for number, line in enumerate(lines)`.
fn variable_of(the_loop: &StmtFor) -> Option<&str> {
    let target = match &*the_loop.target {
        Expr::Tuple(parts) if last_name(&the_loop.iter) == Some("enumerate") => {
            parts.elts.last()?
        }
        whole => whole,
    };
    Some(target.as_name_expr()?.id.as_str())
}

/// The statement after which the loop must have run. In nested loops, one round of the inner one is
/// all that the assertions need, and no handler may swallow the check.
fn outermost<'a>(place: &Place<'a>) -> &'a Stmt {
    let is_loop = |it: &Place| matches!(it.statement(), Stmt::For(_) | Stmt::While(_));
    let outer_loop = place.around().map(|(outer, _)| outer).filter(is_loop).last();
    let catcher = place.catchers().filter(|(_, reach)| *reach > Reach::Nothing).last();
    let candidates = outer_loop.into_iter().chain(catcher.map(|(it, _)| it));
    candidates
        .map(|it| it.statement())
        .min_by_key(|it| range(*it).start)
        .unwrap_or(place.statement())
}

/// A flag is right for every loop, and is the last resort.
fn with_a_flag(place: &Place, body: &[Stmt], over: Option<&StmtFor>) -> Mend {
    let (module, outermost) = (place.module, outermost(place));
    let variable = over.and_then(variable_of);
    let message = over.map_or(remedy::NEVER_LOOPED.to_owned(), |it| {
        remedy::no_items(variable, &one_line(module.code(&*it.iter)))
    });
    let own = variable.and_then(noun).map(|noun| format!("saw_{noun}")).unwrap_or_default();
    let wishes = [&own, "loop_ran", "inner_loop_ran"];
    let flag = module.names.pick(&wishes, place.scope(), range(outermost));
    let check = Idiom::at(place).assert_flag(module, outermost, &flag, &message);
    let edits = [
        module.before(outermost, &format!("{flag} = False"))?,
        module.prepend(place.statement(), &body[0], &format!("{flag} = True"))?,
        module.after(outermost, &check)?,
    ];
    Ok(Repair::guard(remedy::GUARD_LOOP, edits))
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
    let (variable, source) = (clauses[0].target.as_name_expr(), &clauses[0].iter);
    let message = remedy::no_items(variable.map(|it| &*it.id), &one_line(module.code(source)));
    let check = |name: &str| Idiom::at(place).assert_has_items(module, name, &message);
    module.indent(statement)?;
    let results = module.names.pick(&["checked", "results"], place.scope(), range(statement));
    let edits = [
        Edit::insert(range(statement).start, format!("{results} = ")),
        module.after(statement, &check(&results))?,
    ];
    let by_result = Repair::guard(remedy::GUARD_LOOP, edits);
    if !is_a_name(source) {
        return Ok(by_result);
    }
    let above =
        Repair::guard(remedy::GUARD_LOOP, [module.before(statement, &check(module.code(source)))?]);
    Ok(Repair { is_guess: true, ..above }.or_else(Some(by_result)))
}
