//! greenrot finds rotten green tests: tests that pass although an assertion in them never ran.
//!
//! As a library, it has four extension points: the [`ModelBuilder`], the [`Executor`], the
//! [`Analyzer`]s and the [`Output`].
//!
//! ```no_run
//! use greenrot::{Check, Format, Output};
//!
//! let run = Check::new("my-project").command(["pytest"]).run()?;
//! Format::Sarif.write(&run.analyze(&[]), &mut std::io::stdout())?;
//! # Ok::<(), greenrot::Error>(())
//! ```
//!
//! `docs/extending.md` has the details, and `docs/architecture.md` describes the crates.

mod api;
mod cli;
mod kinds;
mod languages;

pub use greenrot_core::verdict::Level;
pub use greenrot_report::formats::Format;

pub use api::{
    Analyzer, Assertion, Check, Code, Error, Executor, Finding, Job, ModelBuilder, Output, Remark,
    Report, Result, Run, Test,
};
pub use cli::main;
