//! Edits that make a test wait for its assertions, reach them, or hear of their failures.

use greenrot_core::model::Span;
use greenrot_repair::{Edit, Proposal, Repair, messages};

use super::Script;
use super::idiom::Idiom;
use crate::library::{PROMISE_LINKS, TIMERS, declaration_of};
use crate::tree::{Chain, Kind, Node};

impl Script<'_> {
    /// The edits that put `await` before a value, and make its test or hook asynchronous.
    pub fn awaiting(&self, value: Node) -> Result<Vec<Edit>, String> {
        let function = value.function().ok_or("it is in no function")?;
        if !function.is_async() && function.taker().and_then(declaration_of).is_none() {
            return Err("the callers of its function would have to wait too".into());
        }
        if function.parameters().any(|it| it.first().text() == "done") {
            return Err("a test that takes `done` cannot also be `async`".into());
        }
        let start = value.parent_if(Kind::Unary("void")).unwrap_or(value).start();
        let is_bare = value.dropped_by().is_some_and(|it| it.start() < start);
        let edit = if is_bare {
            Edit::insert(value.dropped_by().unwrap_or(value).start(), "await ")
        } else {
            Edit::replace(start..value.start(), "await ")
        };
        // Unlike an insertion, a replacement keeps a second repair from adding its `async` in the same round.
        let first = function.text().chars().next().unwrap_or_default();
        let head = Edit::replace(
            function.start()..function.start() + first.len_utf8(),
            format!("async {first}"),
        );
        let promised = self.promised_result(function)?;
        Ok([head]
            .into_iter()
            .chain(promised)
            .filter(|_| !function.is_async())
            .chain([edit])
            .collect())
    }

    /// The edit that a declared result needs when its function becomes `async`.
    fn promised_result(&self, function: Node) -> Result<Option<Edit>, String> {
        let start = function
            .children()
            .find(|it| it.is(Kind::Parameters))
            .map_or(function.start(), Node::end);
        let head = &self.text.0[start..function.body().start()];
        match head.find("void").map(|at| start + at) {
            _ if function.is_async() || !head.trim_start().starts_with(':') => Ok(None),
            Some(at) => Ok(Some(Edit::replace(at..at + "void".len(), "Promise<void>"))),
            None => Err("its function declares a result that is no promise".into()),
        }
    }

    /// The repair for a callback that the test did not wait for, or for a line that never resumed.
    pub fn wait_for(&self, place: Node) -> Option<Proposal> {
        let function = if place.is_function() { place } else { place.function()? };
        let Some(call) = function.taker() else { return self.await_the_call(function, place) };
        let (whole, name) = (call.whole_chain(), call.last_name());
        let wake = |summary: &str, edits| Repair::new(summary, edits);
        if TIMERS.contains(&name) {
            return Some(Err(
                "the test has to wait for its timer, or to run it on a fake clock".into()
            ));
        }
        let first = function.parameters().next().map_or("", |it| it.first().text());
        if place.is_function()
            && matches!(first, "e" | "err" | "error" | "_")
            && call.last() == function
            && function.parameters().count() > 1
        {
            return Some(Err(
                "the test has to wait for the callback, with `done` or with a promise".into(),
            ));
        }
        if name == "forEach"
            && function.is_async()
            && !place.is_function()
            && whole.dropped_by().is_some()
        {
            let rest = [
                Edit::insert(whole.start(), "Promise.all("),
                Edit::replace(call.first().last().span().range(), "map"),
                Edit::insert(whole.end(), ")"),
            ];
            return Some(
                self.awaiting(whole)
                    .map(|it| wake("await all the callbacks", [it, rest.into()].concat())),
            );
        }
        let takes_the_error = name == "catch" && place.is_function();
        if !PROMISE_LINKS.contains(&name) || (whole.dropped_by().is_none() && !takes_the_error) {
            return None;
        }
        let waiting =
            if whole.dropped_by().is_some() { self.awaiting(whole) } else { Ok(Vec::new()) };
        Some(waiting.and_then(|edits| match takes_the_error {
            true => Ok(wake(
                "fail when the promise is not rejected",
                [edits, self.fail_unless_rejected(call)?].concat(),
            )),
            false if Chain::of(whole).has(&["catch"]) => {
                Err("its `catch` would take the assertion's failure".into())
            }
            false => Ok(wake("await the promise", edits)),
        }))
    }

    /// For an asynchronous helper whose one call nothing awaits.
    fn await_the_call(&self, helper: Node, place: Node) -> Option<Proposal> {
        let mut calls = helper
            .holder()?
            .uses()
            .filter_map(|it| it.parent_if(Kind::Call))
            .filter(|it| it.dropped_by().is_some());
        let call = calls.next().filter(|_| !place.is_function() && calls.next().is_none())?;
        Some(self.awaiting(call).map(|it| Repair::new("await the call", it)))
    }

    /// Turns `catch(handler)` into `then(fail, handler)`.
    fn fail_unless_rejected(&self, call: Node) -> Result<Vec<Edit>, String> {
        let fail = self.fail(call, &self.string("the promise was not rejected"))?;
        let fail = if fail.starts_with("throw") {
            format!("{{ {fail}{} }}", self.semicolon(call))
        } else {
            fail
        };
        Ok(vec![
            Edit::replace(call.first().last().span().range(), "then"),
            Edit::insert(call.last().start(), format!("() => {fail}, ")),
        ])
    }

    pub fn move_statements(&self, runs: &[Vec<Span>], catcher: Node, summary: &str) -> Proposal {
        let (mut edits, mut moved, target) = (Vec::new(), String::new(), self.indent(catcher)?);
        for run in runs {
            let (first, last) = (self.statement(run[0]), self.statement(run[run.len() - 1]));
            self.indent(last)?;
            let waits =
                run.iter().any(|it| self.tree.at(*it).own_parts().any(|it| it.is(Kind::Await)));
            if waits && !catcher.function().is_some_and(Node::is_async) {
                return Err("the assertion awaits, and the test is not `async`".into());
            }
            let lines = self
                .text
                .lines(self.text.top_of_comments(first.start(), &self.tree.comments)..last.end());
            moved += &self.text.reindented(
                lines.clone(),
                (self.indent(first)?, target),
                &self.literals_in(catcher),
            );
            edits.push(Edit::delete(lines));
        }
        edits.push(Edit::insert(
            self.text.line_end(catcher.end()),
            format!("\n{}", moved.trim_end().replace("\r\n", "\n")),
        ));
        Ok(Repair::new(summary, edits))
    }

    fn literals_in(&self, node: Node) -> Vec<std::ops::Range<usize>> {
        node.descendants().filter(|it| it.is(Kind::Template)).map(|it| it.span().range()).collect()
    }

    /// Makes a `catch` throw again what an assertion threw.
    pub fn rethrow(&self, check: Node, clause: Node) -> Proposal {
        let (mut edits, block) = (Vec::new(), clause.last());
        let error = match clause.first() {
            own if own.is(Kind::Binding) => own.text().to_owned(),
            own if own == block => {
                let name = self.names.pick(
                    &["error", "caught"],
                    clause.span().range(),
                    clause.span().range(),
                );
                edits.push(Edit::insert(clause.start() + "catch".len(), format!(" ({name})")));
                name
            }
            _ => return Err("the handler has no name for the error".into()),
        };
        let condition = match self.idiom(check)? {
            Idiom::Jest => format!("{} in Object({error})", self.string("matcherResult")),
            _ if self.tree.is_typed => {
                format!("({error} as Error).name === {}", self.string("AssertionError"))
            }
            _ => format!("{error}.name === {}", self.string("AssertionError")),
        };
        let (line, indent) = (
            format!("if ({condition}) throw {error}{}", self.semicolon(clause)),
            self.text.indent(clause.start()),
        );
        let inner = format!("{indent}{}", self.text.indent_unit(clause.start()));
        edits.push(match self.text.on_one_line(block.span().range()) {
            true if block.children().len() == 0 => {
                Edit::insert(block.start() + 1, format!("\n{inner}{line}\n{indent}"))
            }
            true => return Err("its handler has no lines of its own".into()),
            false => self.text.insert_below(block.start(), &inner, &line),
        });
        Ok(Repair::new(messages::LET_THROUGH, edits))
    }

    /// Keeps a failure that other code swallows, and throws it when the test ends.
    pub fn throw_at_end(&self, check: Node, first: Node, last: Node) -> Proposal {
        let scope = first.function().unwrap_or(first).span().range();
        let (name, end) =
            (self.names.pick_for_scope(&["failure"], scope, first.start()), self.semicolon(check));
        let (indent, unit) = (self.indent(check)?, self.text.indent_unit(check.start()));
        let mut edits = vec![
            self.above(
                first,
                &format!("let {name}{}{end}", if self.tree.is_typed { ": unknown" } else { "" }),
            )?,
            self.above(check, "try {")?,
        ];
        edits.extend(self.text.reindent(
            self.text.line_start(check.start())..check.end(),
            (indent, &format!("{indent}{unit}")),
            &self.literals_in(check),
        ));
        edits.push(self.below(
            check,
            &format!("}} catch (error) {{\n{unit}{name} = error{end}\n{unit}throw error{end}\n}}"),
        )?);
        edits.push(self.below(last, &format!("if ({name}) throw {name}{end}"))?);
        Ok(Repair::new("throw the failure again at the end of the test", edits))
    }
}
