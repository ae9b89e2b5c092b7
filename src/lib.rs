//! greenrot finds rotten green tests: tests that pass although an assertion in them never ran.
//!
//! As a library it lets four steps be replaced or added to: the [`ModelBuilder`], the
//! [`Executor`], the [`Analyzer`]s and the [`Output`].
//!
//! ```no_run
//! use greenrot::{Check, Format, Output};
//!
//! let run = Check::new("my-project").command(["pytest"]).run()?;
//! Format::Sarif.write(&run.analyze(&[]), &mut std::io::stdout())?;
//! # Ok::<(), greenrot::Error>(())
//! ```
//!
//! `docs/extending.md` tells more, and `docs/architecture.md` shows how the modules fit together.

mod api;
mod cli;
mod config;
mod display;
mod files;
mod fix;
mod generate;
mod lang;
mod mend;
mod model;
mod observe;
mod process;
mod project;
mod report;
mod review;
mod run;
mod stacks;
mod study;
mod trace;
mod user_text;
mod verdict;

pub use api::{
    Analyzer, Assertion, Check, Code, Error, Executor, Finding, Job, ModelBuilder, Output, Remark,
    Report, Result, Run, Test,
};
pub use cli::main;
pub use report::Format;
pub use verdict::Level;
