//! A finding of greenrot's own rules, or of a library user's analyzer.

use greenrot_core::verdict::{Finding, Level, Location};

#[derive(Debug, Clone)]
pub enum Subject {
    Builtin(Finding),
    Custom(Custom),
}

/// A finding from a library user's analyzer.
#[derive(Debug, Clone)]
pub struct Custom {
    pub kind: String,
    pub level: Level,
    pub at: Location,
    /// Positions in the trace's tests, ascending.
    pub tests: Vec<u32>,
    pub message: String,
    pub help: String,
}

impl Subject {
    pub fn at(&self) -> Location {
        match self {
            Self::Builtin(finding) => finding.at,
            Self::Custom(custom) => custom.at,
        }
    }

    pub fn kind(&self) -> String {
        match self {
            Self::Builtin(finding) => finding.kind().to_string(),
            Self::Custom(custom) => custom.kind.clone(),
        }
    }
}
