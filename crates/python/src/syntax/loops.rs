//! Repairs that make a test fail unless its loop runs.

use greenrot_core::model::Span;
use greenrot_repair::names::{noun, plural, result_of};
use greenrot_repair::{Edit, Flag, Proposal, Repair, is_one_of, messages, one_line};
use ruff_python_ast::{Expr, Stmt, StmtFor};

use super::idiom::Idiom;
use super::module::range;
use super::place::Place;
use crate::ast::{blocks, last_name, span, statements_of_scope};

/// Functions whose result has items whenever their first argument has.
const WRAPPERS: [&str; 7] = ["enumerate", "sorted", "reversed", "list", "tuple", "set", "iter"];
const VIEWS: [&str; 3] = ["items", "keys", "values"];
/// An array of these libraries has no truth value.
const ARRAY_LIBRARIES: [&str; 5] = ["numpy", "pandas", "torch", "polars", "scipy"];

pub fn assert_has_items(place: &Place, at: Span) -> Proposal {
    match place.statement() {
        Stmt::For(it) if span(it).start == at.start && !it.is_async => {
            above(place, it).ok_or("nothing shows whether it has items".into())
        }
        _ => comprehension(place, at),
    }
}

/// Whether the statement before or after the loop asserts that the loop's collection is empty.
pub fn is_asserted_empty(place: &Place, the_loop: &StmtFor) -> bool {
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

/// Adds `assert lines` above the loop. An iterator is always true, so a fallback lists it first.
fn above(place: &Place, the_loop: &StmtFor) -> Option<Repair> {
    let (module, idiom) = (place.module, Idiom::at(place));
    let source = source_of(&the_loop.iter)?;
    let (variable, code) = (variable_of(the_loop), module.code(source));
    let message = messages::no_items(variable, &one_line(code));
    let has_arrays = ARRAY_LIBRARIES.iter().any(|library| module.imports_from(library));
    let check = |name: &str| {
        let condition = if has_arrays { format!("len({name})") } else { name.to_owned() };
        idiom.assert_has_items(module, &condition, &message)
    };
    let guard = |lines: String, renaming: Option<Edit>| {
        let edits = [module.before(place.statement(), &lines).ok()?].into_iter().chain(renaming);
        Some(Repair { is_guess: true, ..Repair::guard(messages::GUARD_LOOP, edits) })
    };
    // A loop that exits early may be over an endless iterator, which `list` would hang on.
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

/// The collection behind an iterable, such as `xs` in `enumerate(xs)`. `range(3)` has none.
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

/// Whether the expression is a plain lookup such as `a.b[0]`, and so is safe to evaluate twice.
pub fn is_a_name(expr: &Expr) -> bool {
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
pub fn variable_of(the_loop: &StmtFor) -> Option<&str> {
    let target = match &*the_loop.target {
        Expr::Tuple(parts) if last_name(&the_loop.iter) == Some("enumerate") => {
            parts.elts.last()?
        }
        whole => whole,
    };
    Some(target.as_name_expr()?.id.as_str())
}

pub fn flag(place: &Place, flag: &Flag) -> Proposal {
    let (module, statement) = (place.module, place.statement());
    let (whole, variable) =
        (module.at(flag.clear_before)?.statement(), statement.as_for_stmt().and_then(variable_of));
    let own = variable.and_then(noun).map(|noun| format!("saw_{noun}")).unwrap_or_default();
    let name =
        module.names.pick(&[&own, "loop_ran", "inner_loop_ran"], place.scope(), range(whole));
    let edits = [
        module.before(whole, &format!("{name} = False"))?,
        module.prepend(statement, &blocks(statement)[0][0], &format!("{name} = True"))?,
        module.after(whole, &Idiom::at(place).assert_flag(module, whole, &name, flag.message))?,
    ];
    Ok(Repair::guard(flag.summary, edits))
}

/// Guards a comprehension whose result is discarded: that result is empty if the loop never ran.
fn comprehension(place: &Place, at: Span) -> Proposal {
    let (module, statement) = (place.module, place.statement());
    let value = statement.as_expr_stmt().map(|it| &*it.value);
    let clauses = match value.filter(|value| range(*value) == at.range()) {
        Some(Expr::ListComp(it)) => &it.generators[..],
        Some(Expr::SetComp(it)) => &it.generators[..],
        Some(Expr::DictComp(it)) => &it.generators[..],
        _ => return Err("the loop is inside an expression; write it as a `for` statement".into()),
    };
    let (variable, source) = (clauses[0].target.as_name_expr(), &clauses[0].iter);
    let message = messages::no_items(variable.map(|it| &*it.id), &one_line(module.code(source)));
    let check = |name: &str| Idiom::at(place).assert_has_items(module, name, &message);
    module.indent(statement)?;
    let results = module.names.pick(&["checked", "results"], place.scope(), range(statement));
    let edits = [
        Edit::insert(range(statement).start, format!("{results} = ")),
        module.after(statement, &check(&results))?,
    ];
    let by_result = Repair::guard(messages::GUARD_LOOP, edits);
    if !is_a_name(source) {
        return Ok(by_result);
    }
    let above = Repair::guard(
        messages::GUARD_LOOP,
        [module.before(statement, &check(module.code(source)))?],
    );
    Ok(Repair { is_guess: true, ..above }.or_else(Some(by_result)))
}
