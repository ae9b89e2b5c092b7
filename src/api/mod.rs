//! The library's public API. It wraps the internals, so that they stay free to change.

mod analysis;
mod check;
mod error;
mod output;

use std::path::Path;

use greenrot_harness::run::{Loaded, merge};
use greenrot_harness::stacks::with_deep_stacks;
use greenrot_report::review::Review;

pub use analysis::{Analyzer, Assertion, Code, Remark, Test};
pub use check::{Check, Executor, Job, ModelBuilder};
use error::in_words;
pub use error::{Error, Result};
pub use output::{Finding, Output, Report};

/// One observed test run, or several merged. It includes the source, so it needs no checkout.
pub struct Run(Loaded);

impl Run {
    /// Reads runs that [`Run::save`] or `greenrot check --save` wrote, and merges them.
    pub fn load<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Result<Self> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let load = || {
            let loaded = merge(paths.iter().map(|path| Loaded::read(path)))?;
            if loaded.run.failure.is_none() {
                loaded.run.require_a_pass()?;
            }
            Ok(loaded)
        };
        with_deep_stacks(load).map(Self).map_err(in_words)
    }

    /// Writes the run for `greenrot report`, `greenrot study` and [`Run::load`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.0.run.save_with(&self.0.origin, path.as_ref()).map_err(in_words)
    }

    /// How the test command failed, if it did.
    pub fn failure(&self) -> Option<&str> {
        self.0.run.failure.as_deref()
    }

    /// Judges the run by greenrot's rules and by these analyzers.
    ///
    /// The project's levels and its `allow` comments apply.
    pub fn analyze(&self, analyzers: &[&dyn Analyzer]) -> Report<'_> {
        let Loaded { run, origin, .. } = &self.0;
        Report::new(&self.0, Review::of(run, &origin.levels, analysis::consult(analyzers, run)))
    }
}
