//! Builds a git revision of a project, in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use greenrot_harness::scratch::Scratch;
use greenrot_jvm::build::{Build, Module, Sources};
use greenrot_jvm::javac::{compile, sources_in};

use crate::sandbox::Sandbox;

/// Where revisions come from, and how they are compiled.
pub struct Repository {
    /// The project's folder, which may lie below the top of its repository.
    pub folder: PathBuf,
    /// Folders to compile with javac, in place of running the project's build.
    pub sources: Vec<PathBuf>,
    /// Extra classpath entries for every revision.
    pub libraries: Vec<PathBuf>,
}

pub struct Version {
    pub classpath: Vec<PathBuf>,
    _checkout: Option<Scratch>,
}

impl From<Vec<PathBuf>> for Version {
    fn from(classpath: Vec<PathBuf>) -> Self {
        Self { classpath, _checkout: None }
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).stdin(Stdio::null());
    // Git sets these inside a hook, and they would point our commands at the user's work tree.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot start `git`")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).to_owned())
}

impl Repository {
    pub fn commit(&self, revision: &str) -> Result<String> {
        let mut command = git(&self.folder);
        command.args([
            "rev-parse",
            "--verify",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ]);
        output(&mut command)
            .with_context(|| format!("`{revision}` is no revision of `{}`", self.folder.display()))
    }

    /// The Java sources of the work tree that differ from the revision's, and are in both.
    pub fn changed_sources(&self, revision: &str) -> Result<Vec<PathBuf>> {
        let mut command = git(&self.folder);
        command.args([
            "diff",
            "--name-only",
            "--relative",
            "--no-renames",
            "--diff-filter=M",
            "-z",
        ]);
        let names = output(command.args([&self.commit(revision)?, "--", "*.java"]))?;
        Ok(names.split_terminator('\0').map(PathBuf::from).collect())
    }

    /// Clones the revision. Returns the scratch folder, the clone's root and the project's folder.
    pub fn check_out(
        &self,
        sandbox: &Sandbox,
        revision: &str,
    ) -> Result<(Scratch, PathBuf, PathBuf)> {
        let commit = self.commit(revision)?;
        let ask = |option: &str| output(git(&self.folder).args(["rev-parse", option]));
        let scratch = sandbox.scratch()?;
        let top = scratch.folder("checkout")?;
        let store = self.folder.join(ask("--git-common-dir")?);
        output(
            git(&top).args(["clone", "--quiet", "--shared", "--no-checkout"]).arg(store).arg("."),
        )?;
        output(git(&top).args(["checkout", "--quiet", "--detach", &commit]))?;
        let folder = top.join(ask("--show-prefix")?).components().collect();
        Ok((scratch, top, folder))
    }

    /// Builds the revision in a scratch clone, leaving the user's repository untouched.
    pub fn build(&self, sandbox: &Sandbox, revision: &str) -> Result<Version> {
        let (scratch, top, folder) = self.check_out(sandbox, revision)?;
        let built = match self.sources.is_empty() {
            true => with_build_tool(&folder, &top),
            false => self.with_javac(sandbox, &folder, scratch.folder("classes")?),
        };
        let mut classpath = built.with_context(|| format!("cannot build `{revision}`"))?;
        classpath.extend(self.libraries.iter().cloned());
        Ok(Version { classpath, _checkout: Some(scratch) })
    }

    fn with_javac(
        &self,
        sandbox: &Sandbox,
        folder: &Path,
        classes: PathBuf,
    ) -> Result<Vec<PathBuf>> {
        let roots: Vec<_> = self.sources.iter().map(|sources| folder.join(sources)).collect();
        let files: Vec<_> = roots.iter().flat_map(|root| sources_in(root)).collect();
        ensure!(!files.is_empty(), "it has no Java sources in `{}`", self.sources[0].display());
        let classpath = [std::slice::from_ref(&classes), &self.libraries].concat();
        if let Some(error) = compile(&sandbox.jdk, &classpath, &files, &classes)?.first() {
            let file = error.path.strip_prefix(folder).unwrap_or(&error.path);
            bail!("{}:{}: {}", file.display(), error.line, error.message);
        }
        let resources =
            roots.iter().map(|root| root.with_file_name("resources")).filter(|it| it.is_dir());
        Ok([classes].into_iter().chain(resources).collect())
    }
}

fn with_build_tool(folder: &Path, top: &Path) -> Result<Vec<PathBuf>> {
    const HINT: &str = "`--sources DIR` compiles a folder with javac instead";
    let build = Build::find(folder, Some(top))
        .with_context(|| format!("it has no Maven or Gradle build; {HINT}"))?;
    let modules =
        build.compile(Sources::Main).map_err(|error| anyhow::anyhow!("{error:#}\n{HINT}"))?;
    Ok(modules.iter().flat_map(Module::classpath).collect())
}
