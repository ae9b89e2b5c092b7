//! From what the search found to the tests that are worth a reader's time.

pub mod contracts;
pub mod minimize;
pub mod results;
