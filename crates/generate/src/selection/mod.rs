//! Chooses the small suite: the few plain tests and assertions that kill the class's mutants.
//!
//! In `killers`, a `hunt` finds tests that kill mutants, `cover` picks a few, and `simplify` makes
//! them plain. In `arrangement`, `assertions` and `grouping` shape the written tests.

mod arrangement;
mod assay;
mod assertions;
mod constants;
mod cost;
mod cover;
mod grouping;
mod hunt;
mod killers;
mod quest;
mod reason;
mod schedule;
mod simplify;
mod variants;

pub use arrangement::{arrange, observe};
pub use cost::role;
pub use killers::find_killers;
pub use quest::Quest;
pub use reason::Reasons;
pub use schedule::{COVERAGE_SHARE, Schedule};
