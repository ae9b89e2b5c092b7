//! Writes Java unit tests by search, and tries suites against real faults.
//!
//! A class goes through these stages: a worker describes it (`pool`, `api`) and proposes
//! `fixtures`; `existing` learns what the project's tests notice; the `search` fills an archive
//! with tests from `inputs`; `selection` chooses among them by `mutants`, or `suite` by goals, or
//! `changes` in a comparison; the `oracle` says what is stable; `source` writes Java; and `verify`
//! compiles and runs that as a user would.

mod api;
mod case;
mod changes;
mod channel;
mod class_names;
mod context;
mod conventions;
mod difference;
mod existing;
mod fixtures;
mod generated;
mod host;
mod inputs;
mod junit;
mod mutants;
mod oracle;
pub mod output;
mod pipeline;
mod pool;
mod progress;
mod protocol;
mod sandbox;
mod search;
mod selection;
pub mod settings;
mod source;
mod subject;
mod subtyping;
mod suite;
pub mod summary;
pub mod trial;
mod types;
mod verify;

pub use class_names::{suite_name, test_file};
pub use context::Context;
pub use conventions::Conventions;
pub use existing::ExistingTests;
pub use generated::Generated;
pub use pipeline::generate;
pub use pool::resolve;
pub use progress::Progress;
pub use sandbox::Sandbox;
pub use subject::Subject;
