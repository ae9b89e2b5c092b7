//! Code that runs and may still be unable to fail, and what the run has to show to prove that.

use serde::{Deserialize, Serialize};

use super::ids::Point;
use super::serialization::is_default;
use super::source::Span;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suspicion {
    /// The assertion or statement that a report underlines.
    pub span: Span,
    /// The part of it that the evidence is about, such as `cart.is_empty`.
    pub subject: Span,
    /// No test would be written this way on purpose, so the finding is an error.
    #[serde(default, skip_serializing_if = "is_default")]
    pub certain: bool,
    pub proof: Proof,
    /// The sign that the probe is sure to see whenever the statement runs. Only `lint` reads this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foreseen: Option<Sign>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    /// The source shows the sign. It holds for a test that hit `ran`, unless any test hit `unless`.
    Source { sign: Sign, ran: Point, unless: Option<Point> },
    /// The probe looks at a value here. It either records a sighting of a sign, or hits the point
    /// because the value is ordinary. One ordinary value in any test clears the suspicion.
    Sighting(Point),
}

/// The evidence that a check cannot fail. `wording::evidence` has a sentence for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    /// The asserted value is a method or function that was not called.
    Method,
    /// The asserted value is a coroutine that was not awaited.
    Coroutine,
    /// The asserted value is a promise that was not awaited.
    Promise,
    /// The asserted value is a collection, in a language where an empty one is true.
    Collection,
    /// The chain ends in a matcher that is never called.
    UncalledMatcher,
    /// The chain ends in a property that the library does not have.
    UnknownMatcher,
    /// The assertion fails only through a promise that nothing awaits.
    Unawaited,
    /// The same, where the promise was still pending when the test ended.
    Unsettled,
    /// The asserted value is a lazy iterator.
    Iterator,
    /// The asserted value is an attribute that a mock made up.
    MockAttribute,
    /// A value of a built-in type is compared with itself.
    SameValue,
    /// Two calls that return nothing are compared.
    BothNothing,
    /// A value of a type that is never null, such as a primitive, is asserted not to be null.
    NeverNull,
    /// Two values whose types have no value in common are asserted to differ.
    UnrelatedTypes,
    /// A length is asserted not to be negative.
    NeverNegative,
    /// One alternative of the condition is the constant `true`.
    OrTrue,
    /// The asserted value is a list of conditions.
    ListOfConditions,
    /// A statement computes a truth value that nothing reads, and that was false.
    DroppedFalse,
    /// The same, where the value was not false.
    Dropped,
    /// The message of an assertion is a value like the asserted one.
    ExpectedValue,
    /// The message of an assertion is a class.
    ExpectedClass,
    /// The message of an assertion is some other value that is no text.
    NoMessage,
    /// What is expected to raise is the result of a call, and cannot be called itself.
    NotCallable,
    /// The expected exception came from the test's own code.
    OwnError,
    /// A statement follows the one that raised the expected exception.
    UnreachedCall,
    /// The first round of a loop raised the expected exception.
    FirstRound,
    /// A claim about all the items of a collection saw none.
    NoItems,
    /// The asserted value comes straight from the test's own stub.
    OwnStub,
    /// The verified call is one that the test made itself.
    OwnCall,
    /// The assertion is about a mock that the test handed to nothing.
    IdleMock,
    /// The test names nothing of the project.
    NoProductionCode,
    /// A handler around the assertion would ignore its failure.
    Handled,
    /// The assertion is in a thread or task whose outcome nothing reads.
    Detached,
}

impl Suspicion {
    /// A suspicion that the source proves for each test that hits `ran`.
    pub fn of_source(sign: Sign, span: Span, ran: Point) -> Self {
        Self {
            span,
            subject: span,
            certain: false,
            proof: Proof::Source { sign, ran, unless: None },
            foreseen: None,
        }
    }

    /// A suspicion that holds if control got to `ran`, and never to `unless`.
    pub fn of_a_gap(sign: Sign, span: Span, ran: Point, unless: Point) -> Self {
        Self {
            proof: Proof::Source { sign, ran, unless: Some(unless) },
            ..Self::of_source(sign, span, ran)
        }
    }

    pub fn of_a_sighting(span: Span, point: Point) -> Self {
        Self { span, subject: span, certain: false, proof: Proof::Sighting(point), foreseen: None }
    }

    pub fn about(self, subject: Span) -> Self {
        Self { subject, ..self }
    }

    pub fn certain_if(self, certain: bool) -> Self {
        Self { certain, ..self }
    }
}

impl Proof {
    pub fn sign(self) -> Option<Sign> {
        if let Self::Source { sign, .. } = self { Some(sign) } else { None }
    }

    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        let (first, second) = match self {
            Self::Source { ran, unless, .. } => (ran, unless.as_mut()),
            Self::Sighting(point) => (point, None),
        };
        [first].into_iter().chain(second)
    }
}
