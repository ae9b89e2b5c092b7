//! What the repairs of every language ask of a run.

use std::cell::RefCell;
use std::ops::Range;

use super::{Text, fresh_name};
use crate::model::{File, Span, Step};
use crate::run::Run;
use crate::verdict::Finding;

impl File {
    /// Whether this statement holds such a step, outside any function that is written in it.
    pub fn has_step(&self, statement: Span, test: impl Fn(&Step) -> bool) -> bool {
        let holders =
            self.functions.iter().filter(|it| it.span.contains(statement) && it.span != statement);
        let innermost = holders.min_by_key(|function| function.span.range().len());
        innermost.is_some_and(|it| it.body.any(&|step| statement.contains(step.span) && test(step)))
    }
}

impl Run {
    /// Whether this definition, in the finding's file, is that of one of the finding's tests.
    pub fn is_test_of(&self, finding: &Finding, definition: Span) -> bool {
        let mut bodies = finding.tests.iter().flat_map(|it| &self.trace.tests[*it as usize].bodies);
        bodies.any(|id| id.file == finding.at.file && self.model.function(*id).span == definition)
    }
}

/// The names that the repairs of one file have brought in, each with where it is seen.
#[derive(Default)]
pub struct Names(RefCell<Vec<(String, Range<usize>)>>);

impl Names {
    /// A name that nothing in this range uses, and that no other repair will.
    pub fn fresh(&self, text: Text, within: Range<usize>, wish: &str, joint: &str) -> String {
        self.fresh_unless(within.clone(), wish, joint, |name| text.has_word(within.clone(), name))
    }

    /// The same where the language has its own idea of which names are in use.
    pub fn fresh_unless(
        &self,
        within: Range<usize>,
        wish: &str,
        joint: &str,
        is_in_use: impl Fn(&str) -> bool,
    ) -> String {
        let mut taken = self.0.borrow_mut();
        let overlaps = |it: &Range<usize>| it.start < within.end && within.start < it.end;
        let name = fresh_name(wish, joint, |name| {
            is_in_use(name) || taken.iter().any(|(other, seen)| other == name && overlaps(seen))
        });
        taken.push((name.clone(), within));
        name
    }
}
