//! Edits that make a test fail unless a block of it runs.

use std::collections::BTreeMap;

use greenrot_core::model::Span;
use greenrot_repair::names::capitalized;
use greenrot_repair::{Edit, Flag, Flagged, Proposal, Repair, Text, messages};

use super::place::Place;
use super::skips::ensure_available;
use super::tonel_file::TonelFile;
use crate::ast::{Block, parse_body, quoted, tonel};
use crate::control::Control;

/// Asserts, above a loop, that its collection is not empty. Not everything with `do:` understands
/// `isEmpty`, so the recipe keeps a flag as the fallback.
pub fn above(place: &Place) -> Option<Repair> {
    let (send, statement) = (place.expr().send()?, place.outermost());
    let items = send.receiver.variable().filter(|_| statement.span == place.expr().span)?;
    let block = send.arguments.first()?.block()?;
    let is_over_items = ["do:", "doWithIndex:", "withIndexDo:", "keysAndValuesDo:"];
    ensure_available(place, "deny:description:").ok()?;
    let message = messages::no_items(block.parameters.first().map(String::as_str), items);
    let check =
        format!("{} deny: {items} isEmpty description: {}", place.asserter(), quoted(message));
    let repair = Repair::guard(messages::GUARD_LOOP, [place.insert_before(statement.span, &check)]);
    is_over_items.contains(&send.selector.as_str()).then_some(repair)
}

pub fn fail_after_body(place: &Place, message: &str) -> Proposal {
    let body = place.expr().send().and_then(|send| Control::of(send).first);
    let last = body.and_then(|it| it.body.statements.last()).ok_or("the block is empty")?;
    ensure_a_failure_counts(place)?;
    let fail = format!("{} fail: {}", place.asserter(), quoted(message));
    Ok(Repair::new(messages::GUARD_HANDLER, [place.insert_after(last.span, &fail)]))
}

pub fn flag(file: &TonelFile, flag: &Flag) -> Proposal {
    let (name, heads) = match &flag.set_in {
        Flagged::Loop(head) => ("loopRan", std::slice::from_ref(head)),
        Flagged::Handlers(heads) => ("handlerRan", &heads[..]),
        Flagged::Callback(head) => ("blockRan", std::slice::from_ref(head)),
    };
    let (first, last) = (file.at(flag.clear_before)?, file.at(flag.check_after)?);
    ensure_a_failure_counts(&last)?;
    if last.gives_a_value() {
        return Err("the value of its statement is used, so no check can follow it".to_owned());
    }
    let other = format!("other{}", capitalized(name));
    let mut wishes = vec![name, &other, "hasRun"];
    wishes.retain(|name| !first.is_an_instance_variable(name));
    let name =
        file.names.pick_for_scope(&wishes, first.method.span.range(), heads[0].start as usize);
    let mut edits = vec![first.insert_before(flag.clear_before, &format!("{name} := false"))];
    for head in heads {
        let block = block_at(&file.at(*head)?, *head).ok_or("the handler is no literal block")?;
        edits.push(match block.body.statements.first() {
            Some(statement) => first.insert_before(statement.span, &format!("{name} := true")),
            None => return Err("one of its handlers is empty".to_owned()),
        });
    }
    let check = format!("{name} ifFalse: [ {} fail: {} ]", last.asserter(), quoted(flag.message));
    edits.push(last.insert_after(flag.check_after, &check));
    Ok(Repair::new(flag.summary, edits).importing([format!("{} {name}", first.index)]))
}

/// The block that starts at `head`, or that of the loop or the handler with this head.
fn block_at<'a>(place: &Place<'a>, head: Span) -> Option<&'a Block> {
    let Some(send) = place.expr().send() else { return place.expr().block() };
    let Control { loops, handlers, .. } = Control::of(send);
    let of_loop = loops.iter().find(|it| it.head == head).map(|it| it.block);
    of_loop.or_else(|| handlers.iter().find(|it| it.head == head)?.block)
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

/// Declares temporaries, each given as a method index and a name, such as `3 loopRan`. They are
/// handled as imports because all repairs of a method must share one `| ... |`.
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
