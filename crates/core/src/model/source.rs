//! Positions in source text.

use serde::{Deserialize, Serialize};

/// A range of bytes in a file's text.
#[derive(
    Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether one of some spans, which are in order and do not overlap, holds the offset.
    pub fn any_holds(spans: &[Span], offset: usize) -> bool {
        spans
            .get(spans.partition_point(|it| it.range().end <= offset))
            .is_some_and(|it| it.range().start <= offset)
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

impl From<(u32, u32)> for Span {
    fn from((start, end): (u32, u32)) -> Self {
        Self { start, end }
    }
}

impl From<Span> for (u32, u32) {
    fn from(span: Span) -> Self {
        (span.start, span.end)
    }
}

/// Turns offsets into lines, which count from 1 and end in LF, CRLF or a lone CR.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<u32>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
            .map(|at| at as u32 + 1);
        Self { text, starts: [0].into_iter().chain(ends).collect() }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    /// The offset at which a line starts, or the end of the text if there is no such line.
    pub fn start_of(&self, line: u32) -> u32 {
        let start = self.starts.get(line.saturating_sub(1) as usize);
        start.copied().unwrap_or(self.text.len() as u32)
    }

    /// A line without its line end.
    pub fn text_of(&self, line: u32) -> &'a str {
        let (start, end) = (self.start_of(line), self.start_of(line + 1));
        self.text[start as usize..end as usize].trim_end_matches(['\r', '\n'])
    }

    /// The column in characters, counted from 1.
    pub fn column(&self, offset: u32) -> u32 {
        let start = self.start_of(self.line(offset));
        self.text[start as usize..offset as usize].chars().count() as u32 + 1
    }
}

/// Tells one version of a file from another.
pub fn content_hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

#[cfg(test)]
mod tests {
    use super::LineIndex;

    #[test]
    fn every_kind_of_line_end_starts_one_line() {
        let lines = LineIndex::new("a\r\nb\rc\né=d");
        let texts: Vec<_> = (1..=4).map(|line| lines.text_of(line)).collect();
        assert_eq!(texts, ["a", "b", "c", "é=d"]);
        assert_eq!((lines.line(10), lines.column(10)), (4, 3));
    }
}
