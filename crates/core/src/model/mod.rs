//! Test code as the verdicts see it: functions, their control structure and their assertion sites.
//!
//! Nothing here belongs to one language. Saved runs hold these types, so give each new field a
//! default, and never rename one.

mod consistency;
mod helpers;
mod ids;
pub mod names;
mod outermost;
mod serialization;
mod source;
mod steps;
mod suspicion;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::graph::reachable;
pub use helpers::Helpers;
pub use ids::{FunctionId, Point};
pub use outermost::OutermostFunctions;
use serialization::exact;
pub use serialization::is_default;
pub use source::{LineIndex, Span, content_hash};
pub use steps::{Arm, Assertion, Block, Catches, Exit, Flaw, Handler, Step, StepKind};
pub use suspicion::{Proof, Sign, Suspicion};

/// All the test code of a project.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub files: Vec<File>,
}

/// One file of test code.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct File {
    /// Relative to the project's root, with `/`.
    pub path: String,
    /// The name of the front end that read it.
    pub language: String,
    /// `content_hash` of the bytes on disk.
    pub hash: String,
    /// The source as UTF-8, with its original line endings and no BOM. Spans index into it.
    pub text: String,
    /// Why the file could not be read or parsed. Such a file has no functions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// How many points the file has.
    pub points: u32,
    #[serde(deserialize_with = "exact")]
    pub functions: Vec<Function>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_tests: Vec<LostTest>,
    /// Every comment with its delimiters, in source order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Span>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<Class>,
    /// The libraries that the run found in use, such as "junit-4.13". Only `fix` reads this.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// A runner may pass over the file, or skip all its tests. Only `lint` reads this.
    #[serde(skip_serializing_if = "is_default")]
    pub may_skip: bool,
}

/// A class, interface or trait.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Class {
    /// Unique in the model. A class that is defined in several parts has this name in each.
    pub name: String,
    /// A function belongs to the innermost class whose span holds it.
    pub span: Span,
    /// The names of the types that it directly extends, implements or uses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bases: Vec<String>,
    /// A runner would run its own and its inherited tests. False for a mixin or an abstract base.
    #[serde(skip_serializing_if = "is_default")]
    pub runs_tests: bool,
    /// A mark may skip its tests, and those of its subclasses. Only `lint` reads this.
    #[serde(skip_serializing_if = "is_default")]
    pub may_skip: bool,
}

/// A method, function, lambda, block or method reference.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Function {
    /// The name by which a trace may refer to it, qualified within its file.
    pub name: String,
    /// The name in its definition, or the start of a function that has none.
    pub name_span: Span,
    /// The whole definition, with its decorators or annotations.
    pub span: Span,
    /// The index of the enclosing function, whose body holds a `Define` step for this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Role,
    /// The function is written as a test, which a runner would collect here or in a subclass.
    #[serde(skip_serializing_if = "is_default")]
    pub test: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub callback: Callback,
    /// Methods of the same inline fake object share this number, which is unique in the file.
    /// Constructors have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fake: Option<u32>,
    /// The function is a coroutine or a generator, so calling it does not start it.
    #[serde(skip_serializing_if = "is_default")]
    pub lazy: bool,
    /// The function is a callback that may be called after its test has ended, which does not count.
    #[serde(skip_serializing_if = "is_default")]
    pub deferred: bool,
    /// The function names the assertion error's type, so it expects some assertion to fail. Such a
    /// function needs an entry point.
    #[serde(skip_serializing_if = "is_default")]
    pub expects_failure: bool,
    /// The function checks an exception, which may wrap another function's assertion failure.
    #[serde(skip_serializing_if = "is_default")]
    pub checks_exception: bool,
    /// The function may check something without having a site, so a test that enters it gets no
    /// `no-assertion` finding. Such a function needs an entry point.
    #[serde(skip_serializing_if = "is_default")]
    pub may_check: bool,
    /// The test says how many assertions it runs, so its author knows which callbacks do not run.
    #[serde(skip_serializing_if = "is_default")]
    pub counts_assertions: bool,
    /// Its body does nothing at all.
    #[serde(skip_serializing_if = "is_default")]
    pub empty: bool,
    /// The spans of the `Fail` steps that raise the assertion error directly. Unlike a call to
    /// `fail`, that may only be meant to give the code under test an exception to handle.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub raised_failures: Vec<Span>,
    /// The statements of a test that no parameter can influence, so every case runs them alike. For
    /// a compound statement, the span is either all of it or only its head.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub same_in_all_cases: Vec<Span>,
    /// It runs in a thread or task whose outcome nothing reads.
    #[serde(skip_serializing_if = "is_default")]
    pub detached: bool,
    /// It may be skipped, or skip its test, or be expected to end early. Only `lint` reads this and
    /// the next two.
    #[serde(skip_serializing_if = "is_default")]
    pub may_skip: bool,
    /// The fixture runs only for the tests that name it.
    #[serde(skip_serializing_if = "is_default")]
    pub on_request: bool,
    /// Code that an exception may leave while the test goes on, though it is in no `Try` step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guarded: Vec<Span>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suspicions: Vec<Suspicion>,
    /// A function whose body has no entry point is not watched, and nothing in it is judged.
    pub body: Block,
}

/// What the framework does with a function. The trace, not the role, says which ones are tests.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    #[default]
    Ordinary,
    /// Set-up, tear-down or a fixture that runs for each test.
    Fixture,
    /// Set-up, tear-down or a fixture that runs once for many tests.
    SharedFixture,
}

/// What a library does with a function that is passed to it. The same applies to the functions that
/// the callback defines or calls.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Callback {
    /// The callback is meant to run and to pass.
    #[default]
    Plain,
    /// The callback is meant to run, but the library catches its failures, as a polling wait does.
    MayFail,
    /// The callback may fail or never run, like an alternative or a block behind an assumption.
    Optional,
}

/// A test or test class that, judging by the source, no runner will reach.
///
/// It is reported only if its file was watched and none of its functions ran.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LostTest {
    pub name: String,
    pub name_span: Span,
    /// The indices of the test functions that are lost with it.
    pub functions: Vec<u32>,
    pub loss: Loss,
    /// It may never have been meant as a test, so the finding is a warning.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doubtful: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// A later definition of the same name replaces it.
    Shadowed { by: Span },
    /// The source alone proves the loss. `why` is a clause such as "it has no @Test annotation".
    NotCollected {
        why: String,
        #[serde(default)]
        obstacle: Obstacle,
    },
    /// The test counts as lost only if the trace has an `uncollected` record with its name.
    Suspected,
    /// The name is that of a focus, such as `it.only`, and the functions are the tests that it silences.
    Focused,
}

/// What keeps a runner from collecting a test. `fix` chooses its repair by this.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    /// The method lacks its test annotation, or the inner class lacks `@Nested`.
    Annotation,
    /// The method is private or static.
    Modifier,
    /// The name does not fit the runner's pattern.
    Name,
    /// The test is not in a subclass of the runner's base class, such as `unittest.TestCase`.
    BaseClass,
    /// The class has a constructor.
    Constructor,
    /// The name of its file does not fit the runner's pattern.
    FileName,
    /// Its file is outside the folders that the runner searches.
    Path,
    /// Its list of cases is empty.
    NoCases,
    /// Another test has the focus.
    Focus,
    #[default]
    #[serde(other)]
    Other,
}

impl Model {
    /// The position of each file, by its path.
    pub fn positions(&self) -> FxHashMap<&str, u32> {
        self.files.iter().map(|file| file.path.as_str()).zip(0..).collect()
    }

    /// Yields the `start` functions and the functions nested in them. With `through_calls`, it also
    /// yields the functions that any of these call.
    pub fn reachable(
        &self,
        start: impl IntoIterator<Item = FunctionId>,
        through_calls: bool,
    ) -> impl Iterator<Item = FunctionId> {
        reachable(start, move |id| {
            let mut next = Vec::new();
            self.function(id).body.visit(&mut |step| match &step.kind {
                StepKind::Define(index) => next.push(id.sibling(*index)),
                StepKind::Call { targets } if through_calls => next.extend(targets),
                _ => {}
            });
            next
        })
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.files[id.file as usize].functions[id.index as usize]
    }

    pub fn functions(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        (0..).zip(&self.files).flat_map(|(file, source)| {
            let ids = (0..).map(move |index| FunctionId { file, index });
            ids.zip(&source.functions)
        })
    }

    /// Yields the function itself, then the functions that enclose it, innermost first.
    pub fn enclosing(&self, id: FunctionId) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(Some(id), |id| {
            let parent = self.function(*id).parent?;
            Some(id.sibling(parent))
        })
    }

    /// Adds the files of another model, and renumbers its calls so that they keep their targets.
    pub fn append(&mut self, mut other: Model) {
        let shift = self.files.len() as u32;
        other.renumber_files(|file| file + shift);
        self.files.append(&mut other.files);
    }

    /// Points every call at the new position of its target's file.
    pub fn renumber_files(&mut self, new_position: impl Fn(u32) -> u32) {
        for function in self.files.iter_mut().flat_map(|file| &mut file.functions) {
            function.body.visit_mut(&mut |step| {
                if let StepKind::Call { targets } = &mut step.kind {
                    for target in targets {
                        target.file = new_position(target.file);
                    }
                }
            });
        }
    }
}

impl Function {
    /// Whether it runs for tests that do not name it.
    pub fn is_set_up(&self) -> bool {
        self.role != Role::Ordinary && !self.on_request
    }

    /// The name by which other code can call it. A test or a titled callback has none.
    pub fn callable_name(&self) -> Option<&str> {
        (!self.test && !self.name.contains(" > ")).then(|| names::last_name(&self.name))
    }
}

/// A language, and the name of a class in it.
pub type ClassKey<'a> = (&'a str, &'a str);

impl File {
    /// Tells a class that this file names from its namesakes in other languages.
    pub fn class_key<'a>(&'a self, name: &'a str) -> ClassKey<'a> {
        (&self.language, name)
    }

    /// Hands out the file's next point.
    pub fn new_point(&mut self) -> Point {
        self.points += 1;
        self.points - 1
    }

    /// Frees the spare capacity of the file's vectors, which can be half of a large model's memory.
    pub fn shrink_to_fit(&mut self) {
        self.functions.shrink_to_fit();
        for function in &mut self.functions {
            function.body.steps.shrink_to_fit();
            function.body.visit_mut(&mut |step| {
                step.blocks_mut().into_iter().for_each(|block| block.steps.shrink_to_fit());
            });
        }
    }
}

impl From<FunctionId> for (u32, u32) {
    fn from(id: FunctionId) -> Self {
        (id.file, id.index)
    }
}
