//! The traits that a language implements, and the code that all languages share.

mod background;
pub mod cache;
mod given;
mod limits;
mod mutator;
mod symbols;
mod traits;

pub use background::Reading;
pub use given::GivenModel;
pub use limits::Depth;
pub use mutator::{Mutator, ProductionFile, Subject};
pub use symbols::{Definition, Governs, Symbols, module_keys};
pub use traits::{CompileError, Finish, Finished, FrontEnd, Runtime};
