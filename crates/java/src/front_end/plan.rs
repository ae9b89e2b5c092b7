//! Tells the agent which classes are test code, and how to find each point in their bytecode.
//!
//! The agent's package `greenrot.agent.plan` reads these fields in the same order.

use std::path::Path;

use greenrot_core::model::{File, Point};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 4;

pub const FUNCTION: &str = "<function>";
pub const ASSERT: &str = "<assert>";
pub const RETURN: &str = "<return>";
pub const THROW: &str = "<throw>";
pub const CATCH: &str = "<catch>";
pub const LAMBDA: &str = "<lambda>";
pub const REFERENCE: &str = "<reference>";
pub const STATIC_INITIALIZER: &str = "<clinit>";
pub const INSTANCE_INITIALIZER: &str = "<fields>";

/// The first and the last line.
pub type Lines = (u32, u32);

/// A function as the agent needs it. It has the same index as in the model.
#[derive(Debug, Default, Clone)]
pub struct Unit {
    pub name: String,
    /// The binary name of its class, or "" where only the compiler knows that.
    pub owner: String,
    pub parameters: u32,
    pub lines: Lines,
    /// The points of the function, and of the functions nested in it.
    pub points: std::ops::Range<Point>,
    /// In the order of evaluation.
    pub anchors: Vec<Anchor>,
    /// Statements that have no anchor. Any code on their lines shows that they began.
    pub marks: Vec<(Point, Lines)>,
    /// The agent looks at an exception that leaves the function, for the suspicion with this point.
    pub escape: Option<Point>,
}

/// A landmark that can be found both in the source and in bytecode, usually a call by its name.
#[derive(Debug, Default, Clone)]
pub struct Anchor {
    pub name: String,
    /// The lines of the whole statement, since compilers differ on the line of a call.
    pub lines: Lines,
    pub absence: Absence,
    /// The number of the enclosing `finally`, or 0. A `finally` is compiled once for each exit.
    pub finally: u32,
    /// Whether operands pass through hidden variables, so the stack does not show where they begin.
    pub spills: bool,
    /// Whether the agent must report which method the call resolves to.
    pub wants_target: bool,
    /// The agent is to report the static type of each of its arguments.
    pub wants_operands: bool,
    /// The agent looks at the call's result, or at what is caught, for the suspicion with this point.
    pub look: Option<Point>,
    /// Hit when its evaluation begins.
    pub point: Option<Point>,
    /// Hit when its statement begins.
    pub statement: Option<Point>,
    /// Hit when its operands have been evaluated, just before the call itself.
    pub call: Option<Point>,
    /// The site that has failed if this instruction throws.
    pub site: Option<Point>,
    /// The lambda or method reference that the anchor creates.
    pub function: Option<u32>,
}

/// What it means if the bytecode lacks an anchor.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Absence {
    /// Nothing can be concluded, so the anchor's points are not watched.
    #[default]
    Unclear,
    /// The compiler dropped it: its points are watched, and never hit.
    Dropped,
    /// The class was compiled from another version of the source.
    Stale,
}

/// How the runner spells a test's id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IdStyle {
    Maven,
    Gradle,
    Console,
}

pub struct Header<'a> {
    pub root: &'a Path,
    pub traces: &'a Path,
    /// The folder in which the agent caches the classes that it has instrumented under this plan.
    pub woven: &'a Path,
    pub id_style: IdStyle,
    /// Whether the build tool compiles by content, so a class older than its source may be valid.
    pub ignores_file_times: bool,
    /// Resources that the agent must look for on the tests' class path.
    pub wanted: &'a [&'a str],
}

/// One file's part of the plan.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Part {
    /// The binary names of its top-level classes.
    pub classes: Vec<String>,
    /// The output of `encode_units`.
    #[serde(with = "serde_bytes")]
    pub units: Vec<u8>,
}

/// `modified` has the time at which each file last changed.
pub fn encode(header: &Header, files: &[File], modified: &[u64], parts: &[Part]) -> Vec<u8> {
    let mut index = Output::default();
    index.string(&header.root.to_string_lossy());
    index.string(&header.traces.to_string_lossy());
    index.string(&header.woven.to_string_lossy());
    index.number(header.id_style as u32);
    index.number(header.ignores_file_times);
    index.strings(header.wanted);
    index.number(files.len() as u64);
    let mut offset = 0;
    for ((file, modified), part) in files.iter().zip(modified).zip(parts) {
        index.string(&file.path);
        index.string(&file.hash);
        index.number(*modified);
        index.number(file.points);
        index.number(offset);
        index.number(part.units.len() as u64);
        index.strings(&part.classes);
        offset += part.units.len() as u64;
    }
    let mut plan = [FORMAT.to_be_bytes(), (index.0.len() as u32).to_be_bytes()].concat();
    plan.extend(index.0);
    parts.iter().for_each(|part| plan.extend_from_slice(&part.units));
    plan
}

pub fn encode_units<'a>(file: &File, units: &'a [Unit]) -> Vec<u8> {
    let mut names: Vec<&str> = Vec::new();
    let mut positions: FxHashMap<&str, u32> = FxHashMap::default();
    let mut position = |name: &'a str| {
        *positions.entry(name).or_insert_with(|| {
            names.push(name);
            names.len() as u32 - 1
        })
    };
    let mut body = Output::default();
    body.number(units.len() as u64);
    for (unit, function) in units.iter().zip(&file.functions) {
        let enclosing =
            std::iter::successors(Some(function), |it| Some(&file.functions[it.parent? as usize]));
        let outermost = enclosing.last().unwrap_or(function);
        for number in [
            position(&unit.name),
            position(&unit.owner),
            unit.parameters,
            unit.lines.0,
            unit.lines.1,
        ] {
            body.number(number);
        }
        body.optional(function.body.entry);
        body.optional(outermost.body.entry);
        body.optional(unit.escape);
        body.number(unit.points.start);
        body.number(unit.points.end);
        body.number(unit.anchors.len() as u64);
        for anchor in &unit.anchors {
            body.number(position(&anchor.name));
            body.anchor(anchor);
        }
        body.number(unit.marks.len() as u64);
        for (point, (first, last)) in &unit.marks {
            [point, first, last].into_iter().for_each(|number| body.number(*number));
        }
    }
    let mut all = Output::default();
    all.strings(&names);
    all.0.extend(body.0);
    all.0
}

/// Numbers in LEB128, and strings as a length and UTF-8.
#[derive(Default)]
struct Output(Vec<u8>);

impl Output {
    fn number(&mut self, number: impl Into<u64>) {
        let mut rest = number.into();
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }

    fn optional(&mut self, number: Option<u32>) {
        self.number(number.map_or(0, |number| number + 1));
    }

    fn string(&mut self, text: &str) {
        self.number(text.len() as u64);
        self.0.extend(text.as_bytes());
    }

    fn strings(&mut self, texts: &[impl AsRef<str>]) {
        self.number(texts.len() as u64);
        texts.iter().for_each(|text| self.string(text.as_ref()));
    }

    fn anchor(&mut self, anchor: &Anchor) {
        self.number(anchor.lines.0);
        self.number(anchor.lines.1 - anchor.lines.0);
        let flags = [anchor.finally > 0, anchor.spills, anchor.wants_target, anchor.wants_operands];
        let flags = (2..).zip(flags).map(|(bit, flag)| u32::from(flag) << bit).sum::<u32>();
        self.number(anchor.absence as u32 | flags | anchor.finally << 6);
        for number in
            [anchor.point, anchor.statement, anchor.call, anchor.site, anchor.look, anchor.function]
        {
            self.optional(number);
        }
    }
}
