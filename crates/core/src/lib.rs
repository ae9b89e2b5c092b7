//! The model of test code, the trace of a run, and the rules that turn the two into findings.
//!
//! Nothing here starts a process, touches a file or names a language.

pub mod graph;
pub mod model;
pub mod mutation;
pub mod trace;
pub mod verdict;
