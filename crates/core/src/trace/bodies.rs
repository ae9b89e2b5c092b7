//! Finds a test's own function in the model, from a probe's hints.

use rustc_hash::FxHashMap;

use super::record::BodyHint;
use super::{Test, Trace, Unwatched};
use crate::model::{Function, FunctionId, LineIndex, Model};

pub(super) struct BodyFinder<'a> {
    model: &'a Model,
    positions: &'a FxHashMap<&'a str, u32>,
    lines: FxHashMap<u32, LineIndex<'a>>,
}

impl<'a> BodyFinder<'a> {
    pub fn new(model: &'a Model, positions: &'a FxHashMap<&'a str, u32>) -> Self {
        Self { model, positions, lines: FxHashMap::default() }
    }

    pub fn find(&mut self, hints: &[BodyHint]) -> Option<FunctionId> {
        hints.iter().find_map(|hint| {
            let file = *self.positions.get(hint.path.as_str())?;
            let source = &self.model.files[file as usize];
            let lines = self.lines.entry(file).or_insert_with(|| LineIndex::new(&source.text));
            Some(FunctionId { file, index: find_body(hint, &source.functions, lines)? as u32 })
        })
    }

    /// Sets the test's body if the probe watched it, or else marks the test as unwatched.
    pub fn give_body(&mut self, test: &mut Test, hints: &[BodyHint], trace: &Trace) {
        let is_watched = |file: &u32| trace.watched.contains_key(file);
        let (path, function) = match self.find(hints) {
            Some(id) => {
                let function = self.model.function(id);
                match function.body.entry {
                    Some(entry) if trace.is_watched((id.file, entry)) => {
                        test.bodies = vec![id];
                        test.unwatched = None;
                        return;
                    }
                    // The front end found nothing in this function for a probe to watch.
                    None if is_watched(&id.file) && !function.may_check => return,
                    _ => (&self.model.files[id.file as usize].path, Some(function.name.clone())),
                }
            }
            None => {
                let is_blind_to = |path: &&String| {
                    !self.positions.get(path.as_str()).is_some_and(is_watched)
                        || trace.has_blind_spot_in(path)
                };
                // If every hinted file was fully watched, the test must come from a library.
                let Some(path) = hints.iter().map(|it| &it.path).find(is_blind_to) else { return };
                (path, None)
            }
        };
        let reported = test.unwatched.take().unwrap_or_default();
        test.unwatched = Some(Box::new(Unwatched { path: path.clone(), function, ..*reported }));
    }
}

fn find_body(hint: &BodyHint, functions: &[Function], lines: &LineIndex) -> Option<usize> {
    match (hint.index, &hint.name, hint.line) {
        (Some(index), ..) => Some(index as usize).filter(|index| *index < functions.len()),
        (_, Some(name), _) => functions.iter().rposition(|function| function.name == *name),
        (_, _, Some(line)) => {
            let (start, end) = (lines.start_of(line), lines.start_of(line.saturating_add(1)));
            let heads = functions.iter().enumerate();
            let here = heads.filter(|(_, it)| it.span.start < end && start <= it.name_span.start);
            // A decorator on that line may hold a lambda, so take the function that starts first.
            here.min_by_key(|(_, function)| function.span.start).map(|(index, _)| index)
        }
        _ => None,
    }
}
