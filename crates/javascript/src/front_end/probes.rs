//! The text that goes into a file to watch its points.
//!
//! No line moves, and a probe goes at the end of the token before its statement, so a statement
//! that starts its line keeps its columns too.

use greenrot_core::model::{Point, Span};
use greenrot_repair::Text;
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
    /// Each text with what it replaces and the function that it is for. Their order breaks ties.
    insertions: Vec<(std::ops::Range<usize>, String, u32)>,
    /// The function that is being lowered, and how deep it is in others.
    pub within: (u32, usize),
}

impl<'a> Probes<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, insertions: Vec::new(), within: (0, 0) }
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.insertions.push((at..at, text.into(), self.within.0));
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
    /// `quote` is the code that the failure's message should show.
    pub fn catch(&self, point: Point, question: Question, quote: Option<&str>) -> String {
        let quote = quote.map(|it| format!(",{}", serde_json::json!(it))).unwrap_or_default();
        format!("}}catch(__error){{throw{}__error{quote})}}", self.look(point, question))
    }

    /// Opens a block in which `expect` looks at its subject, which moves no column. `}}` closes it.
    pub fn shadow(&self, name: &str, point: Point, question: Question) -> String {
        let own_type = if self.tree.is_typed { format!(":typeof {name}") } else { String::new() };
        format!(
            "{{const __expect{own_type}={}{name},true);{{const {name}=__expect;",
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

    /// Runners find an inline snapshot by its line and column. Where a probe would move one, what
    /// precedes it goes to the line above. Returns the functions for which that cannot be done.
    pub fn keep_snapshots_in_place(&mut self) -> Vec<u32> {
        let (tree, mut in_the_way) = (self.tree, Vec::new());
        let mut owners: Vec<_> = self.insertions.iter().map(|it| (it.0.start, it.2)).collect();
        owners.sort_unstable();
        for name in
            tree.nodes().filter(|it| it.is(Kind::Word) && it.text().ends_with("InlineSnapshot"))
        {
            let line = Text(&tree.text).line_start(name.start());
            let before = &owners[owners.partition_point(|it| it.0 < line)
                ..owners.partition_point(|it| it.0 < name.start())];
            if !before.is_empty() && self.break_line_before(name, line).is_none() {
                in_the_way.extend(before.iter().map(|it| it.1));
            }
        }
        in_the_way
    }

    fn break_line_before(&mut self, name: Node, line: usize) -> Option<()> {
        let (tree, prefix) = (self.tree, &self.tree.text[line..name.start()]);
        let first = name.start() - prefix.trim_start().len();
        let gap = tree.end_of_token_before(first)..first;
        let (line_ends, token) = (
            tree.text[gap.clone()].matches('\n').count().checked_sub(1)?,
            tree.at(Span::new(first, first + 1)),
        );
        let is_in_a_comment =
            tree.comments.iter().any(|it| it.range().start < line && line < it.range().end);
        if prefix.contains("InlineSnapshot")
            || token.start() < first && token.quoted().is_some()
            || is_in_a_comment
        {
            return None;
        }
        let mut starting_here = token.and_ancestors().take_while(|it| it.start() == first);
        let is_a_statement = starting_here.any(|it| {
            it.is_statement()
                && it.parent().is_some_and(|it| matches!(it.kind(), Kind::Block | Kind::Program))
        });
        self.insertions.push((
            gap,
            format!("{}{} ", if is_a_statement { ";" } else { "" }, "\n".repeat(line_ends)),
            0,
        ));
        self.insert(name.start(), format!("\n{}", " ".repeat(prefix.encode_utf16().count())));
        Some(())
    }

    pub fn apply(mut self, key: &str) -> String {
        self.insertions.sort_by_key(|it| it.0.start);
        let (text, mut out, mut copied) = (&self.tree.text, String::new(), 0);
        for (at, probe, _) in &self.insertions {
            out.extend([&text[copied..at.start], probe]);
            copied = at.end;
        }
        // A `.ts` file without types may be run as JavaScript, so this line is valid in both languages.
        let global = if self.tree.is_typed {
            "globalThis.Object(globalThis).__greenrot"
        } else {
            self.global()
        };
        format!("{out}{}\n;{global}&&{global}.load(\"{key}\",globalThis);\n", &text[copied..])
    }
}
