//! Applies edits to a text, and tracks where its parts went.

use std::cmp::Reverse;
use std::ops::Range;

use crate::edit::Edit;
use crate::text::Text;

/// Maps positions in a text to their positions after the edits.
#[derive(Debug, Default)]
pub struct Moves {
    /// Each edit's range in the old text and in the new one, in the order of the text.
    ranges: Vec<(Range<usize>, Range<usize>)>,
    /// The range of each edit's new text, in the order in which the edits were given.
    pub written: Vec<Range<usize>>,
}

impl Moves {
    /// Maps a range of the old text to the new text, including any insertion at its start.
    pub fn of(&self, range: &Range<usize>) -> Range<usize> {
        let shifted = |at: usize, passed: usize| match self.ranges[..passed].last() {
            Some((old, new)) if at < old.end => new.clone(),
            Some((old, new)) => new.end + at - old.end..new.end + at - old.end,
            None => at..at,
        };
        let before_start = self.ranges.partition_point(|(old, _)| old.start < range.start);
        let before_end = self.ranges.partition_point(|(old, _)| old.start < range.end);
        shifted(range.start, before_start).start..shifted(range.end, before_end).end
    }
}

/// Returns the edited text, or `None` if two edits overlap or one is out of range.
///
/// Insertions at the same position keep their order. The exception is new lines below the same
/// line: the more indented ones come first, because they end the inner block.
pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> Option<(String, Moves)> {
    let mut edits: Vec<_> = edits.into_iter().enumerate().collect();
    edits.sort_by_key(|(_, edit)| (edit.range.start, edit.range.end, Reverse(edit.depth_below())));
    let mut moves = Moves { ranges: Vec::new(), written: vec![0..0; edits.len()] };
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for (position, edit) in edits {
        result.push_str(text.get(done..edit.range.start)?);
        text.get(edit.range.clone())?;
        let (start, line_end) = (result.len(), Text(text).line_end_near(edit.range.start));
        for piece in edit.new.split_inclusive('\n') {
            match piece.strip_suffix('\n').filter(|line| !line.ends_with('\r')) {
                Some(line) => result.extend([line, line_end]),
                None => result.push_str(piece),
            }
        }
        moves.written[position] = start..result.len();
        moves.ranges.push((edit.range.clone(), start..result.len()));
        done = edit.range.end;
    }
    result.push_str(&text[done..]);
    Some((result, moves))
}
