//! The text that goes into a file to watch its points.
//!
//! No line moves, and a probe goes at the end of the token before its statement, so a statement
//! that starts its line keeps its columns too.

use greenrot_core::model::Point;
use serde::Serialize;

use crate::tree::{Kind, Node, Tree};

/// What the probe is asked about a value. `probe/looks.cjs` answers under the same names.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    Truth,
    Predicate,
    Items,
    Matcher,
    Result,
    Collection,
    Settles,
    SettlesOutsideVitest,
    Raises,
    Failure,
    Fail,
}

pub struct Probes<'a> {
    tree: &'a Tree,
    /// Each text with its offset and the function that it is for. Their order breaks ties.
    insertions: Vec<(usize, String, u32)>,
    /// The function that is being lowered, and how deep it is in others.
    pub within: (u32, usize),
}

impl<'a> Probes<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, insertions: Vec::new(), within: (0, 0) }
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.insertions.push((at, text.into(), self.within.0));
    }

    pub fn before(&mut self, node: Node, text: impl Into<String>) {
        self.insert(self.tree.end_of_token_before(node.start()), text);
    }

    /// ts-jest and ts-node check the types of what they are given.
    fn any(&self) -> &'static str {
        if self.tree.is_typed { ":any" } else { "" }
    }

    fn global(&self) -> &'static str {
        if self.tree.is_typed { "(globalThis as any).__greenrot" } else { "globalThis.__greenrot" }
    }

    fn recorder(&self) -> String {
        format!("__greenrot{}", self.within.1)
    }

    pub fn hit(&self, point: Point) -> String {
        format!("{}({point})", self.recorder())
    }

    /// The start of a call that looks at its last argument, and returns it.
    pub fn look(&self, point: Point, question: Question) -> String {
        format!(" {}({point},{},", self.recorder(), serde_json::json!(question))
    }

    /// Declares the function's recorder, which knows the test case. A function that runs from its
    /// text, or from a cache in a plain run, gets one that does nothing.
    pub fn entry(&self, key: &str, index: u32, shares_the_case: bool) -> String {
        let (any, global) = (self.any(), self.global());
        let (idle, outer) = (
            format!("(_p{any},_q{any},v{any})=>v"),
            format!("__greenrot{}", self.within.1.saturating_sub(1)),
        );
        let value = match shares_the_case {
            true => format!("typeof {outer}==\"function\"?{outer}:{idle}"),
            false => format!("{global}?{global}.enter(\"{key}\",{index}):{idle}"),
        };
        format!(";const {}{any}={value};", self.recorder())
    }

    /// What follows a statement that `try{` was put before, to see an assertion fail.
    pub fn catch(&self, point: Point, question: Question) -> String {
        format!("}}catch(__error){{throw{}__error)}}", self.look(point, question))
    }

    /// Opens a block in which `expect` looks at its subject, which moves no column. `}}` closes it.
    pub fn shadow(&self, name: &str, point: Point, question: Question) -> String {
        format!(
            "{{const __expect{}={}{name},true);{{const {name}=__expect;",
            self.any(),
            self.look(point, question)
        )
    }

    /// Where an arrow's expression starts, with the parentheses and casts around it.
    pub fn after_arrow(&self, function: Node) -> usize {
        let (from, text) = (
            function.children().find(|it| it.is(Kind::Parameters)).map_or(0, Node::end),
            &self.tree.text,
        );
        let arrows =
            text[from..function.body().start()].rmatch_indices("=>").map(|(at, _)| from + at + 2);
        arrows
            .into_iter()
            .find(|it| self.tree.end_of_token_before(*it) == *it)
            .unwrap_or(function.body().start())
    }

    /// The functions whose probes would move an inline snapshot, which runners find by its column.
    pub fn in_the_way(&self) -> Vec<u32> {
        let text = &self.tree.text;
        let snapshots: Vec<_> = text.match_indices("InlineSnapshot").map(|(at, _)| at).collect();
        let moves_one = |at: usize| {
            snapshots
                .get(snapshots.partition_point(|it| *it < at))
                .is_some_and(|it| !text[at..*it].contains(['\n', '\r']))
        };
        self.insertions.iter().filter(|it| moves_one(it.0)).map(|it| it.2).collect()
    }

    pub fn apply(mut self, key: &str) -> String {
        self.insertions.sort_by_key(|it| it.0);
        let (text, mut out, mut copied) = (&self.tree.text, String::new(), 0);
        for (at, probe, _) in &self.insertions {
            out.extend([&text[copied..*at], probe]);
            copied = *at;
        }
        let global = self.global();
        format!("{out}{}\n;{global}&&{global}.load(\"{key}\",globalThis);\n", &text[copied..])
    }
}
