//! Works out which code an `allow` comment applies to.

use greenrot_core::model::{File, Function, LineIndex, Span};

pub struct Scope {
    comment: Span,
    /// The comment's own line if that has code, or else the next line with code.
    line: Span,
    /// The functions and classes whose heads are on that line.
    definitions: Vec<Span>,
    /// The names of the functions that hold the comment, or end just before it.
    holders: Vec<Span>,
}

impl Scope {
    pub fn of(file: &File, lines: &LineIndex, comment: Span) -> Self {
        let own = lines.line(comment.start);
        let before = next_code(file, lines.start_of(own));
        let number = if before < comment.start { own } else { lines.line(before) };
        let line = Span { start: lines.start_of(number), end: lines.start_of(number + 1) };
        let heads = file.functions.iter().filter(|it| overlap(head(file, it), line));
        let classes = file.classes.iter().map(|class| class.span);
        let classes = classes.filter(|class| lines.line(class.start) == number);
        let own_line = Span { start: lines.start_of(own), end: comment.end };
        let holders = file.functions.iter().filter(|it| overlap(it.span, own_line));
        Self {
            comment,
            line,
            definitions: heads.map(|function| function.span).chain(classes).collect(),
            holders: holders.map(|function| function.name_span).collect(),
        }
    }

    pub fn covers(&self, file: &File, span: Span) -> bool {
        // When a formatter wraps a long line, its comment ends up after the closing brackets.
        let between = file.text.get(span.end as usize..self.comment.start as usize);
        let closes = |c: char| c.is_whitespace() || ")],:;{".contains(c);
        let trails =
            self.line.contains(self.comment) && between.is_some_and(|it| it.chars().all(closes));
        overlap(span, self.line) || trails || self.defines(span)
    }

    /// Whether the comment is anywhere in the function whose name has this span.
    pub fn is_inside(&self, name: Span) -> bool {
        self.holders.contains(&name)
    }

    /// Whether the comment is on the head of a function or class that holds the span.
    pub fn defines(&self, span: Span) -> bool {
        self.definitions.iter().any(|definition| definition.contains(span))
    }

    /// Whether the comment applies to anything in this function.
    pub fn touches(&self, function: &Function) -> bool {
        overlap(function.span, self.line) || self.defines(function.span)
    }
}

fn overlap(one: Span, other: Span) -> bool {
    one.start < other.end && other.start < one.end
}

/// The first offset from here on that is neither space nor comment.
fn next_code(file: &File, mut offset: u32) -> u32 {
    loop {
        let rest = &file.text[offset as usize..];
        offset += (rest.len() - rest.trim_start().len()) as u32;
        let next = file.comments.partition_point(|comment| comment.end <= offset);
        match file.comments.get(next) {
            Some(comment) if comment.start <= offset && offset < comment.end => {
                offset = comment.end
            }
            _ => return offset,
        }
    }
}

/// From a function's first decorator to the end of its parameters.
fn head(file: &File, function: &Function) -> Span {
    let after_name = &file.text[function.name_span.end as usize..];
    let mut depth = 0;
    let parameters = after_name.starts_with('(').then(|| {
        after_name.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        })
    });
    let end = function.name_span.end + parameters.flatten().map_or(0, |at| at as u32 + 1);
    Span { start: function.span.start, end: end.min(function.span.end) }
}
