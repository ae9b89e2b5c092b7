//! Converts between byte offsets and the protocol's positions, and compares texts by their lines.

use gen_lsp_types::{Position, Range, TextEdit};
use greenrot_core::model::{LineIndex, Span};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

/// Lines count from 0, and columns count UTF-16 code units, which every client supports.
pub struct Positions<'a> {
    text: &'a str,
    lines: LineIndex<'a>,
}

impl<'a> Positions<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, lines: LineIndex::new(text) }
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.lines.line(offset);
        let before = &self.text[self.lines.start_of(line) as usize..offset as usize];
        Position { line: line - 1, character: before.encode_utf16().count() as u32 }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// Only the first line of a long statement is marked.
    pub fn first_line(&self, span: Span) -> Range {
        let line = self.text[span.range()].split(['\r', '\n']).next().unwrap_or_default();
        self.range(Span { end: span.start + line.trim_end().len() as u32, ..span })
    }

    /// A position past the end of its line stands for that end.
    pub fn offset(&self, Position { line, character }: Position) -> u32 {
        let (line, mut left) = (line.saturating_add(1).min(u32::MAX - 1), character as usize);
        let fits = |it: &char| left.checked_sub(it.len_utf16()).map(|rest| left = rest).is_some();
        let before = self.lines.text_of(line).chars().take_while(fits);
        self.lines.start_of(line) + before.map(char::len_utf8).sum::<usize>() as u32
    }

    /// Each line, with its line ending.
    fn lines(&self) -> Vec<&'a str> {
        let start = |line| self.lines.start_of(line) as usize;
        (1..=self.lines.line(self.text.len() as u32))
            .map(|it| &self.text[start(it)..start(it + 1)])
            .collect()
    }

    fn differences(&self, new: &Positions) -> Vec<DiffOp> {
        capture_diff_slices(Algorithm::Myers, &self.lines(), &new.lines())
    }

    /// The lines, counted from 1, that are only in this text, and those that are only in the new one.
    pub fn changed_lines(&self, new: &Positions) -> (Vec<u32>, Vec<u32>) {
        let mut changes = self.differences(new);
        changes.retain(|it| it.tag() != DiffTag::Equal);
        let numbers = |side: fn(&DiffOp) -> std::ops::Range<usize>| {
            changes.iter().flat_map(side).map(|it| it as u32 + 1).collect()
        };
        (numbers(DiffOp::old_range), numbers(DiffOp::new_range))
    }

    /// The edits that turn this text into the new one.
    pub fn edits_to(&self, new: &Positions) -> Vec<TextEdit> {
        let span = |text: &Positions, lines: std::ops::Range<usize>| {
            let [start, end] =
                [lines.start, lines.end].map(|it| text.lines.start_of(it as u32 + 1));
            Span { start, end }
        };
        let changes = self.differences(new).into_iter().filter(|it| it.tag() != DiffTag::Equal);
        let edit = |change: DiffOp| TextEdit {
            range: self.range(span(self, change.old_range())),
            new_text: new.text[span(new, change.new_range()).range()].to_owned(),
        };
        changes.map(edit).collect()
    }

    /// Gives a function that says how many lines down a range has moved, if no line of it has changed.
    pub fn moves_to(&self, new: &Positions) -> impl Fn(Range) -> Option<i32> + use<> {
        let mut kept = self.differences(new);
        kept.retain(|it| it.tag() == DiffTag::Equal);
        move |Range { start, end }| {
            let holds_it = |it: &&DiffOp| {
                [start, end].iter().all(|at| it.old_range().contains(&(at.line as usize)))
            };
            kept.iter()
                .find(holds_it)
                .map(|it| it.new_range().start as i32 - it.old_range().start as i32)
        }
    }
}

#[cfg(test)]
mod tests {
    use gen_lsp_types::Position;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Positions;

    const TEXT: &str = "([aé😀 ]{0,3}(\n|\r\n|\r)){0,8}[aé😀]{0,2}";

    #[test]
    fn columns_count_utf_16_units() {
        let positions = Positions::of("a\r\né😀b");
        assert_eq!(positions.position(9), Position { line: 1, character: 3 });
        assert_eq!(positions.offset(Position { line: 1, character: 3 }), 9);
        assert_eq!(positions.offset(Position { line: 0, character: 99 }), 1);
        assert_eq!(positions.offset(Position { line: u32::MAX, character: 0 }), 10);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(20), ..Config::default() })]

        #[test]
        fn the_edits_turn_the_old_text_into_the_new(old in TEXT, new in TEXT) {
            let (positions, mut text) = (Positions::of(&old), old.clone());
            for edit in positions.edits_to(&Positions::of(&new)).into_iter().rev() {
                let ends = [edit.range.start, edit.range.end];
                let [start, end] = ends.map(|it| positions.offset(it) as usize);
                text.replace_range(start..end, &edit.new_text);
            }
            prop_assert_eq!(text, new);
        }
    }
}
