//! A function that never ran is run, or the test fails unless it is.

use ruff_python_ast::helpers::{any_over_body, body_without_leading_docstring};
use ruff_python_ast::{AnyNodeRef, Expr, ExprLambda, Stmt, StmtFunctionDef};

use super::super::syntax::{last_name, statements_of_scope};
use super::idiom::{Idiom, member};
use super::lost;
use super::module::range;
use super::place::{Place, reads};
use crate::mend::{Edit, Mend, Repair, obstacle, remedy};
use crate::model::StepKind;
use crate::verdict::{Blocker, Finding};

pub fn mend(place: &Place, finding: &Finding) -> Mend {
    let span = finding.at.span;
    let node = place.nodes_at(span).first().copied();
    match (finding.blocker, place.statement(), node) {
        (Some(Blocker::LazyCall), ..) => lazy_helper(place, finding),
        (Some(Blocker::Suspension), ..) => {
            Err("only its caller can make it go on; run it to its end".into())
        }
        (_, _, Some(AnyNodeRef::ExprLambda(lambda))) => guard_lambda(place, finding, lambda),
        (_, Stmt::FunctionDef(function), _) if range(&function.name) == span.range() => {
            definition(place, finding, function)
        }
        (_, Stmt::Expr(it), _)
            if range(&*it.value) == span.range() && it.value.is_generator_expr() =>
        {
            Ok(Repair::new("consume the generator", [Edit::insert(range(it).start, "list")]))
        }
        _ => Err("only the test's author can tell where to consume the generator".into()),
    }
}

fn definition(place: &Place, finding: &Finding, function: &StmtFunctionDef) -> Mend {
    let name = function.name.as_str();
    let Some((_, outer)) = place.functions().next().filter(|_| !place.is_test_of(finding)) else {
        return match (function.is_async, yields(function)) {
            (_, true) => {
                Err("the test is a generator, which no runner iterates; parametrize it".into())
            }
            (true, false) => lost::make_async(place),
            (false, false) => Err("a decorator or the runner never calls the test's body".into()),
        };
    };
    let is_method = place.parent().is_some_and(|parent| parent.statement().is_class_def_stmt());
    let is_used = is_method || reads(&outer.body, name);
    if !is_used && name.starts_with("test") {
        return lost::dedent(place, function);
    } else if !is_used && function.decorator_list.is_empty() {
        return Err(format!("nothing refers to `{name}`; call it, or delete it"));
    }
    let is_discarded_call = |it: &&Stmt| {
        it.as_expr_stmt()
            .and_then(|it| it.value.as_call_expr())
            .is_some_and(|call| call.func.is_name_expr() && last_name(&call.func) == Some(name))
    };
    let call = statements_of_scope(&outer.body).into_iter().find(is_discarded_call);
    if let Some(call) = call.and_then(|call| Place::of(place.module, range(call).start))
        && function.is_async != yields(function)
    {
        return drive(&call, function.is_async);
    }
    let first = body_without_leading_docstring(&function.body)
        .iter()
        .find(|it| !matches!(it, Stmt::Global(_) | Stmt::Nonlocal(_)));
    let first = first.ok_or("the function is empty")?;
    guard(place, finding, name, |mark| {
        Ok(vec![place.module.prepend(place.statement(), first, mark)?])
    })
}

fn guard_lambda(place: &Place, finding: &Finding, lambda: &ExprLambda) -> Mend {
    let body = place.module.with_parentheses(&lambda.body, lambda.into());
    let binds_loosely = matches!(*lambda.body, Expr::If(_) | Expr::Lambda(_));
    let (open, close) = if binds_loosely { ("(", ")") } else { ("", "") };
    // `append` gives None, so the lambda's value stays what it was.
    guard(place, finding, "callback", |mark| {
        Ok(vec![
            Edit::insert(body.start, format!("{mark} or {open}")),
            Edit::insert(body.end, close),
        ])
    })
}

/// A list takes the mark from any depth, and from a lambda, with no `nonlocal`.
fn guard(
    place: &Place,
    finding: &Finding,
    name: &str,
    mark: impl FnOnce(&str) -> Result<Vec<Edit>, &'static str>,
) -> Mend {
    let module = place.module;
    if place.outwards().skip(1).any(|it| matches!(it.statement(), Stmt::If(_) | Stmt::Match(_))) {
        return Err(obstacle::UNDER_A_CONDITION.into());
    }
    let (start, end) = ends_of_test(place, finding)?;
    let own = format!("{}_calls", name.trim_matches('_'));
    let wishes = [&own, "calls", "other_calls"];
    let calls = module.names.pick_for_scope(&wishes, place.scope(), range(place.statement()).start);
    let check = Idiom::at(&end).assert(module, &calls, &remedy::never_called(name));
    let mut edits = vec![module.before(start.statement(), &format!("{calls} = []"))?];
    edits.extend(mark(&format!("{calls}.append(True)"))?);
    edits.push(module.after(end.statement(), &check)?);
    Ok(Repair::guard(remedy::GUARD_CALLBACK, edits))
}

/// In the outermost function around this place: the statement that holds it, and the last one.
pub fn ends_of_test<'a>(
    place: &Place<'a>,
    finding: &Finding,
) -> Result<(Place<'a>, Place<'a>), &'static str> {
    let (at, function) = place.functions().last().ok_or("it is written in no function")?;
    let returns = |it: &&Stmt| it.as_return_stmt().is_some_and(|it| it.value.is_some());
    let hands_on = yields(function) || statements_of_scope(&function.body).iter().any(returns);
    if hands_on {
        return Err("the function around it hands on a result, so its call may come later");
    } else if !at.is_test_of(finding) {
        return Err("it is written in a helper, so its call may come after the helper has ended");
    }
    let start = place.outwards().find(|it| std::ptr::eq(it.block(), &function.body[..]));
    let last = function.body.iter().rfind(|it| !it.is_return_stmt());
    let end = last.and_then(|last| Place::of(place.module, range(last).start));
    start.zip(end).ok_or("the test has no end at which to check")
}

fn lazy_helper(place: &Place, finding: &Finding) -> Mend {
    let (model, span) = (&place.module.run.model, finding.at.span);
    let mut target = None;
    for site in &finding.sites {
        model.function(site.function).body.visit(&mut |step| {
            if let (StepKind::Call { targets }, true) = (&step.kind, step.span == span) {
                target = targets.first().copied();
            }
        });
    }
    let target = target.ok_or("the call's target is not known")?;
    let before_name =
        &model.files[target.file as usize].text[..model.function(target).name_span.start as usize];
    if range(place.statement()) != span.range() {
        return Err(
            "the call's result is kept, and only the test's author can tell for what".into()
        );
    }
    drive(place, before_name.split_whitespace().nth_back(1) == Some("async"))
}

/// Runs the coroutine or generator that a call statement makes and throws away.
fn drive(call: &Place, is_coroutine: bool) -> Mend {
    let own = range(call.statement());
    let wrapped = |opening: &str| {
        [Edit::insert(own.start, format!("{opening}(")), Edit::insert(own.end, ")")]
    };
    Ok(match (is_coroutine, call.functions().next()) {
        (false, _) => Repair::new("consume the generator", wrapped("list")),
        (true, Some((_, caller))) if caller.is_async => {
            Repair::new("await the coroutine", [Edit::insert(own.start, "await ")])
        }
        (true, _) => {
            let run = member(call.module, "asyncio", "run");
            Repair::new("run the coroutine", wrapped(&run.code)).importing(run.import)
        }
    })
}

fn yields(function: &StmtFunctionDef) -> bool {
    let is_own = |it: &&&Stmt| {
        super::super::syntax::blocks(it).is_empty()
            && !matches!(it, Stmt::FunctionDef(_) | Stmt::ClassDef(_))
    };
    let statements = statements_of_scope(&function.body);
    let mut simple = statements.iter().filter(is_own).map(|it| std::slice::from_ref(*it));
    simple.any(|it| any_over_body(it, |expr| matches!(expr, Expr::Yield(_) | Expr::YieldFrom(_))))
}
