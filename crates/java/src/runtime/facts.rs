//! Reads the facts that the agent reports besides the trace, and applies them to the model.

use std::path::Path;

use anyhow::{Context, Result};
use greenrot_core::model::{File, FunctionId, Obstacle, Point, StepKind};
use greenrot_core::trace::record::Record;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::front_end::suspicions::operands::OperandType;
use crate::front_end::{Framework, Sources, targets, unread};

const VINTAGE_ENGINE: &str = "org/junit/vintage/engine/VintageTestEngine.class";
const JUPITER_ENGINE: &str = "org/junit/jupiter/engine/JupiterTestEngine.class";
/// The resources that the agent looks for beside the tests.
pub const WANTED: [&str; 6] =
    [VINTAGE_ENGINE, JUPITER_ENGINE, VERSIONS[0].0, VERSIONS[1].0, VERSIONS[2].0, VERSIONS[3].0];
/// Classes that prove a library's minimum version, which decides what `fix` may write.
const VERSIONS: [(&str, &str); 4] = [
    ("org/junit/Assume.class", "junit-4"),
    ("org/junit/FixMethodOrder.class", "junit-4.11"),
    ("org/junit/function/ThrowingRunnable.class", "junit-4.13"),
    ("org/testng/Assert$ThrowingRunnable.class", "testng-assert-throws"),
];

/// One line of an agent's file of facts. `Facts.java` writes them.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Fact {
    /// A test framework has started.
    Ran { framework: String },
    /// One of the `WANTED` resources is on the class path.
    Has { resource: String },
    /// A class of this file of test code was loaded.
    Loaded {
        file: u32,
        #[serde(default)]
        before_java_8: bool,
    },
    /// The instruction at this point calls a method of this class, with this descriptor.
    Call { file: u32, point: Point, class: String, descriptor: String },
    /// The static type of one argument of the call at this point.
    Operand {
        file: u32,
        point: Point,
        position: usize,
        #[serde(flatten)]
        static_type: OperandType,
    },
}

#[derive(Default)]
pub struct Facts {
    pub processes: Vec<Process>,
    /// The class and the descriptor that the instruction at a file's point names.
    calls: FxHashMap<(u32, Point), (String, String)>,
    /// By file, point and position among the arguments.
    operands: FxHashMap<(u32, Point, usize), OperandType>,
    /// The files that were compiled for a Java older than 8.
    without_lambdas: FxHashSet<u32>,
}

/// A JVM that loaded test code, or ran a test framework.
#[derive(Default)]
pub struct Process {
    pub frameworks: Vec<String>,
    resources: Vec<String>,
    files: FxHashSet<u32>,
}

impl Facts {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut facts = Self::default();
        let context = || format!("cannot read the agent's files in `{}`", folder.display());
        for entry in std::fs::read_dir(folder).with_context(context)? {
            let path = entry.with_context(context)?.path();
            if path.extension().is_some_and(|ending| ending == "facts") {
                let bytes = std::fs::read(path).with_context(context)?;
                facts.add_process(&String::from_utf8_lossy(&bytes));
            }
        }
        Ok(facts)
    }

    fn add_process(&mut self, text: &str) {
        let mut process = Process::default();
        // A process that was killed may have left half a line.
        for fact in text.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            match fact {
                Fact::Operand { file, point, position, static_type } => {
                    self.operands.insert((file, point, position), static_type);
                }
                Fact::Ran { framework } => process.frameworks.push(framework),
                Fact::Has { resource } => process.resources.push(resource),
                Fact::Loaded { file, before_java_8 } => {
                    process.files.insert(file);
                    self.without_lambdas.extend(before_java_8.then_some(file));
                }
                Fact::Call { file, point, class, descriptor } => {
                    self.calls.insert((file, point), (class, descriptor));
                }
            }
        }
        self.processes.push(process);
    }

    /// Gives each file that was loaded the features that all its JVMs had.
    pub fn note_features(&self, sources: &mut Sources) {
        for (file, model) in (0..).zip(&mut sources.model.files) {
            let own: Vec<_> = self.processes.iter().filter(|it| it.files.contains(&file)).collect();
            if !own.is_empty() {
                let all_have =
                    |class: &str| own.iter().all(|it| it.resources.iter().any(|it| it == class));
                let versions = VERSIONS.iter().filter(|(class, _)| all_have(class));
                let lambdas = (!self.without_lambdas.contains(&file)).then_some("lambdas");
                model.features =
                    versions.map(|(_, it)| *it).chain(lambdas).map(String::from).collect();
            }
        }
    }

    /// Replaces each call's targets, as guessed from the source, with those in the bytecode.
    pub fn settle_calls(&self, sources: &mut Sources) {
        let hierarchy = &sources.hierarchy;
        for ((file, model), open) in (0..).zip(&mut sources.model.files).zip(&sources.open) {
            let mut settled: FxHashMap<Point, Vec<FunctionId>> = FxHashMap::default();
            for call in &open.calls {
                let Some((class, descriptor)) = self.calls.get(&(file, call.point)) else {
                    continue;
                };
                // Only the compiler knows which local class this is, so the source's guess stands.
                if class
                    .split('$')
                    .skip(1)
                    .any(|part| part.starts_with(|it: char| it.is_ascii_digit()))
                {
                    continue;
                }
                let functions =
                    hierarchy.named(&class.replace(['/', '$'], "."), file).map(|class| {
                        let methods = targets::with_descriptor(
                            hierarchy.methods(class, &call.method),
                            descriptor,
                        );
                        targets::functions(hierarchy, &methods, (!call.is_exact).then_some(class))
                    });
                settled.insert(call.point, functions.unwrap_or_default());
            }
            for function in &mut model.functions {
                function.body.visit_mut(&mut |step| {
                    let StepKind::Call { targets } = &mut step.kind else { return };
                    if let Some(found) = step.point.and_then(|point| settled.remove(&point)) {
                        *targets = found;
                    }
                    if targets.is_empty() {
                        step.kind = StepKind::Plain;
                    }
                });
            }
            for check in &open.checks {
                let suspicion =
                    check.settle(|position| self.operands.get(&(file, check.point, position)));
                model.functions[check.function as usize].suspicions.extend(suspicion);
            }
        }
    }

    /// An `uncollected` record for each test class that was loaded only in JVMs without its engine.
    pub fn uncollected(&self, sources: &Sources) -> Vec<Record> {
        let mut records = Vec::new();
        for ((file, model), open) in (0..).zip(&sources.model.files).zip(&sources.open) {
            let running = |it: &&Process| it.files.contains(&file) && !it.frameworks.is_empty();
            let processes: Vec<&Process> = self.processes.iter().filter(running).collect();
            for (name, framework) in open.suspects.iter().filter(|_| !processes.is_empty()) {
                if processes.iter().all(|process| process.cannot_run(*framework)) {
                    let why = match framework {
                        Framework::JUnit4 => {
                            "it is written for JUnit 4, and the JUnit Platform has no vintage engine to run it"
                        }
                        _ => {
                            "it is written for JUnit Jupiter, whose engine is not on the class path"
                        }
                    };
                    let (path, name, why) = (model.path.clone(), name.clone(), why.to_owned());
                    records.push(Record::Uncollected {
                        path,
                        name,
                        why,
                        obstacle: Obstacle::Other,
                    });
                }
            }
        }
        records
    }

    /// An `unobserved` record for each Java file that was loaded, and that could not be read.
    pub fn unread(&self, sources: &Sources) -> Vec<Record> {
        let loaded = (0..).zip(&sources.model.files).filter(|(file, _)| self.was_loaded(*file));
        let record = |(_, File { path, problem, .. }): (u32, &File)| {
            let cause = problem.as_ref().filter(|_| unread::other_language(path).is_none())?;
            Some(Record::unobserved(path, cause, Some(unread::HELP)))
        };
        loaded.filter_map(record).collect()
    }

    /// Whether some JVM loaded a class of this file.
    pub fn was_loaded(&self, file: u32) -> bool {
        self.processes.iter().any(|it| it.files.contains(&file))
    }
}

impl Process {
    fn cannot_run(&self, framework: Framework) -> bool {
        let lacks = |resource: &str| !self.resources.iter().any(|it| it == resource);
        match framework {
            Framework::JUnit4 => lacks(VINTAGE_ENGINE) && self.frameworks == ["JUnit Platform"],
            Framework::Jupiter => lacks(JUPITER_ENGINE),
            Framework::TestNg => false,
        }
    }
}
