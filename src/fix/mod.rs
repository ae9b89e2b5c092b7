//! Edits rotten tests, reruns them, and rolls back what does harm. No language is named here.

mod edit;
mod encoding;
mod harm;
mod language;
mod mode;
mod narrowing;
mod offers;
mod patch;
mod plan;
mod queries;
mod rewrite;
mod session;
mod sift;
mod splice;
mod summary;
mod text;
mod todo;
mod trial;
mod workspace;

pub use edit::Edit;
pub use language::{Fixer, Mend, Mender, Outline, Repair, Rerun, Subject, skip_reason};
pub use mode::Mode;
pub use offers::{Offer, offers};
pub use plan::Options;
pub use queries::Names;
pub use session::Session;
pub use text::{Text, fresh_name, one_line};

#[cfg(test)]
mod tests;
