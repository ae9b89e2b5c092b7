//! Edits that let an assertion run, or its failure count.

use super::super::sunit;
use super::super::syntax::tonel::Method;
use super::super::syntax::{Expr, ExprKind};
use super::place::{Place, classes_guarding};
use crate::mend::{Edit, Mend, Names, Repair, Subject, obstacle, remedy};
use crate::model::{Catches, Span};
use crate::verdict::{Finding, Reason};

/// Moves what follows the raising statement, up to the last site, to after the guarded block.
pub fn move_out(place: &Place, finding: &Finding) -> Mend {
    let raising = place.statement();
    let elsewhere = "the exception is handled further out than the block that raises it";
    let (block, owner) = raising.blocks().next().ok_or(elsewhere)?;
    let owner = owner
        .filter(|it| it.expr().send().is_some_and(|it| !classes_guarding(it, block).is_empty()));
    let owner = owner.ok_or(elsewhere)?.statement();
    if owner.gives_a_value() {
        return Err("the value of the guarded block is used, so nothing can follow it".to_owned());
    }
    let statements = &block.body.statements;
    let from = statements.partition_point(|it| it.span.start <= raising.expr().span.start);
    let holder = |site: Span| statements.iter().position(|it| it.span.contains(site));
    let holders: Option<Vec<_>> = finding.sites.iter().map(|site| holder(site.span)).collect();
    let holders = holders.filter(|holders| holders.iter().all(|holder| *holder >= from));
    let last = holders.and_then(|it| it.into_iter().max());
    let moved = &statements[from..=last.ok_or(obstacle::IN_RAISING_STATEMENT)?];

    let is_read = |name: &&String| moved.iter().any(|statement| statement.mentions(name));
    let mut unbound = Vec::new();
    raising.expr().visit(&mut |expr| {
        if let ExprKind::Assignment(name, _) = &expr.kind {
            unbound.push(name);
        }
    });
    if let Some(name) = unbound.into_iter().find(is_read) {
        return Err(format!("the assertion reads `{name}`, which the raising line never assigned"));
    }
    if let Some(name) = block.body.temporaries.iter().find(is_read) {
        return Err(format!("the assertion reads `{name}`, which exists only inside the block"));
    }
    Ok(Repair::new(remedy::MOVE_OUT, moves(&raising, moved, &owner)))
}

fn moves(raising: &Place, moved: &[Expr], owner: &Place) -> [Edit; 2] {
    let text = raising.text();
    let (after, _) = raising.end_of(raising.expr().span);
    let last = moved[moved.len() - 1].span;
    let (end, has_period) = raising.end_of(last);
    // Comments above and beside the statements go with them.
    let start = text.0.len() - text.0[after..].trim_start().len();
    let mut literals = Vec::new();
    for statement in moved {
        statement.visit(&mut |it| {
            literals.extend(it.children().next().is_none().then(|| it.span.range()))
        });
    }
    let indents = (text.indent(start), text.indent(owner.expr().span.start as usize));
    let mut code = text.reindented(start..last.end as usize, indents, &literals);
    for comment in raising.comments_in(Span::new(last.end as usize, end)) {
        code.extend([" ", raising.source(comment)]);
    }
    let is_followed = has_period && !text.0[end..].trim_start().starts_with(']');
    let period = text.0[..after].strip_suffix('.').filter(|_| !is_followed);
    [
        Edit::delete(period.map_or(after, str::len)..end),
        owner.insert_after(owner.expr().span, &code),
    ]
}

/// Takes failures out of the handler, and leaves it all else that it caught.
pub fn let_through(place: &Place, finding: &Finding) -> Mend {
    if finding.reason == Reason::OtherThread {
        return Err("the failure has to be handed to the test's own process".to_owned());
    }
    let mut catchers = place.handled_classes();
    catchers.retain(|classes| sunit::catches(classes) != Catches::Other);
    if catchers.is_empty() {
        return Err("the failure is caught in another method".to_owned());
    }
    if catchers.iter().any(|classes| sunit::catches(classes) == Catches::FailureByName) {
        return Err("the handler is there to catch failures, and cannot tell this one from others"
            .to_owned());
    }
    let edits = catchers.iter().map(|classes| {
        Edit::replace(classes.span.range(), format!("{} - TestFailure", place.source(classes.span)))
    });
    Ok(Repair::new("leave `TestFailure` out of what the handler catches", edits))
}

pub fn rename(subject: Subject, method: &Method, names: &Names) -> Mend {
    let numbered = (2..).map(|number| format!("{}{number}", method.selector));
    let wishes: Vec<_> =
        numbered.filter(|it| !subject.overview.has_function(it)).take(20).collect();
    let wishes = Vec::from_iter(wishes.iter().map(String::as_str));
    let selector =
        names.pick_for_scope(&wishes, 0..subject.text.0.len(), method.span.start as usize);
    let edit = Edit::replace(method.pattern.range(), selector.as_str());
    Ok(Repair::new(format!("rename it to `{selector}`"), [edit]).adding_test(selector))
}
