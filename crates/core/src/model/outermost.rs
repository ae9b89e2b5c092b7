//! Finds the function that a finding is named after.

use std::cmp::Reverse;
use std::iter::successors;

use itertools::Itertools;

use super::source::Span;
use super::{File, Function};

/// The functions of a file that are not nested in another function.
pub struct OutermostFunctions<'a> {
    file: &'a File,
    /// The functions' indices in source order, each with the position of the entry that spans it.
    entries: Vec<(usize, Option<usize>)>,
}

impl<'a> OutermostFunctions<'a> {
    pub fn of(file: &'a File) -> Self {
        let span = |index: usize| file.functions[index].span;
        let indices = file.functions.iter().positions(|function| function.parent.is_none());
        let mut entries: Vec<(usize, Option<usize>)> = Vec::new();
        for index in indices.sorted_by_key(|it| (span(*it).start, Reverse(span(*it).end))) {
            let mut open = successors(entries.len().checked_sub(1), |it| entries[*it].1);
            let holder = open.find(|it| span(entries[*it].0).contains(span(index)));
            entries.push((index, holder));
        }
        Self { file, entries }
    }

    /// Finds the function that holds the span. Several may, because a class's initializer spans all
    /// of its methods. The first in the model wins, and baselines depend on that choice.
    pub fn around(&self, span: Span) -> Option<&'a Function> {
        let Self { file: File { functions, .. }, entries } = self;
        let after = entries.partition_point(|it| functions[it.0].span.start <= span.start);
        let open = successors(after.checked_sub(1), |it| entries[*it].1).map(|it| entries[it].0);
        open.filter(|it| functions[*it].span.contains(span)).min().map(|it| &functions[it])
    }
}

#[cfg(test)]
mod tests {
    use super::{File, Function, OutermostFunctions, Span};

    #[test]
    fn a_method_wins_over_the_initializer_that_spans_its_class() {
        let functions = [("first", 10, 20), ("second", 30, 40), ("<fields>", 0, 50)];
        let function = |(name, start, end): (&str, _, _)| Function {
            name: name.into(),
            span: Span { start, end },
            ..Function::default()
        };
        let file = File { functions: functions.map(function).into(), ..File::default() };
        let outermost = OutermostFunctions::of(&file);
        let name_at = |at| outermost.around(Span::new(at, at + 1)).map_or("", |it| &it.name);
        assert_eq!(
            [5, 15, 25, 35, 45, 55].map(name_at),
            ["<fields>", "first", "<fields>", "second", "<fields>", ""]
        );
    }
}
