//! Builds a model and a trace from a sketch of test code, with one step on each line.
//!
//! The first character of a line says who ran it: `+` the first test, `2` the second test, `*` both
//! and `-` neither. `!` is an assertion that failed in the first test. Indentation gives the blocks.

use std::iter::Peekable;
use std::vec::IntoIter;

use itertools::Itertools;

use crate::model::{
    Arm, Assertion, Block, Catches, Exit, File, Flaw, Function, FunctionId, Handler, LineIndex,
    Loss, LostTest, Model, Obstacle, Span, Step, StepKind,
};
use crate::trace::record::Outcome;
use crate::trace::{Failure, Test, Trace};
use crate::verdict::finding::Finding;
use crate::verdict::{certain_trace, judge};

/// The point of a line is its position, counted from 0.
#[derive(Clone, Copy)]
struct Line<'a> {
    point: u32,
    mark: char,
    depth: usize,
    words: (&'a str, &'a str),
    span: Span,
}

struct Builder<'a> {
    lines: Peekable<IntoIter<Line<'a>>>,
    file: File,
}

/// Each finding as "error empty-loop at 2, sites 3 4", with lines counted from 1.
pub fn findings(sketch: &str) -> Vec<String> {
    judged(sketch, |lines, model| trace_of(lines, &model.files[0]))
}

/// The same for `lint`, which has no use for the marks.
pub fn findings_without_a_run(sketch: &str) -> Vec<String> {
    judged(sketch, |_, model| certain_trace(model, [String::new()].into()))
}

fn judged(sketch: &str, trace_of: impl Fn(&[Line], &Model) -> Trace) -> Vec<String> {
    let text = sketch.trim().lines().map(str::trim_start).join("\n");
    let index = LineIndex::new(&text);
    let line = |(point, line): (u32, &str)| {
        let code = text[index.start_of(point + 1) as usize + 1..][..line.len() - 1].trim_start();
        let (depth, start) = (line.len() - code.len(), index.start_of(point + 1) as usize);
        let words = code.split_once(' ').unwrap_or((code, ""));
        let (mark, span) =
            (line.chars().next().unwrap(), Span::new(start + depth, start + line.len()));
        Line { point, mark, depth, words, span }
    };
    let lines = (0..).zip(text.lines()).map(line).collect_vec();
    let file = File { text: text.clone(), points: lines.len() as u32, ..File::default() };
    let mut builder = Builder { lines: lines.clone().into_iter().peekable(), file };
    while let Some(head) = builder.lines.next() {
        builder.function(head, None);
    }
    let model = Model { files: vec![builder.file] };
    let trace = trace_of(&lines, &model);
    let describe = |finding: &Finding| {
        let sites = finding.sites.iter().map(|site| index.line(site.span.start)).join(" ");
        let (level, reason, at) =
            (finding.level, finding.reason, index.line(finding.at.span.start));
        format!("{level} {reason} at {at}, sites {sites}").trim_end_matches(", sites ").to_owned()
    };
    judge(&model, &trace).findings.iter().map(describe).collect()
}

fn trace_of(lines: &[Line], file: &File) -> Trace {
    let places = |marks: &str| {
        let marked = lines.iter().filter(|line| marks.contains(line.mark));
        marked.map(|line| (0, line.point)).collect_vec()
    };
    let test = |(id, marks, failures): (&str, &str, &str)| {
        let hits = places(marks);
        let ran = |it: &Function| it.test && hits.contains(&(0, it.body.entry.unwrap()));
        let index = file.functions.iter().position(ran)? as u32;
        let failure = |at| Failure { at, other_thread: false, message: String::new() };
        Some(Test {
            id: id.to_owned(),
            outcomes: [(Outcome::Passed, 1)].into(),
            bodies: vec![FunctionId { file: 0, index }],
            failures: places(failures).into_iter().map(failure).collect(),
            hits,
            ..Test::default()
        })
    };
    let tests =
        [("first", "+*!", "!"), ("second", "2*", "")].into_iter().filter_map(test).collect();
    Trace { tests, watched: [(0, Default::default())].into(), ..Trace::default() }
}

impl Builder<'_> {
    fn function(&mut self, head: Line, parent: Option<u32>) -> u32 {
        let index = self.file.functions.len() as u32;
        self.file.functions.push(Function::default());
        let body = Block { entry: Some(head.point), ..self.block(head, index) };
        let end = self.lines.peek().map_or(self.file.text.len() as u32, |next| next.span.start);
        let ((kind, name), name_span) = (head.words, head.span);
        let (name, span, test) = (name.to_owned(), Span { end, ..name_span }, kind == "test");
        if kind == "lost" {
            let loss = Loss::NotCollected { why: String::new(), obstacle: Obstacle::Other };
            self.file.lost_tests.push(LostTest {
                name: name.clone(),
                name_span,
                functions: vec![index],
                loss,
                doubtful: false,
            });
        }
        self.file.functions[index as usize] =
            Function { name, name_span, span, parent, test, body, ..Function::default() };
        index
    }

    fn block(&mut self, head: Line, function: u32) -> Block {
        let mut steps = Vec::new();
        while let Some(line) = self.lines.next_if(|line| line.depth > head.depth) {
            let point = (line.words.0 != "callback").then_some(line.point);
            steps.push(Step { span: line.span, point, kind: self.kind(line, function) });
        }
        Block { entry: steps.first().and_then(|step| step.point), steps }
    }

    fn kind(&mut self, line: Line, function: u32) -> StepKind {
        let assertion = |flaw| StepKind::Assertion(Assertion::with_flaw(flaw));
        match line.words {
            ("plain", _) => StepKind::Plain,
            ("fail", _) => StepKind::Fail,
            ("return", _) => StepKind::Exit(Exit::Return),
            ("assert", "") => assertion(None),
            ("assert", "false") => assertion(Some(Flaw::ConstantFalse)),
            ("assert", flaw) => assertion(serde_json::from_value(flaw.into()).unwrap()),
            ("callback", _) => StepKind::Define(self.function(line, Some(function))),
            ("call", name) => {
                let index =
                    self.file.functions.iter().position(|it| it.name == name).unwrap() as u32;
                StepKind::Call { targets: vec![FunctionId { file: 0, index }] }
            }
            ("loop", how) => StepKind::Loop {
                never_empty: how == "never-empty",
                body: self.block(line, function),
                otherwise: None,
                waits: how == "waits",
                optional: false,
            },
            ("if", on) => {
                let (mut arms, mut next) = (Vec::new(), Some(line));
                while let Some(head) = next {
                    let block = self.block(head, function);
                    arms.push(Arm { span: head.span, environment: on == "environment", block });
                    next = self.lines.next_if(|it| it.words.0 == "else");
                }
                StepKind::Choice { arms }
            }
            ("try", _) => {
                let (body, head) = (self.block(line, function), self.lines.next().unwrap());
                let catches = match head.words {
                    ("catch", "everything" | "and ignore") => Catches::Everything,
                    ("catch", "failure") => Catches::FailureByName,
                    _ => Catches::Other,
                };
                let handlers = vec![Handler {
                    span: head.span,
                    catches,
                    ignores: head.words.1 == "and ignore",
                    block: self.block(head, function),
                }];
                StepKind::Try { body, handlers, otherwise: None, finally: None }
            }
            other => panic!("{other:?} is no step"),
        }
    }
}
