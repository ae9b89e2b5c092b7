//! The records that tell the probe what to do. Keep them in step with the probe's `plan.py`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use greenrot_core::model::names::last_name;
use greenrot_core::model::{File, LineIndex, Point, Span, content_hash};
use greenrot_core::trace::Subset;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::source::Source;

/// Enough bits to number the points of any one file.
const POINT_BITS: u32 = 24;

const FILE_BITS: u32 = 24;

/// A node of the syntax tree, and what to do there. A statement is named by its start offset.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor {
    /// Note a hit before the statement.
    Before(u32),
    /// Note a hit after the statement, as for a body that is only a docstring.
    After(u32),
    /// Note a hit before the expression.
    Expression(Span),
    /// Note the statement's failure.
    Guard(u32),
    /// Note the failure of a call in a lambda.
    Callee(Span),
    /// No place of its own: the probe hits the point when a `Look` finds an ordinary value.
    Sighting,
}

/// The probe looks at a value as it passes, and evaluates nothing a second time.
#[derive(Debug, Clone, Serialize)]
pub struct Look {
    /// The offset at which the statement starts.
    #[serde(skip)]
    pub statement: u32,
    /// The fields that lead from the statement's condition or value to the expression.
    pub path: Vec<&'static str>,
    pub question: Question,
    /// The name that the question is about, if it has one.
    pub name: String,
}

/// What the probe asks of a value. `looks.py` has a function for each.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    Truth,
    Predicate,
    Coroutine,
    Mock,
    MadeUp,
    PlainHolder,
    BuiltIn,
    Expected,
    Alike,
    Items,
    Result,
    Raised,
    Native,
    Nothing,
    Callable,
}

/// What the probe is to do in one file.
#[derive(Default)]
pub struct Edits {
    pub anchors: Vec<(Point, Anchor)>,
    pub looks: Vec<(Point, Look)>,
}

/// What the probe is told before any source has been read.
#[derive(Serialize)]
pub struct Outline<'a> {
    pub subset: Option<ChosenNames<'a>>,
    pub root: Cow<'a, str>,
    pub traces: Cow<'a, str>,
    /// The names of the project's Python files. They let the probe rule out most imports as test
    /// code without waiting for the index.
    pub names: BTreeSet<&'a str>,
    /// The ids of the tests that need not run, if the run has a selection.
    pub left_out: Option<&'a BTreeSet<String>>,
}

/// One file of test code in the index.
#[derive(Serialize)]
pub struct IndexEntry<'a> {
    hash: &'a str,
    /// The name under which the probe may cache the file's instrumented code.
    pub cache_key: String,
    checksum: u32,
    base: u64,
    /// Where the file's edits are among all the edits, in bytes.
    edits_start: usize,
    edits_size: usize,
}

#[derive(Serialize)]
struct Edit<'a> {
    kind: &'static str,
    point: Point,
    /// The line and column at which the node starts. For an expression, its end follows.
    at: Vec<u32>,
    #[serde(flatten)]
    look: Option<&'a Look>,
}

pub struct PlannedFile {
    pub path: String,
    hash: String,
    checksum: u32,
    pub holds_tests: bool,
    /// A list of `Edit`s in JSON.
    edits: String,
}

/// The edits are separate from the index, so a process parses only those of the files it loads.
#[derive(Default)]
pub struct Plan<'a> {
    pub index: BTreeMap<&'a str, IndexEntry<'a>>,
    pub edits: String,
}

impl PlannedFile {
    pub fn new(file: &File, source: &Source, Edits { anchors, looks }: &Edits) -> Self {
        let lines = LineIndex::new(&file.text);
        // CPython counts columns in bytes of UTF-8, whatever the file's coding.
        let position =
            |offset: &u32| [lines.line(*offset), offset - lines.start_of(lines.line(*offset))];
        let edits = anchors.iter().filter_map(|&(point, anchor)| {
            let (kind, offsets) = match anchor {
                Anchor::Before(start) => ("before", vec![start]),
                Anchor::After(start) => ("after", vec![start]),
                Anchor::Expression(span) => ("expression", vec![span.start, span.end]),
                Anchor::Guard(start) => ("guard", vec![start]),
                Anchor::Callee(span) => ("callee", vec![span.start, span.end]),
                Anchor::Sighting => return None,
            };
            Some(Edit { kind, point, at: offsets.iter().flat_map(position).collect(), look: None })
        });
        let looks = looks.iter().map(|(point, look)| Edit {
            kind: "look",
            point: *point,
            at: position(&look.statement).into(),
            look: Some(look),
        });
        let edits = serde_json::to_string(&edits.chain(looks).collect_vec())
            .expect("every key is a string");
        let Source { ref path, ref hash, checksum, holds_tests, .. } = *source;
        Self { path: path.clone(), hash: hash.clone(), checksum, holds_tests, edits }
    }
}

impl<'a> Plan<'a> {
    pub fn new(files: &'a [PlannedFile]) -> Self {
        let (mut plan, mut numbers) = (Self::default(), FxHashSet::default());
        for PlannedFile { path, hash, checksum, edits, .. } in files {
            // Deriving the base from the path keeps cached code valid when other files come and go.
            let mut number = xxh3_64(path.as_bytes()) >> (64 - FILE_BITS);
            while !numbers.insert(number) {
                number += 1;
            }
            let (base, checksum) = (number << POINT_BITS, *checksum);
            let cache_key = content_hash(format!("{hash} {base} {edits}").as_bytes());
            let (edits_start, edits_size) = (plan.edits.len(), edits.len());
            plan.index.insert(
                path,
                IndexEntry { hash, cache_key, checksum, base, edits_start, edits_size },
            );
            plan.edits += edits;
        }
        plan
    }
}

/// A subset of the tests, as the probe can tell them apart.
#[derive(Serialize)]
pub struct ChosenNames<'a> {
    files: &'a BTreeSet<String>,
    whole: &'a BTreeSet<String>,
    /// The plain names of each test's class, if it has one, and of its function.
    tests: BTreeSet<(&'a str, &'a str)>,
}

impl<'a> ChosenNames<'a> {
    pub fn of(subset: &'a Subset) -> Self {
        let tests = subset.tests.iter().map(|it| (&*it.class, last_name(&it.function)));
        Self { files: &subset.files, whole: &subset.whole, tests: tests.collect() }
    }
}
