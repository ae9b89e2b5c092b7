//! The commands that run Java tests, and how the agent gets into each.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use greenrot_harness::files::write_atomically;
use greenrot_harness::process::{Launch, program_name};
use greenrot_jvm::build_tool::BuildTool::{self, Gradle, Maven};

use crate::front_end::plan::IdStyle;

const INIT_SCRIPT: &str = include_str!("../../agent/init.gradle");
const VARIABLE: &str = "JAVA_TOOL_OPTIONS";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Build(BuildTool),
    Java,
    /// Anything that may start a JVM: Ant, make or a script.
    Other,
}

impl Tool {
    pub fn of(command: &[String]) -> Self {
        match program_name(&command[program_position(command)..]) {
            "java" | "javaw" => Self::Java,
            name => BuildTool::of_program(name).map_or(Self::Other, Self::Build),
        }
    }

    pub fn id_style(self) -> IdStyle {
        match self {
            Self::Build(Gradle) => IdStyle::Gradle,
            Self::Java => IdStyle::Console,
            Self::Build(Maven) | Self::Other => IdStyle::Maven,
        }
    }

    /// Makes the test JVMs start with this option.
    pub fn inject(self, option: &str, folder: &Path, launch: &mut Launch) -> Result<()> {
        let after_program = program_position(&launch.words()) + 1;
        match self {
            Self::Java => launch.command.insert(after_program, option.into()),
            // A daemon would keep a variable after the run, and a variable would not rerun a task.
            Self::Build(Gradle) => {
                let script = folder.join("greenrot.gradle");
                write_atomically(&folder.join("option"), option.as_bytes())?;
                write_atomically(&script, INIT_SCRIPT.as_bytes())?;
                launch
                    .command
                    .splice(after_program..after_program, ["--init-script".into(), script.into()]);
            }
            // The variable reaches forked JVMs whatever their `argLine`, and Maven's own JVM too.
            Self::Build(Maven) | Self::Other => {
                let mut options: OsString = launch.var(VARIABLE).unwrap_or_default();
                options.push(format!("{}\"{option}\"", if options.is_empty() { "" } else { " " }));
                launch.set(VARIABLE, options);
            }
        }
        Ok(())
    }

    /// The likely cause where no JVM with the agent in it touched a test.
    pub fn why_no_tests(self, command: &[String]) -> &'static str {
        let has = |start: &str| command.iter().any(|word| word.starts_with(start));
        match self {
            Self::Build(Maven) if has("-DskipTests") || has("-Dmaven.test.skip") => {
                "the command tells Maven to skip the tests"
            }
            Self::Build(Maven) => {
                "no test JVM had the agent: the build stopped before the tests, skipped them or found none, or \
                 Surefire's `excludedEnvironmentVariables` or `environmentVariables` drops JAVA_TOOL_OPTIONS"
            }
            Self::Build(Gradle) => {
                "no Gradle `Test` task ran a test: the build stopped before it, the command names no such task, \
                 or the task found no test (JUnit 5 and 6 need `useJUnitPlatform()`)"
            }
            Self::Java => {
                "the JVM loaded no class of the test code: check its class path, and which tests it is told to run"
            }
            Self::Other => {
                "no JVM with the agent ran a Java test: the command may drop JAVA_TOOL_OPTIONS, use a daemon or \
                 skip tests that are up to date; name mvn, gradle or java itself after `--`"
            }
        }
    }
}

/// The tool's index in the command, which is 1 for `sh ./mvnw test`.
fn program_position(command: &[String]) -> usize {
    let is_shell = ["sh", "bash"].contains(&program_name(command));
    usize::from(is_shell && command.get(1).is_some_and(|word| !word.starts_with('-')))
}
