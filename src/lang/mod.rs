//! The front ends. Each turns source into the model, and gets its probe into the test command.

mod java;
mod pharo;
mod python;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::fix::{Fixer, Rerun};
use crate::model::Model;
use crate::project::Project;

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

pub struct Finished {
    /// This language's test code. Its calls number the files of this model alone.
    pub model: Model,
    /// The likely cause, should it turn out that no test was observed.
    pub silence: String,
}

/// For a language that has nothing left to do after the run.
impl Prepared for Finished {
    fn finish(self: Box<Self>) -> Result<Finished> {
        Ok(*self)
    }
}

/// The test command, on its way to being started in the project's root.
#[derive(Debug, Clone)]
pub struct Launch {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Variables set on top of greenrot's own environment.
    pub env: Vec<(OsString, OsString)>,
    /// Set when `greenrot fix` runs the command after its edits.
    pub rerun: Option<Rerun>,
}

/// Where a probe's files go. All are absolute, and exist.
pub struct Folders {
    /// For this run alone, and removed after it.
    pub scratch: PathBuf,
    /// Each process writes a `.jsonl` file of its own here.
    pub traces: PathBuf,
    /// Kept between runs, and shared by runs at the same time: name files by their content.
    pub cache: PathBuf,
}

impl Launch {
    /// The value that the command will see.
    pub fn var(&self, name: &str) -> Option<OsString> {
        let set = self.env.iter().rev().find(|(key, _)| key == name);
        set.map(|(_, value)| value.clone()).or_else(|| std::env::var_os(name))
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.push((name.into(), value.into()));
    }

    /// Puts a folder ahead of the user's own in a variable such as PATH.
    pub fn prepend_path(&mut self, name: &str, folder: &Path) -> Result<()> {
        let own = self.var(name).filter(|own| !own.is_empty());
        let folders =
            [folder.to_owned()].into_iter().chain(own.iter().flat_map(std::env::split_paths));
        let value = std::env::join_paths(folders)
            .with_context(|| format!("cannot put `{}` on {name}", folder.display()))?;
        self.set(name, value);
        Ok(())
    }
}

/// A command's program without its folder and its Windows ending: `mvnw` for `./mvnw.cmd`.
pub fn program_name(command: &[String]) -> &str {
    let program = Path::new(command.first().map_or("", String::as_str));
    let name = program.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let endings = [".exe", ".cmd", ".bat"];
    endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}
