//! Turns one file's tree into functions of the model and, in step with them, units of the plan.

mod attempts;
mod classes;
mod expressions;
mod statements;
mod suspicions;
mod switches;

use greenrot_core::model::{
    Block, Callback, Function, LineIndex, Point, Span, Step, StepKind, Suspicion,
};
use greenrot_jvm::parser::NodeExt;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tree_sitter::{Node, Tree};

use super::declarations::{is_class, is_compact};
use super::hierarchy::ClassId;
use super::plan::{Absence, Anchor, Lines, Unit};
use super::scope::{Context, Local, Scope};
use super::suspicions::operands::OpenCheck;

/// Methods that javac also calls implicitly, so the bytecode may have more calls than the source.
#[rustfmt::skip]
const IMPLIED_CALLS: [&str; 14] = [
    "valueOf", "append", "toString", "iterator", "hasNext", "next", "close", "hashCode", "equals", "ordinal",
    "getClass", "requireNonNull", "intValue", "booleanValue",
];

pub struct Lowered {
    pub functions: Vec<Function>,
    pub units: Vec<Unit>,
    pub points: u32,
    pub calls: Vec<OpenCall>,
    pub checks: Vec<OpenCheck>,
}

/// A call that may be to a helper. The bytecode shows its real target during the run.
#[derive(Debug, Serialize, Deserialize)]
pub struct OpenCall {
    pub point: Point,
    pub method: String,
    /// Whether the call is to `super` or a constructor, and so cannot reach an override.
    pub is_exact: bool,
}

pub fn lower(context: &Context, file: u32, source: &str, tree: &Tree) -> Lowered {
    let bodies = context.hierarchy.file(file).bodies as usize;
    let class = ClassId { file, index: 0 };
    let mut lowering = Lowering {
        scope: Scope { context, source, class, locals: Vec::new() },
        source,
        lines: LineIndex::new(source),
        frame: Frame::default(),
        callbacks: Vec::new(),
        demands: FxHashMap::default(),
        starts: FxHashMap::default(),
        done: Lowered {
            functions: vec![Function::default(); bodies],
            units: vec![Unit::default(); bodies],
            points: 0,
            calls: Vec::new(),
            checks: Vec::new(),
        },
    };
    let root = tree.root_node();
    if is_compact(root) {
        lowering.class(root, root, &mut Vec::new());
    } else {
        for class in root.parts().into_iter().filter(|part| is_class(*part)) {
            lowering.class(class, class.field("body").unwrap_or(class), &mut Vec::new());
        }
    }
    for (index, callback) in lowering.callbacks {
        lowering.done.functions[index as usize].callback = callback;
    }
    lowering.done
}

struct Lowering<'a> {
    scope: Scope<'a>,
    source: &'a str,
    lines: LineIndex<'a>,
    frame: Frame<'a>,
    /// The functions that are passed to a library which may catch their failures or not run them.
    callbacks: Vec<(u32, Callback)>,
    /// What an assertion asks of a lambda or method reference in its arguments, by that node's id.
    demands: FxHashMap<usize, suspicions::Demand>,
    /// The point of each statement that is expected to throw, by its node's id.
    starts: FxHashMap<usize, Point>,
    done: Lowered,
}

/// The function that is being lowered.
#[derive(Default)]
struct Frame<'a> {
    index: Option<u32>,
    anchors: Vec<Anchor>,
    marks: Vec<(Point, Lines)>,
    /// What a `break` or `continue` may leave, the innermost last.
    jumps: Vec<JumpTarget<'a>>,
    statement: Statement,
    /// The compiler may drop code from here on, as a condition may have been constant.
    droppable: bool,
    /// The number of the innermost enclosing `finally` (0 for none), and the count of them so far.
    finally: u32,
    finallies: u32,
    /// Whether the function is a test, and whether a `return` has been seen in it so far.
    is_test: bool,
    has_returned: bool,
    /// Set in code that runs only on the way to a failure, such as a message. It gets no sites.
    quiet: bool,
    expects_failure: bool,
    checks_exception: bool,
    may_check: bool,
    raised_failures: Vec<Span>,
    suspicions: Vec<Suspicion>,
    /// The agent looks at an exception that leaves the function, for the suspicion with this point.
    escape: Option<Point>,
    /// Set where the test catches exceptions, so that a report can say which call threw.
    is_attempted: bool,
}

/// The statement, or the head of a compound one, that is being lowered.
#[derive(Default, Clone, Copy)]
struct Statement {
    lines: Lines,
    /// The statement's point, until it is attached to an anchor that always runs.
    unplaced: Option<Point>,
    spills: bool,
}

#[derive(Clone, Copy)]
struct JumpTarget<'a> {
    label: Option<&'a str>,
    kind: JumpKind,
    /// Whether the model has a loop for it.
    is_modelled: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum JumpKind {
    Loop,
    Switch,
    Block,
}

/// The parts of a function that are known before its body is lowered.
struct Outline {
    index: u32,
    function: Function,
    unit: Unit,
    /// Whether the function gets an entry point even if it checks nothing.
    is_always_watched: bool,
}

impl<'a> Lowering<'a> {
    fn new_point(&mut self) -> Point {
        self.done.points += 1;
        self.done.points - 1
    }

    /// Reserves an index for a lambda, a method reference or an initializer.
    fn new_function(&mut self) -> u32 {
        self.done.functions.push(Function::default());
        self.done.units.push(Unit::default());
        self.done.functions.len() as u32 - 1
    }

    fn lines_of(&self, span: Span) -> Lines {
        (self.lines.line(span.start), self.lines.line(span.end.saturating_sub(1).max(span.start)))
    }

    /// Lowers a function's body, and returns whether the function is watched.
    fn function(&mut self, outline: Outline, body: impl FnOnce(&mut Self, &mut Vec<Step>)) -> bool {
        let Outline { index, function, unit, is_always_watched } = outline;
        let inner = Frame { index: Some(index), quiet: self.frame.quiet, ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, inner);
        let (locals, entry) = (self.scope.locals.len(), self.new_point());
        let mut block = Block::default();
        body(self, &mut block.steps);
        self.scope.locals.truncate(locals);
        let Frame {
            mut anchors,
            mut marks,
            expects_failure,
            checks_exception,
            may_check,
            raised_failures,
            suspicions,
            escape,
            ..
        } = std::mem::replace(&mut self.frame, outer);
        let has_sites = block.any(&matters) || !suspicions.is_empty();
        if !has_sites {
            // Without a site there is nothing to explain, and the statements need no probes.
            (block.steps, anchors, marks) = Default::default();
        }
        let is_watched = is_always_watched || has_sites || expects_failure || may_check;
        block.entry = is_watched.then_some(entry);
        let parent = self.frame.index;
        self.done.functions[index as usize] = Function {
            parent,
            expects_failure,
            checks_exception,
            may_check,
            raised_failures,
            suspicions,
            body: block,
            ..function
        };
        self.done.units[index as usize] =
            Unit { points: entry..self.done.points, anchors, marks, escape, ..unit };
        is_watched
    }

    /// Lowers a simple statement or a compound one's header, and returns the point of its start.
    fn head<T>(&mut self, span: Span, parts: impl FnOnce(&mut Self) -> T) -> (Option<Point>, T) {
        let (point, lines) = (self.new_point(), self.lines_of(span));
        let inner = Statement { lines, unplaced: Some(point), spills: false };
        let outer = std::mem::replace(&mut self.frame.statement, inner);
        let result = parts(self);
        let inner = std::mem::replace(&mut self.frame.statement, outer);
        if inner.unplaced.is_none() {
            return (Some(point), result);
        }
        let before = &self.source[self.lines.start_of(lines.0) as usize..span.start as usize];
        let after = &self.source[span.end as usize..self.lines.start_of(lines.1 + 1) as usize];
        let owns_its_lines = before.trim_start().is_empty() && !leaves_its_block(after);
        self.frame.marks.extend(owns_its_lines.then_some((point, lines)));
        (owns_its_lines.then_some(point), result)
    }

    /// Lowers expressions whose start needs no point of its own.
    fn tail(&mut self, span: Span, parts: impl FnOnce(&mut Self)) {
        self.head(span, |this| {
            this.frame.statement.unplaced = None;
            parts(this);
        });
    }

    /// Lowers a part of a statement that does not always run with it.
    fn sometimes<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> T {
        let unplaced = self.frame.statement.unplaced.take();
        let result = part(self);
        self.frame.statement.unplaced = unplaced;
        result
    }

    fn quietly(&mut self, part: impl FnOnce(&mut Self)) {
        let was_quiet = std::mem::replace(&mut self.frame.quiet, true);
        part(self);
        self.frame.quiet = was_quiet;
    }

    /// Adds an anchor that the compiler keeps unless it drops the code around it.
    fn anchor(&mut self, name: &str) -> &mut Anchor {
        let frame = &mut self.frame;
        let statement = frame.statement.unplaced.take_if(|_| !IMPLIED_CALLS.contains(&name));
        frame.anchors.push(Anchor {
            name: name.to_owned(),
            lines: frame.statement.lines,
            absence: if frame.droppable { Absence::Dropped } else { Absence::Stale },
            finally: frame.finally,
            spills: frame.statement.spills,
            statement,
            ..Anchor::default()
        });
        frame.anchors.last_mut().expect("it was just pushed")
    }

    /// Adds an anchor that a compiler may omit, so its absence does not mean a stale class.
    fn weak_anchor(&mut self, name: &str, point: Point) -> &mut Anchor {
        let anchor = self.anchor(name);
        (anchor.absence, anchor.point) = (Absence::Unclear, Some(point));
        anchor
    }

    /// Adds a step that is reached when the operands of the last anchor's call have been evaluated.
    fn note_call(&mut self, call: Node, span: Span, steps: &mut Vec<Step>) {
        if !self.frame.is_attempted || self.frame.quiet {
            return;
        }
        // Where the result is cast or indexed, that may be what throws.
        let uses = ["cast_expression", "array_access", "field_access", "binary_expression"];
        let span = call.parent().filter(|it| uses.contains(&it.kind())).map_or(span, NodeExt::span);
        let point = self.new_point();
        let anchor = self.frame.anchors.last_mut().expect("the call has its anchor");
        anchor.call = Some(point);
        steps.push(step(span, Some(point), StepKind::Plain));
    }

    fn declare(&mut self, name: &'a str, type_name: String) {
        self.scope.locals.push(Local { name, type_name, ..Local::default() });
    }

    /// The first token of a node: a keyword, or the start of an expression.
    fn keyword(&self, node: Node) -> Span {
        node.child(0).unwrap_or(node).span()
    }
}

/// Whether the rest of a line has code that can run even if the start of the line does not.
fn leaves_its_block(rest: &str) -> bool {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth < 0
    };
    rest.chars().any(closes) || rest.contains("case ") || rest.contains("default")
}

fn matters(step: &Step) -> bool {
    matches!(
        step.kind,
        StepKind::Assertion(_) | StepKind::Fail | StepKind::Call { .. } | StepKind::Define(_)
    )
}

fn step(span: Span, point: Option<Point>, kind: StepKind) -> Step {
    Step { span, point, kind }
}

/// From the start of one span to the end of another.
fn between(first: Span, last: Span) -> Span {
    Span { start: first.start, end: last.end }
}
