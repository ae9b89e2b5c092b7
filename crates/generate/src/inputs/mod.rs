//! Makes and changes tests: their calls, objects, types and literals.

mod classes;
mod collaborators;
mod factory;
mod literals;
mod patterns;
mod random;
mod replay;
mod tokens;
mod variation;

pub use factory::{Call, Cursor, Factory};
pub use literals::{integer, real};
