//! One way in which two versions of a class behave differently.

use serde::Serialize;

use crate::api::MemberId;

#[derive(Serialize, Clone, PartialEq, Eq)]
pub struct Change {
    /// The test that shows it.
    pub test: String,
    /// The call, or the state, that differs.
    pub subject: String,
    pub before: String,
    pub now: String,
    #[serde(skip)]
    pub(crate) kind: Kind,
}

impl Change {
    pub fn shown_by(self, test: String) -> Self {
        Self { test, ..self }
    }
}

/// Groups duplicate changes by the member called, the state read, and the old and new exception.
pub type Kind = (Option<MemberId>, String, [String; 2]);
