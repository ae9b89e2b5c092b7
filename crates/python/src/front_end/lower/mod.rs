//! Lowers syntax trees into the model. Every step gets a point; pruning keeps those that matter.

mod conditions;
mod expressions;
mod statements;

use greenrot_core::model::{
    Block, File, Function, FunctionId, Loss, Point, Role, Span, Step, StepKind,
};
use ruff_python_ast::{Expr, StmtFunctionDef};
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};

use super::optional::Arguments;
use super::plan::{Anchor, Look};
use super::resolve::{At, Resolver};
use super::scopes::{ScopeKind, Scopes};
use super::suspicions::{Inspector, detached_functions};
use super::{cases, compiled, lost, retries};
use crate::NAME;
use crate::ast::{
    decorator, does_nothing, fixture_decorator, keyword, last_name, option, span, string,
};
use crate::library::{FIXTURE_NAMES, SHARED_FIXTURE_NAMES};
pub use conditions::catches;

/// What pruning needs besides the model.
#[derive(Default)]
pub struct Notes {
    /// For each point, where the probe would put it.
    pub anchors: Vec<Anchor>,
    /// For each site, the node that the probe wraps to notice its failure.
    pub guards: Vec<(Point, Anchor)>,
    /// Pairs of a function in this file and a function that it passes as an argument.
    pub references: Vec<(u32, FunctionId)>,
    /// The functions that must not be instrumented, nor may any function nested in them.
    pub compiled: FxHashSet<u32>,
    /// The points of the statements whose exceptions the function means to catch.
    pub attempted: FxHashSet<Point>,
    pub looks: Vec<(Point, Look)>,
    /// The functions that run in a thread or task whose outcome nothing reads.
    pub detached: Vec<u32>,
    pub retried: Vec<FunctionId>,
    pub arguments: Arguments,
}

pub fn file(resolver: &Resolver, file: u32) -> (File, Notes) {
    let (source, scopes) = (&resolver.layout.sources[file as usize], resolver.scopes(file));
    let mut notes = Notes {
        compiled: compiled::functions(resolver, file).into_iter().collect(),
        retried: retries::functions(resolver, file),
        ..Notes::default()
    };
    let lost_tests = lost::tests(resolver, file);
    let shadowed = lost_tests.iter().filter(|it| matches!(it.loss, Loss::Shadowed { .. }));
    let shadowed: FxHashSet<u32> = shadowed.flat_map(|it| &it.functions).copied().collect();
    let functions = (scopes.functions.iter().zip(0..))
        .map(|(&scope, index)| {
            let at = At { file, scope };
            let test = resolver.is_test(at) && !shadowed.contains(&index);
            let may_skip = matches!(scopes.get(scope).kind,
                ScopeKind::Function(it) if resolver.function_may_skip(at, it, test));
            let function = Function { test, may_skip, ..outline(scopes, scope) };
            Lowering {
                resolver,
                scopes,
                at,
                index,
                function,
                expects_exception: false,
                starts: FxHashMap::default(),
                notes: &mut notes,
            }
            .finish()
        })
        .collect();
    let mut model = File {
        path: source.path.clone(),
        language: NAME.to_owned(),
        hash: source.hash.clone(),
        problem: source.tree.as_ref().err().cloned(),
        functions,
        lost_tests,
        comments: source.comments.clone(),
        classes: resolver.classes(file),
        may_skip: resolver.file_may_skip(file),
        ..File::default()
    };
    notes.detached.iter().for_each(|index| model.functions[*index as usize].detached = true);
    model.shrink_to_fit();
    (model, notes)
}

/// Builds the fields of a function that do not depend on its body.
fn outline(scopes: &Scopes, id: u32) -> Function {
    let scope = scopes.get(id);
    let parent = scopes.outwards(scope.parent).find_map(|outer| scopes.get(outer).function);
    let function = Function {
        name: scopes.qualified_name(id),
        span: span(&scope.range),
        parent,
        ..Function::default()
    };
    match scope.kind {
        ScopeKind::Function(definition) => {
            let in_inline_class = parent.is_some() && scopes.get(scope.parent).is_class();
            let is_constructor = matches!(definition.name.as_str(), "__init__" | "__new__");
            let keeps_its_nature = definition.decorator_list.iter().all(|it| {
                let name = last_name(&it.expression);
                matches!(
                    name,
                    Some("staticmethod" | "classmethod" | "contextmanager" | "asynccontextmanager")
                )
            });
            Function {
                name_span: span(&definition.name),
                role: if parent.is_none() { role(definition) } else { Role::Ordinary },
                fake: (in_inline_class && !is_constructor).then_some(scope.parent),
                lazy: (definition.is_async || scope.yields) && keeps_its_nature,
                empty: definition.body.iter().all(does_nothing),
                on_request: fixture_decorator(definition)
                    .is_some_and(|it| option(it, "autouse").is_none()),
                ..function
            }
        }
        ScopeKind::Lambda(lambda) => Function { name_span: keyword(lambda, "lambda"), ..function },
        _ => Function { name_span: function.span, lazy: true, ..function },
    }
}

fn role(function: &StmtFunctionDef) -> Role {
    let name = function.name.as_str();
    match fixture_decorator(function).map(|it| option(it, "scope")) {
        Some(Some(scope)) if string(scope) != Some("function") => Role::SharedFixture,
        Some(_) => Role::Fixture,
        None if SHARED_FIXTURE_NAMES.contains(&name) || name.starts_with("pytest_") => {
            Role::SharedFixture
        }
        None if FIXTURE_NAMES.contains(&name) => Role::Fixture,
        None => Role::Ordinary,
    }
}

/// The lowering of one function.
struct Lowering<'a, 'b> {
    resolver: &'a Resolver<'a>,
    scopes: &'a Scopes<'a>,
    at: At,
    index: u32,
    function: Function,
    /// Whether the current statements are in a `try` with handlers, or under `raises`.
    expects_exception: bool,
    /// The point of each statement, by the offset of its start.
    starts: FxHashMap<u32, Point>,
    notes: &'b mut Notes,
}

impl Lowering<'_, '_> {
    fn finish(mut self) -> Function {
        self.function.body = match self.scopes.get(self.at.scope).kind {
            ScopeKind::Function(definition) => self.body(definition),
            ScopeKind::Lambda(lambda) => self.lambda_body(&lambda.body),
            ScopeKind::Generator(generator) => self.expression_block(&generator.elt),
            ScopeKind::Module | ScopeKind::Class(_) => Block::default(),
        };
        if let ScopeKind::Function(definition) = self.scopes.get(self.at.scope).kind {
            let Self { resolver, at, ref function, ref starts, .. } = self;
            let (anchors, looks) = (&mut self.notes.anchors, &mut self.notes.looks);
            self.function.suspicions = Inspector {
                resolver,
                at,
                definition,
                function,
                starts,
                anchors,
                looks,
                found: Vec::new(),
                usage: std::cell::OnceCell::new(),
            }
            .inspect();
            self.notes.detached.extend(detached_functions(resolver, at, definition));
        }
        self.function
    }

    fn body(&mut self, definition: &StmtFunctionDef) -> Block {
        for decorator in &definition.decorator_list {
            self.note_expectation(&decorator.expression);
        }

        self.function.may_check |=
            decorator(definition, &["raises", "image_comparison", "check_figures_equal"]).is_some();
        let has_docstring =
            definition.body.first().is_some_and(ruff_python_ast::helpers::is_docstring_stmt);
        let mut body = self.block(&definition.body[usize::from(has_docstring)..]);
        if let (None, Some(last)) = (body.entry, definition.body.last()) {
            body.entry = Some(self.point(Anchor::After(last.start().into())));
        }
        let has_flow = |step: &Step| !matches!(step.kind, StepKind::Plain | StepKind::Assertion(_));
        let has_with = || definition.body.iter().any(|it| it.is_with_stmt());
        if self.function.test && (body.steps.iter().any(has_flow) || has_with()) {
            self.function.same_in_all_cases =
                cases::same_in_all(self.resolver, self.at, definition);
        }
        body
    }

    fn lambda_body(&mut self, body: &Expr) -> Block {
        let block = self.expression_block(body);
        block.visit(&mut |step| {
            if let (true, Some(point)) = (can_fail(step), step.point) {
                self.notes.guards.push((point, Anchor::Callee(step.span)));
            }
        });
        block
    }

    fn point(&mut self, anchor: Anchor) -> Point {
        self.notes.anchors.push(anchor);
        self.notes.anchors.len() as Point - 1
    }

    /// Adds a step for each function that is written in this node.
    fn define_within(&mut self, node: &impl Ranged, point: Point, steps: &mut Vec<Step>) {
        for index in self.scopes.functions_within(self.at.scope, node.range()) {
            let scope = self.scopes.get(self.scopes.functions[index as usize]);
            steps.push(step(span(&scope.range), point, StepKind::Define(index)));
        }
    }
}

fn step(span: Span, point: Point, kind: StepKind) -> Step {
    Step { span, point: Some(point), kind }
}

fn can_fail(step: &Step) -> bool {
    matches!(step.kind, StepKind::Assertion(_) | StepKind::Fail)
}
