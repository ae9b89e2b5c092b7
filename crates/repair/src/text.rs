//! Helpers for lines and indentation, shared by all languages.

use std::ops::Range;

use greenrot_core::model::Span;

use crate::edit::Edit;

const LINE_ENDS: [char; 2] = ['\n', '\r'];
const BLANKS: [char; 3] = [' ', '\t', '\x0c'];

/// How many lines above a position are searched to find the unit of indentation.
const NEARBY_LINES: usize = 100;

/// A source whose lines end in LF, CRLF or a lone CR.
#[derive(Debug, Clone, Copy)]
pub struct Text<'a>(pub &'a str);

impl<'a> Text<'a> {
    pub fn line_start(self, at: usize) -> usize {
        self.0[..at].rfind(LINE_ENDS).map_or(0, |end| end + 1)
    }

    /// Where the line's own text ends, before its line end.
    pub fn line_end(self, at: usize) -> usize {
        self.0[at..].find(LINE_ENDS).map_or(self.0.len(), |end| at + end)
    }

    /// The start of the next line, or the end of the text.
    pub fn next_line(self, at: usize) -> usize {
        let end = self.line_end(at);
        (end + if self.0[end..].starts_with("\r\n") { 2 } else { 1 }).min(self.0.len())
    }

    /// The start of the line above.
    pub fn previous_line(self, at: usize) -> Option<usize> {
        let above = &self.0[..self.line_start(at)];
        let line = above.strip_suffix("\r\n").or(above.strip_suffix(LINE_ENDS))?;
        Some(self.line_start(line.len()))
    }

    pub fn line(self, at: usize) -> &'a str {
        &self.0[self.line_start(at)..self.line_end(at)]
    }

    /// The whole lines that a range touches, with the last one's line end.
    pub fn lines(self, range: Range<usize>) -> Range<usize> {
        self.line_start(range.start)..self.next_line(range.end)
    }

    /// The lines to delete for a range. If blank lines surround them, the one below is included.
    pub fn lines_to_drop(self, range: Range<usize>) -> Range<usize> {
        let lines = self.lines(range);
        let is_blank = |at: usize| self.line(at).trim().is_empty();
        let is_paragraph =
            is_blank(lines.end) && self.previous_line(lines.start).is_none_or(is_blank);
        lines.start..if is_paragraph { self.next_line(lines.end) } else { lines.end }
    }

    /// The line ending (LF, CRLF or CR) of this line, or else of the last line that has one.
    pub fn line_end_near(self, at: usize) -> &'static str {
        let end = self.0[at..].find(LINE_ENDS).map(|end| at + end);
        match end.or_else(|| self.0.rfind(LINE_ENDS)).map(|end| self.0.split_at(end)) {
            Some((_, rest)) if rest.starts_with("\r\n") => "\r\n",
            Some((_, rest)) if rest.starts_with('\r') => "\r",
            Some((before, _)) if before.ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    /// The indentation of the line that holds this position.
    pub fn indent(self, at: usize) -> &'a str {
        let line = self.line(at);
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    pub fn starts_line(self, at: usize) -> bool {
        self.line_start(at) + self.indent(at).len() == at
    }

    /// The start of the comment lines directly above this position's line, or else the position.
    pub fn top_of_comments(self, at: usize, comments: &[Span]) -> usize {
        let mut top = at;
        for comment in comments[..comments.partition_point(|it| it.range().start < at)].iter().rev()
        {
            let comment = comment.range();
            if !self.starts_line(comment.start)
                || self.next_line(comment.end) != self.line_start(top)
                || !self.0[comment.end..self.line_end(comment.end)].trim().is_empty()
            {
                break;
            }
            top = comment.start;
        }
        top
    }

    pub fn on_one_line(self, range: Range<usize>) -> bool {
        !self.0[range].contains(LINE_ENDS)
    }

    /// Guesses one level of indentation from the nearest less indented line above, or else from the
    /// file's first indented line.
    pub fn indent_unit(self, at: usize) -> &'a str {
        let own = self.indent(at);
        let above = std::iter::successors(self.previous_line(at), |at| self.previous_line(*at));
        let mut outer = above.take(NEARBY_LINES).filter(|at| !self.line(*at).trim().is_empty());
        let unit = outer.find_map(|at| own.strip_prefix(self.indent(at)).filter(|it| it.len() > 1));
        let first = || {
            let lines = self.0.split(LINE_ENDS).filter(|line| !line.trim().is_empty());
            lines.map(|line| Text(line).indent(0)).find(|it| it.len() > 1 && own.starts_with(it))
        };
        if own.ends_with('\t') { "\t" } else { unit.or_else(first).unwrap_or("    ") }
    }

    /// Inserts lines, with this indentation, above the line that holds `at`.
    pub fn insert_above(self, at: usize, indent: &str, lines: &str) -> Edit {
        let lines: String = lines.lines().map(|line| indented(indent, line) + "\n").collect();
        Edit::insert(self.line_start(at), lines)
    }

    /// Inserts lines below the line that holds `at`, without adding a final newline to the file.
    pub fn insert_below(self, at: usize, indent: &str, lines: &str) -> Edit {
        let lines = lines.lines().map(|line| format!("\n{}", indented(indent, line)));
        Edit::insert(self.line_end(at), lines.collect::<String>())
    }

    /// Changes the indentation `from` to `to` on each line that starts in the range. Lines that
    /// start inside one of the `literals` are data, and stay as they are.
    pub fn reindent(
        self,
        range: Range<usize>,
        (from, to): (&str, &str),
        literals: &[Range<usize>],
    ) -> Vec<Edit> {
        let next = |at: &usize| Some(self.next_line(*at)).filter(|next| next > at);
        let starts = std::iter::successors(Some(self.line_start(range.start)), next);
        let shared = from.bytes().zip(to.bytes()).take_while(|(old, new)| old == new).count();
        (starts.take_while(|start| *start < range.end))
            .filter(|start| *start >= range.start && from != to)
            .filter(|start| !literals.iter().any(|it| it.start < *start && *start < it.end))
            .filter(|start| self.0[*start..].starts_with(from))
            .filter(|start| !self.line(*start).trim().is_empty())
            .map(|start| Edit::replace(start + shared..start + from.len(), &to[shared..]))
            .collect()
    }

    /// A copy of a range as `reindent` would leave it.
    pub fn reindented(
        self,
        range: Range<usize>,
        change: (&str, &str),
        literals: &[Range<usize>],
    ) -> String {
        let mut copy = self.0[range.clone()].to_owned();
        for edit in self.reindent(range.clone(), change, literals).iter().rev() {
            let (start, end) = (edit.range.start - range.start, edit.range.end - range.start);
            copy.replace_range(start.min(copy.len())..end.min(copy.len()), &edit.new);
        }
        copy
    }
}

fn indented(indent: &str, line: &str) -> String {
    if line.is_empty() { String::new() } else { format!("{indent}{line}") }
}

/// Whether the code is one of the forms, with `operand` in place of their `X`.
pub fn is_one_of(code: &str, forms: &[&str], operand: &str) -> bool {
    forms.iter().any(|form| form.replace('X', operand) == code)
}

/// Joins code into one line, to be quoted in a message.
pub fn one_line(code: &str) -> String {
    let lines = code.split(LINE_ENDS).map(|line| line.trim().trim_end_matches('\\').trim_end());
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests;
