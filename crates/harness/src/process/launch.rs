//! The test command before it starts, while the runtimes can still change it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use greenrot_core::trace::Subset;

use crate::language::Runtime;
use crate::project::Project;
use crate::run::StateFolder;
use crate::scratch::Scratch;

/// A test command that is about to be started in the project's root.
#[derive(Debug, Clone)]
pub struct Launch {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Variables set on top of greenrot's own environment.
    pub env: Vec<(OsString, OsString)>,
    pub folders: Folders,
    /// Some runtime claims the command. If none does, the command may have nothing to do with a
    /// given language, so it is not an error if that language's tools are missing.
    pub claimed: bool,
    /// Which tests to run. With a selection, the command also goes on after a test that fails.
    pub selection: Option<Selection>,
    /// The only tests that need to run. A runtime leaves out as many of the others as it safely can.
    pub subset: Option<Subset>,
}

/// The folders for a probe's files. They all exist, and their paths are absolute.
#[derive(Debug, Clone)]
pub struct Folders {
    /// For this run alone, and removed after it.
    pub scratch: PathBuf,
    /// Each process writes a `.jsonl` file of its own here.
    pub traces: PathBuf,
    /// Kept between runs and shared by concurrent runs, so files here should be named by content.
    pub cache: PathBuf,
}

/// A choice of tests, by their ids. A runtime leaves out as many of the others as it safely can.
#[derive(Debug, Default, Clone)]
pub struct Selection {
    /// The text that each edited file had before its edits, by its path.
    pub before: BTreeMap<String, String>,
    /// The known tests that must run. Any tests that the edits add must run too.
    pub wanted: BTreeSet<String>,
    /// The files to which the edits add a test.
    pub with_new_tests: BTreeSet<String>,
    /// The known tests that need not run. It is empty where the whole suite is to run.
    pub left_out: BTreeSet<String>,
}

impl Launch {
    pub fn new(
        project: &Project,
        command: &[String],
        runtimes: &[&dyn Runtime],
        scratch: &Scratch,
    ) -> Result<Self> {
        let state = StateFolder::of(&project.root);
        // A read-only checkout is checked all the same, with a cache that lasts for one run.
        let cache = state.create().map(|()| state.cache()).or_else(|_| scratch.folder("cache"))?;
        let traces = scratch.folder("traces")?;
        Ok(Self {
            command: command.iter().map(Into::into).collect(),
            env: Vec::new(),
            folders: Folders { scratch: scratch.path().to_owned(), traces, cache },
            claimed: runtimes.iter().any(|runtime| runtime.claims(command)),
            selection: None,
            subset: None,
        })
    }

    /// The command as text, for telling which tool it runs.
    pub fn words(&self) -> Vec<String> {
        self.command.iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    /// The value of an environment variable, as the command will see it.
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

/// A command's program, without its folder or Windows extension: `mvnw` for `./mvnw.cmd`.
pub fn program_name(command: &[String]) -> &str {
    let program = Path::new(command.first().map_or("", String::as_str));
    let name = program.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let endings = [".exe", ".cmd", ".bat"];
    endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}
