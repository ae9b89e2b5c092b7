//! Small edits that make a check count.

use greenrot_core::model::Span;
use greenrot_repair::{Edit, Repair, Rewrite, messages};
use ruff_python_ast::{CmpOp, Expr, ExprGenerator, ExprListComp, ExprRef, Stmt};

use super::idiom::{Idiom, member};
use super::loops::is_a_name;
use super::module::range;
use super::place::Place;
use crate::ast::last_name;

pub fn rewrite(place: &Place, rewrite: Rewrite, subject: Span) -> Option<Repair> {
    let (module, own) = (place.module, subject.range());
    let wrap =
        |open: &str, close: &str| [Edit::insert(own.start, open), Edit::insert(own.end, close)];
    let around = |function: &str| {
        // In `assert[...]`, nothing else parts the keyword from what follows.
        let space = if module.text.0[..own.start].ends_with("assert") { " " } else { "" };
        wrap(&format!("{space}{function}("), ")")
    };
    Some(match rewrite {
        Rewrite::Call => Repair::new("call the method", [Edit::insert(own.end, "()")]),
        Rewrite::Await if place.functions().next()?.1.is_async => {
            Repair::new("await the coroutine", [Edit::insert(own.start, "await ")])
        }
        Rewrite::Await => {
            let run = member(module, "asyncio", "run");
            Repair::new("run the coroutine", around(&run.code)).importing(run.import)
        }
        Rewrite::Collect => Repair::new("assert that the iterator has items", around("list")),
        Rewrite::AssertAll => Repair::new("assert `all` of the conditions", around("all")),
        Rewrite::DropAlternative => {
            let before = module.text.0[..own.start].trim_end().strip_suffix("or")?.trim_end();
            Repair::new("remove the `or True`", [Edit::delete(before.len()..own.end)])
        }
        Rewrite::AssertCondition if place.statement().is_return_stmt() => {
            let start = range(place.statement()).start;
            place
                .functions()
                .next()?
                .1
                .body
                .last()
                .filter(|last| std::ptr::eq(*last, place.statement()))?;
            Repair::new("assert it", [Edit::replace(start..start + "return".len(), "assert")])
        }
        Rewrite::AssertCondition => assert_condition(place)?,
        Rewrite::AssertTruth => Repair {
            summary: "assert the comparison itself".into(),
            ..compare(place, "assertTrue")?
        },
        Rewrite::CompareWithMessage => compare(place, "assertEqual")?,
        Rewrite::CheckClass => compare(place, "assertIsInstance")?,
        Rewrite::DeferCall => {
            let call = place.call_at(subject)?;
            let (arguments, text) = (range(&call.arguments), module.text.0);
            let inside = text[arguments.start + 1..arguments.end - 1].trim().trim_end_matches(',');
            let is_bare = |it: &Expr| it.as_generator_expr().is_some_and(|it| !it.parenthesized);
            if call.arguments.args.iter().any(is_bare)
                || module.file.comments.iter().any(|it| arguments.contains(&it.range().start))
            {
                return None;
            }
            let rest = if inside.is_empty() { String::new() } else { format!(", {inside}") };
            Repair::new("pass the function and its arguments", [Edit::replace(arguments, rest)])
        }
        Rewrite::ExpectSeparately => {
            let (head, indent) = head_of_with(&place.parent()?)?;
            module.indent(place.statement()).ok()?;
            let top = module.text.top_of_comments(own.start, &module.file.comments);
            Repair::new(
                "expect an exception of this call by itself",
                [module.text.insert_above(top, indent, head)],
            )
        }
        Rewrite::ExpectInEachRound => {
            let (outer, the_loop) = (place.parent()?, place.statement().as_for_stmt()?);
            let ((head, _), start) = (head_of_with(&outer)?, range(outer.statement()).start);
            let is_alone = place.block().len() == 1
                && the_loop.orelse.is_empty()
                && module.text.on_one_line(own.clone());
            let own_head = module.text.0[own.start..]
                .get(..own.len() + 1)
                .filter(|it| is_alone && it.ends_with(':'))?;
            let edits = [
                Edit::replace(start..start + head.len(), own_head),
                Edit::replace(own.start..own.end + 1, head),
            ];
            Repair::new("expect an exception in each round", edits)
        }
        Rewrite::RequireItems => require_items(place, subject)?,
    })
}

fn assert_condition(place: &Place) -> Option<Repair> {
    let (module, value) = (place.module, &*place.statement().as_expr_stmt()?.value);
    let own = range(place.statement());
    let is_a_pair = value.as_tuple_expr().map(|it| it.parenthesized);
    let edits = match (Idiom::at(place), value) {
        _ if is_a_pair == Some(true) => return None,
        (Idiom::Unittest(test), Expr::Compare(it))
            if *it.ops == [CmpOp::Eq] && range(value) == own =>
        {
            let [left, right] = [&*it.left, &it.comparators[0]]
                .map(|part| module.with_parentheses(part, it.into()));
            vec![
                Edit::insert(own.start, format!("{test}.assertEqual(")),
                Edit::replace(left.end..right.start, ", "),
                Edit::insert(own.end, ")"),
            ]
        }
        (Idiom::Unittest(test), _) => {
            vec![Edit::insert(own.start, format!("{test}.assertTrue(")), Edit::insert(own.end, ")")]
        }
        _ => vec![Edit::insert(own.start, "assert ")],
    };
    Some(Repair::new("assert it", edits))
}

/// Compares the value with what stands where the message goes.
fn compare(place: &Place, method: &str) -> Option<Repair> {
    match place.statement() {
        Stmt::Assert(it)
            if method == "assertEqual" && !it.test.is_bool_op_expr() && !it.test.is_if_expr() =>
        {
            let [value, message] = [&*it.test, it.msg.as_deref()?]
                .map(|part| place.module.with_parentheses(part, it.into()));
            Some(Repair::new(
                "compare the two with `==`",
                [Edit::replace(value.end..message.start, " == ")],
            ))
        }
        Stmt::Expr(it) => {
            let name = &it.value.as_call_expr()?.func.as_attribute_expr()?.attr;
            name.starts_with("assert").then(|| {
                Repair::new(
                    format!("compare the two with `{method}`"),
                    [Edit::replace(range(name), method)],
                )
            })
        }
        _ => None,
    }
}

/// The head of a `with` that is on one line and binds no variable, and its indentation.
fn head_of_with<'a>(place: &Place<'a>) -> Option<(&'a str, &'a str)> {
    let (module, with) = (place.module, place.statement().as_with_stmt()?);
    let [item] = &with.items[..] else { return None };
    let head = range(with).start..range(item).end + 1;
    let is_plain = item.optional_vars.is_none()
        && module.text.on_one_line(head.clone())
        && module.text.0[head.clone()].ends_with(':');
    is_plain.then_some((&module.text.0[head], module.indent(with).ok()?))
}

fn require_items(place: &Place, subject: Span) -> Option<Repair> {
    let (module, idiom) = (place.module, Idiom::at(place));
    let node = place.nodes_at(subject).into_iter().find_map(|it| it.as_expr_ref())?;
    let (items, is_an_array) = match node {
        ExprRef::Generator(ExprGenerator { generators, .. })
        | ExprRef::ListComp(ExprListComp { generators, .. }) => {
            let [clause] = &generators[..] else { return None };
            (Some(&clause.iter).filter(|_| clause.ifs.is_empty())?, false)
        }
        ExprRef::Compare(it) => (&*it.left, true),
        _ => return None,
    };
    let code = module.code(items);
    if !module.text.on_one_line(range(items))
        || matches!(last_name(items), Some("zip" | "map" | "filter"))
    {
        return None;
    }
    let name = match is_a_name(items) {
        true => code.to_owned(),
        false => module.names.pick(
            &["items", "values", "results"],
            place.scope(),
            range(place.statement()),
        ),
    };
    let condition = if is_an_array { format!("{name}.size") } else { name.clone() };
    let check = idiom.assert_has_items(module, &condition, &messages::no_items(None, code));
    let bind = |value: &str| {
        let lines =
            if name == value { check.clone() } else { format!("{name} = {value}\n{check}") };
        let renaming = (name != code).then(|| Edit::replace(range(items), &name));
        let edits = [module.before(place.statement(), &lines).ok()?].into_iter().chain(renaming);
        Some(Repair { is_guess: true, ..Repair::guard("assert that there are items", edits) })
    };
    // An iterator is always true, so a fallback lists it first.
    let can_be_listed = !is_an_array && (name != code || items.is_name_expr());
    Some(bind(code)?.or_else(can_be_listed.then(|| bind(&format!("list({code})"))).flatten()))
}
