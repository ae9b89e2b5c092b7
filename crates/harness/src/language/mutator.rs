//! The trait through which `mutate` replaces the bodies of a language's functions.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use greenrot_core::model::File;
use serde::Serialize;

use super::traits::FrontEnd;
use crate::process::Launch;
use crate::project::Project;

pub trait Mutator: FrontEnd {
    /// Reads the code that is not test code. A file that does not parse has a `problem`.
    fn production_code(&self, project: &Project) -> Vec<ProductionFile>;

    /// The bodies to try for a function. `returned` has the types that the probe saw it return.
    fn replacements(&self, subject: &Subject, returned: &BTreeSet<String>) -> Vec<String>;

    /// Changes `launch` so that the probe follows the plan in this file.
    fn attach_mutator(&self, project: &Project, plan: &Path, launch: &mut Launch) -> Result<()>;
}

pub struct ProductionFile {
    /// Its functions have names and spans, but no steps.
    pub file: File,
    /// The package that the file declares, in a language where files do that.
    pub package: String,
    /// One for each of the file's functions.
    pub subjects: Vec<Subject>,
}

/// What a probe needs in order to find a function in compiled code, and what the function returns.
#[derive(Debug, Default, Clone, Serialize)]
pub struct Subject {
    /// The plain name of the class that declares it. It is empty if that class has no name.
    pub owner: String,
    /// The plain names of its parameters' types, in a language with overloads.
    pub parameters: Vec<String>,
    /// Calling it makes a generator, and its replacement must do so too.
    pub generator: bool,
    /// The types that the source says it returns, in the language's own words.
    #[serde(skip)]
    pub returns: BTreeSet<String>,
    /// It is not worth judging, as an accessor is not.
    #[serde(skip)]
    pub trivial: bool,
}
