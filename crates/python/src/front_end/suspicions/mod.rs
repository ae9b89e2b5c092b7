//! Checks that may run and still be unable to fail, and what the probe must look at to tell.

mod claims;
mod dropped;
mod expectations;
mod isolation;
mod mocks;
mod threads;
mod usage;
mod values;

use greenrot_core::model::names::first_word;
use greenrot_core::model::{Block, Function, Point, Sign, Span, StepKind, Suspicion};
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef, StmtReturn};
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use super::calls::Callee;
use super::plan::{Anchor, Look, Question};
use super::resolve::{At, Resolver, Value};
use super::scopes::Binding;
use crate::ast::{blocks, last_name, span};
pub use expectations::ignores_exception;
pub use threads::detached_functions;

/// Goes through one function that has been lowered.
pub struct Inspector<'a, 'b> {
    pub resolver: &'a Resolver<'a>,
    pub at: At,
    pub definition: &'a StmtFunctionDef,
    pub function: &'b Function,
    /// The point of each statement, by the offset of its start.
    pub starts: &'b FxHashMap<u32, Point>,
    /// The anchor of each of the file's points.
    pub anchors: &'b mut Vec<Anchor>,
    pub looks: &'b mut Vec<(Point, Look)>,
    pub found: Vec<Suspicion>,
    pub usage: std::cell::OnceCell<usage::Usage<'a>>,
}

/// What surrounds a statement.
#[derive(Default, Clone, Copy)]
struct Around {
    /// The test watches what the statement raises, warns of or logs.
    is_observed: bool,
}

impl<'a> Inspector<'a, '_> {
    pub fn inspect(mut self) -> Vec<Suspicion> {
        self.block(&self.definition.body, Around::default());
        if self.function.test {
            self.own_mocks();
            self.isolation();
        }
        self.found
    }

    fn block(&mut self, statements: &'a [Stmt], around: Around) {
        for statement in statements {
            if let Some(claim) = self.claim(statement) {
                self.values(statement, &claim, around);
            } else if let Stmt::Expr(it) = statement {
                self.deferred_call(statement, &it.value);
                if !around.is_observed {
                    self.dropped(statement, &it.value);
                }
            }
            if let (Stmt::Return(StmtReturn { value: Some(value), .. }), true) =
                (statement, self.function.test)
            {
                self.returned(statement, value);
            }
            let observes = self.expectation(statement);
            for (position, inner) in blocks(statement).into_iter().enumerate() {
                self.block(
                    inner,
                    Around { is_observed: around.is_observed || (observes && position == 0) },
                );
            }
        }
    }

    fn new_point(&mut self, anchor: Anchor) -> Point {
        self.anchors.push(anchor);
        self.anchors.len() as Point - 1
    }

    fn point_of(&self, statement: &Stmt) -> Option<Point> {
        self.starts.get(&statement.start().into()).copied()
    }

    /// Adds a suspicion that the source proves wherever the statement runs.
    fn prove(&mut self, sign: Sign, statement: &Stmt, subject: Span, certain: bool) {
        let suspicion =
            self.point_of(statement).map(|ran| Suspicion::of_source(sign, span(statement), ran));
        self.found.extend(suspicion.map(|it| it.about(subject).certain_if(certain)));
    }

    /// Adds a suspicion that the probe has to confirm, and returns the point for its looks.
    fn suspect(&mut self, whole: Span, subject: Span, certain: bool) -> Point {
        let point = self.new_point(Anchor::Sighting);
        self.found.push(Suspicion::of_a_sighting(whole, point).about(subject).certain_if(certain));
        point
    }

    fn look(
        &mut self,
        point: Point,
        statement: &Stmt,
        path: &[&'static str],
        question: Question,
        name: &str,
    ) {
        let (path, name) = (path.to_vec(), name.to_owned());
        self.looks
            .push((point, Look { statement: statement.start().into(), path, question, name }));
    }

    fn text(&self) -> &'a str {
        &self.resolver.layout.sources[self.at.file as usize].text
    }

    fn code(&self, node: &impl Ranged) -> &'a str {
        &self.text()[span(node).range()]
    }

    fn usage(&self) -> &usage::Usage<'a> {
        self.usage.get_or_init(|| usage::Usage::of(self.text(), self.definition))
    }

    fn callee(&self, callee: &Expr) -> Callee {
        self.resolver.callee(callee, self.at)
    }

    /// The dotted name of something from a library or a built-in.
    fn library_name(&self, expr: &Expr) -> Option<String> {
        match &self.resolver.resolve(expr, self.at)[..] {
            [Value::Library(name)] => Some(name.clone()),
            _ => None,
        }
    }

    /// Whether it calls the built-in function of this name.
    fn calls_built_in(&self, expr: &Expr, name: &str) -> bool {
        expr.as_call_expr().is_some_and(|call| {
            last_name(&call.func) == Some(name)
                && self.library_name(&call.func).as_deref() == Some(name)
        })
    }

    /// The value of a variable, of any scope, that is assigned only once.
    fn assigned(&self, expr: &Expr) -> Option<&'a Expr> {
        match self.resolver.bindings(&expr.as_name_expr()?.id, self.at)? {
            ([Binding::Value(value, _)], _) => Some(value),
            _ => None,
        }
    }

    /// The value of a local variable that is assigned only once.
    fn only_value(&self, expr: &Expr) -> Option<&'a Expr> {
        match self.resolver.bindings(&expr.as_name_expr()?.id, self.at)? {
            ([Binding::Value(value, _)], owner) if owner == self.at => Some(value),
            _ => None,
        }
    }

    fn body(&self) -> &Block {
        &self.function.body
    }

    /// Whether the statement is an assertion that already has a flaw.
    fn is_flawed(&self, statement: &Stmt) -> bool {
        let own = span(statement);
        let first = self.body().steps.partition_point(|step| step.span.start <= own.start);
        let holders = self.body().steps[..first].iter().rev().take(2);
        holders.into_iter().any(|holder| {
            holder.any(&|step| {
                step.span == own
                    && (step.kind == StepKind::Fail
                        || matches!(step.kind, StepKind::Assertion(it) if it.flaw.is_some()))
            })
        })
    }
}

/// `has_items`, `is_empty` and the like.
fn is_named_like_a_predicate(name: &str) -> bool {
    let first = first_word(name);
    [
        "is", "has", "can", "was", "were", "should", "contains", "exists", "empty", "matches",
        "all", "any",
    ]
    .contains(&first)
        || [
            "isdigit",
            "isalpha",
            "isalnum",
            "isupper",
            "islower",
            "isspace",
            "isfile",
            "isdir",
            "startswith",
            "endswith",
        ]
        .contains(&name)
}
