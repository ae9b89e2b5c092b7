//! `generate` and `trial`, through the real binary, on real JDKs and build tools.

#[path = "../support/mod.rs"]
mod support;

mod builds;
mod criteria;
mod harness;
mod isolation;
mod output;
mod trial;
