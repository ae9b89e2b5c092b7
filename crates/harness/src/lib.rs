//! Opens a project, runs its test command with the probes in it, and stores the run.

pub mod changes;
pub mod config;
pub mod display;
pub mod files;
pub mod json;
pub mod language;
pub mod lint;
pub mod observe;
pub mod process;
pub mod project;
pub mod run;
pub mod scratch;
pub mod spelling;
pub mod stacks;
pub mod text;
pub mod touched;
