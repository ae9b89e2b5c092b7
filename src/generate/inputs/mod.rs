//! Makes and changes tests: their calls, objects, types and literals.

mod classes;
mod factory;
mod literals;
mod patterns;
mod replay;
mod tokens;
mod variation;

pub use self::factory::{Call, Cursor, Factory};
pub use self::literals::{integer, real};
