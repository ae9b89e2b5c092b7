//! A statement together with the blocks that enclose it.

use greenrot_core::model::{Span, Step, StepKind};
use greenrot_core::verdict::Finding;
use greenrot_repair::refusal;
use ruff_python_ast::find_node::covering_node;
use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{
    AnyNodeRef, ExceptHandler, Expr, ExprCall, ExprLambda, Stmt, StmtFunctionDef,
};
use ruff_text_size::{Ranged, TextRange};

use super::module::{Module, range};
use crate::ast::{blocks, last_name, mentions, span};

#[derive(Clone)]
pub struct Place<'a> {
    pub module: &'a Module<'a>,
    /// The enclosing blocks, outermost first, each with the index of the statement that leads here.
    levels: Vec<(&'a [Stmt], usize)>,
}

/// Which of the ways to fail or skip a test a handler catches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Nothing,
    /// `AssertionError`, by name.
    Assertion,
    /// `Exception`, which covers `AssertionError` and `unittest.SkipTest`.
    Exception,
    /// `BaseException`, which also covers what `pytest.fail` and `pytest.skip` raise.
    Everything,
}

impl<'a> Module<'a> {
    pub fn at(&'a self, span: Span) -> Result<Place<'a>, &'static str> {
        Place::of(self, span.range().start).ok_or(refusal::IN_NO_STATEMENT)
    }
}

impl<'a> Place<'a> {
    /// The innermost statement that holds this offset.
    pub fn of(module: &'a Module<'a>, offset: usize) -> Option<Self> {
        let mut levels = Vec::new();
        let mut candidates = vec![module.body()];
        while let Some((block, index)) = candidates.iter().find_map(|block| {
            let index = block.partition_point(|statement| range(statement).end <= offset);
            range(block.get(index)?).contains(&offset).then_some((*block, index))
        }) {
            levels.push((block, index));
            candidates = match &block[index] {
                Stmt::FunctionDef(function) => vec![&function.body],
                Stmt::ClassDef(class) => vec![&class.body],
                other => blocks(other),
            };
        }
        (!levels.is_empty()).then_some(Self { module, levels })
    }

    pub fn block(&self) -> &'a [Stmt] {
        self.levels[self.levels.len() - 1].0
    }

    pub fn index(&self) -> usize {
        self.levels[self.levels.len() - 1].1
    }

    pub fn statement(&self) -> &'a Stmt {
        &self.block()[self.index()]
    }

    pub fn parent(&self) -> Option<Self> {
        let levels = self.levels[..self.levels.len() - 1].to_vec();
        (!levels.is_empty()).then_some(Self { levels, ..*self })
    }

    /// This place, then each one around it.
    pub fn outwards(&self) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    /// The compound statements around this one within its function, innermost first, each with
    /// its own statement that leads here.
    pub fn around(&self) -> impl Iterator<Item = (Self, Self)> + use<'a> {
        let pairs = self.outwards().filter_map(|inner| Some((inner.parent()?, inner)));
        pairs.take_while(|(outer, _)| {
            !matches!(outer.statement(), Stmt::FunctionDef(_) | Stmt::ClassDef(_))
        })
    }

    /// The functions that this statement is written in, innermost first.
    pub fn functions(&self) -> impl Iterator<Item = (Self, &'a StmtFunctionDef)> + use<'a> {
        self.outwards()
            .skip(1)
            .filter_map(|it| Some((it.clone(), it.statement().as_function_def_stmt()?)))
    }

    /// The range in which a new local variable is visible.
    pub fn scope(&self) -> std::ops::Range<usize> {
        self.functions().last().map_or(0..self.module.text.0.len(), |(_, function)| range(function))
    }

    /// The nodes of this statement that hold a span, innermost first.
    pub fn nodes_at(&self, span: Span) -> Vec<AnyNodeRef<'a>> {
        let wanted = TextRange::new(span.start.into(), span.end.into());
        if !self.statement().range().contains_range(wanted) {
            return Vec::new();
        }
        covering_node(self.statement().into(), wanted).ancestors().collect()
    }

    /// The lambda whose keyword is at this span.
    pub fn lambda_at(&self, span: Span) -> Option<&'a ExprLambda> {
        match self.nodes_at(span).first()? {
            AnyNodeRef::ExprLambda(lambda) => Some(lambda),
            _ => None,
        }
    }

    pub fn call_at(&self, span: Span) -> Option<&'a ExprCall> {
        match self.nodes_at(span).first()? {
            AnyNodeRef::ExprCall(call) if range(*call) == span.range() => Some(call),
            _ => None,
        }
    }

    /// Whether this statement is in the part of `outer` whose exceptions `outer` may catch.
    pub fn is_guarded_by(&self, outer: &Stmt) -> bool {
        match outer {
            Stmt::Try(it) => std::ptr::eq(&it.body[..], self.block()) && !it.handlers.is_empty(),
            Stmt::With(it) => {
                it.items.iter().any(|item| catching_call(&item.context_expr).is_some())
            }
            _ => false,
        }
    }

    /// Each statement around this one that may catch what it raises, with its reach.
    pub fn catchers(&self) -> impl Iterator<Item = (Self, Reach)> + use<'a> {
        let catchers =
            self.around().filter(|(outer, inner)| inner.is_guarded_by(outer.statement()));
        catchers.map(|(outer, _)| {
            let reach = match outer.statement() {
                Stmt::Try(it) => it.handlers.iter().map(Reach::of_handler).max(),
                Stmt::With(it) => {
                    let calls =
                        it.items.iter().filter_map(|item| catching_call(&item.context_expr));
                    calls.flat_map(|call| &call.arguments.args).map(Reach::of).max()
                }
                _ => None,
            };
            (outer, reach.unwrap_or(Reach::Nothing))
        })
    }

    /// Whether this statement defines the function of one of the finding's tests.
    pub fn is_test_of(&self, finding: &Finding) -> bool {
        self.module.context.is_test_of(finding, span(self.statement()))
    }

    pub fn has_step(&self, statement: &Stmt, test: impl Fn(&Step) -> bool) -> bool {
        self.module.index.has_step(span(statement), test)
    }

    /// Whether a simple statement ends the test or leaves its block.
    pub fn never_completes(&self, statement: &Stmt) -> bool {
        blocks(statement).is_empty()
            && self.has_step(statement, |step| {
                step.always_fails() || matches!(step.kind, StepKind::Skip | StepKind::Exit(_))
            })
    }
}

impl Reach {
    pub fn of_handler(ExceptHandler::ExceptHandler(handler): &ExceptHandler) -> Self {
        handler.type_.as_deref().map_or(Self::Everything, Self::of)
    }

    pub fn of(caught: &Expr) -> Self {
        if mentions(caught, &["BaseException"]) {
            Self::Everything
        } else if mentions(caught, &["Exception"]) {
            Self::Exception
        } else if mentions(caught, &["AssertionError", "failureException"]) {
            Self::Assertion
        } else {
            Self::Nothing
        }
    }
}

/// The call, if it makes a context manager that catches: `raises`, `assertRaises` or `suppress`.
pub fn catching_call(expr: &Expr) -> Option<&ExprCall> {
    let name = last_name(expr)?.to_ascii_lowercase();
    expr.as_call_expr().filter(|_| name.contains("raise") || name == "suppress")
}

/// Whether these statements read a variable of this name.
pub fn reads(statements: &[Stmt], name: &str) -> bool {
    any_over_body(statements, |expr| {
        expr.as_name_expr().is_some_and(|it| it.id == name && it.ctx.is_load())
    })
}
