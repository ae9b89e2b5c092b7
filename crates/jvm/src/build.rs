//! Compiles a project with Maven or Gradle, and asks the tool for the test classpath.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use greenrot_harness::display::without_colour;
use greenrot_harness::scratch::Scratch;
use serde::Deserialize;

use crate::build_tool::{BuildTool, GRADLE_SETTINGS, has_any};
use crate::pom::Pom;

const BUILD_CLASSPATH: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";

#[derive(Deserialize, Default)]
pub struct Module {
    pub folder: PathBuf,
    /// The folder of the module's test sources.
    pub tests: PathBuf,
    /// The folders or jars that hold the module's own classes and resources.
    pub outputs: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
    /// The folders of the module's main sources.
    pub sources: Vec<PathBuf>,
    /// The folders of the compiled tests and their resources, if the tests were compiled.
    pub test_outputs: Vec<PathBuf>,
}

/// What to compile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sources {
    Main,
    MainAndTests,
}

impl Module {
    pub fn classpath(&self) -> Vec<PathBuf> {
        self.outputs.iter().chain(&self.libraries).filter(|entry| entry.exists()).cloned().collect()
    }
}

pub struct Build {
    pub tool: BuildTool,
    /// The folder that was asked for, which may be one module of the build in `root`.
    folder: PathBuf,
    root: PathBuf,
}

impl Build {
    /// The build in this folder or the nearest one above it, up to `limit`.
    pub fn find(start: &Path, limit: Option<&Path>) -> Option<Self> {
        let inside = |folder: &&Path| limit.is_none_or(|limit| folder.starts_with(limit));
        let mut folders = start.ancestors().take_while(inside);
        let (folder, tool) = folders.find_map(|it| Some((it, BuildTool::of_folder(it)?)))?;
        let mut above = folder.ancestors().take_while(inside);
        let root = match tool {
            BuildTool::Maven => above.fold(folder, |root, outer| {
                if pom_modules(outer).iter().any(|it| it == root) { outer } else { root }
            }),
            BuildTool::Gradle => above.find(|it| has_any(it, &GRADLE_SETTINGS)).unwrap_or(folder),
        };
        Some(Self { tool, folder: folder.to_owned(), root: root.to_owned() })
    }

    /// Compiles the sources, and gives the modules in and below the folder.
    pub fn compile(&self, sources: Sources) -> Result<Vec<Module>> {
        let mut modules = match self.tool {
            BuildTool::Maven => self.maven(sources)?,
            BuildTool::Gradle => self.gradle(sources)?,
        };
        for module in modules.iter_mut().filter(|_| sources == Sources::Main) {
            module.test_outputs.clear();
        }
        modules.retain(|module| module.folder.starts_with(&self.folder));
        modules.retain(|module| module.outputs.iter().any(|output| output.exists()));
        modules.sort_by(|first, second| first.folder.cmp(&second.folder));
        ensure!(
            !modules.is_empty(),
            "{} compiled no classes in `{}`",
            self.tool.name(),
            self.folder.display()
        );
        Ok(modules)
    }

    fn command(&self) -> Result<Command> {
        let (words, tool) = (self.tool.command(&self.root), self.tool.name());
        let program = which::which_in(&words[0], std::env::var_os("PATH"), &self.root).ok();
        let missing =
            || format!("this is a {tool} project, but there is no `{}` on PATH", words[0]);
        let mut command = Command::new(program.with_context(missing)?);
        command.args(words[1..].iter().map(|wrapper| self.root.join(wrapper)));
        command.current_dir(&self.root).stdin(Stdio::null());
        Ok(command)
    }

    fn run(&self, command: &mut Command) -> Result<()> {
        let output =
            command.output().with_context(|| format!("cannot start {}", self.tool.name()))?;
        if output.status.success() {
            return Ok(());
        }
        let log =
            without_colour(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).take(15).collect();
        bail!("{} could not compile the project:\n{}", self.tool.name(), lines.join("\n"))
    }

    fn maven(&self, sources: Sources) -> Result<Vec<Module>> {
        const LIST: &str = "target/greenrot-classpath.txt";
        let mut command = self.command()?;
        let phase = if sources == Sources::Main { "compile" } else { "test-compile" };
        command.args(["--batch-mode", "--quiet", phase, BUILD_CLASSPATH]);
        command.args([&format!("-Dmdep.outputFile={LIST}"), "-Dmdep.regenerateFile=true"]);
        let part = self.folder.strip_prefix(&self.root)?;
        if !part.as_os_str().is_empty() && pom_modules(&self.folder).is_empty() {
            command.arg("--projects").arg(part).arg("--also-make");
        }
        self.run(&mut command)?;
        let is_searched = |entry: &ignore::DirEntry| {
            entry.depth() == 0
                || ["src", "target", "node_modules"].iter().all(|it| entry.file_name() != *it)
        };
        let mut walk = ignore::WalkBuilder::new(&self.root);
        let mut modules = Vec::new();
        for entry in
            walk.standard_filters(false).hidden(true).filter_entry(is_searched).build().flatten()
        {
            let folder = entry.into_path();
            let Ok(list) = fs::read_to_string(folder.join(LIST)) else { continue };
            fs::remove_file(folder.join(LIST))?;
            let pom = Pom::in_folder(&folder);
            let setting = |name, default| folder.join(pom.folder(name).unwrap_or(default));
            let output = |name, default| {
                let chosen = pom.folder(name).map(|it| folder.join(it));
                vec![chosen.unwrap_or(setting("directory", "target").join(default))]
            };
            modules.push(Module {
                tests: setting("testSourceDirectory", "src/test/java"),
                sources: vec![setting("sourceDirectory", "src/main/java")],
                outputs: output("outputDirectory", "classes"),
                test_outputs: output("testOutputDirectory", "test-classes"),
                libraries: std::env::split_paths(list.trim()).collect(),
                folder,
            });
        }
        Ok(modules)
    }

    fn gradle(&self, sources: Sources) -> Result<Vec<Module>> {
        let scratch = Scratch::new()?;
        let (script, out) = (scratch.path().join("classpath.gradle"), scratch.folder("modules")?);
        fs::write(&script, include_str!("classpath.gradle"))?;
        let mut command = self.command()?;
        command
            .args(["--quiet", "-Dorg.gradle.configuration-cache=false", "--init-script"])
            .arg(script);
        self.run(
            command
                .arg("greenrotClasspath")
                .env("GREENROT_MODULES", &out)
                .env("GREENROT_WITH_TESTS", (sources == Sources::MainAndTests).to_string())
                .current_dir(&self.folder),
        )?;
        let read = |file: std::io::Result<fs::DirEntry>| {
            Ok(serde_json::from_slice(&fs::read(file?.path())?)?)
        };
        out.read_dir()?.map(read).collect()
    }
}

fn pom_modules(folder: &Path) -> Vec<PathBuf> {
    let modules = Pom::in_folder(folder).modules.into_iter();
    modules.filter_map(|module| dunce::canonicalize(folder.join(module)).ok()).collect()
}
