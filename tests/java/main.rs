//! The Java front end and its agent, through the real binary, on real compilers and build tools.

#[path = "../support/mod.rs"]
mod support;

mod compilers;
mod frameworks;
mod gradle;
mod loops;
mod maven;
mod plugin;
mod since;
mod soundness;
mod toothless;
mod trouble;

use support::jdk;
