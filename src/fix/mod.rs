//! Edits rotten tests, reruns them, and rolls back what does harm. No language is named here.

mod bisect;
mod claims;
mod effect;
mod encoding;
mod harm;
mod journal;
mod mode;
mod narrowing;
mod offers;
mod patch;
mod plan;
mod report_files;
mod rewrite;
mod session;
mod splice;
mod summary;
mod todo;
mod trial;
mod workspace;

pub use journal::Journal;
pub use mode::Mode;
pub use offers::{Offer, offers};
pub use plan::Options;
pub use session::Session;
