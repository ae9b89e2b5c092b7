//! A test that quietly checks nothing says so, by skipping.

use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{ExceptHandler, Expr, Stmt, UnaryOp};

use super::super::syntax::last_name;
use super::idiom::Idiom;
use super::module::{Module, range};
use super::place::{Place, Reach};
use crate::mend::{Edit, Mend, Repair, obstacle, one_line, remedy};

pub fn early_return(place: &Place) -> Mend {
    let module = place.module;
    let statement = place.statement().as_return_stmt().ok_or("it is no `return`")?;
    if statement.value.as_deref().is_some_and(|value| !value.is_literal_expr()) {
        return Err(obstacle::RETURN_HAS_VALUE.into());
    }
    let mut conditions: Vec<_> =
        place.around().filter_map(|(outer, inner)| condition(&outer, &inner)).collect();
    conditions.reverse();
    let is_in_a_loop = |it: &Place| matches!(it.statement(), Stmt::For(_) | Stmt::While(_));
    if place.around().any(|(outer, _)| is_in_a_loop(&outer)) {
        return Err(obstacle::RETURN_IN_LOOP.into());
    } else if conditions.is_empty() {
        return remove_stray(place);
    }
    let idiom = Idiom::at(place);
    let enough = if idiom == Idiom::Pytest { Reach::Everything } else { Reach::Exception };
    if place.catchers().any(|(_, reach)| reach >= enough) {
        return Err(obstacle::SKIP_IS_CAUGHT.into());
    }
    let managers = place.around().filter_map(|(outer, _)| outer.statement().as_with_stmt());
    let mut managers =
        managers.flat_map(|it| &it.items).filter_map(|it| last_name(&it.context_expr));
    if managers.any(|name| matches!(name, "subTest" | "test")) {
        return Err("a skip there would end only the subtest".into());
    }
    let reason = remedy::skip_reason(&conditions, ["not ", " and ", " or "]);
    let skip = idiom.skip(module);
    let edit = Edit::replace(range(statement), skip.with_message(module, &reason));
    Ok(Repair::new(format!("use `{}`", skip.code), [edit]).importing(skip.import))
}

/// A `return` under no condition says nothing of where the test cannot run.
fn remove_stray(place: &Place) -> Mend {
    let is_attempt =
        |it: &Place| it.statement().as_try_stmt().is_some_and(|it| !it.handlers.is_empty());
    if place.around().any(|(outer, _)| is_attempt(&outer)) {
        return Err(obstacle::RETURN_ON_SUCCESS.into());
    }
    let is_lone_if =
        |it: &Place| it.statement().as_if_stmt().is_some_and(|it| it.elif_else_clauses.is_empty());
    let stray = place.parent().filter(|it| is_lone_if(it) && place.block().len() == 1);
    let stray = stray.as_ref().unwrap_or(place);
    if stray.block().len() == 1 {
        return Err(obstacle::RETURN_IS_ALL.into());
    }
    let edit = place.module.delete(stray.statement())?;
    Ok(Repair { wakes: true, ..Repair::new(remedy::DROP_RETURN, [edit]) })
}

pub fn whole_body(place: &Place) -> Mend {
    let (module, statement) = (place.module, place.statement());
    let choice = statement.as_if_stmt().ok_or(obstacle::NO_IF)?;
    let skip = Idiom::at(place).skip(module);
    let call = skip.with_message(module, &remedy::needs(&one_line(module.code(&*choice.test))));
    let edit =
        module.after(statement, &format!("else:\n{}{call}", module.unit(statement)))?.into_clause();
    Ok(Repair::new(format!("use `{}` where the condition does not hold", skip.code), [edit])
        .importing(skip.import))
}

/// What holds when `outer` leads to `inner`.
fn condition(outer: &Place, inner: &Place) -> Option<String> {
    let module = outer.module;
    let leads_here = |block: &[Stmt]| std::ptr::eq(block, inner.block());
    let words = match outer.statement() {
        Stmt::If(it) => {
            let clauses = it.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &it.body));
            let arms: Vec<_> = [(Some(&*it.test), &it.body)].into_iter().chain(clauses).collect();
            let position = arms.iter().position(|(_, body)| leads_here(body))?;
            match arms[position].0.filter(|test| !is_constant(test)) {
                Some(test) => module.code(test).to_owned(),
                None => {
                    let earlier = arms[..position].iter().filter_map(|(test, _)| *test);
                    let denials =
                        earlier.filter(|it| !is_constant(it)).map(|it| denial(module, it));
                    denials.reduce(|all, next| format!("{all} and {next}"))?
                }
            }
        }
        Stmt::Match(it) if is_constant(&it.subject) || it.cases[0].pattern.is_irrefutable() => {
            return Some(one_line(module.code(it.cases[0].guard.as_deref()?)));
        }
        Stmt::Match(it) => {
            let case = it.cases.iter().find(|case| leads_here(&case.body))?;
            format!("{} matches {}", module.code(&*it.subject), module.code(&case.pattern))
        }
        Stmt::Try(it) => {
            let mut handlers = it.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| it);
            let caught = handlers.find(|handler| leads_here(&handler.body))?.type_.as_deref();
            let caught = caught.map_or("an exception", |caught| module.code(caught));
            match &it.body[..] {
                [only] => format!("{} raised {caught}", module.code(only)),
                _ => format!("{caught} was raised"),
            }
        }
        _ => return None,
    };
    Some(one_line(&words))
}

/// Whether it reads nothing, as `not False` and `1 == 1` do.
fn is_constant(condition: &Expr) -> bool {
    !any_over_expr(condition, |part| part.is_name_expr())
}

fn denial(module: &Module, condition: &Expr) -> String {
    match condition {
        Expr::UnaryOp(it) if it.op == UnaryOp::Not => module.code(&*it.operand).to_owned(),
        Expr::Name(_) | Expr::Attribute(_) | Expr::Call(_) => {
            format!("not {}", module.code(condition))
        }
        _ => format!("not ({})", module.code(condition)),
    }
}
