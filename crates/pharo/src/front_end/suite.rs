//! Builds the model from the test sources, and plans how the driver treats each method.

use std::cell::LazyCell;
use std::ops::Range;

use greenrot_core::model::{
    Class, File, Function, FunctionId, Helpers, LineIndex, Loss, LostTest, Model, Point, Role,
    Span, Step, StepKind,
};
use rayon::prelude::*;

use super::cases::same_in_all_cases;
use super::classes::Classes;
use super::inspected::Inspected;
use super::lower::lower;
use super::meaning::{Context, Meanings};
use super::probes::Probes;
use super::sources::Source;
use super::suspicions;
use crate::ast::tonel::{Method, Outline};
use crate::ast::{Body, Expr, parse_body};
use crate::{NAME, sunit};

const READS_ITS_CONTEXT: &str =
    "the method uses `thisContext` or `pointersTo`, so probes could change what it does";
const IS_INSPECTED: &str = "a test looks into this method, so probes could change its outcome";

pub struct Suite {
    /// A file's first functions are its methods, in their order.
    pub model: Model,
    /// The plans, indexed by file and then by method.
    pub plans: Vec<Vec<Plan>>,
}

pub struct Plan {
    pub points: Range<Point>,
    pub treatment: Treatment,
}

pub enum Treatment {
    /// The method needs no probes, so the driver only compares it with the image's version.
    Compare,
    Instrument(Probes),
    /// The method is left unwatched, for this reason.
    Leave(String),
}

struct Reader<'a> {
    sources: &'a [Source],
    classes: &'a Classes<'a>,
    configured: &'a [String],
    /// Each method's body or syntax error, indexed by file and then by method.
    bodies: Vec<Vec<Result<Body, String>>>,
    inspected: Inspected,
}

impl Suite {
    pub fn read<'a>(
        sources: &'a [Source],
        classes: &'a Classes<'a>,
        configured: &'a [String],
    ) -> Self {
        let bodies: Vec<_> = sources.par_iter().map(parse_bodies).collect();
        let inspected = Inspected::by(sources, &bodies);
        let reader = Reader { sources, classes, configured, bodies, inspected };
        // Only calls to helpers get probes, and it takes a model to know the helpers.
        let helpers = Helpers::of(&reader.pass(None).model);
        reader.pass(Some(&helpers))
    }
}

impl<'a> Reader<'a> {
    fn pass(&'a self, helpers: Option<&'a Helpers>) -> Suite {
        let positions = (0..self.sources.len() as u32).into_par_iter();
        let (files, plans) = positions.map(|position| self.file(position, helpers)).unzip();
        Suite { model: Model { files }, plans }
    }

    fn file(&'a self, position: u32, helpers: Option<&'a Helpers>) -> (File, Vec<Plan>) {
        let source = &self.sources[position as usize];
        let mut file = File {
            path: source.path.clone(),
            language: NAME.to_owned(),
            hash: source.hash.clone(),
            text: source.text.clone(),
            problem: source.outline.as_ref().err().cloned(),
            ..File::default()
        };
        let Ok(outline) = &source.outline else { return (file, Vec::new()) };
        file.comments = outline.comments.clone();
        file.classes = vec![Class {
            runs_tests: self.classes.runs_tests(outline),
            name: outline.name.clone(),
            span: Span::new(0, source.text.len()),
            bases: self.classes.bases(outline),
            may_skip: outline.methods.iter().any(|it| it.selector == "expectedFailures"),
        }];
        file.functions = outline.methods.iter().map(|it| self.declare(outline, it)).collect();
        let mut plans = Vec::new();
        for (index, method) in (0..).zip(&outline.methods) {
            let context = Context {
                classes: self.classes,
                helpers,
                configured: self.configured,
                method: FunctionId { file: position, index },
                class_side: method.class_side,
                asserts: source.asserts,
            };
            let first = file.points;
            let treatment = self.method(&mut file, method, context);
            if source.asserts && matches!(treatment, Treatment::Instrument(_)) {
                note_shadowed(&mut file, outline, index);
            }
            plans.push(Plan { points: first..file.points, treatment });
        }
        (file, plans)
    }

    fn declare(&self, outline: &'a Outline, method: &Method) -> Function {
        let side = if method.class_side { " class" } else { "" };
        let role = match method.selector.as_str() {
            _ if method.class_side => Role::Ordinary,
            _ if self.classes.descends_from(&outline.name, "TestResource") => Role::SharedFixture,
            "setUp" | "tearDown" => Role::Fixture,
            _ => Role::Ordinary,
        };
        Function {
            name: format!("{}{side}>>#{}", outline.name, method.selector),
            name_span: method.pattern,
            span: method.span,
            role,
            ..Function::default()
        }
    }

    fn method(&self, file: &mut File, method: &Method, context: Context) -> Treatment {
        let FunctionId { file: position, index } = context.method;
        // No class has this method: it is replaced, abstract, or in a trait that no class uses.
        if self.classes.homes(context.method).is_empty() {
            return Treatment::Compare;
        }
        let function = &mut file.functions[index as usize];
        let body = match &self.bodies[position as usize][index as usize] {
            Ok(body) => body,
            Err(problem) => {
                function.may_check = true;
                return Treatment::Leave(problem.clone());
            }
        };
        let meanings = Meanings::of(body, context);
        function.may_check = meanings.may_check;
        function.expects_failure = meanings.expects_failure;
        function.checks_exception = meanings.checks_exception;
        function.empty = body.statements.is_empty();
        let code = &self.sources[position as usize].text[method.body.range()];
        function.may_skip = ["self skip", "<expectedFailure>"].iter().any(|it| code.contains(it));
        let homes = self.classes.homes(context.method);
        let is_test = !method.class_side && homes.iter().any(|home| sunit::is_test(&home.selector));
        function.test = is_test && context.asserts;
        if function.test {
            function.same_in_all_cases = same_in_all_cases(body, &meanings);
        }
        let is_watched = meanings.checks_something()
            || (context.asserts && (is_test || meanings.expects_failure))
            || (function.role == Role::Fixture
                && (meanings.may_check || !meanings.calls.is_empty()));
        let (mut block, probes) = match is_watched {
            true => lower(file, index, body, &meanings),
            false => Default::default(),
        };
        // These calls only show what the method can reach, so their position does not matter.
        let calls = meanings.calls.into_iter().map(|targets| Step {
            span: method.pattern,
            point: block.entry,
            kind: StepKind::Call { targets },
        });
        block.steps.splice(0..0, calls.collect::<Vec<_>>());
        file.functions[index as usize].body = block;
        file.functions[index as usize].suspicions =
            suspicions::of(&file.text, body, &file.functions[index as usize]);
        if !is_watched {
            Treatment::Compare
        } else if body.any(&sees_the_stack) {
            Treatment::Leave(READS_ITS_CONTEXT.to_owned())
        } else if homes.iter().any(|home| self.inspected.contains(home, self.classes)) {
            Treatment::Leave(IS_INSPECTED.to_owned())
        } else {
            Treatment::Instrument(probes)
        }
    }
}

/// Whether the expression could notice a probe, whose block adds a stack frame and references.
fn sees_the_stack(expr: &Expr) -> bool {
    expr.variable() == Some("thisContext")
        || expr.send().is_some_and(|send| send.selector.starts_with("pointersTo"))
}

fn parse_bodies(source: &Source) -> Vec<Result<Body, String>> {
    let methods = source.outline.iter().flat_map(|outline| &outline.methods);
    let lines = LazyCell::new(|| LineIndex::new(&source.text));
    let parse = |method: &Method| {
        parse_body(&source.text, method.body)
            .map_err(|error| format!("the method does not parse: {}", error.describe_in(&lines)))
    };
    methods.map(parse).collect()
}

/// Reports earlier tests with the same name as shadowed. Each gets a point that is never hit, in
/// this method's range, so it counts as watched exactly when the image holds this method.
fn note_shadowed(file: &mut File, outline: &Outline, index: u32) {
    let method = &outline.methods[index as usize];
    if method.class_side || !sunit::is_test(&method.selector) {
        return;
    }
    for (earlier, other) in (0..index).zip(&outline.methods) {
        if !other.class_side && other.selector == method.selector {
            file.functions[earlier as usize].body.entry = Some(file.new_point());
            file.lost_tests.push(LostTest {
                name: file.functions[earlier as usize].name.clone(),
                name_span: other.pattern,
                functions: vec![earlier],
                loss: Loss::Shadowed { by: method.pattern },
                doubtful: false,
            });
        }
    }
}
