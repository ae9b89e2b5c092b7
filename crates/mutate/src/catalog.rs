//! The production functions of a project, numbered for the probes.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use greenrot_core::model::{File, Function, FunctionId, LineIndex, Model};
use greenrot_core::trace::Unobserved;
use greenrot_harness::files::write_atomically;
use greenrot_harness::language::{Mutator, ProductionFile, Runtime, Subject};
use greenrot_harness::process::{self, Launch};
use greenrot_harness::project::Project;
use serde::Serialize;

/// A function's position in the catalog, by which the probes know it.
pub type Number = usize;

pub struct Catalog<'a> {
    pub languages: Vec<&'a dyn Mutator>,
    files: Vec<(ProductionFile, &'a dyn Mutator)>,
    functions: Vec<FunctionId>,
}

/// What the probes read.
#[derive(Serialize)]
struct Plan<'a> {
    root: &'a Path,
    traces: &'a Path,
    /// Every function's number is below this.
    count: usize,
    files: Vec<PlannedFile<'a>>,
}

#[derive(Serialize)]
struct PlannedFile<'a> {
    path: &'a str,
    package: &'a str,
    functions: Vec<PlannedFunction<'a>>,
}

#[derive(Serialize)]
struct PlannedFunction<'a> {
    number: Number,
    name: &'a str,
    line: u32,
    last_line: u32,
    #[serde(flatten)]
    subject: &'a Subject,
}

impl<'a> Catalog<'a> {
    pub fn read(
        project: &Project,
        command: &[String],
        runtimes: &[&'a dyn Runtime],
    ) -> Result<Self> {
        let claimed = runtimes.iter().any(|runtime| runtime.claims(command));
        let runtimes = runtimes.iter().filter(|runtime| !claimed || runtime.claims(command));
        let mut languages: Vec<_> = runtimes.filter_map(|runtime| runtime.mutator()).collect();
        ensure!(
            !languages.is_empty(),
            "`mutate` works for Python and Java, and `{}` runs neither",
            process::display(&command[..1])
        );
        let mut files = Vec::new();
        languages.retain(|language| {
            let before = files.len();
            files.extend(language.production_code(project).into_iter().map(|it| (it, *language)));
            files.len() > before
        });
        ensure!(
            !files.is_empty(),
            "found no production code in `{}`: no Python or Java file there is outside the test code",
            project.root.display()
        );
        files.sort_by(|a, b| a.0.file.path.cmp(&b.0.file.path));
        let functions = (0..).zip(&files).flat_map(|(file, (it, _))| {
            (0..it.subjects.len() as u32).map(move |index| FunctionId { file, index })
        });
        Ok(Self { languages, functions: functions.collect(), files })
    }

    pub fn numbers(&self) -> std::ops::Range<Number> {
        0..self.functions.len()
    }

    pub fn id(&self, number: Number) -> FunctionId {
        self.functions[number]
    }

    pub fn file(&self, number: Number) -> &File {
        &self.files[self.id(number).file as usize].0.file
    }

    pub fn function(&self, number: Number) -> &Function {
        &self.file(number).functions[self.id(number).index as usize]
    }

    /// The function's name, without its class or its parameters.
    pub fn plain_name(&self, number: Number) -> &str {
        &self.file(number).text[self.function(number).name_span.range()]
    }

    pub fn subject(&self, number: Number) -> &Subject {
        let FunctionId { file, index } = self.id(number);
        &self.files[file as usize].0.subjects[index as usize]
    }

    pub fn replacements(&self, number: Number, returned: &BTreeSet<String>) -> Vec<String> {
        self.files[self.id(number).file as usize].1.replacements(self.subject(number), returned)
    }

    /// Writes the plan, and puts each language's probe into the command.
    pub fn attach(&self, project: &Project, launch: &mut Launch) -> Result<()> {
        let mut files = Vec::new();
        let numbers: Vec<_> = self.numbers().filter(|it| !self.subject(*it).trivial).collect();
        for own in numbers.chunk_by(|a, b| self.id(*a).file == self.id(*b).file) {
            let ProductionFile { file, package, .. } = &self.files[self.id(own[0]).file as usize].0;
            let lines = LineIndex::new(&file.text);
            let functions = own.iter().map(|&number| PlannedFunction {
                number,
                name: self.plain_name(number),
                line: lines.line(self.function(number).name_span.start),
                last_line: lines.line(self.function(number).span.end - 1),
                subject: self.subject(number),
            });
            files.push(PlannedFile { path: &file.path, package, functions: functions.collect() });
        }
        let (root, traces) = (&*project.root, &*launch.folders.traces);
        let path = launch.folders.scratch.join("plan.json");
        let plan = Plan { root, traces, count: self.functions.len(), files };
        write_atomically(&path, &serde_json::to_vec(&plan)?)?;
        self.languages.iter().try_for_each(|it| it.attach_mutator(project, &path, launch))
    }

    /// The files that could not be read, of those that `matter`.
    pub fn unreadable(&self, matter: impl Fn(&str) -> bool) -> Unobserved {
        let mut unobserved = Unobserved::new();
        for File { path, problem, .. } in self.files.iter().map(|(it, _)| &it.file) {
            if let Some(problem) = problem.as_ref().filter(|_| matter(path)) {
                unobserved.entry(problem.clone()).or_default().insert(path.clone());
            }
        }
        unobserved
    }

    pub fn into_model(self) -> Model {
        Model { files: self.files.into_iter().map(|(it, _)| it.file).collect() }
    }
}
