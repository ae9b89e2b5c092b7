//! greenrot finds rotten green tests: tests that pass although an assertion in them never ran.
//!
//! `docs/architecture.md` shows how the modules fit together.

mod cli;
mod config;
mod files;
mod fix;
mod lang;
mod model;
mod observe;
mod process;
mod project;
mod report;
mod review;
mod run;
mod trace;
mod user_text;
mod verdict;

pub use cli::main;
