//! Turns the search's archive into a suite that is worth reading.

pub mod contracts;
pub mod minimize;
pub mod results;
