//! What a language needs to propose repairs: the traits that it implements, and edits to text.

mod edit;
mod fixer;
mod index;
pub mod names;
pub mod obstacle;
mod overview;
pub mod remedy;
mod text;

pub use edit::{Edit, Moves, apply};
pub use fixer::{Fixer, Mend, Mender, Outline, Repair, Subject};
pub use index::FileIndex;
pub use names::Names;
pub use overview::Overview;
pub use text::{Text, is_one_of, one_line};

#[cfg(test)]
mod tests;
