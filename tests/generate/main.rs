//! `generate` and `trial`, through the real binary, on real JDKs and build tools.

#[path = "../support/mod.rs"]
mod support;

mod against;
mod builds;
mod collaborators;
mod context;
mod criteria;
mod gaps;
mod harness;
mod isolation;
mod oracles;
mod output;
mod small;
mod trial;
mod trouble;
mod types;
