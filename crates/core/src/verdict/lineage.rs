//! Lists the tests in the source. An inherited test is listed for each class that would run it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::names::last_name;
use crate::model::{Class, ClassKey, File, Function, FunctionId, Loss, Model};

/// A test that a runner would report, if nothing left it out.
pub struct Expected<'a> {
    pub function: FunctionId,
    /// The class that would run it, with the position of that class's file.
    pub class: Option<(u32, &'a Class)>,
}

impl Expected<'_> {
    /// The position of the file from which a runner collects it.
    pub fn home(&self) -> u32 {
        self.class.map_or(self.function.file, |(file, _)| file)
    }

    /// The plain name of its class, or an empty text.
    pub fn class_name(&self) -> &str {
        self.class.map_or("", |(_, class)| last_name(&class.name))
    }

    /// `path::Class::name`. A test that has a title, and no name, is listed by all of it.
    pub fn label(&self, model: &Model) -> String {
        let (home, name) =
            (&model.files[self.home() as usize], &model.function(self.function).name);
        match self.class_name() {
            "" if name.contains(' ') => format!("{}::{name}", home.path),
            "" => format!("{}::{}", home.path, last_name(name)),
            class => format!("{}::{class}::{}", home.path, last_name(name)),
        }
    }
}

pub fn expected_tests(model: &Model) -> Vec<Expected<'_>> {
    let mut expected = Vec::new();
    let mut members: FxHashMap<ClassKey, Vec<FunctionId>> = FxHashMap::default();
    let mut bases: FxHashMap<ClassKey, Vec<ClassKey>> = FxHashMap::default();
    for (position, file) in (0..).zip(&model.files) {
        let lost = file.lost_tests.iter().filter(|lost| lost.loss != Loss::Suspected);
        let lost: FxHashSet<_> = lost.flat_map(|lost| &lost.functions).collect();
        for ((index, function), class) in (0..).zip(&file.functions).zip(owners(file)) {
            let id = FunctionId { file: position, index };
            match class {
                _ if function.parent.is_some() || lost.contains(&index) => {}
                Some(class) => {
                    members.entry(file.class_key(&file.classes[class].name)).or_default().push(id)
                }
                None => {
                    expected.extend(function.test.then_some(Expected { function: id, class: None }))
                }
            }
        }
        for class in &file.classes {
            let own = class.bases.iter().map(|it| file.class_key(it));
            bases.entry(file.class_key(&class.name)).or_default().extend(own);
        }
    }
    let mut done = FxHashSet::default();
    for (position, file) in (0..).zip(&model.files) {
        let runners = file.classes.iter().filter(|it| it.runs_tests);
        for class in runners.filter(|it| done.insert(file.class_key(&it.name))) {
            let (mut seen, mut overridden) = (FxHashSet::default(), FxHashSet::default());
            let mut pending = vec![file.class_key(&class.name)];
            while let Some(key) = pending.pop() {
                if !seen.insert(key) {
                    continue;
                }
                let own = members.get(&key).map_or(&[][..], Vec::as_slice);
                let name_of = |id: &FunctionId| last_name(&model.function(*id).name);
                let tests = own.iter().filter(|id| model.function(**id).test);
                let tests = tests.filter(|id| !overridden.contains(name_of(id)));
                let class = Some((position, class));
                expected.extend(tests.map(|&function| Expected { function, class }));
                overridden.extend(own.iter().map(name_of));
                pending.extend(bases.get(&key).into_iter().flatten().rev());
            }
        }
    }
    expected
}

/// For each function of the file, the index of the innermost class that holds it.
pub fn owners(file: &File) -> Vec<Option<usize>> {
    let mut classes: Vec<_> = (0..file.classes.len()).collect();
    classes.sort_by_key(|class| file.classes[*class].span.start);
    let span = |class: &usize| file.classes[*class].span;
    let owner = |function: &Function| {
        let earlier = classes.partition_point(|class| span(class).start <= function.span.start);
        classes[..earlier].iter().rfind(|class| span(class).contains(function.span)).copied()
    };
    file.functions.iter().map(owner).collect()
}
