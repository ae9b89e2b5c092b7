//! The two traits through which greenrot reads and runs the tests of a language.

use std::path::{Path, PathBuf};

use anyhow::Result;
use greenrot_core::model::Model;
use greenrot_core::trace::BlindSpot;
use greenrot_core::trace::record::Record;

use super::mutator::Mutator;
use super::symbols::Symbols;
use crate::process::Launch;
use crate::project::Project;
use crate::text::Encoding;

/// Reads test code into the model. It starts no process, and needs no run.
pub trait FrontEnd: Sync {
    /// The language's name in lower case, as `File::language` has it.
    fn name(&self) -> &'static str;

    /// The extensions of its source files, without the dot.
    fn extensions(&self) -> &'static [&'static str];

    /// The encoding that a source file, its build or its language declares for these bytes.
    fn encoding(&self, project: &Project, bytes: &[u8]) -> Result<Encoding, String>;

    /// Finds the project's test code and describes it. A file that does not parse has a `problem`.
    fn read(&self, project: &Project) -> Model;

    /// What a file defines and imports, from which `--since` works out what a change touches.
    fn symbols(&self, path: &str, text: &str) -> Result<Symbols, String>;

    /// The names of the files that mark a project's folder, such as `pom.xml`.
    fn manifests(&self) -> &'static [&'static str];

    /// Whether this source file, which is no test code, sets up a test runner or a build.
    fn configures(&self, _path: &str) -> bool {
        false
    }

    /// The options and settings after which a runner is told of files to load for every test.
    fn preload_options(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether the file is in this language.
    fn reads(&self, path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(_, extension)| self.extensions().contains(&extension))
    }
}

/// Gets a language's probe into a test command.
pub trait Runtime: Sync {
    /// The project's usual test command, if it has one in this language.
    fn usual_command(&self, project: &Project) -> Option<Vec<String>>;

    /// Whether the command is plainly one of this language's tools. A command that no language
    /// claims, such as `make test`, is watched by every language that finds test code.
    fn claims(&self, command: &[String]) -> bool;

    /// Changes `launch` so that the probe runs inside the command, and so that the command honours
    /// `launch.selection` and `launch.subset`. The front end may go on reading while the command starts.
    fn attach(&self, project: &Project, launch: &mut Launch) -> Result<Finish>;

    /// Whether `attach` can leave tests out. If not, a rerun is of the whole suite.
    fn can_select(&self) -> bool {
        true
    }

    /// How `mutate` works in this language, if it does.
    fn mutator(&self) -> Option<&dyn Mutator> {
        None
    }

    /// Globs for the test and coverage reports that the language's tools write.
    fn report_files(&self) -> &'static [&'static str] {
        &[]
    }

    /// The errors that the language's compiler has printed in the command's output.
    fn compile_errors(&self, _output: &str) -> Vec<CompileError> {
        Vec::new()
    }
}

/// A callback that runs after the command has ended, and before the trace files are read.
pub type Finish = Box<dyn FnOnce() -> Result<Finished>>;

/// What a runtime contributes to a run.
#[derive(Default)]
pub struct Finished {
    /// This language's test code. Its file positions are shifted when the models are joined.
    pub model: Model,
    /// What the runtime adds to the trace that its probe wrote.
    pub records: Vec<Record>,
    /// Test files that seem to have run in a process without a probe.
    pub unprobed: Vec<BlindSpot>,
    /// The likely cause, which is shown if no test was observed.
    pub hint: String,
}

impl Finished {
    /// Wraps this result for a runtime that has nothing left to do after the run.
    pub fn now(self) -> Finish {
        Box::new(|| Ok(self))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct CompileError {
    /// The source file, as the compiler names it.
    pub path: PathBuf,
    pub line: u32,
    pub message: String,
}

impl CompileError {
    /// Compares the ends of the two paths, because a build may compile in another folder.
    pub fn is_in(&self, path: &str) -> bool {
        self.path.ends_with(path) || Path::new(path).ends_with(&self.path)
    }
}
