//! The page of the manual for each kind of finding.

use greenrot_core::verdict::Kind;

/// The page that `greenrot explain` shows.
pub fn page(kind: Kind) -> &'static str {
    match kind {
        Kind::FullyRotten => include_str!("../docs/kinds/fully-rotten.md"),
        Kind::MissedFail => include_str!("../docs/kinds/missed-fail.md"),
        Kind::MissedSkip => include_str!("../docs/kinds/missed-skip.md"),
        Kind::ContextDependent => include_str!("../docs/kinds/context-dependent.md"),
        Kind::CannotFail => include_str!("../docs/kinds/cannot-fail.md"),
        Kind::SwallowedFailure => include_str!("../docs/kinds/swallowed-failure.md"),
        Kind::NeverRun => include_str!("../docs/kinds/never-run.md"),
        Kind::NoAssertion => include_str!("../docs/kinds/no-assertion.md"),
        Kind::NotObserved => include_str!("../docs/kinds/not-observed.md"),
        Kind::PseudoTested => include_str!("../docs/kinds/pseudo-tested.md"),
    }
}
