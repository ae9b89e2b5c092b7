//! What libraries do with the functions that are handed to them.

use greenrot_core::model::Callback;

use super::{Patterns, fits};

/// Methods that are meant to run their callback, and catch its failures by design.
#[rustfmt::skip]
const TRYING: Patterns = &[
    "anySatisfy", "satisfiesOnlyOnce*", "satisfiesExactlyInAnyOrder*", "untilAsserted", "retryUntilSuccess",
    "expectFailure*", "whenTesting", "assertThatThrownBy", "thenThrownBy", "assertThatCode", "thenCode", "catchThrowable",
];

/// Methods whose callbacks are alternatives, filters or guarded blocks, and so may never run.
#[rustfmt::skip]
const CHOOSING: Patterns = &[
    "satisfiesAnyOf*", "noneSatisfy", "doesNotSatisfy", "filteredOnAssertions", "assumingThat", "assertArg", "argThat",
    "ifPresentOrElse", "fold", "thenConsumeWhile",
];

pub fn callback_of(method: &str) -> Callback {
    if fits(CHOOSING, method) {
        Callback::Optional
    } else if fits(TRYING, method) {
        Callback::MayFail
    } else {
        Callback::Plain
    }
}

/// Whether the method runs a function in order to catch what it throws.
pub fn expects_a_throw(method: &str) -> bool {
    fits(
        &["assertThrows*", "expectThrows", "*ThrownBy", "assertThatCode", "thenCode", "catch*"],
        method,
    )
}
