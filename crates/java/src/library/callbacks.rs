//! What libraries do with the functions that are handed to them.

use greenrot_core::model::Callback;

use super::{Patterns, fits};

/// Their functions are meant to run, and their failures are caught by design.
#[rustfmt::skip]
const TRYING: Patterns = &[
    "anySatisfy", "satisfiesOnlyOnce*", "satisfiesExactlyInAnyOrder*", "untilAsserted", "retryUntilSuccess",
    "expectFailure*", "whenTesting", "assertThatThrownBy", "thenThrownBy", "assertThatCode", "thenCode", "catchThrowable",
];

/// Their functions are alternatives, filters or guarded blocks, which may also not run at all.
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

/// Whether it runs a function in order to catch what that throws.
pub fn expects_a_throw(method: &str) -> bool {
    fits(
        &["assertThrows*", "expectThrows", "*ThrownBy", "assertThatCode", "thenCode", "catch*"],
        method,
    )
}
