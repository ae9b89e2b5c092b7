//! Turns the search's archive into the exhaustive suite, which has a test for every goal.

pub mod contracts;
pub mod minimize;
pub mod results;
