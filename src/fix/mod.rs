//! Edits rotten tests, reruns them, and rolls back what does harm. No language is named here.

#![allow(dead_code, unused_imports, reason = "the command that uses this comes next")]

mod edit;
mod language;
mod mode;
mod offers;
mod text;

pub use edit::Edit;
pub use language::{Fixer, Mend, Mender, Outline, Repair, Rerun, Subject};
pub use mode::Mode;
pub use offers::{Offer, offers};
pub use text::{Text, fresh_name, one_line};
