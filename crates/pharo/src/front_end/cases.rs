//! Finds the loops that behave the same in every case of a parameterized test.

use greenrot_core::model::Span;

use super::meaning::{Meaning, Meanings};
use crate::ast::Body;
use crate::control::{Control, reads_own_state};

/// The heads of the loops that no test parameter can affect. Parameters are instance variables, so
/// the scan stops at the first statement, other than an assertion, that reads the test's state.
pub fn same_in_all_cases(body: &Body, meanings: &Meanings) -> Vec<Span> {
    let mut heads = Vec::new();
    for statement in &body.statements {
        let control = statement.send().map(Control::of).filter(|it| !it.loops.is_empty());
        if let Some(control) = control.filter(|it| it.first.is_none())
            && !control.operands.iter().any(|operand| reads_own_state(operand))
        {
            heads.extend(control.loops.iter().map(|branch| branch.head));
        } else if reads_own_state(statement)
            && !matches!(meanings.get(statement), Some(Meaning::Assertion(_)))
        {
            break;
        }
    }
    heads
}
