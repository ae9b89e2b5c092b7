//! Lowers statements into steps.

use std::slice::from_ref;

use greenrot_core::model::{
    Arm, Assertion, Block, Catches, Exit, Flaw, Handler, Point, Step, StepKind,
};
use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{
    ExceptHandler, Expr, Stmt, StmtAssert, StmtIf, StmtMatch, StmtRaise, StmtTry, StmtWith,
    WithItem,
};
use ruff_text_size::Ranged;

use super::conditions::{catches, contradicts, has_items, waits};
use super::{Lowering, can_fail, step};
use crate::ast::{head, keyword, last_name, span};
use crate::front_end::flaws::Flaws;
use crate::front_end::plan::Anchor;
use crate::front_end::resolve::{Resolver, Value};
use crate::front_end::suspicions::ignores_exception;

impl Lowering<'_, '_> {
    pub(super) fn block(&mut self, statements: &[Stmt]) -> Block {
        let mut steps = Vec::new();
        let mut entry = None;
        // `global` and `nonlocal` have no bytecode, so a probe on their line would change coverage.
        for statement in
            statements.iter().filter(|it| !matches!(it, Stmt::Global(_) | Stmt::Nonlocal(_)))
        {
            let point = self.point(Anchor::Before(start_of(statement)));
            entry.get_or_insert(point);
            self.starts.insert(statement.start().into(), point);
            self.notes.attempted.extend(self.expects_exception.then_some(point));
            self.statement(statement, point, &mut steps);
        }
        Block { entry, steps }
    }

    fn guarded_block(&mut self, statements: &[Stmt], expects_exception: bool) -> Block {
        let outer = self.expects_exception;
        self.expects_exception |= expects_exception;
        let block = self.block(statements);
        self.expects_exception = outer;
        block
    }

    fn optional_block(&mut self, statements: &[Stmt]) -> Option<Block> {
        (!statements.is_empty()).then(|| self.block(statements))
    }

    fn statement(&mut self, statement: &Stmt, point: Point, steps: &mut Vec<Step>) {
        let (span, kind) = match statement {
            Stmt::If(choice) => return self.if_statement(choice, point, steps),
            Stmt::Match(choice) => return self.match_statement(choice, point, steps),
            Stmt::With(with) => return self.with_statement(with, point, steps),
            Stmt::Try(attempt) => (keyword(attempt, "try"), self.try_statement(attempt)),
            Stmt::For(it) => {
                self.expression(&it.iter, point, steps);
                let (body, otherwise) = (self.block(&it.body), self.optional_block(&it.orelse));
                self.notes.arguments.note_loop(self.resolver, self.at, &it.iter, body.entry);
                (
                    head(it, &*it.iter),
                    StepKind::Loop {
                        body,
                        otherwise,
                        waits: waits(statement),
                        optional: false,
                        never_empty: has_items(&it.iter),
                    },
                )
            }
            Stmt::While(it) => {
                self.expression(&it.test, point, steps);
                let (body, otherwise) = (self.block(&it.body), self.optional_block(&it.orelse));
                (
                    head(it, &*it.test),
                    StepKind::Loop {
                        body,
                        otherwise,
                        waits: waits(statement),
                        optional: false,
                        never_empty: false,
                    },
                )
            }
            Stmt::FunctionDef(function) => {
                self.define_within(statement, point, steps);
                if function.decorator_list.is_empty() {
                    return;
                }
                (span(&function.decorator_list[0]), StepKind::Plain)
            }
            Stmt::ClassDef(class) => {
                self.define_within(statement, point, steps);
                (head(class, &class.name), StepKind::Plain)
            }
            Stmt::Pass(_) => return,
            Stmt::Break(_) => (span(statement), StepKind::Exit(Exit::Break(1))),
            Stmt::Continue(_) => (span(statement), StepKind::Exit(Exit::Continue(1))),
            Stmt::Import(_) | Stmt::ImportFrom(_) => (span(statement), StepKind::Import),
            _ => return self.simple_statement(statement, point, steps),
        };
        steps.push(step(span, point, kind));
    }

    fn simple_statement(&mut self, statement: &Stmt, point: Point, steps: &mut Vec<Step>) {
        let mut own = Vec::new();
        let last = match statement {
            Stmt::Assert(assertion) => Some(self.assert_statement(assertion, point, &mut own)),
            Stmt::Raise(raise) => Some(self.raise_statement(raise, point, &mut own)),
            Stmt::Expr(it) => self.expression_statement(&it.value, point, &mut own),
            _ => {
                self.parts_of(statement, point, &mut own);
                statement.is_return_stmt().then_some(StepKind::Exit(Exit::Return))
            }
        };
        self.function.checks_exception |= any_over_body(from_ref(statement), reads_an_exception);
        // A statement that is one call needs no step besides the call's.
        let is_covered = own.last().is_some_and(|last| {
            last.span == span(statement) && !matches!(last.kind, StepKind::Define(_))
        });
        let last = match last {
            None if self.suspends(statement) => Some(StepKind::Suspend),
            None if !is_covered => Some(StepKind::Plain),
            other => other,
        };
        own.extend(last.map(|kind| step(span(statement), point, kind)));
        self.guard(&own, statement);
        steps.append(&mut own);
    }

    /// Watches a statement for failure, if exactly one site in it can fail.
    fn guard(&mut self, steps: &[Step], statement: &impl Ranged) {
        let block = Block { entry: None, steps: steps.to_vec() };
        let mut points = Vec::new();
        block.visit(&mut |step| points.extend(step.point.filter(|_| can_fail(step))));
        points.dedup();
        if let [point] = points[..] {
            self.notes.guards.push((point, Anchor::Guard(statement.start().into())));
        }
    }

    /// pytest shows the parts of a failed `assert`, so no probe may go inside one.
    fn assert_statement(
        &mut self,
        assertion: &StmtAssert,
        point: Point,
        steps: &mut Vec<Step>,
    ) -> StepKind {
        self.define_within(assertion, point, steps);
        self.note_expectation(&assertion.test);
        let flaw = Flaws { resolver: self.resolver, at: self.at }.of_condition(&assertion.test);
        StepKind::Assertion(Assertion { keyword: true, ..Assertion::with_flaw(flaw) })
    }

    fn raise_statement(
        &mut self,
        raise: &StmtRaise,
        point: Point,
        steps: &mut Vec<Step>,
    ) -> StepKind {
        self.define_within(raise, point, steps);
        match raise.exc.as_deref() {
            Some(error) if Resolver::is_assertion_error(error) => {
                self.function.raised_failures.push(span(raise));
                StepKind::Fail
            }
            Some(error) if last_name(error) == Some("SkipTest") => StepKind::Skip,
            _ => {
                let name = self.scopes.get(self.at.scope).name();
                self.function.may_check |= self.resolver.conventions.is_named_like_a_test(name);
                StepKind::Exit(Exit::Raise)
            }
        }
    }

    fn if_statement(&mut self, choice: &StmtIf, point: Point, steps: &mut Vec<Step>) {
        self.expression(&choice.test, point, steps);
        let (span, environment) =
            (head(choice, &*choice.test), self.reads_environment(&choice.test));
        let mut arms = vec![Arm { span, environment, block: self.arm(&choice.body, &choice.test) }];
        for clause in &choice.elif_else_clauses {
            arms.push(match &clause.test {
                Some(test) => {
                    self.define_within(test, point, steps);
                    let environment = self.reads_environment(test);
                    Arm {
                        span: head(clause, test),
                        environment,
                        block: self.arm(&clause.body, test),
                    }
                }
                None => {
                    let environment = arms.iter().all(|arm| arm.environment);
                    Arm {
                        span: keyword(clause, "else"),
                        environment,
                        block: self.block(&clause.body),
                    }
                }
            });
        }
        steps.push(step(span, point, StepKind::Choice { arms }));
    }

    /// `if a != b: assertEqual(a, b, costly_message())` is a way to write `fail`.
    fn arm(&mut self, statements: &[Stmt], condition: &Expr) -> Block {
        let mut block = self.block(statements);
        let contradicted = statements.iter().filter(|it| contradicts(it, condition));
        for statement in contradicted {
            let own = block
                .steps
                .iter_mut()
                .filter(|step| step.span == span(statement) && can_fail(step));
            own.for_each(|step| step.kind = StepKind::Fail);
        }
        block
    }

    fn match_statement(&mut self, choice: &StmtMatch, point: Point, steps: &mut Vec<Step>) {
        self.expression(&choice.subject, point, steps);
        let environment = self.reads_environment(&choice.subject);
        let arms = choice.cases.iter().map(|case| Arm {
            span: head(case, &case.pattern),
            environment: environment
                && case.guard.as_ref().is_none_or(|it| self.reads_environment(it)),
            block: self.block(&case.body),
        });
        let kind = StepKind::Choice { arms: arms.collect() };
        steps.push(step(head(choice, &*choice.subject), point, kind));
    }

    /// Appends the body's steps after the header's. Each has a point of its own, which shows where
    /// a context manager has swallowed an exception.
    fn with_statement(&mut self, with: &StmtWith, point: Point, steps: &mut Vec<Step>) {
        let (mut own, expected_failure) = (Vec::new(), self.function.expects_failure);
        for item in &with.items {
            self.expression(&item.context_expr, point, &mut own);
        }
        // `suppress` does not count as expecting a failure, as nothing checks that one occurred.
        if with.items.iter().all(|item| last_name(&item.context_expr) == Some("suppress")) {
            self.function.expects_failure = expected_failure;
        }
        self.guard(&own, with);
        if !own.last().is_some_and(can_fail) {
            own.extend(
                with.items.last().map(|last| step(head(with, last), point, StepKind::Plain)),
            );
        }
        let expects = own.iter().any(can_fail);
        self.function.checks_exception |= with.items.iter().any(|item| {
            let raises = |name: &str| name.to_ascii_lowercase().contains("raises");
            item.optional_vars.is_some() && last_name(&item.context_expr).is_some_and(raises)
        });
        let managers = with.items.iter().filter_map(|item| item.context_expr.as_call_expr());
        let suppressed: Vec<_> =
            managers.filter(|call| last_name(&call.func) == Some("suppress")).collect();
        let catches_itself = expects || !suppressed.is_empty();
        let mut body = self.guarded_block(&with.body, catches_itself);
        // A context manager of the test code may be there to swallow an exception.
        let is_own = |item: &WithItem| {
            let callees =
                item.context_expr.as_call_expr().map(|it| self.resolver.resolve(&it.func, self.at));
            callees.iter().flatten().any(|it| matches!(it, Value::Function(_) | Value::Class(_)))
        };
        if let Some(first) =
            with.body.first().filter(|_| catches_itself || with.items.iter().any(is_own))
        {
            self.function.guarded.push(head(first, with));
        }
        if self.expects_exception && !catches_itself {
            self.add_exit(with, &mut body);
        }
        // Under `raises`, a lone `warns(None)` is the call that is meant to raise.
        if let Some(Step { kind: StepKind::Assertion(last), .. }) = body.steps.last_mut() {
            last.flaw.take_if(|flaw| expects && *flaw == Flaw::Unfinished);
        }
        steps.append(&mut own);
        let optional = suppressed.iter().any(|call| {
            call.arguments.args.iter().any(|it| catches(Some(it)) == Catches::FailedImport)
        });
        // A failing import says something about the environment only under `suppress(ImportError)`.
        steps.extend(body.steps.into_iter().map(|step| match step.kind {
            StepKind::Import if !optional => Step { kind: StepKind::Plain, ..step },
            _ => step,
        }));
    }

    /// Adds a step for the context manager's exit, which may raise after the body has finished.
    fn add_exit(&mut self, with: &StmtWith, body: &mut Block) {
        let ends_plainly = body.steps.last().is_some_and(|last| last.kind == StepKind::Plain);
        if let (true, Some(item), Some(last @ (Stmt::Expr(_) | Stmt::Assign(_)))) =
            (ends_plainly, with.items.last(), with.body.last())
        {
            let point = self.point(Anchor::After(last.start().into()));
            body.steps.push(step(head(with, item), point, StepKind::Plain));
        }
    }

    fn try_statement(&mut self, attempt: &StmtTry) -> StepKind {
        let body = self.guarded_block(&attempt.body, !attempt.handlers.is_empty());
        let handlers = attempt.handlers.iter().map(|ExceptHandler::ExceptHandler(handler)| {
            let caught = handler.type_.as_deref();
            let passes_on = handler.body.last().is_some_and(Stmt::is_raise_stmt);
            let catches = catches(caught);
            self.function.expects_failure |= catches == Catches::FailureByName && !passes_on;
            let span = caught.map_or(keyword(handler, "except"), |caught| head(handler, caught));
            let span = handler.name.as_ref().map_or(span, |name| head(handler, name));
            Handler {
                span,
                catches,
                ignores: ignores_exception(&handler.body),
                block: self.block(&handler.body),
            }
        });
        let handlers = handlers.collect();
        let (otherwise, finally) =
            (self.optional_block(&attempt.orelse), self.optional_block(&attempt.finalbody));
        StepKind::Try { body, handlers, otherwise, finally }
    }
}

/// Whether the expression reads an exception: `__cause__`, `__context__` or `future.exception()`.
fn reads_an_exception(expr: &Expr) -> bool {
    match expr {
        Expr::Attribute(it) => matches!(it.attr.as_str(), "__cause__" | "__context__"),
        Expr::Call(it) => it.arguments.is_empty() && last_name(&it.func) == Some("exception"),
        _ => false,
    }
}

/// Where a statement starts. CPython has no position for `@`, so a decorator's expression is used.
fn start_of(statement: &Stmt) -> u32 {
    let decorators = match statement {
        Stmt::FunctionDef(function) => &function.decorator_list[..],
        Stmt::ClassDef(class) => &class.decorator_list[..],
        _ => &[],
    };
    decorators.first().map_or(statement.start(), |first| first.expression.start()).into()
}
