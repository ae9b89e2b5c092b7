//! The code that may run with a test although its steps do not show it: set-up and fixtures.

use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::call_graph::CallGraph;
use super::lineage::Expected;
use crate::graph::reachable;
use crate::model::names::words;
use crate::model::{Class, ClassKey, FunctionId, Helpers, Model};

pub struct Surroundings<'a> {
    model: &'a Model,
    helpers: &'a Helpers,
    /// Each part of each class, with the position of its file.
    classes: FxHashMap<ClassKey<'a>, Vec<(u32, &'a Class)>>,
    /// The outermost functions that are no tests.
    by_name: FxHashMap<&'a str, Vec<FunctionId>>,
    holds_tests: Vec<bool>,
    /// For each file, the functions that run for tests which do not name them.
    set_up: Vec<Vec<FunctionId>>,
    /// The set-up code in files without tests or classes of its own, which may run for any test.
    shared_set_up: Vec<FunctionId>,
    call_graph: OnceLock<CallGraph>,
}

impl<'a> Surroundings<'a> {
    pub fn of(model: &'a Model, helpers: &'a Helpers) -> Self {
        let (mut classes, mut by_name) = <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
        for (position, file) in (0..).zip(&model.files) {
            for class in &file.classes {
                classes.entry(file.class_key(&class.name)).or_default().push((position, class));
            }
        }
        let holds_tests: Vec<_> =
            model.files.iter().map(|it| it.functions.iter().any(|it| it.test)).collect();
        let (mut set_up, mut shared_set_up) = (vec![Vec::new(); model.files.len()], Vec::new());
        for (id, function) in model.functions().filter(|(_, it)| it.parent.is_none() && !it.test) {
            if let Some(name) = function.callable_name() {
                by_name.entry(name).or_default().push(id);
            }
            set_up[id.file as usize].extend(function.is_set_up().then_some(id));
            if function.is_set_up() && !holds_tests[id.file as usize] && !is_a_method(model, id) {
                shared_set_up.push(id);
            }
        }
        Self {
            model,
            helpers,
            classes,
            by_name,
            holds_tests,
            set_up,
            shared_set_up,
            call_graph: OnceLock::new(),
        }
    }

    /// Whether the source gives a reason to think that the test may not run to a pass.
    pub fn may_skip(&self, test: &Expected<'a>) -> bool {
        self.model.files[test.home() as usize].may_skip
            || self.lineage(test).iter().any(|(_, class)| class.may_skip)
            || self.around(test).any(|id| self.model.function(id).may_skip)
    }

    /// Whether anything that may run with the test can fail it.
    pub fn may_check(&self, test: &Expected<'a>) -> bool {
        let (model, helpers) = (self.model, self.helpers);
        let graph = self.call_graph.get_or_init(|| CallGraph::of(model, helpers));
        let set_up = self.shared_set_up.iter().copied().filter(|id| self.is_above(id.file, test));
        let all = graph.closure(model, self.around(test).chain(set_up).collect());
        model.reachable(all, true).any(|id| helpers.can_fail(model, id))
    }

    /// The test, its set-up, and the functions in sight that any of them names.
    fn around(&self, test: &Expected<'a>) -> impl Iterator<Item = FunctionId> {
        let (model, lineage) = (self.model, self.lineage(test));
        let mut files: Vec<_> =
            lineage.iter().map(|(file, _)| *file).chain([test.home()]).collect();
        files.dedup();
        let is_inherited = move |id: FunctionId| {
            let span = model.function(id).span;
            lineage.iter().any(|(file, class)| *file == id.file && class.span.contains(span))
        };
        let set_up = files.iter().flat_map(|file| &self.set_up[*file as usize]).copied();
        let set_up = set_up.filter(|id| is_inherited(*id) || !is_a_method(model, *id));
        let start: Vec<_> = set_up.chain([test.function]).collect();
        let is_in_sight = move |id: &FunctionId| match is_a_method(model, *id) {
            true => is_inherited(*id),
            false => files.contains(&id.file) || self.is_above(id.file, test),
        };
        reachable(start, move |id| {
            let text = &model.files[id.file as usize].text[model.function(id).span.range()];
            let named = words(text).filter_map(|(_, word)| self.by_name.get(word)).flatten();
            named.copied().filter(&is_in_sight).collect::<Vec<_>>()
        })
    }

    /// Whether the file has the test's language and no tests, and is in its folder or one above.
    fn is_above(&self, file: u32, test: &Expected<'a>) -> bool {
        let [other, home] = [file, test.home()].map(|it| &self.model.files[it as usize]);
        !self.holds_tests[file as usize]
            && other.language == home.language
            && Path::new(&other.path)
                .parent()
                .is_some_and(|it| Path::new(&home.path).starts_with(it))
    }

    /// The test's class, its bases, and the classes that any of them is nested in.
    fn lineage(&self, test: &Expected<'a>) -> Vec<(u32, &'a Class)> {
        let (model, parts) =
            (self.model, |key| self.classes.get(&key).into_iter().flatten().copied());
        let home = &model.files[test.home() as usize];
        let start = test.class.map(|(_, class)| home.class_key(&class.name));
        let names = reachable(start, |key| {
            let next = parts(key).flat_map(|(file, class)| {
                let around = model.files[file as usize].classes.iter();
                let outer = around.filter(|it| it.span.contains(class.span));
                class.bases.iter().chain(outer.map(|it| &it.name))
            });
            next.map(|name| home.class_key(name)).collect::<Vec<_>>()
        });
        names.flat_map(parts).collect()
    }
}

fn is_a_method(model: &Model, id: FunctionId) -> bool {
    let span = model.function(id).span;
    model.files[id.file as usize].classes.iter().any(|class| class.span.contains(span))
}
