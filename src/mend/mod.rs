//! What a language needs to propose repairs: the traits that it implements, and edits to text.

mod edit;
mod fixer;
mod queries;
mod text;

pub use edit::{Edit, apply};
pub use fixer::{Fixer, Mend, Mender, Outline, Repair, Subject, skip_reason};
pub use queries::Names;
pub use text::{Text, fresh_name, one_line};

#[cfg(test)]
mod tests;
