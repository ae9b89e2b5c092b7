//! Finds the test code that a function may run: what it calls, and the helpers that it mentions.
//!
//! A front end resolves only the calls that are certain. Matching names in the source also finds
//! calls on an unknown receiver, helpers passed as values, and fake objects being constructed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lineage::owners;
use crate::graph::reachable;
use crate::model::names::{last_name, words};
use crate::model::{File, Function, FunctionId, Helpers, Model, Span, StepKind};

pub struct CallGraph {
    /// A name means nothing in another language's files.
    by_language: FxHashMap<String, Names>,
}

#[derive(Default)]
struct Names {
    /// The outermost functions that may check something, by their name.
    by_name: FxHashMap<String, Vec<FunctionId>>,
    /// The same functions, sorted, by their class's name if it runs no tests and may be a fake.
    by_class: FxHashMap<String, Vec<FunctionId>>,
}

impl CallGraph {
    pub fn of(model: &Model, helpers: &Helpers) -> Self {
        let mut by_language = FxHashMap::<_, Names>::default();
        for (position, file) in (0..).zip(&model.files) {
            let names = by_language.entry(file.language.clone()).or_default();
            for ((index, function), class) in (0..).zip(&file.functions).zip(owners(file)) {
                let id = FunctionId { file: position, index };
                let may_check = helpers.contains(id) || function.may_check;
                if let Some(field) = field_that_holds(file, function).filter(|_| may_check) {
                    names.by_name.entry(field.into()).or_default().push(id);
                }
                if function.parent.is_none() && !function.test && may_check {
                    names.by_name.entry(last_name(&function.name).into()).or_default().push(id);
                    let class = class.map(|class| &file.classes[class]);
                    if let Some(class) = class.filter(|class| !class.runs_tests) {
                        names.by_class.entry(last_name(&class.name).into()).or_default().push(id);
                    }
                }
            }
        }
        Self { by_language }
    }

    pub fn closure(&self, model: &Model, start: Vec<FunctionId>) -> FxHashSet<FunctionId> {
        reachable(start, |id| self.callees(model, id, &[])).collect()
    }

    /// What the function and its nested functions may call directly, outside the `ignored` spans.
    pub fn callees(&self, model: &Model, id: FunctionId, ignored: &[Span]) -> Vec<FunctionId> {
        let counts = |span: Span| !ignored.iter().any(|it| it.contains(span));
        let (mut callees, mut resolved) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![id];
        while let Some(inner) = pending.pop() {
            model.function(inner).body.visit(&mut |step| match &step.kind {
                StepKind::Define(index) => pending.push(id.sibling(*index)),
                StepKind::Call { targets } => {
                    resolved.extend(targets.iter().map(|it| last_name(&model.function(*it).name)));
                    callees.extend(targets.iter().filter(|_| counts(step.span)));
                }
                _ => {}
            });
        }
        let (file, function) = (&model.files[id.file as usize], model.function(id));
        let Names { by_name, by_class } = &self.by_language[&file.language];
        let start = function.span.start as usize;
        let text = &file.text[function.span.range()];
        for (offset, word) in words(text) {
            // Naming a class constructs a fake, but not in its own methods or in `Checks.all()`.
            let qualifies_a_helper = || {
                let member =
                    text[offset + word.len()..].strip_prefix('.').and_then(|it| words(it).next());
                member.is_some_and(|(_, name)| by_name.contains_key(name))
            };
            let fake = by_class.get(word);
            let fake = fake.filter(|all| all.binary_search(&id).is_err() && !qualifies_a_helper());
            let Some(named) = by_name.get(word).or(fake) else { continue };
            let span = Span::new(start + offset, start + offset + word.len());
            if !function.name_span.contains(span) && counts(span) && resolved.insert(word) {
                callees.extend(named.iter().chain(fake.into_iter().flatten()));
            }
        }
        callees
    }
}

/// The field that a top-level lambda is assigned to: `check` in `check = x -> ...`.
fn field_that_holds<'a>(file: &'a File, function: &Function) -> Option<&'a str> {
    let before = file.text[..function.span.start as usize].trim_end().strip_suffix('=')?;
    before.split_whitespace().next_back().filter(|_| function.parent.is_none())
}
