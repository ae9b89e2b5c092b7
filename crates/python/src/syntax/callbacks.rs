//! Repairs for a function that never ran: run it, or make the test fail unless it runs.

use greenrot_core::model::{Span, StepKind};
use greenrot_core::verdict::{Blocker, Finding};
use greenrot_repair::{Edit, Flag, Proposal, Repair};
use ruff_python_ast::helpers::{any_over_body, body_without_leading_docstring};
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::idiom::{Idiom, member};
use super::lost;
use super::module::range;
use super::place::{Place, reads};
use crate::ast::{blocks, last_name, statements_of_scope};

/// Proposes an edit that runs the function. Returns `None` for a callback, which other code calls.
pub fn start(place: &Place, finding: &Finding) -> Option<Proposal> {
    let span = finding.at.span;
    Some(match (finding.blocker, place.statement()) {
        (Some(Blocker::LazyCall), _) => lazy_helper(place, finding),
        (Some(Blocker::Suspension), _) => {
            Err("only its caller can make it go on; run it to its end".into())
        }
        _ if place.lambda_at(span).is_some() => return None,
        (_, Stmt::FunctionDef(it)) if range(&it.name) == span.range() => {
            definition(place, finding, it)?
        }
        (_, Stmt::Expr(it))
            if range(&*it.value) == span.range() && it.value.is_generator_expr() =>
        {
            Ok(Repair::new("consume the generator", [Edit::insert(range(it).start, "list")]))
        }
        _ => Err("only the test's author can tell where to consume the generator".into()),
    })
}

/// Adds a flag that the callback sets. It is a list, so a lambda can set it without `nonlocal`.
pub fn flag(place: &Place, at: Span, flag: &Flag) -> Proposal {
    let (module, statement) = (place.module, place.statement());
    let function = statement.as_function_def_stmt().filter(|_| place.lambda_at(at).is_none());
    let own = format!("{}_calls", function.map_or("callback", |it| it.name.trim_matches('_')));
    let calls = module.names.pick_for_scope(
        &[&own, "calls", "other_calls"],
        place.scope(),
        range(statement).start,
    );
    let (mark, end) = (format!("{calls}.append(True)"), module.at(flag.check_after)?);
    let mut edits =
        vec![module.before(module.at(flag.clear_before)?.statement(), &format!("{calls} = []"))?];
    if let Some(lambda) = place.lambda_at(at) {
        let body = module.with_parentheses(&lambda.body, lambda.into());
        let binds_loosely = matches!(*lambda.body, Expr::If(_) | Expr::Lambda(_));
        let (open, close) = if binds_loosely { ("(", ")") } else { ("", "") };
        // `append` gives None, so the lambda's value stays what it was.
        edits.extend([
            Edit::insert(body.start, format!("{mark} or {open}")),
            Edit::insert(body.end, close),
        ]);
    } else {
        let mut body = function.into_iter().flat_map(|it| body_without_leading_docstring(&it.body));
        let first = body.find(|it| !matches!(it, Stmt::Global(_) | Stmt::Nonlocal(_)));
        edits.push(module.prepend(statement, first.ok_or("the function is empty")?, &mark)?);
    }
    edits.push(
        module.after(end.statement(), &Idiom::at(&end).assert(module, &calls, flag.message))?,
    );
    Ok(Repair::guard(flag.summary, edits))
}

fn definition(place: &Place, finding: &Finding, function: &StmtFunctionDef) -> Option<Proposal> {
    let name = function.name.as_str();
    let Some((_, outer)) = place.functions().next().filter(|_| !place.is_test_of(finding)) else {
        return Some(match (function.is_async, yields(function)) {
            (_, true) => {
                Err("the test is a generator, which no runner iterates; parametrize it".into())
            }
            (true, false) => lost::make_async(place),
            (false, false) => Err("a decorator or the runner never calls the test's body".into()),
        });
    };
    let is_method = place.parent().is_some_and(|parent| parent.statement().is_class_def_stmt());
    let is_used = is_method || reads(&outer.body, name);
    if !is_used && name.starts_with("test") {
        return Some(lost::dedent(place, function));
    } else if !is_used && function.decorator_list.is_empty() {
        return Some(Err(format!("nothing refers to `{name}`; call it, or delete it")));
    }
    let is_discarded_call = |it: &&Stmt| {
        it.as_expr_stmt()
            .and_then(|it| it.value.as_call_expr())
            .is_some_and(|call| call.func.is_name_expr() && last_name(&call.func) == Some(name))
    };
    let call = statements_of_scope(&outer.body).into_iter().find(is_discarded_call);
    let call = call.filter(|_| function.is_async != yields(function))?;
    Some(drive(&Place::of(place.module, range(call).start)?, function.is_async))
}

fn lazy_helper(place: &Place, finding: &Finding) -> Proposal {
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
fn drive(call: &Place, is_coroutine: bool) -> Proposal {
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

pub fn yields(function: &StmtFunctionDef) -> bool {
    let is_own = |it: &&&Stmt| {
        blocks(it).is_empty() && !matches!(it, Stmt::FunctionDef(_) | Stmt::ClassDef(_))
    };
    let statements = statements_of_scope(&function.body);
    let mut simple = statements.iter().filter(is_own).map(|it| std::slice::from_ref(*it));
    simple.any(|it| any_over_body(it, |expr| matches!(expr, Expr::Yield(_) | Expr::YieldFrom(_))))
}
