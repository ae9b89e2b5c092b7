//! Edits that let an assertion run, or its failure count.

use greenrot_core::model::{Catches, Span};
use greenrot_repair::names::Names;
use greenrot_repair::{Edit, FileContext, Proposal, Repair};

use super::place::Place;
use crate::ast::Expr;
use crate::ast::tonel::Method;
use crate::sunit;

/// Moves `count` statements, from `first` on, to after the statement `owner`.
pub fn move_after(first: &Place, count: usize, owner: &Place, summary: &str) -> Proposal {
    if owner.gives_a_value() {
        return Err("the value of the guarded block is used, so nothing can follow it".to_owned());
    }
    let block = first.neighbours();
    let from = block.statements.partition_point(|it| it.span.start < first.expr().span.start);
    let (raising, moved) = (&block.statements[from - 1], &block.statements[from..from + count]);
    if let Some(name) =
        block.temporaries.iter().find(|name| moved.iter().any(|it| it.mentions(name)))
    {
        return Err(format!("the assertion reads `{name}`, which exists only inside the block"));
    }
    Ok(Repair::new(summary, moves(raising, moved, owner)))
}

fn moves(raising: &Expr, moved: &[Expr], owner: &Place) -> [Edit; 2] {
    let text = owner.text();
    let (after, _) = owner.end_of(raising.span);
    let last = moved[moved.len() - 1].span;
    let (end, has_period) = owner.end_of(last);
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
    for comment in owner.comments_in(Span::new(last.end as usize, end)) {
        code.extend([" ", owner.source(comment)]);
    }
    let is_followed = has_period && !text.0[end..].trim_start().starts_with(']');
    let period = text.0[..after].strip_suffix('.').filter(|_| !is_followed);
    [
        Edit::delete(period.map_or(after, str::len)..end),
        owner.insert_after(owner.expr().span, &code),
    ]
}

/// Changes the handlers to `Exception - TestFailure`, so that they still catch everything else.
pub fn let_past(place: &Place) -> Proposal {
    let mut catchers = place.handled_classes();
    catchers.retain(|classes| sunit::catches(classes) != Catches::Other);

    if catchers.iter().any(|classes| sunit::catches(classes) == Catches::FailureByName) {
        return Err("the handler is there to catch failures, and cannot tell this one from others"
            .to_owned());
    }
    let edits = catchers.iter().map(|classes| {
        Edit::replace(classes.span.range(), format!("{} - TestFailure", place.source(classes.span)))
    });
    Ok(Repair::new("leave `TestFailure` out of what the handler catches", edits))
}

pub fn rename(context: FileContext, method: &Method, names: &Names) -> Proposal {
    let numbered = (2..).map(|number| format!("{}{number}", method.selector));
    let wishes: Vec<_> =
        numbered.filter(|it| !context.overview.has_function(it)).take(20).collect();
    let wishes = Vec::from_iter(wishes.iter().map(String::as_str));
    let selector =
        names.pick_for_scope(&wishes, 0..context.text.0.len(), method.span.start as usize);
    let edit = Edit::replace(method.pattern.range(), selector.as_str());
    Ok(Repair::new(format!("rename it to `{selector}`"), [edit]).adding_test(selector))
}

/// Appends `value` to a block. Returns `None` unless the block is a statement that nothing uses.
pub fn evaluate(place: &Place) -> Option<Proposal> {
    let (block, statement) = (place.expr().block()?, place.statement());
    let is_dropped = statement.expr().span == place.expr().span && !statement.gives_a_value();
    let repair =
        Repair::new("evaluate the block", [Edit::insert(block.span.end as usize, " value")]);
    let refusal = "nothing can reach the block, and it needs arguments".to_owned();
    is_dropped.then_some(if block.parameters.is_empty() { Ok(repair) } else { Err(refusal) })
}

/// Asserts a comparison that is a whole statement.
pub fn assert_comparison(place: &Place) -> Option<Repair> {
    let (send, own, asserter) = (place.expr().send()?, place.expr().span.range(), place.asserter());
    let edits = match &*send.selector {
        "=" => [
            Edit::insert(own.start, format!("{asserter} assert: ")),
            Edit::replace(send.keywords[0].range(), "equals:"),
        ],
        _ => [Edit::insert(own.start, format!("{asserter} assert: (")), Edit::insert(own.end, ")")],
    };
    Some(Repair::new("assert it", edits))
}
