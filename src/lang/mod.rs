//! The front ends. Each turns source into the model, and gets its probe into the test command.

mod cache;
mod given;
mod java;
mod limits;
mod pharo;
mod python;
mod reading;

use anyhow::Result;

use crate::mend::Fixer;
use crate::model::Model;
use crate::process::{Folders, Launch};
use crate::project::Project;
pub use given::GivenModel;

#[rustfmt::skip]
pub const LANGUAGES: &[&dyn Language] = &[
    &python::Python,
    &java::Java,
    &pharo::Pharo,
];

pub trait Language: Sync {
    /// In lower case, as `File::language` has it.
    fn name(&self) -> &'static str;

    /// The project's usual test command, if it has one in this language.
    fn usual_command(&self, project: &Project) -> Option<Vec<String>>;

    /// Whether the command is plainly one of this language's tools. A command that no language
    /// claims, such as `make test`, is watched by every language that finds test code.
    fn claims(&self, command: &[String]) -> bool;

    /// Reads the test code, and changes `launch` so that the probe runs inside the command.
    ///
    /// With `claimed` unset the command may have nothing to do with this language, so what the
    /// language lacks is no error there.
    fn prepare(
        &self,
        project: &Project,
        claimed: bool,
        folders: &Folders,
        launch: &mut Launch,
    ) -> Result<Box<dyn Prepared>>;

    /// What edits this language's tests for `greenrot fix`.
    fn fixer(&self) -> Option<&'static dyn Fixer> {
        None
    }
}

/// A language's part in one run.
pub trait Prepared {
    /// Called when the command has ended, before the traces are read.
    fn finish(self: Box<Self>) -> Result<Finished>;
}

#[derive(Default)]
pub struct Finished {
    /// This language's test code. Its calls number the files of this model alone.
    pub model: Model,
    /// The likely cause, should it turn out that no test was observed.
    pub silence: String,
    /// Test files that show signs of a run with no probe in it.
    pub unprobed: Vec<crate::trace::BlindSpot>,
}

/// For a language that has nothing left to do after the run.
impl Prepared for Finished {
    fn finish(self: Box<Self>) -> Result<Finished> {
        Ok(*self)
    }
}
