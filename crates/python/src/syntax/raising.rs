//! Moves assertions that follow a raising line out of the block that catches the exception.

use greenrot_core::model::Span;
use greenrot_repair::{Edit, Proposal, Repair};
use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{Expr, Stmt};

use super::module::range;
use super::place::Place;
use crate::ast::statements_of_scope;

pub fn move_after(runs: &[Vec<Span>], catcher: &Place, summary: &str) -> Proposal {
    let (module, outer) = (catcher.module, catcher.statement());
    let (mut edits, mut text) = (Vec::new(), String::new());
    for run in runs {
        let first = module.at(run[0])?;
        let (cut, lines) = module.cut(
            first.block(),
            first.index()..first.index() + run.len(),
            module.indent(outer)?,
        )?;
        edits.push(cut);
        text += &lines;
    }
    edits.push(Edit::insert(module.text.line_end(range(outer).end), text));
    Ok(Repair::new(summary, edits))
}

/// A variable that the raising statement would have set, and that the moved ones read.
pub fn never_bound<'a>(place: &Place<'a>, moved: &[&Stmt]) -> Option<&'a str> {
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

/// The variables and attributes that these statements bind, each with its offset.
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
