//! Edits that make a test fail unless a block of it runs.

use std::collections::BTreeMap;

use super::super::control::Control;
use super::super::sunit;
use super::super::syntax::{Block, Expr, ExprKind, parse_body, tonel};
use super::place::Place;
use super::quoted;
use super::skips::ensure_available;
use crate::mend::names::capitalized;
use crate::mend::{Edit, Mend, Names, Repair, Text, remedy};
use crate::model::{Catches, Span};

pub fn guard_loop(place: &Place, head: Span, names: &Names) -> Mend {
    let control = Control::of(place.expr().send().ok_or("it is no message")?);
    let branch = control.loops.iter().find(|it| it.head == head).ok_or("it is no loop")?;
    let guard =
        Guard { name: "loopRan", block: branch.block, complaint: "the loop never ran".into() };
    let flag = guard.around(place, names, remedy::GUARD_LOOP);
    match above(place, branch.block) {
        Some(repair) => Ok(repair.or_else(flag.ok())),
        None => flag,
    }
}

/// Asks a variable whether it has items. Not everything that has `do:` can answer, so a flag
/// stands by.
fn above(place: &Place, block: &Block) -> Option<Repair> {
    let (send, statement) = (place.expr().send()?, place.outermost());
    let items = send.receiver.variable().filter(|_| statement.span == place.expr().span)?;
    let is_over_items = ["do:", "doWithIndex:", "withIndexDo:", "keysAndValuesDo:"];
    ensure_available(place, "deny:description:").ok()?;
    let message = remedy::no_items(block.parameters.first().map(String::as_str), items);
    let check =
        format!("{} deny: {items} isEmpty description: {}", place.asserter(), quoted(message));
    let repair = Repair::guard(remedy::GUARD_LOOP, [place.insert_before(statement.span, &check)]);
    is_over_items.contains(&send.selector.as_str()).then_some(repair)
}

pub fn guard_handler(place: &Place, head: Span, names: &Names) -> Mend {
    let control = Control::of(place.expr().send().ok_or("it is no message")?);
    let handler = control.handlers.iter().find(|it| it.head == head).ok_or("it is no handler")?;
    let block = handler.block.ok_or("the handler is no literal block")?;
    let classes = handler.classes.map_or("an error".to_owned(), |it| place.words(it.span));
    let complaint = format!("{classes} was not raised");
    let summary = remedy::GUARD_HANDLER;

    let comes_back = |it: &Expr| {
        it.send()
            .is_some_and(|it| it.selector.starts_with("resume") || it.selector.starts_with("retry"))
    };
    let lets_fail_through = control.handlers.iter().all(|handler| {
        handler
            .classes
            .is_none_or(|it| sunit::names_classes(it) && sunit::catches(it) == Catches::Other)
            && handler.block.is_some_and(|block| !block.body.any(&comes_back))
    });
    match control.first.and_then(|body| body.body.statements.last()) {
        Some(last) if lets_fail_through && !matches!(last.kind, ExprKind::Return(_)) => {
            ensure_a_failure_counts(place)?;
            let fail = format!("{} fail: {}", place.asserter(), quoted(&complaint));
            Ok(Repair::new(summary, [place.insert_after(last.span, &fail)]))
        }
        _ => Guard { name: "handlerRan", block, complaint }.around(place, names, summary),
    }
}

pub fn guard_block(place: &Place, names: &Names) -> Mend {
    let block = place.expr().block().ok_or("it is no block")?;
    let statement = place.statement();
    if statement.expr().span == place.expr().span && !statement.gives_a_value() {
        if !block.parameters.is_empty() {
            return Err("nothing can reach the block, and it needs arguments".to_owned());
        }
        return Ok(Repair::new(
            "evaluate the block",
            [Edit::insert(block.span.end as usize, " value")],
        ));
    }
    if !sunit::is_test(&place.method.selector) {
        return Err("the block may be meant to run after this method has returned".to_owned());
    }
    ensure_available(place, "fail:")?;
    let guard = Guard { name: "blockRan", block, complaint: "the block never ran".into() };
    let (flag, mut repair) = guard.flag(&statement, names, "fail unless the block runs");
    // A callback may run at any time until the test ends. On a path that makes no such block, the
    // flag stays nil.
    let is_on_every_path = place.blocks().next().is_none();
    let unset = if is_on_every_path {
        format!("{flag} ifFalse:")
    } else {
        format!("{flag} = false ifTrue:")
    };
    let check = format!("{unset} [ self fail: {} ]", quoted(&guard.complaint));
    let last = place.body.statements.last().unwrap_or(place.outermost());
    repair.edits.push(match &last.kind {
        ExprKind::Return(value) if value.children().next().is_some() => {
            return Err("the test ends in a `^`, whose value may run the block".to_owned());
        }
        ExprKind::Return(_) => place.insert_before(last.span, &check),
        _ => place.insert_after(last.span, &check),
    });
    Ok(repair)
}

struct Guard<'a> {
    name: &'static str,
    block: &'a Block,
    complaint: String,
}

impl Guard<'_> {
    /// Checks the flag right after the statement that the place is in.
    fn around(&self, place: &Place, names: &Names, summary: &str) -> Mend {
        let statement = place.statement();
        ensure_a_failure_counts(&statement)?;
        if statement.gives_a_value() {
            return Err("the value of its statement is used, so no check can follow it".to_owned());
        }
        let (flag, mut repair) = self.flag(&statement, names, summary);
        let check =
            format!("{flag} ifFalse: [ {} fail: {} ]", place.asserter(), quoted(&self.complaint));
        repair.edits.push(place.insert_after(statement.expr().span, &check));
        Ok(repair)
    }

    /// A variable that is cleared before the statement, and set in the block.
    fn flag(&self, statement: &Place, names: &Names, summary: &str) -> (String, Repair) {
        let other = format!("other{}", capitalized(self.name));
        let mut wishes = vec![self.name, &other, "hasRun"];
        wishes.retain(|name| !statement.is_an_instance_variable(name));
        let (method, start) = (statement.method.span.range(), self.block.span.start as usize);
        let flag = names.pick_for_scope(&wishes, method, start);
        let clear = statement.insert_before(statement.expr().span, &format!("{flag} := false"));
        let first = self.block.body.statements.iter().take(1);
        let set =
            first.map(|first| statement.insert_before(first.span, &format!("{flag} := true")));
        let repair = Repair::new(summary, [clear].into_iter().chain(set));
        let declaration = format!("{} {flag}", statement.index);
        (flag, repair.importing([declaration]))
    }
}

fn ensure_a_failure_counts(place: &Place) -> Result<(), String> {
    ensure_available(place, "fail:")?;
    let expects_a_raise =
        |it: Place| it.expr().send().is_some_and(|it| it.selector.starts_with("should:raise:"));
    if place.catches_failures() {
        Err("a handler around it would catch the failure".to_owned())
    } else if place.blocks().filter_map(|(_, owner)| owner).any(expects_a_raise) {
        Err("it is in a block that is expected to raise, which may skip any check".to_owned())
    } else {
        Ok(())
    }
}

/// Declares temporaries, each given as a method's position and a name. They pass for imports since
/// a method has one pair of bars, however many repairs need it.
pub fn declare(text: &str, declarations: &[&str]) -> Vec<Edit> {
    let mut by_method: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for (index, name) in declarations.iter().filter_map(|it| it.split_once(' ')) {
        by_method.entry(index.parse().unwrap_or(usize::MAX)).or_default().push(name);
    }
    let methods = tonel::parse(text).map(|outline| outline.methods).unwrap_or_default();
    let declare = |(index, names): (usize, Vec<&str>)| {
        let (body, names) = (parse_body(text, methods.get(index)?.body).ok()?, names.join(" "));
        if let Some(bars) = body.declaration {
            let inside = &text[..bars.end as usize - 1];
            let end = inside.trim_end().len();
            let gap = if end == inside.len() { " " } else { "" };
            return Some(Edit::insert(end, format!(" {names}{gap}")));
        }
        let (text, first) = (Text(text), body.statements.first()?.span.start as usize);
        let gap =
            if text.starts_line(first) { format!("\n{}", text.indent(first)) } else { " ".into() };
        Some(Edit::insert(first, format!("| {names} |{gap}")))
    };
    by_method.into_iter().filter_map(declare).collect()
}
