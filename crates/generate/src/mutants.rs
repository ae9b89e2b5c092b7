//! The small faults by which tests and assertions are chosen. `Mutations.java` weaves them in.

use serde::Deserialize;

use crate::api::Api;

pub type MutantId = usize;

#[derive(Deserialize, Debug, Clone)]
pub struct Mutant {
    pub routine: usize,
    /// 0 without debug information.
    pub line: usize,
    /// Whether a tool such as Lombok wrote the method.
    pub is_generated: bool,
    pub operator: Operator,
    /// The method, variable or exception that the mutant is about, "null" for a null check, or "".
    pub subject: String,
}

impl Mutant {
    /// Whether it is a gap if existing tests miss the mutant. A missed negation shows as a branch.
    pub fn can_be_a_gap(&self) -> bool {
        self.operator < Operator::Negation && !self.is_generated
    }

    /// Whether a test that pins the value of a hash code would be the only way to kill the mutant.
    pub fn is_in_hash(&self, api: &Api) -> bool {
        api.routines[self.routine].name == "hashCode"
    }
}

/// In the order in which they explain a test best.
#[derive(Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Operator {
    /// A `catch` block throws the exception on.
    Handler,
    /// A case of a switch goes to the default.
    Case,
    /// A condition is always true, or always false.
    Branch,
    /// `<` becomes `<=`, and so on.
    Boundary,
    /// A call that is made for its effect is left out.
    Call,
    Arithmetic,
    /// A method returns at once, with a default value.
    Body,
    /// A method does its work, but returns a default value.
    Result,
    Negation,
    /// An assignment is left out.
    Assignment,
    /// A call such as `text.trim()` gives its operand.
    Bypass,
    Constant,
    /// A `long` overflows like an `int`.
    Overflow,
}

impl Operator {
    /// Whether a mutant is reason enough for a test of its own, in a suite that is already large.
    pub fn is_major(self) -> bool {
        self <= Self::Negation
    }

    pub fn is_condition(self) -> bool {
        self <= Self::Boundary
    }

    pub fn weight(self) -> f64 {
        if self.is_major() { 1.0 } else { 0.4 }
    }
}
