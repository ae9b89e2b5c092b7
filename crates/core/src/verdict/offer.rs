//! What a report says about the repair of a finding.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    pub applicability: Applicability,
    /// What the edit does, as an imperative: "use `pytest.fail`".
    pub summary: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Applicability {
    /// The edit keeps the test's meaning.
    Fix,
    /// The edit makes an assertion count, so the test may turn red.
    Wake,
}
