//! What holds for every reference from a trace into its model.

use super::{LeftOut, Trace, Uncollected};
use crate::model::{FunctionId, Model};

impl Trace {
    /// The same trace, for a model whose files have moved.
    pub fn renumbered(mut self, moved: impl Fn(u32) -> u32) -> Self {
        self.watched = self.watched.into_iter().map(|(file, it)| (moved(file), it)).collect();
        self.unowned = self.unowned.into_iter().map(|(file, it)| (moved(file), it)).collect();
        let uncollected = self.uncollected.into_iter();
        self.uncollected =
            uncollected.map(|it| Uncollected { file: moved(it.file), ..it }).collect();
        let moved_body = |id: FunctionId| FunctionId { file: moved(id.file), ..id };
        let left_out = self.left_out.into_iter();
        self.left_out =
            left_out.map(|it| LeftOut { body: it.body.map(moved_body), ..it }).collect();
        for test in &mut self.tests {
            let files = (test.hits.iter_mut().chain(&mut test.failed_at).map(|hit| &mut hit.0))
                .chain(test.bodies.iter_mut().map(|body| &mut body.file))
                .chain(test.failures.iter_mut().map(|failure| &mut failure.at.0))
                .chain(&mut test.asserts_disabled);
            files.for_each(|file| *file = moved(*file));
            test.hits.sort_unstable();
            test.bodies.sort_unstable();
            test.failures.sort();
            test.failed_at.sort_unstable();
            test.asserts_disabled.sort_unstable();
        }
        self
    }

    /// Whether the model has every file, function and point that the trace names.
    pub fn fits(&self, model: &Model) -> bool {
        let has_file = |file: &u32| (*file as usize) < model.files.len();
        self.watched.keys().all(has_file)
            && self.uncollected.iter().all(|it| has_file(&it.file))
            && self.left_out.iter().filter_map(|it| it.body).all(|id| model.has_function(id))
            && self.unowned.iter().all(|place| model.has_point(*place))
            && self.tests.iter().all(|test| {
                let failures = test.failures.iter().map(|failure| &failure.at);
                let mut places = test.hits.iter().chain(failures).chain(&test.failed_at);
                test.hits.is_sorted()
                    && places.all(|place| model.has_point(*place))
                    && test.bodies.iter().all(|id| model.has_function(*id))
                    && test.asserts_disabled.iter().all(has_file)
            })
    }
}
