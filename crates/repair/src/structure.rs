//! The statements around a finding, described in no language's terms.

use greenrot_core::model::{Catches, Span};

/// A statement or a function, as seen from one place inside it.
#[derive(Debug, Clone)]
pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
    /// What holds when this statement leads to the place, as code or in words. For the head of an
    /// `if`, it is that `if`'s condition. A constant condition is left out.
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
    /// The code of the collection that it goes over.
    pub items: Option<String>,
    /// The statement before or after it asserts that there are no items.
    pub is_asserted_empty: bool,
}

#[derive(Debug, Default, Clone)]
pub struct Try {
    pub form: TryForm,
    pub handlers: Vec<Handler>,
    /// The place is in the part whose exceptions the handlers see.
    pub guards_place: bool,
    /// The last statement of that part.
    pub last: Option<Span>,
    /// That part ends by leaving, so nothing that is added to it would run.
    pub leaves: bool,
    pub has_finally: bool,
    /// A `fail` can follow that part without being caught by the handlers.
    pub can_fail_safely: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum TryForm {
    #[default]
    Statement,
    /// A block that runs once under a context manager. It has no handlers unless the manager is
    /// known to end an exception.
    Scope,
    /// Such a block, where the manager insists on an exception.
    Expectation,
}

#[derive(Debug, Clone)]
pub struct Handler {
    pub span: Span,
    /// The types that it names, as they are written.
    pub types: Vec<String>,
    /// How it takes the signal that was asked about.
    pub catches: Catches,
    pub ending: Ending,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ending {
    GoesOn,
    /// It fails the test, or raises.
    Fails,
    /// It returns, breaks or continues.
    Leaves,
}

#[derive(Debug, Default, Clone)]
pub struct Callable {
    /// It is empty for a lambda.
    pub name: String,
    /// The words with which a test fails if this function never ran.
    pub never_ran: String,
    /// A decorator stands between it and its caller.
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
