//! What a language needs to propose repairs: the traits that it implements, and edits to text.

mod edit;
mod fixer;
pub mod obstacle;
mod overview;
mod queries;
pub mod remedy;
mod text;

pub use edit::{Edit, apply};
pub use fixer::{Fixer, Mend, Mender, Outline, Repair, Subject};
pub use overview::Overview;
pub use queries::Names;
pub use text::{Text, fresh_name, one_line};

#[cfg(test)]
mod tests;
