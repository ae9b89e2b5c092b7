//! Assertions move out from behind the line that raises.

use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{ExceptHandler, Expr, Stmt};

use super::super::syntax::statements_of_scope;
use super::module::range;
use super::place::Place;
use crate::mend::{Edit, Mend, Repair, obstacle, remedy};
use crate::verdict::Finding;

pub fn mend(place: &Place, finding: &Finding) -> Mend {
    let holds_a_site = |it: &Place| {
        finding.sites.iter().any(|site| range(it.statement()).contains(&site.span.range().start))
    };
    let mut catchers = place.catchers().map(|(catcher, _)| catcher);
    // A context manager of any name can end an exception, and one must have if no other did.
    let any_with = || {
        place.around().map(|(outer, _)| outer).find(|it| {
            it.statement().is_with_stmt()
                && holds_a_site(it)
                && it.functions().next().is_some_and(|(at, function)| {
                    at.is_test_of(finding) && function.decorator_list.is_empty()
                })
        })
    };
    let catcher = catchers.find(holds_a_site).or_else(any_with);
    let catcher = catcher.ok_or("the exception is caught outside this function")?;
    let (edits, moved) = move_out(place, place.index() + 1, &catcher)?;
    if !finding
        .sites
        .iter()
        .any(|site| moved.iter().any(|it| range(*it).contains(&site.span.range().start)))
    {
        return Err(obstacle::IN_RAISING_STATEMENT.into());
    }
    if let Some(name) = never_bound(place, &moved) {
        return Err(format!("the assertion reads `{name}`, which the raising line never bound"));
    }
    Ok(Repair::new(remedy::MOVE_OUT, edits))
}

/// Moves what follows within `catcher`, from position `first` of this place's block on, to after
/// the catcher. Gives the edits, and the statements that they move.
pub fn move_out<'a>(
    place: &Place<'a>,
    first: usize,
    catcher: &Place,
) -> Result<(Vec<Edit>, Vec<&'a Stmt>), &'static str> {
    let (module, outer) = (place.module, catcher.statement());
    if let Stmt::Try(attempt) = outer {
        let mut ends =
            attempt.handlers.iter().filter_map(|ExceptHandler::ExceptHandler(it)| it.body.last());
        if !attempt.finalbody.is_empty() {
            return Err(obstacle::FINALLY_CLEANS_UP);
        } else if ends
            .any(|last| matches!(last, Stmt::Return(_) | Stmt::Continue(_) | Stmt::Break(_)))
        {
            return Err(obstacle::HANDLER_LEAVES);
        }
    }
    let (mut edits, mut moved, mut text) = (Vec::new(), Vec::new(), String::new());
    for (depth, (parent, inner)) in place.around().enumerate() {
        let (block, first) = (inner.block(), if depth == 0 { first } else { inner.index() + 1 });
        // A `fail` for the case that nothing is raised stays where it is.
        let end = (first..block.len())
            .find(|it| place.never_completes(&block[*it]))
            .unwrap_or(block.len());
        let is_outermost = std::ptr::eq(parent.statement(), outer);
        if first < end {
            let (cut, lines) = module.cut(block, first..end, module.indent(outer)?)?;
            edits.push(cut);
            text += &lines;
            moved.extend(&block[first..end]);
        }
        if is_outermost {
            break;
        } else if !moved.is_empty() && !parent.statement().is_with_stmt() {
            return Err("the assertion shares a loop or a branch with the line that raises");
        }
    }
    edits.push(Edit::insert(module.text.line_end(range(outer).end), text));
    Ok((edits, moved))
}

/// A variable that the raising statement would have set, and that the moved ones read.
fn never_bound<'a>(place: &Place<'a>, moved: &[&Stmt]) -> Option<&'a str> {
    let (module, raising) = (place.module, place.statement());
    let (_, function) = place.functions().next()?;
    let is_bound_elsewhere = |name: &str| {
        // An attribute may be set anywhere, as by `setUp`.
        let earlier = if name.contains('.') { module.body() } else { &function.body[..] };
        let is_elsewhere = |at: usize| {
            at < range(raising).start || (name.contains('.') && at >= range(raising).end)
        };
        function.parameters.includes(name)
            || stores(place, earlier).iter().any(|(own, at)| *own == name && is_elsewhere(*at))
    };
    let targets = stores(place, std::slice::from_ref(raising)).into_iter().map(|(name, _)| name);
    targets.filter(|name| !is_bound_elsewhere(name)).find(|name| {
        let mut statements = moved.iter().map(|statement| std::slice::from_ref(*statement));
        let reads =
            |own: &[Stmt]| any_over_body(own, |expr| !is_store(expr) && module.code(expr) == *name);
        let first_use = statements
            .find(|own| reads(own) || stores(place, own).iter().any(|(it, _)| it == name));
        first_use.is_some_and(reads)
    })
}

/// The variables and attributes that these statements bind, each with where.
pub fn stores<'a>(place: &Place<'a>, statements: &[Stmt]) -> Vec<(&'a str, usize)> {
    let module = place.module;
    let mut stores = Vec::new();
    any_over_body(statements, |expr| {
        stores.extend(is_store(expr).then(|| (module.code(expr), range(expr).start)));
        false
    });
    for statement in statements_of_scope(statements) {
        let aliases = |aliases: &[ruff_python_ast::Alias]| {
            aliases.iter().map(|it| module.code(it.asname.as_ref().unwrap_or(&it.name))).collect()
        };
        let names: Vec<&str> = match statement {
            Stmt::FunctionDef(it) => vec![module.code(&it.name)],
            Stmt::ClassDef(it) => vec![module.code(&it.name)],
            Stmt::Import(it) => aliases(&it.names),
            Stmt::ImportFrom(it) => aliases(&it.names),
            _ => Vec::new(),
        };
        stores.extend(names.into_iter().map(|name| (name, range(statement).start)));
    }
    stores
}

fn is_store(expr: &Expr) -> bool {
    match expr {
        Expr::Name(it) => it.ctx.is_store(),
        Expr::Attribute(it) => it.ctx.is_store(),
        _ => false,
    }
}
