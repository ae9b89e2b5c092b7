//! A language-neutral description of the statements around a finding.

use greenrot_core::model::{Catches, Span};

/// A statement or a function, as seen from one place inside it.
#[derive(Debug, Clone)]
pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
    /// The condition under which this statement leads to the place, as code or in words. For the
    /// head of an `if`, it is that `if`'s condition. A constant condition is left out.
    pub condition: Option<String>,
}

#[derive(Debug, Clone)]
pub enum NodeKind {
    Plain,
    Return {
        has_value: bool,
    },
    /// `is_bare` is set for an `if` with no `else`, whose only statement is the place.
    Choice {
        is_bare: bool,
    },
    Loop(Loop),
    Try(Try),
    Function(Callable),
}

#[derive(Debug, Default, Clone)]
pub struct Loop {
    pub variable: Option<String>,
    /// The source text of the collection that the loop iterates over.
    pub items: Option<String>,
    /// Whether the statement before or after the loop asserts that there are no items.
    pub is_asserted_empty: bool,
}

#[derive(Debug, Default, Clone)]
pub struct Try {
    pub form: TryForm,
    pub handlers: Vec<Handler>,
    /// Whether the place is in the `try` body, whose exceptions the handlers see.
    pub guards_place: bool,
    /// The last statement of the `try` body.
    pub last: Option<Span>,
    /// Whether the body ends in a jump such as `return`, so that nothing appended would run.
    pub leaves: bool,
    pub has_finally: bool,
    /// Whether a `fail` can follow the body without being caught by the handlers.
    pub can_fail_safely: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum TryForm {
    #[default]
    Statement,
    /// A block under a context manager, such as `with`. It has no handlers unless the manager is
    /// known to suppress exceptions.
    Scope,
    /// A block that must raise, such as `with pytest.raises(...)`.
    Expectation,
}

#[derive(Debug, Clone)]
pub struct Handler {
    pub span: Span,
    /// The exception types that the handler names, as written in the source.
    pub types: Vec<String>,
    /// Whether and how the handler catches the `Signal` that was passed to `enclosing`.
    pub catches: Catches,
    pub ending: Ending,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ending {
    GoesOn,
    /// The handler fails the test, or raises.
    Fails,
    /// The handler returns, breaks or continues.
    Leaves,
}

#[derive(Debug, Default, Clone)]
pub struct Callable {
    /// The name is empty for a lambda.
    pub name: String,
    /// The failure message to use if this function never ran.
    pub never_ran: String,
    /// Whether a decorator wraps the function.
    pub is_wrapped: bool,
    /// For a lambda, the statement that runs it in order to catch its exception.
    pub catcher: Option<Span>,
}

/// What a test raises to tell its runner of an outcome.
#[derive(Debug, Clone, Copy)]
pub enum Signal {
    Skip,
    /// The failure of an ordinary assertion.
    Failure,
    /// The failure of the assertion at this span.
    FailureOf(Span),
}

impl Node {
    pub fn new(span: Span, kind: NodeKind) -> Self {
        Self { span, kind, condition: None }
    }

    pub fn as_try(&self) -> Option<&Try> {
        if let NodeKind::Try(it) = &self.kind { Some(it) } else { None }
    }

    pub fn as_function(&self) -> Option<&Callable> {
        if let NodeKind::Function(it) = &self.kind { Some(it) } else { None }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, NodeKind::Loop(_))
    }

    /// The handler of this statement that would catch the signal on its way from the place.
    pub fn catching(&self) -> Option<&Handler> {
        let attempt = self.as_try().filter(|attempt| attempt.guards_place)?;
        attempt.handlers.iter().find(|handler| handler.catches != Catches::Other)
    }
}
