//! What the probe is to do to each file. `plan.py` and `instrument.py` read this.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::source::Source;
use crate::model::{File, LineIndex, Point, Span, content_hash};

/// More than the points of any file.
const POINT_BITS: u32 = 24;
const FILE_BITS: u32 = 24;

/// A node of the syntax tree, and what to do there. A statement goes by the offset of its start.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor {
    /// Note a hit before the statement.
    Before(u32),
    /// Note a hit after the statement: for a body that is only a docstring.
    After(u32),
    /// Note a hit before the expression.
    Expression(Span),
    /// Note the statement's failure.
    Guard(u32),
    /// Note the failure of a call in a lambda.
    Callee(Span),
}

pub struct PlannedFile {
    pub path: String,
    hash: String,
    checksum: u32,
    pub holds_tests: bool,
    edits: String,
}

/// The two files that the probe reads, and the names under which it may cache code.
pub struct Plan {
    pub index: String,
    pub edits: String,
    pub cache_keys: FxHashSet<String>,
}

impl PlannedFile {
    pub fn new(file: &File, source: &Source, anchors: &[(Point, Anchor)]) -> Self {
        let lines = LineIndex::new(&file.text);
        // CPython counts columns in bytes of UTF-8, whatever the file's coding.
        let position = |offset: u32| {
            let line = lines.line(offset);
            format!("{line} {}", offset - lines.start_of(line))
        };
        let range = |span: Span| format!("{} {}", position(span.start), position(span.end));
        let mut edits = String::new();
        for (point, anchor) in anchors {
            let (letter, node) = match *anchor {
                Anchor::Before(start) => ('B', position(start)),
                Anchor::After(start) => ('A', position(start)),
                Anchor::Expression(span) => ('E', range(span)),
                Anchor::Guard(start) => ('G', position(start)),
                Anchor::Callee(span) => ('C', range(span)),
            };
            writeln!(edits, "{letter} {point} {node}").ok();
        }
        let Source { path, hash, checksum, holds_tests, .. } = source;
        Self {
            path: path.clone(),
            hash: hash.clone(),
            checksum: *checksum,
            holds_tests: *holds_tests,
            edits,
        }
    }
}

impl Plan {
    pub fn new(files: &[PlannedFile]) -> Self {
        let mut index = String::new();
        let (mut edits, mut cache_keys, mut numbers) =
            (String::new(), FxHashSet::default(), FxHashSet::default());
        for file in files {
            // A base that comes from the path keeps cached code valid while other files come and go.
            let mut number = xxh3_64(file.path.as_bytes()) >> (64 - FILE_BITS);
            while !numbers.insert(number) {
                number += 1;
            }
            let base = number << POINT_BITS;
            let PlannedFile { path, hash, checksum, .. } = file;
            let key = content_hash(format!("{hash} {base} {}", file.edits).as_bytes());
            let (start, size) = (edits.len(), file.edits.len());
            write!(index, "{path}\0{hash}\0{key}\0{checksum}\0{base}\0{start}\0{size}\0").ok();
            edits += &file.edits;
            cache_keys.insert(key);
        }
        Self { index, edits, cache_keys }
    }
}
