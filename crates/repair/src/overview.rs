//! Caches facts about a whole run. Recomputing them for each finding would take quadratic time.

use std::sync::{Mutex, OnceLock};

use greenrot_core::graph::reachable;
use greenrot_core::model::{Block, Catches, Class, File, FunctionId, Handler, StepKind};
use greenrot_harness::run::Run;
use rustc_hash::{FxHashMap, FxHashSet};

type Answers = Mutex<FxHashMap<&'static str, bool>>;

pub struct Overview<'a> {
    run: &'a Run,
    in_code: Answers,
    in_ids: Answers,
    /// Maps a class name to the (file, class) indices of its definitions.
    classes: OnceLock<FxHashMap<String, Vec<(usize, usize)>>>,
    guarded: OnceLock<FxHashSet<FunctionId>>,
    called: OnceLock<FxHashSet<(String, usize)>>,
    function_names: OnceLock<FxHashSet<String>>,
}

impl<'a> Overview<'a> {
    pub fn of(run: &'a Run) -> Self {
        let (in_code, in_ids, classes, guarded, called, function_names) = Default::default();
        Self { run, in_code, in_ids, classes, guarded, called, function_names }
    }

    pub fn some_file_holds(&self, text: &'static str) -> bool {
        let files = &self.run.model.files;
        remember(&self.in_code, text, || files.iter().any(|file| file.text.contains(text)))
    }

    pub fn some_test_id_holds(&self, text: &'static str) -> bool {
        let tests = &self.run.trace.tests;
        remember(&self.in_ids, text, || tests.iter().any(|test| test.id.contains(text)))
    }

    /// Whether any function has this name, ignoring its class or module.
    pub fn has_function(&self, name: &str) -> bool {
        let own = |name: &str| name.rsplit(['#', '.']).next().unwrap_or(name).to_owned();
        let names = || self.run.model.functions().map(|(_, it)| own(&it.name)).collect();
        self.function_names.get_or_init(names).contains(name)
    }

    /// Whether test code calls the function at this index in the file.
    pub fn is_called(&self, file: &File, function: usize) -> bool {
        let called = self.called.get_or_init(|| {
            let path = |id: &FunctionId| self.run.model.files[id.file as usize].path.clone();
            let mut called = FxHashSet::default();
            for (_, function) in self.run.model.functions() {
                function.body.visit(&mut |step| {
                    if let StepKind::Call { targets } = &step.kind {
                        called.extend(targets.iter().map(|id| (path(id), id.index as usize)));
                    }
                });
            }
            called
        });
        called.contains(&(file.path.clone(), function))
    }

    pub fn classes_named(&self, name: &str) -> impl Iterator<Item = (&'a File, &'a Class)> {
        let files = &self.run.model.files;
        let classes = self.classes.get_or_init(|| {
            let mut classes: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (position, file) in files.iter().enumerate() {
                for (index, class) in file.classes.iter().enumerate() {
                    classes.entry(class.name.clone()).or_default().push((position, index));
                }
            }
            classes
        });
        let places = classes.get(name).into_iter().flatten();
        places.map(|&(file, class)| (&files[file], &files[file].classes[class]))
    }

    /// Whether test code calls the function inside a `try` that catches failed assertions.
    pub fn is_guarded(&self, function: FunctionId) -> bool {
        self.guarded.get_or_init(|| self.guarded_functions()).contains(&function)
    }

    fn guarded_functions(&self) -> FxHashSet<FunctionId> {
        let model = &self.run.model;
        let catches_failures =
            |it: &Handler| matches!(it.catches, Catches::Everything | Catches::FailureByName);
        let mut blocks = Vec::new();
        for (_, function) in model.functions() {
            function.body.visit(&mut |step| {
                if let StepKind::Try { body, handlers, .. } = &step.kind
                    && handlers.iter().any(catches_failures)
                {
                    blocks.push(body);
                }
            });
        }
        let calls_in = |block: &Block| {
            let mut calls: Vec<FunctionId> = Vec::new();
            block.visit(&mut |step| {
                if let StepKind::Call { targets } = &step.kind {
                    calls.extend(targets);
                }
            });
            calls
        };
        reachable(blocks.into_iter().flat_map(calls_in), |id| calls_in(&model.function(id).body))
            .collect()
    }
}

fn remember(answers: &Answers, question: &'static str, answer: impl FnOnce() -> bool) -> bool {
    *answers.lock().expect("no answer panics").entry(question).or_insert_with(answer)
}
