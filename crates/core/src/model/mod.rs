//! Test code as the verdicts see it: functions, their control structure and their assertion sites.
//!
//! Nothing here belongs to one language. Saved runs hold these types, so a new field needs a
//! default and nothing is renamed.

mod consistency;
mod helpers;
mod ids;
pub mod names;
mod outermost;
mod serialization;
mod source;
mod steps;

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
    /// The source as UTF-8 with its own line ends and no BOM. Spans index into it.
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
    /// What the run showed the file to be built with, such as "junit-4.13". Only `fix` reads it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
}

/// A class, interface or trait.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Class {
    /// The same for every part of one class, and for no other class of the model.
    pub name: String,
    /// A function belongs to the innermost class whose span holds it.
    pub span: Span,
    /// The names of what it directly extends, implements or uses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bases: Vec<String>,
    /// A runner would run the tests that it holds or inherits: it is no mixin or abstract base.
    #[serde(skip_serializing_if = "is_default")]
    pub runs_tests: bool,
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
    /// The index of the function that it is written in, whose body holds a `Define` step for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Role,
    /// It is written as a test, which a runner would collect here or in a subclass.
    #[serde(skip_serializing_if = "is_default")]
    pub test: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub callback: Callback,
    /// Methods of one inline fake share a number, unique in the file. Constructors have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fake: Option<u32>,
    /// Calling it does not start it: a coroutine or a generator.
    #[serde(skip_serializing_if = "is_default")]
    pub lazy: bool,
    /// It expects some assertion to fail, as it names the assertion error's type. It needs an
    /// entry point.
    #[serde(skip_serializing_if = "is_default")]
    pub expects_failure: bool,
    /// It checks an exception, which may be another function's failure in a wrapper.
    #[serde(skip_serializing_if = "is_default")]
    pub checks_exception: bool,
    /// It may check something in a way that has no site, so a test that enters it is not called
    /// assertion-free. It needs an entry point.
    #[serde(skip_serializing_if = "is_default")]
    pub may_check: bool,
    /// Its body does nothing at all.
    #[serde(skip_serializing_if = "is_default")]
    pub empty: bool,
    /// The spans of its `Fail` steps that raise the assertion error themselves. A test may do that
    /// to give the code under test an exception, which nobody does with `fail`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub raised_failures: Vec<Span>,
    /// In a test: the statements that no parameter can influence, so that one case runs them as
    /// any other does. A compound statement is listed whole, or else by its head.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub same_in_all_cases: Vec<Span>,
    /// A function whose body has no entry point is not watched, and nothing in it is judged.
    pub body: Block,
}

/// What the framework does with a function. Which functions are tests, the trace says.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    #[default]
    Ordinary,
    /// Set-up, tear-down or a fixture that runs for each test.
    Fixture,
    /// The same, run once for many tests.
    SharedFixture,
}

/// What a library does with a function that is handed to it. It also holds for the functions
/// that this one defines or calls.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Callback {
    /// It is meant to run and to pass.
    #[default]
    Plain,
    /// It is meant to run, and the library catches its failures by design, as a wait does.
    MayFail,
    /// It may fail or not run at all: one of several alternatives, or a block behind an assumption.
    Optional,
}

/// A test or test class that the source suggests no runner will reach.
///
/// It is reported only if its file was watched and none of its functions ran.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LostTest {
    pub name: String,
    pub name_span: Span,
    /// The indices of the test functions that are lost with it.
    pub functions: Vec<u32>,
    pub loss: Loss,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// A later definition of the same name replaces it.
    Shadowed { by: Span },
    /// The source is evidence enough. `why` is a clause such as "it has no @Test annotation".
    NotCollected {
        why: String,
        #[serde(default)]
        obstacle: Obstacle,
    },
    /// Only the runner can tell: it takes an `uncollected` record of this name.
    Suspected,
}

/// What keeps a runner from collecting a test. `fix` chooses its repair by this.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    /// The method lacks its test annotation, or the inner class its `@Nested`.
    Annotation,
    /// It is private or static.
    Modifier,
    /// Its name does not fit the runner's pattern.
    Name,
    /// It is no member of a subclass of the runner's test case.
    BaseClass,
    /// The class has a constructor.
    Constructor,
    #[default]
    #[serde(other)]
    Other,
}

impl Model {
    /// The position of each file, by its path.
    pub fn positions(&self) -> FxHashMap<&str, u32> {
        self.files.iter().map(|file| file.path.as_str()).zip(0..).collect()
    }

    /// The functions themselves and those written inside them. With `through_calls`, it also yields
    /// the functions that any of these call.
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

    /// The function itself, then the ones that it is written in, innermost first.
    pub fn enclosing(&self, id: FunctionId) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(Some(id), |id| {
            let parent = self.function(*id).parent?;
            Some(id.sibling(parent))
        })
    }

    /// Adds the files of another model, whose calls go on naming the same functions.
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

impl File {
    /// Hands out the file's next point.
    pub fn new_point(&mut self) -> Point {
        self.points += 1;
        self.points - 1
    }

    /// Gives back the room that its lists took to grow, which can be half of a large model.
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
