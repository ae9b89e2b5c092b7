//! Has Maven or Gradle compile a project, and say what its tests would run with.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::jvm::Jdk;

const GRADLE_FILES: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const BUILD_CLASSPATH: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";

#[derive(Deserialize)]
pub struct Module {
    pub folder: PathBuf,
    /// Where its test sources are.
    pub tests: PathBuf,
    /// Its own classes and resources.
    pub outputs: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
}

impl Module {
    pub fn classpath(&self) -> Vec<PathBuf> {
        self.outputs.iter().chain(&self.libraries).filter(|entry| entry.exists()).cloned().collect()
    }
}

#[derive(Clone, Copy)]
enum Tool {
    Maven,
    Gradle,
}

pub struct Build {
    tool: Tool,
    /// The folder that was asked for, which may be one module of the build in `root`.
    folder: PathBuf,
    root: PathBuf,
}

fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}

impl Build {
    /// The build in this folder or the nearest one above it, up to `limit`.
    pub fn find(start: &Path, limit: Option<&Path>) -> Option<Self> {
        let inside = |folder: &&Path| limit.is_none_or(|limit| folder.starts_with(limit));
        start.ancestors().take_while(inside).find_map(|folder| {
            let above = folder.ancestors().take_while(inside);
            let (tool, root) = if has_any(folder, &["pom.xml"]) {
                let mut root = folder;
                for outer in above.skip(1) {
                    root =
                        if pom_modules(outer).iter().any(|it| it == root) { outer } else { root };
                }
                (Tool::Maven, root)
            } else if has_any(folder, &GRADLE_FILES) || has_any(folder, &GRADLE_SETTINGS) {
                let mut above = above;
                (Tool::Gradle, above.find(|it| has_any(it, &GRADLE_SETTINGS)).unwrap_or(folder))
            } else {
                return None;
            };
            Some(Self { tool, folder: folder.to_owned(), root: root.to_owned() })
        })
    }

    pub fn tool_name(&self) -> &'static str {
        match self.tool {
            Tool::Maven => "Maven",
            Tool::Gradle => "Gradle",
        }
    }

    /// Compiles the main sources, and gives the modules in and below the folder.
    pub fn compile(&self, jdk: &Jdk) -> Result<Vec<Module>> {
        let mut modules = match self.tool {
            Tool::Maven => self.maven()?,
            Tool::Gradle => self.gradle(jdk)?,
        };
        modules.retain(|module| module.folder.starts_with(&self.folder));
        modules.retain(|module| module.outputs.iter().any(|output| output.exists()));
        modules.sort_by(|first, second| first.folder.cmp(&second.folder));
        ensure!(
            !modules.is_empty(),
            "{} compiled no classes in `{}`",
            self.tool_name(),
            self.folder.display()
        );
        Ok(modules)
    }

    /// The project's wrapper, if it has one.
    fn command(&self, program: &str, wrapper: &str) -> Result<Command> {
        let script = self.root.join(wrapper);
        let mut command = match which::which(&script) {
            Ok(found) => Command::new(found),
            Err(_) if script.is_file() => {
                let mut shell = Command::new("sh");
                shell.arg(script);
                shell
            }
            Err(_) => Command::new(which::which(program).ok().with_context(|| {
                format!(
                    "this is a {} project, but there is no `{program}` on PATH",
                    self.tool_name()
                )
            })?),
        };
        command.current_dir(&self.root).stdin(Stdio::null());
        Ok(command)
    }

    fn run(&self, command: &mut Command) -> Result<()> {
        let output =
            command.output().with_context(|| format!("cannot start {}", self.tool_name()))?;
        if output.status.success() {
            return Ok(());
        }
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let log = anstream::adapter::strip_str(&log).to_string();
        let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).take(15).collect();
        bail!("{} could not compile the project:\n{}", self.tool_name(), lines.join("\n"))
    }

    fn maven(&self) -> Result<Vec<Module>> {
        const LIST: &str = "target/greenrot-classpath.txt";
        let mut command = self.command("mvn", "mvnw")?;
        command.args(["--batch-mode", "--quiet", "compile", BUILD_CLASSPATH]);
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
            let setting = |name, default| {
                pom_folders(&folder, ["build", name]).pop().unwrap_or(folder.join(default))
            };
            let target = setting("directory", "target");
            let classes = pom_folders(&folder, ["build", "outputDirectory"]).pop();
            modules.push(Module {
                tests: setting("testSourceDirectory", "src/test/java"),
                outputs: vec![classes.unwrap_or(target.join("classes"))],
                libraries: std::env::split_paths(list.trim()).collect(),
                folder,
            });
        }
        Ok(modules)
    }

    fn gradle(&self, jdk: &Jdk) -> Result<Vec<Module>> {
        let scratch = jdk.scratch()?;
        let (script, out) = (scratch.path().join("classpath.gradle"), scratch.folder("modules")?);
        fs::write(&script, include_str!("classpath.gradle"))?;
        let mut command = self.command("gradle", "gradlew")?;
        command
            .args(["--quiet", "-Dorg.gradle.configuration-cache=false", "--init-script"])
            .arg(script);
        self.run(
            command
                .arg("greenrotClasspath")
                .env("GREENROT_MODULES", &out)
                .current_dir(&self.folder),
        )?;
        let read = |file: std::io::Result<fs::DirEntry>| {
            Ok(serde_json::from_slice(&fs::read(file?.path())?)?)
        };
        out.read_dir()?.map(read).collect()
    }
}

fn pom_modules(folder: &Path) -> Vec<PathBuf> {
    let modules = pom_folders(folder, ["modules", "module"]).into_iter();
    modules.filter_map(|module| dunce::canonicalize(module).ok()).collect()
}

/// The folders that `<outer><inner>` elements of the folder's pom name.
fn pom_folders(folder: &Path, [outer, inner]: [&str; 2]) -> Vec<PathBuf> {
    let bytes = fs::read(folder.join("pom.xml")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let Ok(pom) = roxmltree::Document::parse(&text) else { return Vec::new() };
    let outers = pom.root_element().children().filter(|node| node.has_tag_name(outer));
    let inners = outers.flat_map(|node| node.children()).filter(|node| node.has_tag_name(inner));
    let values = inners.filter_map(|node| node.text());
    let values = values
        .map(|value| value.trim().replace("${project.basedir}/", "").replace("${basedir}/", ""));
    values.filter(|value| !value.contains("${")).map(|value| folder.join(value)).collect()
}
