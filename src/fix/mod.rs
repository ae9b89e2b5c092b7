//! Edits rotten tests, reruns them, and rolls back what does harm. No language is named here.

mod encoding;
mod harm;
mod journal;
mod mode;
mod narrowing;
mod offers;
mod patch;
mod plan;
mod rewrite;
mod session;
mod sift;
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
