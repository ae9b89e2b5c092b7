//! The levels that a project gives to kinds and reasons.

use std::collections::BTreeMap;

use clap::ValueEnum;
use greenrot_core::verdict::{Finding, Kind, Level, Reason};
use serde::{Deserialize, Serialize};

/// Maps the name of a kind or a reason to its level. `None` switches it off.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Levels(pub BTreeMap<String, Option<Level>>);

impl Levels {
    /// The configured level of a finding. A reason's level applies to all its findings. A kind's
    /// level never raises a finding that is below the kind's usual level, such as an excused one.
    pub fn of(&self, finding: &Finding) -> Option<Level> {
        if self.0.is_empty() {
            return Some(finding.level);
        }
        if let Some(level) = self.0.get(&finding.reason.to_string()) {
            return *level;
        }
        let Some(level) = self.0.get(&finding.kind().to_string()) else {
            return Some(finding.level);
        };
        let reasons = Reason::value_variants().iter().filter(|it| it.kind() == finding.kind());
        let is_lesser = reasons.map(|it| it.level()).any(|usual| finding.level < usual);
        level.map(|level| if is_lesser { level.min(finding.level) } else { level })
    }

    /// Merges in other levels. If both set the same kind or reason, the higher level wins.
    pub fn take_stricter(&mut self, other: &Self) {
        for (name, level) in &other.0 {
            let own = self.0.entry(name.clone()).or_insert(*level);
            *own = (*own).max(*level);
        }
    }
}

/// What a level or an `allow` comment can name: every kind, then every reason.
pub fn rule_names() -> Vec<String> {
    let kinds = Kind::value_variants().iter().map(Kind::to_string);
    kinds.chain(Reason::value_variants().iter().map(Reason::to_string)).collect()
}

/// The lowest level that fails a check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    Note,
    Warning,
    Error,
    Never,
}

impl FailOn {
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Note => Some(Level::Note),
            Self::Warning => Some(Level::Warning),
            Self::Error => Some(Level::Error),
            Self::Never => None,
        }
    }
}
