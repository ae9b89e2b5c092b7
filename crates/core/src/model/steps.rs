//! The control structure of a function's body.
//!
//! Every point is optional. More points give a more exact cause, and a missing point never causes a
//! finding. A site without a point is not judged. A step or block without one counts as reached if
//! anything inside it, or after it, was reached.

use serde::{Deserialize, Serialize};

use super::ids::{FunctionId, Point};
use super::serialization::{exact, is_default};
use super::source::Span;

/// Steps that run one after the other.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Block {
    /// Hit when the block is entered. It may be the point of the first step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<Point>,
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "exact")]
    pub steps: Vec<Step>,
}

/// A statement, or a part of an expression that matters to a verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What a report underlines: a call, a simple statement, or the head of a compound one.
    pub span: Span,
    /// Hit when the step's evaluation begins, before any of its operands. Steps of one statement
    /// may share it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
    pub kind: StepKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    /// Any other statement. All that matters is that it may raise.
    Plain,
    /// Loads a library that may be missing. If this raises, the environment is to blame.
    Import,
    /// Suspends the function, which may never resume: a `yield`, or an `await` in a task.
    Suspend,
    /// A construct like `pytest.raises` becomes an assertion followed by the steps that it guards.
    Assertion(Assertion),
    /// Fails the test outright: `fail`, or throwing the assertion error.
    Fail,
    /// Skips the test outright.
    Skip,
    /// Certainly calls one of these functions. It is a site if all of them are helpers.
    Call {
        targets: Vec<FunctionId>,
    },
    /// Defines a nested function, given by its index in the file.
    Define(u32),
    Exit(Exit),
    /// At most one arm runs. A missing `else` needs no arm.
    Choice {
        arms: Vec<Arm>,
    },
    Loop {
        body: Block,
        /// Runs when the loop ends without a `break`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        otherwise: Option<Block>,
        /// The loop sleeps or reads the clock, as a polling loop does.
        #[serde(default, skip_serializing_if = "is_default")]
        waits: bool,
        /// The loop iterates over an optional argument of a helper, and no caller passes that.
        #[serde(default, skip_serializing_if = "is_default")]
        optional: bool,
        /// The source shows that the body runs at least once. Only `lint` reads this.
        #[serde(default, skip_serializing_if = "is_default")]
        never_empty: bool,
    },
    Try {
        body: Block,
        handlers: Vec<Handler>,
        /// Runs when the body ends without raising.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        otherwise: Option<Block>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        finally: Option<Block>,
    },
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Assertion {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flaw: Option<Flaw>,
    /// The language's `assert` keyword, which can be disabled. Its point is hit even when it is.
    #[serde(skip_serializing_if = "is_default")]
    pub keyword: bool,
    /// It fails with something that an ordinary broad handler lets through, as `pytest.raises` does.
    #[serde(skip_serializing_if = "is_default")]
    pub passes_handlers: bool,
}

/// What the source alone shows to be wrong with an assertion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flaw {
    /// The assertion can only fail, like `assert False`, so it stands in for `fail`.
    ConstantFalse,
    /// The assertion is of a true constant, like `assert True`, presumably on purpose.
    ConstantTrue,
    /// The assertion looks like a check but is always true, like `assert (x, "message")`.
    AlwaysTrue,
    /// The assertion is started and never completed, like a bare `assertThat(x)`.
    Unfinished,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Exit {
    /// Leaves the function that holds the step.
    Return,
    /// A non-local return, such as `^` in a Smalltalk block. It leaves the outermost function.
    ReturnFromOutermost,
    /// Leaves this many loops. A `break` that only ends a `switch` case is not a step.
    Break(u8),
    /// Starts the next iteration of the loop this many levels out, where 1 is the innermost.
    Continue(u8),
    /// Raises something other than the assertion error.
    Raise,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Arm {
    /// The arm's head: its condition or label, or the `else`.
    pub span: Span,
    /// The condition depends only on the environment: it reads something, but no local, parameter
    /// or instance field. For an `else`, this is set if it is set for all the earlier arms.
    #[serde(default, skip_serializing_if = "is_default")]
    pub environment: bool,
    pub block: Block,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Handler {
    /// The handler's head.
    pub span: Span,
    pub catches: Catches,
    /// It does no more than log the exception, skip the test or leave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignores: bool,
    pub block: Block,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Catches {
    /// A type that does not include the assertion error.
    Other,
    /// The error that a missing library causes, such as `ImportError`.
    FailedImport,
    /// The assertion error, by its name.
    FailureByName,
    /// A type so broad that it includes the assertion error, such as `Throwable`.
    Everything,
}

impl Assertion {
    pub fn with_flaw(flaw: Option<Flaw>) -> Self {
        Self { flaw, ..Self::default() }
    }
}

impl Block {
    /// Every step that `visit` sees.
    pub fn all_steps(&self) -> Vec<&Step> {
        let mut steps = Vec::new();
        self.visit(&mut |step| steps.push(step));
        steps
    }

    /// Calls `visit` on every step, outer before inner, but not on those of nested functions.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Step)) {
        for step in &self.steps {
            visit(step);
            for block in step.blocks() {
                block.visit(visit);
            }
        }
    }

    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Step)) {
        for step in &mut self.steps {
            visit(step);
            for block in step.blocks_mut() {
                block.visit_mut(visit);
            }
        }
    }

    /// Whether `test` is true of any step that `visit` would see.
    pub fn any(&self, test: &impl Fn(&Step) -> bool) -> bool {
        self.steps.iter().any(|step| step.any(test))
    }
}

impl Step {
    /// The blocks directly inside this step, in source order.
    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StepKind::Choice { arms } => arms.iter().map(|arm| &arm.block).collect(),
            StepKind::Loop { body, otherwise, .. } => [body].into_iter().chain(otherwise).collect(),
            StepKind::Try { body, handlers, otherwise, finally } => {
                let handlers = handlers.iter().map(|handler| &handler.block);
                let rest = otherwise.iter().chain(finally);
                [body].into_iter().chain(handlers).chain(rest).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match &mut self.kind {
            StepKind::Choice { arms } => arms.iter_mut().map(|arm| &mut arm.block).collect(),
            StepKind::Loop { body, otherwise, .. } => [body].into_iter().chain(otherwise).collect(),
            StepKind::Try { body, handlers, otherwise, finally } => {
                let handlers = handlers.iter_mut().map(|handler| &mut handler.block);
                let rest = otherwise.iter_mut().chain(finally);
                [body].into_iter().chain(handlers).chain(rest).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether `test` is true of this step or of any step inside it.
    pub fn any(&self, test: &impl Fn(&Step) -> bool) -> bool {
        test(self) || self.blocks().iter().any(|block| block.any(test))
    }

    /// Whether running this step fails the test, whatever the code under test did.
    pub fn always_fails(&self) -> bool {
        match self.kind {
            StepKind::Fail => true,
            StepKind::Assertion(assertion) => assertion.flaw == Some(Flaw::ConstantFalse),
            _ => false,
        }
    }
}
