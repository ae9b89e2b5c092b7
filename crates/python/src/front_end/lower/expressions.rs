//! Lowers the parts of an expression that matter to a verdict into steps.

use greenrot_core::model::{Arm, Assertion, Block, Point, Step, StepKind};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, Expr, ExprBoolOp, ExprCall, ExprIf, Stmt};

use super::conditions::names_a_failure;
use super::{Lowering, step};
use crate::ast::{last_name, span};
use crate::front_end::calls::{Callee, is_named_like_an_assertion};
use crate::front_end::flaws::Flaws;
use crate::front_end::plan::Anchor;
use crate::front_end::resolve::Value;
use crate::library::is_check;

impl Lowering<'_, '_> {
    /// `point` is hit before the expression, and covers each part of it that is always evaluated.
    pub(super) fn expression(&mut self, expr: &Expr, point: Point, steps: &mut Vec<Step>) {
        match expr {
            Expr::Call(call) => self.call(call, false, point, steps),
            Expr::If(choice) => self.conditional(choice, point, steps),
            Expr::BoolOp(chain) => self.short_circuit(chain, 0, point, steps),
            Expr::ListComp(it) => self.comprehension(expr, &it.generators, &it.elt, point, steps),
            Expr::SetComp(it) => self.comprehension(expr, &it.generators, &it.elt, point, steps),
            Expr::DictComp(it) => self.comprehension(expr, &it.generators, &it.value, point, steps),
            // Before 3.12, CPython reports wrong positions for the nodes inside an f-string.
            Expr::Lambda(_) | Expr::Generator(_) | Expr::FString(_) | Expr::TString(_) => {
                self.define_within(expr, point, steps);
            }

            Expr::Name(_) | Expr::Attribute(_) if names_a_failure(expr) => {
                self.function.expects_failure = true
            }
            _ => {
                let mut parts = Parts::default();
                visitor::walk_expr(&mut parts, expr);
                parts.0.into_iter().for_each(|part| self.expression(part, point, steps));
            }
        }
    }

    pub(super) fn parts_of(&mut self, statement: &Stmt, point: Point, steps: &mut Vec<Step>) {
        let mut parts = Parts::default();
        visitor::walk_stmt(&mut parts, statement);
        parts.0.into_iter().for_each(|part| self.expression(part, point, steps));
    }

    /// Returns an assertion step if the statement is a broken one, such as `mock.assert_called`.
    pub(super) fn expression_statement(
        &mut self,
        expr: &Expr,
        point: Point,
        steps: &mut Vec<Step>,
    ) -> Option<StepKind> {
        match expr {
            Expr::Call(call) => self.call(call, true, point, steps),
            _ => self.expression(expr, point, steps),
        }
        let flaw = Flaws { resolver: self.resolver, at: self.at }.of_statement(expr)?;
        Some(StepKind::Assertion(Assertion::with_flaw(Some(flaw))))
    }

    /// Lowers an expression that is evaluated only sometimes, and so needs a point of its own.
    pub(super) fn expression_block(&mut self, expr: &Expr) -> Block {
        let expr = expr.as_starred_expr().map_or(expr, |starred| &starred.value);
        let point = self.point(Anchor::Expression(span(expr)));
        let mut steps = Vec::new();
        self.expression(expr, point, &mut steps);
        Block { entry: Some(point), steps }
    }

    fn call(&mut self, call: &ExprCall, discarded: bool, point: Point, steps: &mut Vec<Step>) {
        if !call.func.is_name_expr() {
            self.expression(
                call.func.as_attribute_expr().map_or(&call.func, |it| &it.value),
                point,
                steps,
            );
        }

        let keywords = call.arguments.keywords.iter().map(|keyword| &keyword.value);
        for argument in &call.arguments.args {
            match argument {
                Expr::Generator(it) => {
                    self.comprehension(argument, &it.generators, &it.elt, point, steps)
                }
                _ => self.argument(argument, point, steps),
            }
        }
        keywords.for_each(|argument| self.argument(argument, point, steps));
        let kind = match self.resolver.callee(&call.func, self.at) {
            Callee::Assertion(name) => {
                self.note_expected_type(&name, call);
                let flaw =
                    Flaws { resolver: self.resolver, at: self.at }.of_call(&name, call, discarded);
                // These fail with an exception of pytest's that is no `Exception`.
                let passes_handlers = is_check("pytest", &name);
                StepKind::Assertion(Assertion { passes_handlers, ..Assertion::with_flaw(flaw) })
            }
            Callee::Fail => StepKind::Fail,
            Callee::Skip => StepKind::Skip,
            Callee::Functions(targets) => {
                self.function.may_check |=
                    last_name(&call.func).is_some_and(is_named_like_an_assertion);
                for target in &targets {
                    self.notes.arguments.note_call(self.resolver, self.at, call, *target);
                }
                StepKind::Call { targets }
            }
            Callee::Doubtful => return self.function.may_check = true,
            Callee::Other => return,
        };
        steps.push(step(span(call), point, kind));
    }

    /// An assertion that is passed as an argument, say to `addCleanup`, may run unobserved.
    fn argument(&mut self, argument: &Expr, point: Point, steps: &mut Vec<Step>) {
        if matches!(argument, Expr::Name(_) | Expr::Attribute(_)) {
            match self.resolver.callee(argument, self.at) {
                Callee::Assertion(_) | Callee::Fail => self.function.may_check = true,
                Callee::Functions(targets) => {
                    self.notes
                        .references
                        .extend(targets.into_iter().map(|target| (self.index, target)));
                }
                _ => {}
            }
        }
        self.expression(argument, point, steps);
    }

    /// Notes what a `raises` check expects. A type in a variable may well be `AssertionError`.
    fn note_expected_type(&mut self, check: &str, call: &ExprCall) {
        let expects = check.to_ascii_lowercase().contains("raises");
        if let Some(expected) =
            call.arguments.args.first().filter(|it| expects && !it.is_tuple_expr())
        {
            self.function.checks_exception |=
                !matches!(last_name(expected), Some("Exception" | "BaseException"));
            self.function.expects_failure |=
                self.resolver.resolve(expected, self.at).iter().any(|value| {
                    matches!(value, Value::Unknown | Value::Mock)
                        || *value == Value::Library("AssertionError".into())
                });
        }
    }

    fn conditional(&mut self, choice: &ExprIf, point: Point, steps: &mut Vec<Step>) {
        self.expression(&choice.test, point, steps);
        let environment = self.reads_environment(&choice.test);
        let arms = [&choice.body, &choice.orelse].map(|arm| Arm {
            span: span(&*choice.test),
            environment,
            block: self.expression_block(arm),
        });
        if arms.iter().any(|arm| !arm.block.steps.is_empty()) {
            steps.push(step(span(choice), point, StepKind::Choice { arms: arms.into() }));
        }
    }

    /// Lowers an `and` or `or` chain from operand `first` on. Each operand guards the rest.
    fn short_circuit(
        &mut self,
        chain: &ExprBoolOp,
        first: usize,
        point: Point,
        steps: &mut Vec<Step>,
    ) {
        let condition = &chain.values[first];
        self.expression(condition, point, steps);
        if let Some(next) = chain.values.get(first + 1) {
            let entry = self.point(Anchor::Expression(span(next)));
            let mut block = Block { entry: Some(entry), steps: Vec::new() };
            self.short_circuit(chain, first + 1, entry, &mut block.steps);
            if !block.steps.is_empty() {
                let arm = Arm {
                    span: span(condition),
                    environment: self.reads_environment(condition),
                    block,
                };
                steps.push(step(span(chain), point, StepKind::Choice { arms: vec![arm] }));
            }
        }
    }

    fn comprehension(
        &mut self,
        whole: &Expr,
        clauses: &[Comprehension],
        element: &Expr,
        point: Point,
        steps: &mut Vec<Step>,
    ) {
        if let Some(first) = clauses.first() {
            self.expression(&first.iter, point, steps);
        }
        let mut body = self.expression_block(element);
        if body.steps.is_empty() {
            return;
        }
        // The last clause's first `if` is evaluated on every iteration, so it marks the entry.
        if let Some(condition) = clauses.last().and_then(|clause| clause.ifs.first()) {
            let entry = self.point(Anchor::Expression(span(condition)));
            let arms = vec![Arm { span: span(condition), environment: false, block: body }];
            body = Block {
                entry: Some(entry),
                steps: vec![step(span(condition), entry, StepKind::Choice { arms })],
            };
        }
        for clause in clauses {
            self.notes.arguments.note_loop(self.resolver, self.at, &clause.iter, body.entry);
        }
        steps.push(step(
            span(whole),
            point,
            StepKind::Loop {
                body,
                otherwise: None,
                waits: false,
                optional: false,
                never_empty: false,
            },
        ));
    }
}

/// The expressions directly inside a node.
#[derive(Default)]
struct Parts<'a>(Vec<&'a Expr>);

impl<'a> Visitor<'a> for Parts<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        self.0.push(expr);
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}
