//! The class that tests are generated for.

use std::path::{Path, PathBuf};

use crate::class_names::suite_name;
use crate::context::Context;
use crate::conventions::Conventions;
use crate::existing::ExistingTests;
use crate::settings::Settings;

/// A class to test, and where its tests will run.
pub struct Subject<'a> {
    pub class: &'a str,
    pub classpath: &'a [PathBuf],
    pub folder: &'a Path,
    pub context: &'a Context,
    /// The classpath of an earlier version, if the tests are to show what has changed since.
    pub earlier: Option<&'a [PathBuf]>,
    /// The compiled tests whose gaps the new ones are to fill. There may be none.
    pub existing: ExistingTests<'a>,
    pub conventions: &'a Conventions,
}

impl Subject<'_> {
    /// Whether to write only the few tests that kill mutants.
    pub fn is_selective(&self, settings: &Settings) -> bool {
        !settings.is_exhaustive && self.earlier.is_none()
    }

    /// The full name of the generated test class.
    pub fn suite(&self) -> String {
        suite_name(self.class, self.earlier.is_some())
    }
}
